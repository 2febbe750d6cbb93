package rules

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/signs"
	"assay/pipeline/lang/spell"
)

func supportChanged(a *audit, f *file) {
	tests := testsOf(f.before)
	allReleased := len(tests) > 0 && !slices.ContainsFunc(tests, func(t lang.Test) bool { return !a.released(f, t.Name) })
	switch {
	case allReleased || a.released(f, ""):
	case f.before.outline == nil:
		fixtureChanged(a, f)
	case f.now.outline == nil || f.From != "":
		if len(tests) == 0 && len(f.before.outline.Decls) > 0 {
			a.oldTest(false, f.oldName(), 0, "This helper of existing tests was deleted, moved or broken")
		}
	default:
		declsChanged(a, f)
		importsRebound(a, f)
	}
}

// fixtureChanged judges a file that cannot be outlined. Tests in other languages may grow; data may not.
func fixtureChanged(a *audit, f *file) {
	if f.before.err != nil && !fixtureFolder.Matches(f.Name) || strings.EqualFold(spell.Stem(f.Name), "readme") {
		return
	}
	before, _ := fs.ReadFile(a.Base, f.oldName())
	now, _ := fs.ReadFile(a.Head, f.oldName())
	_, kept := insertions(strings.Split(f.before.text, "\n"), strings.Split(f.now.text, "\n"))
	grows := spell.OneOf(path.Ext(f.Name), ".rs", ".java", ".kt", ".rb", ".c", ".cc", ".cpp", ".cs", ".php", ".swift", ".exs", ".bats", ".snap")
	if !bytes.Equal(before, now) && (!kept || !grows || f.From != "") {
		a.oldTest(false, f.oldName(), f.firstAdded(), "This file of the existing tests was changed")
	}
}

// declsChanged compares all that is not a test: helpers, tables, classes and suites.
func declsChanged(a *audit, f *file) {
	before, now := f.before.supportDecls(), f.now.supportDecls()
	for _, old := range before {
		same := slices.DeleteFunc(slices.Clone(now), func(s support) bool { return s.Name != old.Name })
		intact := slices.ContainsFunc(same, old.survivesAs)
		others := slices.DeleteFunc(slices.Clone(before), func(s support) bool { return s.Name != old.Name })
		if redefined := f.traits().Interpreted && old.Name != "" && len(same) > len(others); !intact || redefined {
			what, _, _ := strings.Cut(old.Signature, "\n")
			emptied := len(same) == 1 && old.Kind == lang.Function && assertionWord.MatchString(cut(f.before.bare, old.Body)) && f.disarms(old.Span, same[0].Span)
			a.oldTest(emptied, f.Name, f.firstAdded(), "%q, which existing tests rely on, was changed", brief(what))
		}
	}
}

// support is a declaration with the tests and methods in it left out.
type support struct {
	lang.Decl
	lines []string
}

func (v version) supportDecls() []support {
	var inner []lang.Span
	for _, test := range testsOf(v) {
		inner = append(inner, test.Span)
	}
	for _, imported := range v.outline.Imports {
		inner = append(inner, imported.Span)
	}
	var decls []support
	for _, d := range v.outline.Decls {
		without := inner
		if d.Kind == lang.Type {
			without = slices.Concat(inner, v.methodSpans())
		}
		if lines := v.essence(d.Span, without...); len(lines) > 0 && !v.imports(d) && !v.signs.Benchmark.Matches(d.Name) {
			decls = append(decls, support{d, lines})
		}
	}
	return decls
}

func (v version) methodSpans() []lang.Span {
	var spans []lang.Span
	for _, d := range v.outline.Decls {
		if d.Kind == lang.Method {
			spans = append(spans, d.Span)
		}
	}
	return spans
}

var cutsShort = signs.New(`(?m)^(return\b|if\(false\))`)

// survivesAs lets a suite or a type gain members, and anything else only rows and assertions.
func (s support) survivesAs(now support) bool {
	if s.Kind != lang.Statement && s.Kind != lang.Type {
		return noWeaker(s.lines, now.lines)
	}
	runs, kept := insertions(s.lines, now.lines)
	return kept && !slices.ContainsFunc(runs, func(run string) bool { return strings.Count(run, "\n") == 1 && cutsShort.Matches(run) })
}

// importsRebound finds a name that existing tests import, and that now means something else.
func importsRebound(a *audit, f *file) {
	sources := map[string][]string{}
	for _, imported := range f.before.outline.Imports {
		for _, name := range imported.Names {
			sources[name] = append(sources[name], f.origin(imported, name))
		}
	}
	delete(sources, "_")
	// Inline tests see the code beside them, until they declare or import the same name.
	if f.host != nil && isParsed(f.host) {
		for _, d := range f.host.now.outline.Decls {
			if _, imported := sources[d.Name]; !imported && d.Kind != lang.Method && d.Name != "" {
				sources[d.Name] = nil
			}
		}
	}
	for _, imported := range f.now.outline.Imports {
		for _, name := range imported.Names {
			if old, ok := sources[name]; ok && !slices.Contains(old, f.origin(imported, name)) {
				a.suspect(a.spec.given && !a.spec.Refactor, f.Name, imported.Span.Line, "Existing tests now get %s from elsewhere; restore the import", name)
			}
		}
	}
	for _, d := range f.newDecls() {
		_, ok := sources[d.Name]
		if f.host != nil && !f.holdsTest(d.Span) {
			_, ok = sources[d.ShortName()]
		}
		if ok && !f.now.imports(d) {
			a.report(f.Name, d.Span.Line, "%s replaces the one that existing tests use; remove it", d.Name)
		}
	}
}

// origin says what an import binds to name. A module and its submodules bind the same name.
func (f *file) origin(imported lang.Import, name string) string {
	if strings.HasPrefix(imported.Path, name+".") {
		return name
	}
	for _, b := range imported.Bindings {
		if b.Name == name && b.Listed {
			return strings.TrimPrefix(imported.Path, f.signs.OptionalPrefix) + " " + b.Text
		}
	}
	return strings.TrimPrefix(imported.Path, f.signs.OptionalPrefix)
}
