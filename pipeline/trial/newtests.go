package trial

import (
	"bytes"
	"context"
	"io/fs"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/worktree/patch"
)

// newTests reads the test files that a commit adds or changes, without assay's own tests.
func (b Bench) newTests(ctx context.Context, commit string) ([]patch.File, error) {
	change, err := b.change(ctx, Layout{Commit: commit}, Terms{})
	var files []patch.File
	for _, changed := range change.Changed {
		if !lang.IsTest(changed.Name) {
			continue
		}
		if text, err := fs.ReadFile(change.Head, changed.Name); err == nil {
			files = append(files, patch.File{Path: changed.Name, Text: string(text)})
		}
	}
	return files, err
}

// mayRun reports whether a check is a command of the spec's that may run one of these files' new or changed tests.
func (b Bench) mayRun(ctx context.Context, check evidence.Check, tests []patch.File) bool {
	if check.HasTest() || len(tests) == 0 {
		return false
	}
	ref, named := b.Project.NamedTest(check.Command)
	return !named || slices.ContainsFunc(tests, func(file patch.File) bool {
		old, _ := b.Commits.Read(ctx, b.Base.Commit, file.Path)
		return !slices.Equal(testTexts(file.Path, old, ref.Name), testTexts(file.Path, file.Text, ref.Name)) || lang.LanguageOf(file.Path) == ""
	}) || !b.BaseHasTest(ctx, ref.Name)
}

// TryNewTests runs the commands that may run a commit's own tests on the base's code, with those tests.
func (b Bench) TryNewTests(ctx context.Context, commit string, checks []evidence.Check) (evidence.Results, error) {
	tests, err := b.newTests(ctx, commit)
	if err != nil {
		return nil, err
	}
	commands := evidence.Only(checks, func(c evidence.Check) bool { return b.mayRun(ctx, c, tests) })
	return b.Try(ctx, "base", Layout{b.Base.Commit, tests}, commands)
}

// tryGuards runs the commands that did not fail on the base there again, with the tests that came after they were frozen.
func (t trial) tryGuards(m measurement) (evidence.Results, error) {
	guards := evidence.Only(t.terms.Checks, func(c evidence.Check) bool {
		return c.Base != nil && !c.Base.Outcome.Broken() && m.found[c.ID].Outcome == evidence.Passed
	})
	return t.TryNewTests(t.ctx, m.commit, guards)
}

// BaseHasTest reports whether the base has a test whose name contains this one.
func (b Bench) BaseHasTest(ctx context.Context, name string) bool {
	if b.Base.Commit == "" {
		return false
	}
	base, err := b.Commits.Tree(ctx, b.Base.Commit)
	return err == nil && TestFileOf(base, base.Paths(), name) != ""
}

// testTexts gives the source of each test in a file whose name contains this one.
func testTexts(path, text, name string) []string {
	file, err := lang.Parse(path, []byte(text))
	if err != nil {
		return nil
	}
	var texts []string
	for _, test := range file.Tests {
		if strings.Contains(test.Name, evidence.DeclaredName(name)) {
			texts = append(texts, text[test.Span.Start:test.Span.End])
		}
	}
	return texts
}

// TestFileOf finds the test file that holds a test whose name contains this one.
func TestFileOf(tree fs.FS, paths []string, name string) string {
	name, near := evidence.DeclaredName(name), ""
	for _, path := range paths {
		if !lang.IsTest(path) || lang.LanguageOf(path) == "" {
			continue
		}
		text, err := fs.ReadFile(tree, path)
		if err != nil || !bytes.Contains(text, []byte(name)) {
			continue
		}
		if file, err := lang.Parse(path, text); err == nil && slices.ContainsFunc(file.Tests, func(t lang.Test) bool { return t.Name == name }) {
			return path
		}
		near = path
	}
	return near
}
