package pipeline

import (
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/specs"
	"assay/worktree/patch"
	"assay/worktree/syntax"
)

// broughtTests reads the test files that a commit adds or changes, other than assay's own.
func (w *worker) broughtTests(commit string, checks []evidence.Check) ([]patch.File, error) {
	own := w.trusted()
	return w.changedFiles(commit, func(path string) bool {
		return syntax.IsTest(path) && !slices.Contains(own, path) && !slices.ContainsFunc(checks, func(c evidence.Check) bool { return c.File == path })
	})
}

// mayRun reports whether a check is a command of the spec's that may run one of these files' new or changed tests.
func (w *worker) mayRun(check evidence.Check, brought []patch.File) bool {
	if check.Origin != evidence.FromSpec || check.Kind == specs.CheckExample || len(brought) == 0 {
		return false
	}
	ref, named := w.project.NamedTest(check.Command)
	return !named || slices.ContainsFunc(brought, func(file patch.File) bool {
		old, _ := w.baseText(file.Path)
		return !slices.Equal(testTexts(file.Path, old, ref.Name), testTexts(file.Path, file.Text, ref.Name)) || syntax.LanguageOf(file.Path) == ""
	}) || !w.baseHasTest(ref.Name)
}

// tryBroughtTests runs the commands that may run a commit's own tests on the base's code, with those tests.
func (w *worker) tryBroughtTests(commit string, checks []evidence.Check) (results, error) {
	brought, err := w.broughtTests(commit, checks)
	if err != nil {
		return nil, err
	}
	commands := only(checks, func(c evidence.Check) bool { return w.mayRun(c, brought) })
	return w.tryChecks(w.task("base", trialFloor), layout{w.state().Base(), brought}, commands, false)
}

// tryGuards gives a run's passing guards the chance to be red that `assay
// verify` would give them, since the implementer's tests came after the checks were frozen.
func (w *worker) tryGuards(commit string, checks []evidence.Check, found results) (results, error) {
	if w.state().Verify != "" {
		return nil, nil
	}
	return w.tryBroughtTests(commit, only(checks, func(c evidence.Check) bool {
		return !c.WasRed() && found[c.ID].Outcome == evidence.Passed && len(found[c.ID].Tests) > 0
	}))
}

// testTexts gives the source of each test in a file whose name contains this one.
func testTexts(path, text, name string) []string {
	file, err := syntax.Parse(path, []byte(text))
	if err != nil {
		return nil
	}
	var texts []string
	for _, test := range file.Tests {
		if strings.Contains(test.Name, bareName(name)) {
			texts = append(texts, text[test.Span.Start:test.Span.End])
		}
	}
	return texts
}

func (w *worker) baseHasTest(name string) bool {
	if w.state().Base() == "" {
		return false
	}
	base, err := w.repo.Tree(w.ctx, w.state().Base())
	return err == nil && testFileOf(base, base.Paths(), name) != ""
}
