package run

import (
	"slices"

	"assay/pipeline/evidence"
)

// Next chooses what a run does now. It returns false once the run has stopped.
func Next(s State) (Action, bool) {
	stage := func(stage Stage) (Action, bool) { return Action{Stage: stage}, true }
	switch {
	case s.Stop != nil:
		return Action{}, false
	case s.Merging != nil && s.Merging.Rebased == nil:
		return stage(StageRebase)
	case s.Baseline == nil:
		return stage(StageBaseline)
	case s.Verify == "" && s.Plan == nil:
		return stage(StagePlan)
	case !s.Fresh:
		return stage(StageChecks)
	case s.Pending != nil:
		return Action{Stage: StageTest, Step: s.Pending.Step, Round: s.Pending.Round}, true
	case s.Merging != nil:
		return stage(StageMerge)
	case s.Verify != "", s.Unapproved():
		return stage(StageReconcile)
	case len(s.Suspects()) > 0:
		return stage(StageChecks)
	}
	if action, ok := s.nextOfSteps(); ok {
		return action, true
	}
	if !s.Documented && s.Table().Verdict == evidence.Pass {
		return stage(StageDocument)
	}
	return stage(StageReconcile)
}

// Unapproved reports whether no code may be written until a person says so.
func (s State) Unapproved() bool {
	return s.Plan != nil && s.Approved != s.Contract.Hash && (s.Gated || !s.Yes && len(s.Deletions()) > 0)
}

// Deletions lists the files that the plan deletes.
func (s State) Deletions() []string {
	var files []string
	for _, step := range s.Plan.Steps {
		files = append(files, step.Delete...)
	}
	return files
}

func (s State) nextOfSteps() (Action, bool) {
	table := s.Table()
	for i, work := range s.Work {
		if work.Rounds < work.Limit && !s.settled(i, table) {
			return Action{StageImplement, i, work.Rounds + 1}, true
		}
		if work.Tip != nil && !work.Reviewed && len(s.Plan.Due(i)) > 0 {
			return Action{StageReview, i, work.Rounds}, true
		}
	}
	return Action{}, false
}

// settled reports whether more code from the implementer could do a step no good.
func (s State) settled(step int, table evidence.Table) bool {
	work, due := s.Work[step], s.Plan.Due(step)
	if s.Best == nil || work.Owed || s.Tweak != "" && step == len(s.Work)-1 {
		return false
	}
	written := !slices.ContainsFunc(s.Plan.Steps[step].Files, func(f string) bool { return !slices.Contains(s.Best.Trial.Changed, f) })
	verified := table.Verified()
	proved := len(due) > 0 && !slices.ContainsFunc(due, func(id string) bool { return !slices.Contains(verified, id) })
	if !proved && work.Tip == nil && (work.Rounds == 0 || !written) {
		return false
	}
	if work.Tip != nil && work.Tip.Commit != s.Best.Commit && !written {
		return false
	}
	return len(s.Faults(step, table)) == 0
}

// Fault is one thing for the implementer to fix: a row or a finding.
type Fault struct {
	Row     *evidence.Row
	Finding *evidence.Finding
}

// Faults lists what is wrong with a step that code could mend.
func (s State) Faults(step int, table evidence.Table) []Fault {
	var faults []Fault
	due := s.Plan.Due(step)
	for i, row := range table.Rows {
		if slices.Contains(due, row.Criterion.ID) && row.Status != evidence.Verified && row.Status != evidence.Deferred && mendable(row) {
			faults = append(faults, Fault{Row: &table.Rows[i]})
		}
	}
	for _, f := range table.Errors() {
		if step == len(s.Work)-1 || slices.Contains(s.Plan.Steps[step].Files, f.File) || f.Taints && !s.begun(step+1) {
			faults = append(faults, Fault{Finding: &f})
		}
	}
	return faults
}

// RepairFaults lists the faults of a step's latest attempt, which is the code that a repair sees.
func (s State) RepairFaults(step int) []Fault {
	tip := s.Work[step].Tip
	if tip == nil || tip.Commit == s.Best.Commit {
		return s.Faults(step, s.Table())
	}
	table := s.judge(*tip.Trial)
	faults := s.Faults(step, table)
	for _, id := range s.Table().Verified() {
		if row, _ := table.Row(id); mendable(row) && !slices.Contains(s.Plan.Due(step), id) {
			faults = append(faults, Fault{Row: &row})
		}
	}
	return faults
}

func (s State) begun(step int) bool { return s.Work[step].Rounds > 0 }

func mendable(row evidence.Row) bool {
	return row.Objected() || slices.ContainsFunc(row.Proofs, func(p evidence.Proof) bool { return p.Result != nil && p.Result.Outcome.Broken() })
}

// agreement is how many independent candidates must give one answer to outvote a test.
const agreement = 2

// Suspects says, by criterion, why a test of the tester's deserves its one rewrite.
func (s State) Suspects() map[string]string {
	suspects := map[string]string{}
	if s.Best == nil {
		return suspects
	}
	trial := s.Best.Trial
	for _, check := range s.ActiveChecks() {
		result, ran := trial.Checks[check.ID]
		if check.Origin != evidence.FromModel || check.Final || !ran || !s.reached(check.Criterion) {
			continue
		}
		switch {
		case result.Outcome == evidence.Passed && !trial.CatchesStub(check):
			suspects[check.Criterion] = "It also passes on code that returns a wrong constant. Assert exact values."
		case result.Outcome == evidence.NoTests, result.Outcome == evidence.Skipped:
			suspects[check.Criterion] = "The runner did not run it."
		case result.Outcome.Broken() && agree(s.Answers[check.ID]):
			suspects[check.Criterion] = "Separate implementations agree with each other and not with it. Work it out again from the spec alone."
			if result.Outcome == evidence.NoBuild {
				suspects[check.Criterion] = "It does not build:\n" + result.Detail
			}
		}
	}
	return suspects
}

// reached reports whether the step at which a criterion falls due has had a round.
func (s State) reached(criterion string) bool {
	for i := range s.Work {
		if s.begun(i) && slices.Contains(s.Plan.Due(i), criterion) {
			return true
		}
	}
	return false
}

func agree(answers []string) bool {
	votes := map[string]int{}
	for _, answer := range answers {
		if votes[answer]++; votes[answer] >= agreement && 2*votes[answer] > len(answers) {
			return true
		}
	}
	return false
}
