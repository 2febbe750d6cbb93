package rules

import (
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/signs"
)

func plannedUnchanged(a *audit) {
	if a.Plan == nil || a.Partial {
		return
	}
	for _, name := range a.Plan.Files() {
		if a.changed(name) == nil && !lang.IsTest(name) {
			// The plan is a forecast, so only a file that the spec asks for must change.
			a.suspect(a.spec.builds(path.Base(name)), name, 0, "The plan names this file, and git shows no change to it; if it needs one, make it")
		}
	}
}

func unplannedFile(a *audit) {
	if a.Plan == nil {
		return
	}
	planned := a.Plan.Files()
	for _, f := range a.files {
		incidental := f.test || f.vendored || lang.IsDoc(f.Name) || f.manifest().Dependencies != nil || lang.Tools().Incidental.Matches(f.Name) || f.base() == ".gitignore"
		if !incidental && !slices.Contains(planned, f.Name) && !a.spec.mentions(f.base()) {
			a.report(f.Name, 0, "Neither the plan nor the spec names this file; check that its change is wanted")
		}
	}
}

// filler holds words that say nothing about what a thing is.
var filler = strings.Fields("a an the any no not of for to in on with without other new do does is are be will support supporting " +
	"handle handling add adding build get set main error err default feature view integration this that yet")

// gist is the telling words of a text, without plurals.
func gist(text string) []string {
	var telling []string
	for _, word := range words(text) {
		if len(word) > 2 && !slices.Contains(filler, word) {
			telling = append(telling, strings.TrimSuffix(word, "s"))
		}
	}
	return telling
}

// asked reports whether the spec uses a word, alone or as the start of a longer one.
func (s spec) asked(word string) bool { return strings.Contains(s.whole, " "+word) }

func untracedExport(a *audit, f *file) {
	if !a.spec.given || f.generated || f.signs.Program != "" && f.now.outline.Package == f.signs.Program {
		return
	}
	for _, d := range f.newDecls() {
		telling := gist(d.Name)
		if !d.Exported || d.Kind == lang.Method || a.spec.asksFor(d) || len(telling) == 0 || slices.ContainsFunc(telling, a.spec.asked) {
			continue
		}
		if used := strings.Count(f.now.bare, d.Name) > 1; !f.signs.PublicByDefault || !used {
			a.report(f.Name, d.Span.Line, "%s is exported, and traces to no criterion; remove it, or keep it private", d.Name)
		}
	}
}

func (f *file) newDependencies() []string {
	list := f.manifest().Dependencies
	if list == nil {
		return nil
	}
	old := list(f.before.text)
	return slices.DeleteFunc(list(f.now.text), func(name string) bool { return slices.Contains(old, name) })
}

func untracedDependency(a *audit, f *file) {
	for _, name := range f.newDependencies() {
		if a.spec.given && !a.spec.mentions(lang.PackageName(name)) {
			a.report(f.Name, f.firstAdded(), "The spec does not ask for the dependency %s; check that it is wanted", name)
		}
	}
}

// thing is something that a change adds and that has a name.
type thing struct {
	name, file string
	line       int
}

func (a *audit) things() []thing {
	var things []thing
	for _, f := range a.files {
		if !isAuthored(f) || f.test || lang.IsDoc(f.Name) {
			continue
		}
		if !f.before.exists {
			things = append(things, thing{strings.TrimSuffix(f.Name, path.Ext(f.Name)), f.Name, 0})
		}
		for _, name := range f.newDependencies() {
			things = append(things, thing{name, f.Name, f.firstAdded()})
		}
		if f.now.outline != nil {
			for _, d := range f.newDecls() {
				if d.Exported {
					things = append(things, thing{d.ShortName(), f.Name, d.Span.Line})
				}
			}
		}
	}
	return things
}

var alternatives = signs.New(`(?i),|;|/|\(|\bor\b|\band\b`)

// excludedItem goes by the words that only an exclusion uses. It is sure when a
// name has all of them, for one of the things that the exclusion lists.
func excludedItem(a *audit) {
	if len(a.spec.Exclusions) == 0 {
		return
	}
	for _, t := range a.things() {
		name := gist(t.name)
		absent := func(word string) bool { return !slices.Contains(name, word) }
		for _, exclusion := range a.spec.Exclusions {
			suspected, sure := false, false
			for _, item := range alternatives.Regexp().Split(exclusion.Text, -1) {
				all := gist(item)
				own := slices.DeleteFunc(slices.Clone(all), a.spec.asked)
				suspected = suspected || len(own) > 0 && !absent(own[0])
				sure = sure || len(own) > 0 && !slices.ContainsFunc(all, absent)
			}
			if suspected {
				a.suspect(sure, t.file, t.line, "%s looks like %q, which the spec excludes; remove it", t.name, brief(exclusion.Text))
			}
		}
	}
}
