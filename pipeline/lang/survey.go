package lang

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

// candidate is a part while the repository is being looked over.
type candidate struct {
	Part
	survey *toolchain.Survey
	// own are its source files, relative to its folder, without those of the parts inside it.
	own []string
	// needed is set if nothing can be judged without its gates.
	needed bool
}

// candidates has each part before those inside it.
type candidates []*candidate

// survey finds every part of a repository.
func survey(top toolchain.Survey) (all candidates) {
	for _, k := range kinds() {
		all = append(all, k.find(top)...)
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return depth(a.Dir) - depth(b.Dir) })
	return all
}

func (k kind) find(top toolchain.Survey) (found candidates) {
	for _, dir := range k.folders(top.Paths) {
		c := k.candidate(top.Sub(dir), k.sources(top.Sub(dir).Paths))
		outer := found.innermost(dir)
		if outer != nil {
			c.survey.Outer = outer.survey
		}
		// A manifest with no name, inside a project or among tests, holds only settings. An example counts if it has tests.
		aside := isAside(dir + "/")
		if k.examine(c); (outer == nil && !aside || c.Name != "") && (!aside || c.HasTests || len(c.survey.Files) > 0) {
			found = append(found, c)
		}
	}
	for _, c := range found {
		inner := func(file string) bool { return found.innermost(path.Join(c.Dir, file)) != c }
		if slices.ContainsFunc(c.own, inner) {
			c.own = slices.DeleteFunc(c.own, inner)
			k.examine(c)
		}
	}
	if found.innermost(".") != nil {
		return found
	}
	unowned := func(files []string) []string {
		return slices.DeleteFunc(k.sources(files), func(file string) bool { return found.innermost(file) != nil })
	}
	own := unowned(top.Paths)
	wanted := len(found) == 0 && string(TraitsNamed(top.Language).Family) == k.name
	if len(own)+len(unowned(top.Files)) > 0 && TraitsNamed(k.name).Name == Language(k.name) || wanted || k.name == makeKind && hasTestTarget(toolchain.ReadText(top.Tree, "Makefile")) {
		c := k.candidate(top, own)
		c.loose = true
		k.examine(c)
		found = append(found, c)
	}
	return found
}

func (k kind) candidate(s toolchain.Survey, own []string) *candidate {
	return &candidate{Part: Part{kind: k.name}, survey: &s, own: own}
}

func (k kind) examine(c *candidate) {
	c.survey.Tests = slices.DeleteFunc(slices.Clone(c.own), func(file string) bool { return !IsTest(file) })
	c.Project = k.detect(*c.survey)
	c.Dir, c.hasCode = c.survey.Dir, slices.ContainsFunc(c.own, func(file string) bool { return !IsRunnerConfig(file) })
	c.HasTests = c.HasTests || slices.ContainsFunc(c.survey.Tests, func(file string) bool {
		language, _ := Of(file)
		optional, has := language.(optionalTests)
		return !isFixture(file) && !IsRunnerConfig(file) && (!has || !optional.IsOptIn(c.survey.Tree, file))
	})
}

// optionalTests is a language whose test files can say that a plain run is to leave them out.
type optionalTests interface {
	IsOptIn(tree fs.FS, file string) bool
}

// folders lists those that hold a manifest, outermost first.
func (k kind) folders(paths []string) (dirs []string) {
	for _, file := range paths {
		if slices.Contains(k.manifests, path.Base(file)) && !isFixture(file) {
			dirs = append(dirs, path.Dir(file))
		}
	}
	dirs = spell.SortedSet(dirs)
	slices.SortStableFunc(dirs, func(a, b string) int { return depth(a) - depth(b) })
	return dirs
}

func (k kind) sources(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return !slices.Contains(k.extensions, path.Ext(file)) })
}

// isFixture reports whether a file is where no project is kept for its own sake.
func isFixture(file string) bool {
	return IsGenerated(path.Dir(file)+"/", nil) || strings.Contains(file, "{{") || spell.Under(file, "src") && spell.Under(file, "resources") ||
		spell.Under(file, "testdata", "test-data", "test_data", "fixture", "fixtures", "__fixtures__", "test-fixtures", "__mocks__", "third-party", "thirdparty", "vendored")
}

// isAside reports whether a file is among examples, documents, tests or hidden folders.
func isAside(file string) bool {
	return file != "./" && strings.Contains("/"+file, "/.") || spell.Under(file, "example", "examples", "_example", "_examples", "sample", "samples", "demo", "demos", "template", "templates",
		"doc", "docs", "bench", "benches", "benchmark", "benchmarks", "fuzz", "playground", "test", "tests", "__tests__", "it")
}

func depth(dir string) int { return weight(dir != ".") + strings.Count(dir, "/") }

// encloses reports whether name is the folder dir, or is below it.
func encloses(dir, name string) bool {
	_, inside := toolchain.Below(dir, name)
	return inside
}

// innermost is the deepest part with a manifest that encloses a file or folder, or nil.
func (all candidates) innermost(name string) *candidate {
	for _, c := range slices.Backward(all) {
		if !c.loose && encloses(c.Dir, name) {
			return c
		}
	}
	return nil
}

func (all candidates) only(keep func(*candidate) bool) candidates {
	return slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return !keep(c) })
}

// owner is the part whose tools a file is for, or nil.
func (all candidates) owner(file string) *candidate {
	kind := kindOf(file)
	kin := all.only(func(c *candidate) bool { return c.kind == kind && encloses(c.Dir, file) })
	if len(kin) == 0 {
		return nil
	}
	return kin[len(kin)-1]
}

// leading is the part that the spec is about: that of its files, one with a manifest
// first; that of the change; one in the language that it asks for; or the chief one.
func (all candidates) leading(hints Hints) *candidate {
	owners := func(files []string) (owners candidates) {
		for _, file := range files {
			if c := all.owner(file); c != nil && slices.Contains(kindNamed(c.kind).extensions, path.Ext(file)) {
				owners = append(owners, c)
			}
		}
		return owners
	}
	declared := func(c *candidate) bool { return !c.loose }
	named := owners(hints.Files)
	if first := slices.Concat(named.only(declared), named, owners(hints.Changed).only(declared)); len(first) > 0 {
		return first[0]
	}
	for _, file := range slices.Concat(hints.Files, hints.Changed) {
		if c := all.innermost(file); c != nil && c.Dir != "." && !IsDoc(file) {
			return all.only(func(other *candidate) bool { return other.Dir == c.Dir }).chief()
		}
	}
	wanted := all.only(func(c *candidate) bool { return c.Language != "" && c.Language == hints.Language })
	if len(wanted.only(func(c *candidate) bool { return len(c.own) > 0 })) > 0 {
		return wanted.chief()
	}
	return all.chief()
}

// chief prefers a manifest at the top, then any manifest or tests, then a Makefile, and then the most code.
func (all candidates) chief() *candidate {
	if len(all) == 0 {
		return nil
	}
	rank := func(c *candidate) []int {
		return []int{weight(!c.loose && c.Dir == "." && len(c.Gates) > 0), weight(!c.loose || c.HasTests), weight(c.kind == makeKind), len(c.own)}
	}
	return slices.MaxFunc(all, func(a, b *candidate) int { return slices.Compare(rank(a), rank(b)) })
}

func kindNamed(name string) kind {
	return kinds()[slices.IndexFunc(kinds(), func(k kind) bool { return k.name == name })]
}
