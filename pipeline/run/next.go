package run

import (
	"slices"

	"assay/pipeline/evidence"
)

// Route lists the stages that a run can have after its spec. Of two that are due, the earlier goes first.
func (o Origin) Route() []Stage {
	if o.Verify != "" {
		return []Stage{StageBaseline, StageChecks, StageTest}
	}
	return []Stage{StageRebase, StageBaseline, StagePlan, StageChecks, StageTest, StageMerge, StageImplement, StageDocument}
}

// WritesCode reports whether the code is the run's own to change.
func (o Origin) WritesCode() bool { return slices.Contains(o.Route(), StageImplement) }

// Next chooses what a run does now. It returns false once the run has stopped.
func Next(s State) (Action, bool) {
	if s.Stop != nil {
		return Action{}, false
	}
	if s.Previewing() {
		return Action{Stage: StageReconcile}, true
	}
	for _, stage := range s.Route() {
		if action, ok := due(s, stage); ok {
			return action, true
		}
	}
	return Action{Stage: StageReconcile}, true
}

// due says whether a stage has work. The implementer's includes the reviews and the rewritten tests that its code leads to.
func due(s State, stage Stage) (Action, bool) {
	action := Action{Stage: stage}
	switch stage {
	case StageRebase:
		return action, s.Merging != nil && s.Merging.Rebased == nil
	case StageBaseline:
		return action, s.Baseline == nil || s.Baseline.Doubted
	case StagePlan:
		return action, s.Plan == nil
	case StageChecks:
		return action, !s.Fresh
	case StageTest:
		if s.Pending != nil {
			action.Step, action.Round = s.Pending.Step, s.Pending.Round
		}
		return action, s.Pending != nil
	case StageMerge:
		if s.Merging != nil {
			return steps{s, s.Table()}.beforeMerge(), true
		}
		return action, false
	case StageDocument:
		return action, !s.Unapproved() && s.DocumentedFor != s.Contract.Hash && s.Table().Built()
	}
	if s.Unapproved() || len(s.Suspects()) > 0 {
		return Action{Stage: StageChecks}, !s.Unapproved()
	}
	return steps{s, s.Table()}.next()
}

// Unapproved reports whether no code may be written until a person says so.
func (s State) Unapproved() bool {
	return s.Previewing() || s.Plan != nil && s.Approved != s.Contract.Hash && (s.Gated || !s.Yes && len(s.Deletions()) > 0)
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
		refusal := slices.IndexFunc(trial.Findings, func(f evidence.Finding) bool { return f.Rule == evidence.RuleLeftOff && f.Criterion == check.Criterion })
		switch {
		case refusal >= 0:
			suspects[check.Criterion] = "The project's linter refuses it:\n" + trial.Findings[refusal].Detail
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
