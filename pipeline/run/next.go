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
	table := s.Table()
	if action, ok := (steps{s, table}).next(); ok {
		return action, true
	}
	if s.DocumentedFor != s.Contract.Hash && table.Verdict == evidence.Pass {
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
		if check.Origin != evidence.FromModel || check.Final || !ran || !reached(s, check.Criterion) {
			continue
		}
		switch {
		case result.Outcome == evidence.Passed && trial.IsWeak(check):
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
func reached(s State, criterion string) bool {
	for i := range s.Work {
		if s.Work[i].begun() && slices.Contains(s.Plan.Due(i), criterion) {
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
