package agents

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/agents/reply"
	"assay/pipeline/lang"
	"assay/specs"
	"assay/worktree/patch"
)

// applyChange turns the implementer's reply into files, all or none.
func applyChange(brief Brief, step specs.Step, change reply.Change, onlyPlanned bool) ([]patch.File, error) {
	allowed := patch.Grant{Paths: step.Files, Planned: signatureNames(step.Signatures), Remove: change.Remove}
	allowed.OnlyPlanned = onlyPlanned && len(allowed.Planned) > 0
	if runsCommand(brief.Contract, step) && !allowed.OnlyPlanned && len(allowed.Planned) > 0 {
		allowed.Planned = append(allowed.Planned, "main")
	}
	edits := change.Edits
	edited := func(file string) bool {
		return slices.ContainsFunc(edits, func(e patch.Edit) bool { return e.Path == file })
	}
	for _, removal := range change.Remove {
		if !edited(removal.Path) && lang.LanguageOf(removal.Path) != "" {
			edits = append(edits, patch.Edit{Path: removal.Path})
		}
	}
	for _, file := range step.Files {
		// An empty file leaves no trace in a reply.
		if path.Base(file) == "__init__.py" && !slices.Contains(brief.Paths, file) && !edited(file) {
			edits = append(edits, patch.Edit{Path: file})
		}
	}
	files, err := patch.Apply(brief.Tree, edits, allowed)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, errors.New("it changes nothing")
	}
	for _, file := range files {
		if lang.IsTest(file.Path) {
			err = errors.Join(err, onlyAdds(file, brief.read(file.Path)))
		}
	}
	if err != nil {
		return nil, err
	}
	return files, nil
}

// runsCommand reports whether a step is checked at a console, where a main is no mere demo.
func runsCommand(c specs.Contract, step specs.Step) bool {
	return slices.ContainsFunc(c.Criteria, func(k specs.Criterion) bool { return len(k.Console) > 0 && slices.Contains(step.Criteria, k.ID) })
}

// onlyAdds refuses a change to a test file that alters anything but its
// imports and what it adds. Spacing does not count, since code is formatted.
func onlyAdds(file patch.File, before string) error {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	changed := func(text string) error {
		first, _, _ := strings.Cut(text, "\n")
		return fmt.Errorf("%s: existing tests must stay as they are, and %q changed; only add tests", file.Path, first)
	}
	kept := []string{before}
	if outline, err := lang.Parse(file.Path, []byte(before)); err == nil {
		// A test must be whole as it was: a line above or below its text can skip it or undo it.
		now := each(testTexts(file.Path, file.Text), squeeze)
		for _, text := range testTexts(file.Path, before) {
			if !slices.Contains(now, squeeze(text)) {
				return changed(text)
			}
		}
		kept = nil
		for _, decl := range outline.Decls {
			if decl.Kind != lang.Statement && !holdsTest(outline, decl.Span) && !holdsImport(outline, decl.Span) {
				kept = append(kept, before[decl.Span.Start:decl.Span.End])
			}
		}
	}
	after := squeeze(file.Text)
	for _, text := range kept {
		if !strings.Contains(after, squeeze(text)) {
			return changed(text)
		}
	}
	return nil
}

func testTexts(file, text string) []string {
	outline, err := lang.Parse(file, []byte(text))
	if err != nil {
		return nil
	}
	return each(outline.Tests, func(t lang.Test) string { return text[t.Span.Start:t.Span.End] })
}

func overlaps(a, b lang.Span) bool { return a.Start < b.End && b.Start < a.End }

func holdsTest(outline *lang.File, s lang.Span) bool {
	return slices.ContainsFunc(outline.Tests, func(t lang.Test) bool { return overlaps(s, t.Span) })
}

func holdsImport(outline *lang.File, s lang.Span) bool {
	return slices.ContainsFunc(outline.Imports, func(i lang.Import) bool { return overlaps(s, i.Span) })
}
