package pipeline

import (
	"maps"
	"regexp"
	"slices"

	"assay/pipeline/evidence"
	"assay/worktree/patch"
	"assay/worktree/syntax"
)

var buildsThings = regexp.MustCompile(`^init$|\.(__init__|__post_init__|constructor)$`)

// tryStubs runs the tester's passing tests against code whose every changed
// function gives a wrong constant. A boolean may be either, so both are tried.
func (w *worker) tryStubs(commit string, checks []evidence.Check, found results) (results, error) {
	stubs := results{}
	left := only(checks, func(c evidence.Check) bool {
		return c.Origin == evidence.FromModel && found[c.ID].Outcome == evidence.Passed
	})
	if len(left) == 0 {
		return nil, nil
	}
	sources, err := w.changedFiles(commit, isSource)
	if err != nil {
		return nil, err
	}
	var tried []patch.File
	for _, truth := range []bool{true, false} {
		wrong := stubbed(sources, truth)
		if slices.Equal(wrong, tried) {
			break
		}
		tried = wrong
		again, err := w.tryChecks(w.task("wrong stub", trialFloor), layout{commit, wrong}, left, false)
		if err != nil {
			return nil, err
		}
		maps.Copy(stubs, again)
		left = only(left, func(c evidence.Check) bool { return again[c.ID].Outcome == evidence.Passed })
	}
	return stubs, nil
}

// stubbed leaves constructors and initialisers as they are: a test that only crashed in one would show nothing.
func stubbed(sources []patch.File, truth bool) []patch.File {
	var wrong []patch.File
	for _, source := range sources {
		file, err := syntax.Parse(source.Path, []byte(source.Text))
		if err != nil {
			continue
		}
		var names []string
		for _, decl := range file.Decls {
			if (decl.Kind == syntax.Function || decl.Kind == syntax.Method) && !buildsThings.MatchString(decl.Name) {
				names = append(names, decl.Name)
			}
		}
		if text, err := syntax.Stub(source.Path, []byte(source.Text), names, truth); err == nil {
			wrong = append(wrong, patch.File{Path: source.Path, Text: string(text)})
		}
	}
	return wrong
}
