package pipeline

import (
	"maps"
	"slices"

	"assay/pipeline/checks"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/worktree/patch"
)

// verifying does the stages of a run that judges a commit which is not assay's to change.
var verifying = map[run.Stage]stageFunc{
	run.StageSpec:      draftContract,
	run.StageBaseline:  verifyBase,
	run.StageChecks:    verifyChecks,
	run.StageTest:      verifyCommit,
	run.StageReconcile: func(w *worker) (run.Event, error) { return conclude(w.state()), nil },
}

func verifyBase(w *worker) (run.Event, error) {
	base := trial.Unmeasured(w.state().Start)
	switch err := w.findProject(base.Commit); {
	case err != nil:
		return run.Event{}, err
	case base.Commit == "":
		return run.Event{Baseline: &base, Ended: &run.Ending{Note: "base not checked"}}, nil
	case w.detector().bringsProject():
		return run.Event{Baseline: &base, Ended: &run.Ending{Note: "the base has no project"}}, nil
	}
	return w.measureBase(w.bench(), base.Commit)
}

// verifyChecks takes the tests that the commit carries, and the decisions of the run that made it.
func verifyChecks(w *worker) (run.Event, error) {
	maker, err := w.maker()
	if err != nil {
		return run.Event{}, err
	}
	state, judged := maker.State, &maker.Judged
	sources, err := w.commits.Files(w.ctx, state.Base(), state.Verify, lang.IsSource)
	for _, file := range sources {
		judged.Sources = append(judged.Sources, file.Path)
	}
	if err == nil {
		judged.Tests, err = w.commits.Files(w.ctx, "", state.Verify, lang.IsTest)
	}
	if err == nil {
		judged.Trailers, err = w.repo.History().Trailers(w.ctx, state.Verify, checks.TrailerKey)
	}
	if err != nil {
		return run.Event{}, err
	}
	maker.Runner = judgedRunner{baseRunner{w}}
	event, err := maker.Make()
	if len(state.Frozen.Checks) == 0 {
		event.Decisions = append(event.Decisions, decisionsOf(earlierRun(w.ctx, w.repo, w.store, state))...)
	}
	return event, err
}

// judgedRunner copies the tests that the commit brings to the base, for the commands that may run them.
type judgedRunner struct{ baseRunner }

func (j judgedRunner) Try(list []evidence.Check) (evidence.Results, error) {
	j.w.calls.Yield()
	found, err := j.w.bench().TryNewTests(j.w.ctx, j.w.state().Verify, list)
	if err != nil {
		return nil, err
	}
	rest, err := j.baseRunner.Try(slices.DeleteFunc(slices.Clone(list), found.Has))
	maps.Copy(found, rest)
	return found, err
}

// Format spares the formatter a test that is thrown away.
func (judgedRunner) Format(file patch.File, _ string) (string, error) { return file.Text, nil }

// verifyCommit lets the gates see every test that the commit holds, even that of a deferred criterion.
func verifyCommit(w *worker) (run.Event, error) {
	state := w.state()
	tree, err := w.repo.Tree(w.ctx, state.Verify)
	if err != nil {
		return run.Event{}, err
	}
	terms := termsOf(state, w.action.Step, state.ActiveChecks())
	for _, check := range state.Frozen.Checks {
		if check.HasTest() && trial.TestFileOf(tree, []string{check.File}, check.Test) != "" {
			if terms.Committed = append(terms.Committed, check.ID); slices.Contains(state.Decided(evidence.Defer), check.Criterion) {
				terms.Checks = append(terms.Checks, check)
			}
		}
	}
	return w.measure(trial.Subject{Commit: state.Verify, Parent: state.Verify, Final: true}, terms, objectionsOf(earlierRun(w.ctx, w.repo, w.store, state)))
}
