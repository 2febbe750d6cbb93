package pipeline

import (
	"fmt"
	"slices"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/specs"
)

// bench is where the stage under way tries code.
func (w *worker) bench() trial.Bench {
	state := w.state()
	bench := trial.Bench{
		Commits: w.commits, Checkout: w.checkout, Project: w.project, Config: w.Config, Scratch: w.journal.scratch(),
		Log: w.journal.logger(w.action), Contract: state.Contract, Place: w.layChecks,
		Notice: w.journal.notice, Trusted: w.detector().trusted,
	}
	if state.Baseline != nil {
		bench.Base = *state.Baseline
	}
	if state.Base() == "" {
		bench.Parent, _ = w.repo.Resolve(w.ctx, state.Home()+"^") // A first commit has none.
	}
	return bench
}

// termsOf holds a change to some checks, and to the plan as far as it has come.
func termsOf(state run.State, current int, checks []evidence.Check) trial.Terms {
	terms := trial.Terms{Checks: checks, Own: state.Own, Released: state.Released()}
	for _, file := range state.Frozen.Updated {
		terms.Updated = append(terms.Updated, file.Path)
	}
	if state.Plan != nil && !state.InheritsCode {
		begun := specs.Plan{Foundation: state.Plan.Foundation, Deferred: state.Plan.Deferred}
		for i, step := range state.Plan.Steps {
			if state.Work[i].Rounds > 0 || i <= current {
				begun.Steps = append(begun.Steps, step)
			} else {
				terms.Later = append(terms.Later, step.Criteria...)
			}
		}
		terms.Plan, terms.Partial = &begun, len(begun.Steps) < len(state.Plan.Steps)
	}
	return terms
}

// test measures the attempt that awaits its trial.
func (w *worker) test() (run.Event, error) {
	state := w.state()
	attempt, terms := state.Untried(), termsOf(state, w.action.Step, state.ActiveChecks())
	terms.FirstRound = attempt.By == run.ByImplementer && attempt.Round == 1
	if attempt.By == run.ByDocumenter {
		if found, ok, err := w.bench().MeasureDocs(w.ctx, *state.Best.Trial, attempt.Commit, terms); ok || err != nil {
			return trialEvent(found, terms), err
		}
	}
	return w.measure(trial.Subject{Commit: attempt.Commit, Parent: state.Head}, terms, nil)
}

// measure adds to a trial the findings that are known already.
func (w *worker) measure(subject trial.Subject, terms trial.Terms, known []evidence.Finding) (run.Event, error) {
	subject.Message = func(subject string) string { return w.scribe.message(subject, nil) }
	found, err := w.bench().Measure(w.ctx, subject, terms)
	found.Findings = append(found.Findings, known...)
	return trialEvent(found, terms), err
}

// trialEvent does not call a stage failed for what waits on a later step.
func trialEvent(found evidence.Trial, terms trial.Terms) run.Event {
	ending := run.Ending{Note: fmt.Sprintf("%d of %d checks pass", found.Checks.Passed(), len(terms.Checks))}
	waiting := 0
	for _, check := range terms.Checks {
		switch {
		case found.Checks[check.ID].Outcome == evidence.Passed:
		case slices.Contains(terms.Later, check.Criterion):
			waiting++
		default:
			ending.Failed = true
		}
	}
	if waiting > 0 {
		ending.Note += fmt.Sprintf(", with %d left to later steps", waiting)
	}
	ending.Failed = ending.Failed || slices.ContainsFunc(evidence.Errors(found.Findings), func(f evidence.Finding) bool { return f.Rule != evidence.RuleSuitesLeft })
	return run.Event{Trial: &found, Ended: &ending}
}
