package pipeline

import (
	"fmt"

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
			}
		}
		terms.Plan, terms.Partial = &begun, len(begun.Steps) < len(state.Plan.Steps)
	}
	return terms
}

// test measures the pending attempt.
func (w *worker) test() (run.Event, error) {
	state := w.state()
	terms := termsOf(state, w.action.Step, state.ActiveChecks())
	if state.Pending.By == run.ByDocumenter {
		if found, ok, err := w.bench().MeasureDocs(w.ctx, *state.Best.Trial, state.Pending.Commit, terms); ok || err != nil {
			return trialEvent(found, terms), err
		}
	}
	return w.measure(trial.Subject{Commit: state.Pending.Commit, Parent: state.Head}, terms, nil)
}

// measure adds to a trial the findings that are known already.
func (w *worker) measure(subject trial.Subject, terms trial.Terms, known []evidence.Finding) (run.Event, error) {
	subject.Message = func(subject string) string { return w.scribe.message(subject, nil) }
	found, err := w.bench().Measure(w.ctx, subject, terms)
	found.Findings = append(found.Findings, known...)
	return trialEvent(found, terms), err
}

func trialEvent(found evidence.Trial, terms trial.Terms) run.Event {
	passed := found.Checks.Passed()
	failed := passed < len(terms.Checks) || len(evidence.Errors(found.Findings)) > 0
	return run.Event{Trial: &found, Ended: &run.Ending{Failed: failed, Note: fmt.Sprintf("%d of %d checks pass", passed, len(terms.Checks))}}
}
