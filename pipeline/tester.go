package pipeline

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/specs"
	"assay/worktree/patch"
)

// tester has the model write tests during one checks stage. It shows the model
// the base only, never an implementation.
type tester struct {
	*worker
	event *run.Event
	redo  map[string]string
}

func (w *worker) newTester(event *run.Event) *tester {
	state := w.state()
	redo := map[string]string{}
	if state.Fresh {
		redo = state.Suspects()
	}
	maps.Copy(redo, state.Redo)
	return &tester{w, event, redo}
}

// test gives a criterion its test of origin model: the one it has, one that the
// commit under judgement carries, or a new one. It is false when there is no tester to ask.
func (t *tester) test(criterion specs.Criterion) (evidence.Check, bool, error) {
	state := t.state()
	old, had := state.ModelTest(criterion.ID)
	problem, again := t.redo[criterion.ID]
	check := evidence.Check{Criterion: criterion.ID, Kind: criterion.Check, Origin: evidence.FromModel, Command: criterion.Command, Final: problem != ""}
	slots, err := t.slots(criterion)
	if err != nil {
		return check, false, err
	}
	if had && !again && old.Command == criterion.Command {
		return t.keep(old, slots), true, nil
	}
	if carried, ok, err := t.carried(check, criterion); ok || err != nil {
		return carried, ok, err
	}
	if state.Model == "" || state.Verify != "" && criterion.Command != "" {
		return check, false, nil
	}
	if len(slots) == 0 {
		check.Unusable = "the tester writes tests only for Go, Python, JavaScript and TypeScript code"
		return check, criterion.Command == "", nil
	}
	if problem != "" {
		t.event.Decisions = append(t.event.Decisions, evidence.Decision{Kind: evidence.Rewrite, Subject: criterion.ID, Why: problem})
	}
	slot := slots[0]
	order := agents.TestOrder{Criterion: criterion, Path: slot.File, Name: slot.Name, Header: slot.Header, Opening: slot.Opening, Previous: old.Source, Problem: problem}
	file, err := t.write(func(seat agents.Seat, brief agents.Brief) (patch.File, error) {
		return t.team.WriteTest(t.ctx, seat, brief, order)
	})
	switch {
	case errors.Is(err, agents.ErrUnusable) && old.Source != "":
		old.Final = true
		return old, true, nil
	case errors.Is(err, agents.ErrUnusable):
		check.Unusable = "the tester gave no usable test: " + err.Error()
		return check, true, nil
	}
	check.File, check.Test, check.Source = slot.File, slot.Name, file.Text
	return check, true, err
}

func (t *tester) write(ask func(agents.Seat, agents.Brief) (patch.File, error)) (patch.File, error) {
	seat, err := t.seat("tester")
	if err != nil {
		return patch.File{}, err
	}
	brief, err := t.brief(judged(t.state()))
	if err != nil {
		return patch.File{}, err
	}
	return ask(seat, brief)
}

// keep moves a test out of the way of a file that a rebase brought.
func (t *tester) keep(check evidence.Check, slots []lang.Slot) evidence.Check {
	if home, err := t.testHome(); err == nil && check.File != "" && exists(home, check.File) && len(slots) > 0 && slots[0].File != check.File && t.state().Verify == "" {
		check.File, check.Source, check.Test = slots[0].File, strings.ReplaceAll(check.Source, check.Test, slots[0].Name), slots[0].Name
	}
	return check
}

// slots lists where a criterion's test would go: beside its planned file or,
// with no plan, beside any source file that changed.
func (t *tester) slots(criterion specs.Criterion) ([]lang.Slot, error) {
	state := t.state()
	home, err := t.testHome()
	if err != nil || t.project.Language == "" {
		return nil, err
	}
	signatures := signaturesOf(state)
	var targets []string
	if state.Plan == nil {
		changed, err := t.changedFiles(state.Verify, lang.IsSource)
		if err != nil {
			return nil, err
		}
		for _, file := range changed {
			targets = append(targets, file.Path)
		}
	}
	var slots []lang.Slot
	for _, target := range append([]string{t.sourceFile(criterion.ID, targets)}, targets...) {
		var names []string
		for _, s := range signatures {
			if (s.File == target || s.File == "") && !slices.Contains(names, s.Name) {
				names = append(names, s.Name)
			}
		}
		if slot := t.project.Slot(home, target, criterion, names); slot.File != "" {
			slots = append(slots, slot)
		}
	}
	return slots, nil
}

// carried finds the tester's test in a commit that a run made. It is held to the same proof as a new one.
func (t *tester) carried(check evidence.Check, criterion specs.Criterion) (evidence.Check, bool, error) {
	state := t.state()
	if state.Verify == "" {
		return check, false, nil
	}
	files, err := t.commits.Files(t.ctx, "", state.Verify, lang.IsTest)
	for _, file := range files {
		if name, ok := signedTest(file, state.Contract, criterion); ok {
			check.File, check.Test, check.Source, check.Final = file.Path, name, file.Text, true
			return check, true, nil
		}
	}
	return check, false, err
}

// updateReleased has the tester rewrite the old tests that were released to it.
func (t *tester) updateReleased() ([]run.TestFile, error) {
	state := t.state()
	updated := slices.Clone(state.Frozen.Updated)
	if state.Verify != "" || len(state.Released()) == 0 {
		return updated, nil
	}
	base, err := t.repo.Tree(t.ctx, state.Base())
	if err != nil {
		return nil, err
	}
	byFile := map[string][]string{}
	for _, released := range state.Released() {
		name := evidence.DeclaredName(released)
		done := slices.ContainsFunc(updated, func(f run.TestFile) bool { return slices.Contains(f.Tests, name) })
		if path := trial.TestFileOf(base, base.Paths(), name); path != "" && !done && !slices.Contains(byFile[path], name) {
			byFile[path] = append(byFile[path], name)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		tree := patch.Overlay(base, updates(base, updated))
		file, err := t.write(func(seat agents.Seat, brief agents.Brief) (patch.File, error) {
			brief.Tree = tree
			return t.team.UpdateTests(t.ctx, seat, brief, path, byFile[path])
		})
		if errors.Is(err, agents.ErrUnusable) {
			t.event.Ended.Fallback = "the tester could not update " + path + ": " + err.Error()
			continue
		} else if err != nil {
			return nil, err
		}
		was, _ := fs.ReadFile(tree, path)
		updated = append(updated, run.TestFile{Path: path, Text: file.Text, Was: digest(string(was)), Tests: byFile[path]})
	}
	return updated, nil
}
