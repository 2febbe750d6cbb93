// Package testgen holds what the languages share when they write tests.
package testgen

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

// Writer writes tests for one site, in the style of the tests that are there.
// What it writes is a fragment: a test with the imports, helpers and suite that it needs.
type Writer interface {
	// Fits reports whether tests that call these names can join the site's file.
	Fits(names []string) bool
	// ImportsTarget reports whether the site's file loads the code under test.
	ImportsTarget() bool
	// Name is what the runner calls a test of a function, about a phrase. Either may be empty.
	Name(function, phrase string) string
	// Examples writes one test that asserts each example.
	Examples(name string, examples []specs.Example) (string, error)
	// Begin starts a test that uses names: its imports, and its first lines.
	Begin(name string, names []string) (header, opening string)
	// Enclose puts a test that stands alone into the suite that name has, if any.
	Enclose(name, test string) string
	// Restyle gives code the site's quotes, indentation and semicolons.
	Restyle(code Source) string
	// Formatter is the project's command that formats the site's file in place, or "".
	Formatter() string
}

// Site is a test file, which need not exist, and the source file that it tests.
type Site struct {
	Project      toolchain.Project
	Tree         fs.FS
	Path, Target string
	// Code is the target.
	Code Source
	// Host is the test file. Model sets the style: it is Host or, for a new file, another test file.
	Host, Model Source
}

// Source is a text and its outline, which is empty for a missing file.
type Source struct {
	Text string
	*syntax.File
}

// Cut is the text of a span.
func (s Source) Cut(span syntax.Span) string { return s.Text[span.Start:span.End] }

// Lines widens a span to whole lines.
func (s Source) Lines(span syntax.Span) syntax.Span {
	span.Start = strings.LastIndexByte(s.Text[:span.Start], '\n') + 1
	span.End += strings.IndexByte(s.Text[span.End-1:], '\n')
	return span
}

// Binding finds the top-level import that binds a name.
func (s Source) Binding(name string) (syntax.Import, bool) {
	i := slices.IndexFunc(s.Imports, func(i syntax.Import) bool { return i.Top && slices.Contains(i.Names, name) })
	if i < 0 {
		return syntax.Import{}, false
	}
	return s.Imports[i], true
}

// Declaration finds what a name declares.
func (s Source) Declaration(name string) (syntax.Decl, bool) {
	i := slices.IndexFunc(s.Decls, func(d syntax.Decl) bool { return d.Is(name) })
	if i < 0 {
		return syntax.Decl{}, false
	}
	return s.Decls[i], true
}

// ImportLines is the text of the top-level import statements, with a blank line between their groups.
func (s Source) ImportLines() string {
	text, end := "", 0
	for _, imported := range s.Imports {
		if !imported.Top || imported.Span.Start < end {
			continue
		}
		if text != "" && strings.Contains(s.Text[end:imported.Span.Start], "\n\n") {
			text += "\n"
		}
		text, end = text+s.Cut(imported.Span)+"\n", imported.Span.End
	}
	return text
}

// Qualified is how the source calls a function of a module that it imports whole, as in m.name.
func (s Source) Qualified(name string, accept func(syntax.Import) bool) (string, bool) {
	for _, call := range s.Calls {
		root, _, _ := strings.Cut(call.Callee, ".")
		if strings.HasSuffix(call.Callee, "."+name) && spell.IsQualified(call.Callee) {
			if imported, ok := s.Binding(root); ok && accept(imported) {
				return call.Callee, true
			}
		}
	}
	return "", false
}

// Expected lists the first lines of the functions that are to be in the target, each begun by keyword.
func (s Site) Expected(keyword string) []string {
	var lines []string
	for _, signature := range s.Project.Expected {
		line := strings.TrimRight(signature.Text, ":{; \n")
		if strings.HasPrefix(line, signature.Name+"(") {
			line = keyword + " " + line
		}
		if (signature.File == s.Target || signature.File == "") && strings.Contains(line, "(") && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// Free reports whether none of the names means anything in the host but the code under test, whose imports isOwn knows.
func (s Site) Free(names []string, isOwn func(syntax.Import) bool) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		imported, bound := s.Host.Binding(name)
		return bound && !isOwn(imported) || slices.ContainsFunc(s.Host.Decls, func(d syntax.Decl) bool { return d.Name == name })
	})
}

// Says reports whether one of the project's files holds a text.
func (s Site) Says(text string, files ...string) bool {
	return slices.ContainsFunc(files, func(file string) bool { return strings.Contains(toolchain.ReadText(s.Tree, file), text) })
}

// Importable reduces methods to their types, and drops what is no name.
func Importable(names []string) []string {
	var roots []string
	for _, name := range names {
		root, _, _ := strings.Cut(name, ".")
		roots = append(roots, root)
	}
	return spell.SortedSet(slices.DeleteFunc(roots, func(root string) bool { return !spell.IsIdentifier(root) }))
}

// Folder is where the project keeps the tests of target.
func Folder(p toolchain.Project, target string) string { return cmp.Or(p.TestDir, path.Dir(target)) }

// ErrorText is the message that a Raises stands for when it is no name.
func ErrorText(raises string) string { return strings.Trim(raises, `"'`) }
