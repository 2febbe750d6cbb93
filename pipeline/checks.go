package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/specs"
	"assay/worktree/patch"
)

// checks fixes a check for each criterion, runs the new ones on the base, and
// freezes them all. Checks that have not changed keep their results.
func (w *worker) checks() (run.Event, error) {
	state := w.state()
	event := run.Event{Frozen: &run.Frozen{}, Ended: &run.Ending{}}
	tester := w.newTester(&event)
	checks, err := w.exampleChecks()
	if err != nil {
		return event, err
	}
	for _, criterion := range state.Contract.Criteria {
		if criterion.Blocked != "" || state.Plan != nil && slices.Contains(state.Plan.Deferred, criterion.ID) {
			continue
		}
		more, err := w.otherChecks(criterion, tester)
		if err != nil {
			return event, err
		}
		checks = append(checks, more...)
	}
	if event.Frozen.Updated, err = tester.updateReleased(); err != nil {
		return event, err
	}
	w.calls.Yield()
	for i := range checks {
		checks[i].ID = identify(checks[i], state.Contract)
		if old := slices.IndexFunc(state.Frozen.Checks, func(c evidence.Check) bool { return c.ID == checks[i].ID }); old >= 0 {
			checks[i].Base = state.Frozen.Checks[old].Base
		}
	}
	event.Frozen.Checks = checks
	if unusable := len(evidence.Only(checks, func(c evidence.Check) bool { return c.Unusable != "" && c.Origin == evidence.FromModel })); unusable > 0 && state.Model != "" {
		event.Ended.Fallback = fmt.Sprintf("the tester gave no usable test for %d of the criteria", unusable)
	}
	if state.Verify != "" && len(state.Frozen.Checks) == 0 {
		event.Decisions = append(event.Decisions, w.earlierDecisions()...)
	}
	err = w.runOnBase(checks)
	event.Ended.Note = fmt.Sprintf("%s, %d red on the base", english.Plural(len(checks), "check", ""), len(evidence.Only(checks, evidence.Check.WasRed)))
	return event, err
}

// identify derives an ID from all that a check demands.
func identify(check evidence.Check, contract specs.Contract) string {
	criterion, _ := contract.Criterion(check.Criterion)
	content := fmt.Sprintf("%q %q %q %q %v", check.Command, check.Console, check.Source, check.Target, criterion.Examples)
	return fmt.Sprintf("%s/%s/%.8s", check.Criterion, check.Kind, digest(content))
}

// otherChecks makes a criterion's checks that are not examples.
func (w *worker) otherChecks(criterion specs.Criterion, tester *tester) ([]evidence.Check, error) {
	var checks []evidence.Check
	own := evidence.Check{Criterion: criterion.ID, Origin: evidence.FromSpec}
	if len(criterion.Console) > 0 {
		console := own
		console.Kind, console.Console = specs.CheckConsole, criterion.Console
		checks = append(checks, console)
	}
	if criterion.Check == specs.CheckNone || w.namesMissingTest(criterion.Command) {
		written, ok, err := tester.test(criterion)
		if ok || err != nil {
			return append(checks, written), err
		}
	}
	if criterion.Command != "" {
		own.Kind, own.Command = specs.CheckCommand, criterion.Command
		checks = append(checks, own)
	}
	return checks, nil
}

// namesMissingTest reports whether a command selects a test, or a file of tests, that the base lacks.
func (w *worker) namesMissingTest(command string) bool {
	if ref, named := w.project.NamedTest(command); named {
		return !w.bench().BaseHasTest(w.ctx, ref.Name)
	}
	file, named := w.project.NamedFile(command)
	return named && !w.onBase(file)
}

// runOnBase gives each new check its result on the base's code. Tests that a
// commit under judgement brings are copied there for the commands that may run them.
func (w *worker) runOnBase(checks []evidence.Check) error {
	state := w.state()
	if state.Base() == "" {
		return nil
	}
	fresh := evidence.Only(checks, func(c evidence.Check) bool { return c.Base == nil && c.Unusable == "" })
	found := evidence.Results{}
	if state.Verify != "" {
		var err error
		if found, err = w.bench().TryNewTests(w.ctx, state.Verify, w.terms(fresh)); err != nil {
			return err
		}
	}
	// The spec's commands run apart from assay's tests, so that they are not red on those tests' account.
	for _, withFile := range []bool{true, false} {
		group := evidence.Only(fresh, func(c evidence.Check) bool { return !found.Has(c) && withFile == (c.File != "") })
		more, err := w.bench().Try(w.ctx, "base", trial.Layout{Commit: state.Base()}, group)
		if err != nil {
			return err
		}
		maps.Copy(found, more)
	}
	for i, check := range checks {
		if result, ok := found[check.ID]; ok {
			checks[i].Base = &result
		}
	}
	return nil
}

// changedFiles reads the files of a kind that differ between the base and a
// commit. With no base, that is all of them.
func (w *worker) changedFiles(commit string, kind func(path string) bool) ([]patch.File, error) {
	return w.commits.Files(w.ctx, w.state().Base(), commit, kind)
}

// judged is the commit whose files say where tests go.
func judged(state run.State) string { return cmp.Or(state.Verify, state.Base()) }
