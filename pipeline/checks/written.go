package checks

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/lang/testfile"
	"assay/pipeline/run"
	"assay/specs"
)

// mostCorrections is how often the tester is shown the error of a test that it has just written.
const mostCorrections = 2

// writing has the tester write tests during one stage.
type writing struct {
	maker Maker
	names *names
	event *run.Event
	// redo says, by criterion, why a test is to be written again.
	redo map[string]string
	// slots holds the place of each test that was written in this stage, by criterion.
	slots map[string]slot
	// written holds the test that each criterion has so far.
	written map[string]evidence.Check
}

func newWriting(m Maker, names *names, event *run.Event) *writing {
	w := &writing{maker: m, names: names, event: event, redo: map[string]string{}, slots: map[string]slot{}, written: writtenBy(m.State.Frozen.Checks)}
	if m.State.Fresh {
		w.redo = m.State.Suspects()
	}
	maps.Copy(w.redo, m.State.Redo)
	return w
}

// test gives a criterion its test of origin model: the one it has, one that the
// commit under judgement carries, or a new one. It is false when there is no tester to ask.
func (w *writing) test(criterion specs.Criterion) (evidence.Check, bool, error) {
	m := w.maker
	problem, again := w.redo[criterion.ID]
	check := evidence.Check{Criterion: criterion.ID, Kind: evidence.Written, Origin: evidence.FromModel, Command: criterion.Command, Final: problem != ""}
	if criterion.Command != "" {
		check.Kind = evidence.Named
	}
	if test, ok := m.Judged.find(m.Layer, criterion, evidence.FromModel); ok {
		// It is held to the same proof as a new one.
		check.File, check.Test, check.Source, check.Final = test.File, test.Name, fragmentText(readTests(m.Home, test.File), test.Name), true
		return check, true, nil
	}
	old, had := m.State.ModelTest(criterion.ID)
	if had && !again && old.Command == criterion.Command {
		return w.keep(old), true, nil
	}
	if m.Tester == nil || check.Kind == evidence.Named && !m.WritesNamed {
		return check, false, nil
	}
	s, ok := m.slotFor(criterion, w.names)
	if !ok {
		check.Kind, check.Unusable = evidence.Unusable, "the tester writes no tests for this kind of code"
		return check, criterion.Command == "", nil
	}
	if problem != "" {
		w.event.Decisions = append(w.event.Decisions, evidence.Decision{Kind: evidence.Rewrite, Subject: criterion.ID, Why: problem})
	}
	written, err := w.write(check, s, old.Source, problem)
	switch {
	case errors.Is(err, agents.ErrUnusable) && old.IsWritten():
		old.Final = true
		return w.keep(old), true, nil
	case errors.Is(err, agents.ErrUnusable):
		check.Kind, check.Unusable = evidence.Unwritten, "the tester gave no usable test: "+err.Error()
		return check, true, nil
	}
	return written, true, err
}

func (w *writing) write(check evidence.Check, s slot, previous, problem string) (evidence.Check, error) {
	s.shared = w.sharing(s)
	order := s.order()
	order.Previous, order.Problem = previous, problem
	test, err := w.maker.Tester.WriteTest(order)
	if err != nil {
		return check, err
	}
	w.names.take(s.file, test.Name)
	s.name = test.Name
	w.slots[check.Criterion] = s
	check.File, check.Test, check.Base = s.file, test.Name, nil
	check.Source, err = w.maker.format(s.target, s.file, test.Name, test.Source)
	w.written[check.Criterion] = check
	return check, err
}

// keep renames a test whose name a rebase has brought, or an example has taken.
func (w *writing) keep(check evidence.Check) evidence.Check {
	if !check.IsWritten() {
		return check
	}
	file, _ := testfile.Read(check.File, check.Source)
	if test, ok := file.Find(check.Test); ok && check.RunsByName() && !w.names.isFree(check.File, check.Test) {
		if renamed, name, err := file.Rename(test, w.names.next(check.File, check.Test)); err == nil {
			check.Source, check.Test = renamed.Text, name
		}
	}
	w.names.take(check.File, check.Test)
	return check
}

// correct shows the tester the errors of its new tests that are its own, and freezes what it makes of them.
func (w *writing) correct(checks []evidence.Check) error {
	for range mostCorrections {
		corrected := false
		for i, check := range checks {
			s, isNew := w.slots[check.Criterion]
			if !isNew || !check.IsWritten() || check.Base == nil || !isOwnError(*check.Base, w.maker.promised()) {
				continue
			}
			if plan := w.maker.State.Plan; plan != nil && slices.ContainsFunc(plan.Files(), lang.IsManifest) && lang.LacksPackage(check.Base.Detail) {
				continue
			}
			written, err := w.write(check, s, check.Source, "It fails for a mistake of its own:\n"+check.Base.Detail)
			if err != nil && !errors.Is(err, agents.ErrUnusable) {
				return err
			}
			if err != nil || written.Source == check.Source {
				delete(w.slots, check.Criterion)
				continue
			}
			checks[i], corrected = written, true
		}
		if !corrected {
			break
		}
		if err := w.maker.freeze(checks); err != nil {
			return err
		}
	}
	return nil
}

// isOwnError reports whether a test could not build or run on the base for a reason that no promised name explains.
func isOwnError(result evidence.Result, promised []string) bool {
	lines := evidence.MissingNames(result.Detail)
	if len(lines) == 0 && result.Outcome == evidence.NoBuild {
		lines = []string{result.Detail}
	}
	explained := slices.ContainsFunc(identifier.FindAllString(strings.Join(lines, "\n"), -1), func(word string) bool { return slices.Contains(promised, word) })
	return result.Outcome.Broken() && result.Sandbox == "" && len(lines) > 0 && !explained
}

// promised lists the names that the spec or the plan gives, and that the base's planned files lack or declare otherwise.
func (m Maker) promised() []string {
	contract := m.State.Contract
	var code, said string
	for _, criterion := range contract.Criteria {
		said += criterion.Text + "\n"
		for _, file := range m.sourceFiles(criterion.ID) {
			text, exists := read(m.Base, file)
			if code += text; !exists {
				said += "`" + strings.TrimSuffix(file, path.Ext(file)) + "`\n"
			}
		}
	}
	for _, item := range contract.Requirements {
		said += item.Text + "\n"
	}
	said = strings.Join(codeSpan.FindAllString(said+contract.Goal, -1), " ")
	var changed []string
	for _, signature := range signaturesOf(m.State) {
		if said += " " + signature.Text; !strings.Contains(code, strings.TrimRight(signature.Text, " {:")) {
			changed = append(changed, identifier.FindAllString(signature.Name, -1)...)
		}
	}
	known := identifier.FindAllString(code, -1)
	return append(changed, slices.DeleteFunc(identifier.FindAllString(said, -1), func(word string) bool { return slices.Contains(known, word) })...)
}
