package python

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
)

// tests places and writes tests.
type tests struct{}

func (Python) Tests() testgen.Tests { return tests{} }

const unit = "    "

// Path is in the project's folder of tests.
func (tests) Path(p toolchain.Project, target, name string) string {
	return path.Join(testgen.Folder(p, target), "test_"+name+".py")
}

// Name is the function's name, after its class's.
func (tests) Name(_ *syntax.File, test syntax.Test) string {
	return strings.ReplaceAll(test.Name, ".", "::")
}

// Gap is two blank lines.
func (tests) Gap() string { return "\n\n" }

// Head is the imports.
func (tests) Head(source testgen.Source) string { return source.ImportLines() }

type writer struct {
	testgen.Site
	module string
}

// Writer writes functions or methods, as the site's tests are.
func (tests) Writer(site testgen.Site) testgen.Writer {
	module := strings.TrimSuffix(strings.TrimSuffix(site.Target, ".py"), "/__init__")
	if roots := site.Project.Roots; len(roots) > 0 {
		module = strings.TrimPrefix(module, roots[0]+"/")
	}
	return writer{site, strings.ReplaceAll(module, "/", ".")}
}

// isOwn reports whether an import is from the package of the code under test.
func (w writer) isOwn(imported syntax.Import) bool {
	top, _, _ := strings.Cut(w.module, ".")
	return imported.Path == top || spell.HasPrefix(imported.Path, top+".", ".")
}

func (w writer) Fits(names []string) bool { return w.Free(names, w.isOwn) }

func (w writer) ImportsTarget() bool {
	_, whole := w.moduleName()
	return whole || slices.ContainsFunc(w.Host.Imports, func(i syntax.Import) bool { return i.Path == w.module })
}

// moduleName is what the site's file calls the module under test, if it imports it whole.
func (w writer) moduleName() (string, bool) {
	for _, imported := range w.Host.Imports {
		for _, b := range imported.Bindings {
			original, _, _ := strings.Cut(b.Text, " as ")
			if b.Listed {
				original = imported.Path + "." + original
			}
			if imported.Top && original == w.module {
				return b.Text[strings.LastIndexByte(b.Text, ' ')+1:], true
			}
		}
	}
	return "", false
}

// reach spells a name of the code under test as the site's file does, and gives the import that it lacks.
func (w writer) reach(name string) (spelled, line string) {
	if _, bound := w.Host.Binding(name); bound {
		return name, ""
	}
	if called, ok := w.Host.Qualified(name, w.isOwn); ok {
		return called, ""
	}
	if module, ok := w.moduleName(); ok {
		return module + "." + name, ""
	}
	return name, "from " + w.module + " import " + name
}

func (w writer) Name(function, phrase string) string {
	class, words := w.class(function), testgen.KeyWords(function, phrase)
	if !testgen.IsNamedFor(class, function) || words == "" {
		words = function + " " + words
	}
	return strings.TrimPrefix(class+"::test_"+spell.SnakeCase(spell.Spaced(words)), "::")
}

// class is the one that tests a function, a new one where tests are methods, or "".
func (w writer) class(function string) string {
	best, most := "", 0
	for _, class := range w.Host.Decls {
		if class.Kind != syntax.Type || !isTestClass(w.Host, class) {
			continue
		}
		if testgen.IsNamedFor(class.Name, function) {
			return class.Name
		}
		if calls := strings.Count(w.Host.Cut(class.Span), function+"("); calls > most && function != "" {
			best, most = class.Name, calls
		}
	}
	methods := slices.DeleteFunc(slices.Clone(w.Model.Tests), func(t syntax.Test) bool { return !strings.Contains(t.Name, ".") })
	if !w.needsClass() && (function == "" || 2*len(methods) <= len(w.Model.Tests)) {
		return ""
	}
	name := spell.PascalCase(cmp.Or(function, spell.Stem(w.Target)))
	if len(methods) > 0 && strings.Contains(methods[0].Name, "Tests.") && w.isUnittest("") {
		return cmp.Or(best, name+"Tests")
	}
	return cmp.Or(best, "Test"+name)
}

func isTestClass(source testgen.Source, class syntax.Decl) bool {
	collected := strings.HasPrefix(class.Name, "Test") || strings.Contains(class.Signature, "TestCase")
	return collected && !strings.HasPrefix(source.Text[class.Code:], "@") &&
		slices.ContainsFunc(source.Tests, func(t syntax.Test) bool { return class.Span.Contains(t.Span) })
}

// needsClass reports whether the runner finds only the methods of a TestCase.
func (w writer) needsClass() bool {
	return w.Project.Framework == unittest || w.Project.Framework == django
}

// isUnittest reports whether a class, which may be new, asserts with methods.
func (w writer) isUnittest(class string) bool {
	if d, ok := w.Host.Declaration(class); ok {
		return strings.Contains(d.Signature, "TestCase") || strings.Contains(w.Host.Cut(d.Span), "self.assert")
	}
	return w.needsClass() || strings.Contains(w.Model.Text, "TestCase):")
}

// opening is the first lines of a test, and the imports that they need.
func (w writer) opening(name string) (lines, imports []string) {
	if name, _, _ = strings.Cut(name, "["); w.needsClass() && !strings.Contains(name, "::") {
		name = w.class("") + "::" + name
	}
	class, function, inClass := strings.Cut(name, "::")
	result := ""
	if 2*strings.Count(w.Model.Text, ") -> None:") > len(w.Model.Tests) || w.Model.Text == "" && w.Says("mypy", "pyproject.toml", "mypy.ini", "setup.cfg") {
		result = " -> None"
	}
	if !inClass {
		return []string{"def " + name + "()" + result + ":"}, nil
	}
	base := ""
	if _, bound := w.Host.Binding("TestCase"); bound && w.isUnittest(class) {
		base = "(TestCase)"
	} else if w.Project.Framework == django {
		// Django's gives each test a database of its own.
		base, imports = "(TestCase)", []string{"from django.test import TestCase"}
	} else if w.isUnittest(class) {
		base, imports = "(unittest.TestCase)", []string{"import unittest"}
	}
	return []string{"class " + class + base + ":", unit + "def " + function + "(self)" + result + ":"}, imports
}

func (w writer) Begin(name string, names []string) (header, opening string) {
	lines, imports := w.opening(name)
	for _, name := range testgen.Importable(names) {
		if _, line := w.reach(name); spell.IsQualified(w.module) {
			imports = append(imports, line)
		}
	}
	return w.head(imports), strings.Join(lines, "\n")
}

// head has the file's imports, then those that it lacks in the order of isort.
func (w writer) head(imports []string) string {
	var plain, from, others, own []string
	for _, line := range spell.SortedSet(imports) {
		_, bound := w.Host.Binding(line[strings.LastIndexByte(line, ' ')+1:])
		switch name, isOwn := strings.CutPrefix(line, "from "+w.module+" import "); {
		case line == "" || bound:
		case isOwn:
			own = append(own, name)
		case line == "import pytest":
			others = append(others, line)
		case strings.HasPrefix(line, "from "):
			from = append(from, line)
		default:
			plain = append(plain, line)
		}
	}
	groups := []string{w.Host.ImportLines(), testgen.Indent(append(plain, from...), ""), testgen.Indent(others, "")}
	if len(own) > 0 {
		groups = append(groups, "from "+w.module+" import "+strings.Join(own, ", ")+"\n")
	}
	return strings.Join(slices.DeleteFunc(groups, func(group string) bool { return group == "" }), "\n")
}

func (w writer) Enclose(name, test string) string {
	lines, _ := w.opening(name)
	if len(lines) == 1 {
		return test
	}
	if !strings.Contains(test, "(self") {
		test = strings.Replace(firstParameters.ReplaceAllString(test, "${1}self, "), "(self, )", "(self)", 1)
	}
	return lines[0] + "\n" + testgen.Nested(test, unit)
}

var firstParameters = regexp.MustCompile(`(?m)^((?:async )?def \w+\()`)

func (w writer) Restyle(code testgen.Source) string { return code.Like(w.Model) }

func (w writer) Formatter() string {
	settings := []string{"pyproject.toml", ".pre-commit-config.yaml", "Makefile", "tox.ini", "ruff.toml", ".ruff.toml"}
	switch file := cmdline.Quote("./" + w.Path); {
	case w.Says("ruff format", settings...), w.Says("ruff-format", settings...), w.Says("ruff.format", settings...), w.Says("[format]", settings...):
		return "ruff format --no-cache " + file
	case w.Says("[tool.black]", settings...), w.Says("id: black", settings...):
		return "black --quiet " + file
	}
	return ""
}
