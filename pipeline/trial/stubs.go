package trial

import (
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/agents/locate"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/specs"
	"assay/worktree/patch"
)

var buildsThings = regexp.MustCompile(`^init$|\.(__init__|__post_init__|constructor)$`)

// tryStubs runs the passing checks that have yet to show that they can fail
// against code whose functions give a wrong constant. A boolean may be either, so both are tried.
func (t trial) tryStubs(commit string, found evidence.Trial) (evidence.Results, error) {
	tests, err := t.newTests(t.ctx, commit)
	if err != nil {
		return nil, err
	}
	left := evidence.Only(t.terms.Checks, func(c evidence.Check) bool {
		result := found.Checks[c.ID]
		unproved := c.Origin == evidence.FromModel && !c.FailedOnOldCode() || len(result.Tests) > 0 && found.RedUnasserted(c) && t.mayRun(t.ctx, c, tests)
		return result.Outcome == evidence.Passed && unproved
	})
	if len(left) == 0 {
		return nil, nil
	}
	sources, err := t.subjects(commit, left)
	if err != nil {
		return nil, err
	}
	stubs, err := t.tryWrong(commit, sources, left, func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	for _, check := range left {
		outcome := stubs[check.ID].Outcome
		criterion, _ := t.Contract.Criterion(check.Criterion)
		if (outcome == evidence.Passed || outcome == "") && check.IsWritten() && !reaches(check, criterion, sources) {
			stubs[check.ID] = evidence.Result{Outcome: evidence.NotReached}
		}
		if outcome != evidence.NoBuild || !check.IsWritten() {
			continue
		}
		// A package that runs its own functions as it loads cannot load with all of them wrong.
		names := called(check)
		narrow, err := t.tryWrong(commit, sources, []evidence.Check{check}, func(name string) bool { return slices.Contains(names, lang.ShortName(name)) })
		if err != nil {
			return nil, err
		}
		if stubs[check.ID] = narrow[check.ID]; narrow[check.ID].Outcome == evidence.Passed || len(narrow) == 0 {
			stubs[check.ID] = evidence.Result{Outcome: evidence.NotReached}
		}
	}
	return stubs, nil
}

// tryWrong runs checks with the chosen functions of some files made wrong, until each has failed.
func (t trial) tryWrong(commit string, sources []patch.File, left []evidence.Check, chosen func(name string) bool) (evidence.Results, error) {
	results := evidence.Results{}
	var tried []patch.File
	for _, truth := range []bool{true, false} {
		wrong := stubbed(sources, chosen, truth)
		if slices.Equal(wrong, tried) || len(left) == 0 {
			break
		}
		tried = wrong
		again, err := t.Try(t.ctx, "wrong stub", Layout{commit, wrong}, left)
		if err != nil {
			return nil, err
		}
		maps.Copy(results, again)
		left = evidence.Only(left, func(c evidence.Check) bool { return again[c.ID].Outcome == evidence.Passed })
	}
	return results, nil
}

var aboutNames = regexp.MustCompile(`(?i)\b(?:export|import|renam|exist|resolv)\w*`)

// reaches reports whether a stub of these files could fail a test of the tester's: it names one of their functions, or
// a type that has some. Where the criterion is about names, it may rightly only name them, so it must call one.
func reaches(check evidence.Check, criterion specs.Criterion, sources []patch.File) bool {
	test, err := lang.ParseFragment(check.File, []byte(check.Source))
	if err != nil {
		return true
	}
	used := called(check)
	if !aboutNames.MatchString(criterion.Text) {
		for _, name := range test.Names {
			used = append(used, name.Text)
		}
	}
	return slices.ContainsFunc(sources, func(source patch.File) bool {
		file, err := lang.Parse(source.Path, []byte(source.Text))
		return err == nil && slices.ContainsFunc(file.Decls, func(d lang.Decl) bool {
			owner, _, _ := strings.Cut(d.Name, ".")
			return (d.Kind == lang.Function || d.Kind == lang.Method) && (d.Name == "default" || slices.Contains(used, d.ShortName()) || slices.Contains(used, owner))
		})
	})
}

// subjects reads the source files that changed. A test of the tester's that
// calls nothing of theirs guards other code, whose files are read too.
func (t trial) subjects(commit string, checks []evidence.Check) ([]patch.File, error) {
	sources, err := t.Commits.Files(t.ctx, t.Base.Commit, commit, lang.IsSource)
	if err != nil {
		return nil, err
	}
	tree, err := t.Commits.Tree(t.ctx, commit)
	if err != nil {
		return nil, err
	}
	var changed, guarded []string
	for _, source := range sources {
		changed = append(changed, source.Path)
	}
	index := locate.New(tree, tree.Paths())
	for _, check := range checks {
		var files []string
		for _, name := range called(check) {
			for _, place := range index.Declared(name) {
				if lang.IsSource(place.File) && (place.Name == name || slices.Contains(changed, place.File)) {
					files = append(files, place.File)
				}
			}
		}
		if !slices.ContainsFunc(files, func(file string) bool { return slices.Contains(changed, file) }) {
			guarded = append(guarded, files...)
		}
	}
	for _, path := range guarded {
		if text, err := fs.ReadFile(tree, path); err == nil {
			sources = patch.Layered(sources, []patch.File{{Path: path, Text: string(text)}})
		}
	}
	return sources, nil
}

// called lists the functions and methods that a test of the tester's calls.
func called(check evidence.Check) []string {
	test, err := lang.Parse(check.File, []byte(check.Source))
	if err != nil {
		return nil
	}
	var names []string
	for _, call := range test.Calls {
		names = append(names, lang.ShortName(call.Callee))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// stubbed leaves constructors and initialisers as they are: a test that only crashed in one would show nothing.
func stubbed(sources []patch.File, chosen func(name string) bool, truth bool) []patch.File {
	var wrong []patch.File
	for _, source := range sources {
		file, err := lang.Parse(source.Path, []byte(source.Text))
		if err != nil {
			continue
		}
		var names []string
		for _, decl := range file.Decls {
			if (decl.Kind == lang.Function || decl.Kind == lang.Method) && !buildsThings.MatchString(decl.Name) && chosen(decl.Name) {
				names = append(names, decl.Name)
			}
		}
		if text, err := lang.Stub(source.Path, []byte(source.Text), names, truth); err == nil && string(text) != source.Text {
			wrong = append(wrong, patch.File{Path: source.Path, Text: string(text)})
		}
	}
	return wrong
}
