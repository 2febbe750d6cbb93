package pipeline

import (
	"fmt"
	"slices"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
	"assay/worktree/syntax"
)

// test runs every gate, check and rule on the pending attempt, even after one fails.
func (w *worker) test() (run.Event, error) {
	state := w.state()
	trial := evidence.Trial{SpecHash: state.Contract.Hash}
	checks := state.ActiveChecks()
	commit, err := w.commit(w.tip(), layout{commit: state.Pending.Commit}, checks, w.message("Update the checks", nil))
	if err != nil {
		return run.Event{}, err
	}
	if err := w.fetchNewDependencies(commit); err != nil {
		return run.Event{}, err
	}
	measured, err := w.measure(commit, checks)
	if err != nil {
		return run.Event{}, err
	}
	if commit, measured, err = w.setAside(commit, checks, measured); err != nil {
		return run.Event{}, err
	}
	trial.Checks, trial.Gates = measured.found, measured.gates.results
	if trial.OnBase, err = w.tryGuards(commit, checks, measured.found); err != nil {
		return run.Event{}, err
	}
	if trial.Stubs, err = w.tryStubs(commit, checks, trial); err != nil {
		return run.Event{}, err
	}
	if trial.Commit = commit; state.Verify != "" {
		trial.Commit = state.Verify
	}
	if err := w.audit(&trial, measured); err != nil {
		return run.Event{}, err
	}
	// A run that is resumed cannot tell what it built from what a person left, so nothing built stays.
	if state.Verify == "" {
		if err := w.scrub(commit); err != nil {
			return run.Event{}, err
		}
	}
	passed := measured.found.passed()
	failed := passed < len(checks) || slices.ContainsFunc(trial.Findings, func(f evidence.Finding) bool { return f.Severity == evidence.Error })
	return run.Event{Trial: &trial, Ended: &run.Ending{Failed: failed, Note: fmt.Sprintf("%d of %d checks pass", passed, len(checks))}}, nil
}

// tip is the parent of the next commit.
func (w *worker) tip() string {
	state := w.state()
	if state.Verify != "" {
		return state.Verify
	}
	return state.Head
}

// fetchNewDependencies sets the worktree up again when a commit changes a manifest.
// If that fails the gates say so, since it is the change's fault.
func (w *worker) fetchNewDependencies(commit string) error {
	manifests, err := w.changedFiles(commit, syntax.IsManifest)
	if err != nil || len(manifests) == 0 && w.bench.setUp {
		return err
	}
	project, err := w.projectAt(commit)
	if err != nil || project.Setup == "" {
		return err
	}
	if err := w.scrub(commit); err != nil {
		return err
	}
	if w.setUp(project) != nil {
		return w.ctx.Err()
	}
	return nil
}

// measurement is what running things on one commit showed.
type measurement struct {
	gates     gateRun
	found     results
	rewritten []string
}

func (w *worker) measure(commit string, checks []evidence.Check) (m measurement, err error) {
	t := w.task("", trialFloor)
	m.found = results{}
	if err := w.scrub(commit); err != nil {
		return m, err
	}
	if m.gates, err = w.runGates(t); err != nil {
		return m, err
	}
	unreported := only(checks, func(check evidence.Check) bool {
		for _, gate := range m.gates.results {
			if gate.Command == check.Command && check.File == "" && gate.Kind == evidence.Suite {
				m.found[check.ID] = gate.Result
				return false
			}
		}
		for _, suite := range m.gates.suites {
			if result, ok := suite.credit(check); ok && isTest(check) && result.Outcome != evidence.Unfinished {
				m.found[check.ID] = result
				return false
			}
		}
		return true
	})
	// Each batch starts from the bare commit, so that nothing passes on what an earlier command left.
	batch := func(do func() error) error {
		if w.bench.commit == "" {
			if err := w.checkOut(commit); err != nil {
				return err
			}
		}
		if err := do(); err != nil {
			return err
		}
		paths, err := w.rewritten()
		m.rewritten = append(m.rewritten, paths...)
		return err
	}
	err = batch(func() error {
		if err := w.runTests(t, only(unreported, isTest), m.found); err != nil {
			return err
		}
		return w.findHanging(t, checks, m.found)
	})
	commands := only(unreported, func(c evidence.Check) bool { return !isTest(c) })
	if len(commands) > 0 {
		w.bench.commit = ""
	}
	for _, check := range commands {
		if err == nil {
			err = batch(func() (err error) { m.found[check.ID], err = w.runCommand(t, check); return err })
		}
	}
	if err == nil {
		err = w.findFlaky(t, &m, checks)
	}
	return m, err
}

// audit adds what git and the validator say of a commit to its trial.
func (w *worker) audit(trial *evidence.Trial, m measurement) error {
	state := w.state()
	tree, err := w.repo.Tree(w.ctx, trial.Commit)
	if err != nil {
		return err
	}
	changes, err := w.changes(trial.Commit)
	if err != nil {
		return err
	}
	trial.Tree = tree.ID
	for _, change := range changes {
		updated := slices.ContainsFunc(state.Frozen.Updated, func(f run.TestFile) bool { return f.Path == change.Name })
		if !updated && !slices.Contains(state.Own, change.Name) {
			trial.Changed = append(trial.Changed, change.Name)
		}
	}
	if trial.Findings, err = w.validate(layout{commit: trial.Commit}); err != nil {
		return err
	}
	excuses := evidence.Excuses{Checked: map[string]bool{}, Released: state.Released(), Own: state.Own}
	for _, check := range state.Frozen.Checks {
		// A whole suite under an optional criterion excuses nothing, since its row may be deferred.
		criterion, _ := state.Contract.Criterion(check.Criterion)
		_, named := w.project.NamedTest(check.Command)
		for _, test := range m.found[check.ID].Tests {
			excuses.Checked[test.Key()] = excuses.Checked[test.Key()] || criterion.Priority == specs.Must || check.File != "" || named
		}
	}
	trial.Findings = append(trial.Findings, evidence.CompareGates(state.Baseline.Gates, trial.Gates, excuses)...)
	if state.Verify != "" {
		trial.Findings = append(trial.Findings, w.earlierObjections()...)
	}
	slices.Sort(m.rewritten)
	for _, path := range slices.Compact(m.rewritten) {
		judges := syntax.LanguageOf(path) != "" || syntax.IsTest(path) || syntax.IsRunnerConfig(path)
		if slices.Contains(trial.Changed, path) && !syntax.IsManifest(path) || judges && !slices.Contains(state.Baseline.Rewrites, path) {
			trial.Findings = append(trial.Findings, evidence.Finding{
				Rule: "source-rewritten", Severity: evidence.Error, Taints: true, File: path,
				Message: "it was changed while the tests ran, so they did not test this commit",
			})
		}
	}
	return nil
}
