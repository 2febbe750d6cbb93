package checks

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/specs"
)

// In a language that has no outline, a check's Source is its whole file: the base's lines, and the tester's among them.

func isWhole(file string) bool { return lang.LanguageOf(file) == "" }

// missingOtherTest finds such a test that a criterion's command names, that the base lacks, and that the plan leaves to the tester.
func (m Maker) missingOtherTest(criterion specs.Criterion) (lang.TestRef, bool) {
	if m.State.Plan == nil || m.Tester == nil || !m.WritesNamed {
		return lang.TestRef{}, false
	}
	for _, target := range m.State.Plan.FilesOf(criterion.ID) {
		if ref, named := lang.OtherTest(criterion.Command, target, m.Base, m.Paths); named && !lang.IsDoc(target) && !slices.Contains(m.State.Plan.Files(), ref.File) {
			text, exists := read(m.Base, ref.File)
			return ref, !exists || !strings.Contains(text, ref.Name)
		}
	}
	return lang.TestRef{}, false
}

// wholeTest has the tester add a test to its file. It is false if the tester cannot, and the command then stands alone.
func (w *writing) wholeTest(criterion specs.Criterion, ref lang.TestRef) (evidence.Check, bool, error) {
	m := w.maker
	base, _ := read(m.Base, ref.File)
	old, had := w.written[criterion.ID]
	problem, again := w.redo[criterion.ID]
	// After a rebase the file may have lines that the test's copy lacks.
	if had = had && old.Command == criterion.Command && keepsLines(base, old.Source); had && !again {
		return old, true, nil
	}
	order := agents.TestOrder{Criterion: criterion, Path: ref.File, Problem: problem, Whole: true, Previous: base}
	for _, other := range w.written {
		if other.File == ref.File && keepsLines(base, other.Source) {
			order.Previous = other.Source
		}
	}
	if i := slices.IndexFunc(m.Paths, func(file string) bool { return lang.IsTest(file) && path.Ext(file) == path.Ext(ref.File) }); i >= 0 && order.Previous == "" {
		order.Nearest, _ = read(m.Home, m.Paths[i])
	}
	kept := map[bool]string{true: base, false: order.Previous}[again]
	order.Read = func(code string, _ int) (agents.Test, error) {
		if strings.Contains(base, "\r\n") {
			code = strings.ReplaceAll(code, "\n", "\r\n")
		}
		if !keepsLines(kept, code) || !strings.Contains(code, ref.Name) || strings.TrimSpace(code) == "" {
			return agents.Test{}, fmt.Errorf("it must keep every line that the file has, and add the test that `%s` runs", criterion.Command)
		}
		return agents.Test{Source: code}, nil
	}
	test, err := m.Tester.WriteTest(order)
	if errors.Is(err, agents.ErrUnusable) {
		old.Final = true
		return old, had, nil
	}
	if problem != "" {
		w.event.Decisions = append(w.event.Decisions, evidence.Decision{Kind: evidence.Rewrite, Subject: criterion.ID, Why: problem})
	}
	w.written[criterion.ID] = evidence.Check{Criterion: criterion.ID, Kind: evidence.Named, Origin: evidence.FromModel, Command: criterion.Command,
		File: ref.File, Test: cmp.Or(ref.Name, path.Base(ref.File)), Final: problem != ""}
	for id, other := range w.written {
		if other.File == ref.File {
			other.Source, other.Base = test.Source, nil
			w.written[id] = other
		}
	}
	return w.written[criterion.ID], true, err
}

// settleWhole gives the checks of each such file its last text.
func (w *writing) settleWhole(checks []evidence.Check) {
	for i, check := range checks {
		if last := w.written[check.Criterion]; check.IsWritten() && isWhole(check.File) && last.Source != check.Source {
			checks[i] = last
		}
	}
}

// keepsLines reports whether after has each line of before that is not blank, in the same order.
func keepsLines(before, after string) bool {
	rest := strings.Split(after, "\n")
	for _, line := range strings.Split(before, "\n") {
		at := slices.Index(rest, line)
		if strings.TrimSpace(line) == "" {
			continue
		} else if at < 0 {
			return false
		}
		rest = rest[at+1:]
	}
	return true
}

// layWhole gives such a file its checks' text. With no checks, a text of the tester's becomes the base's again.
func (l Layer) layWhole(path, text string, checks []evidence.Check) string {
	if len(checks) > 0 {
		return checks[0].Source
	}
	if slices.ContainsFunc(l.State.Frozen.Checks, func(c evidence.Check) bool { return c.File == path && c.Source == text }) {
		text, _ = read(l.Base, path)
	}
	return text
}
