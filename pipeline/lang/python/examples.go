package python

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

const pythonBuiltins = "True False None and or not in is if else for lambda await async abs all any bin bool bytearray bytes " +
	"callable chr complex dict divmod enumerate filter float format frozenset getattr hasattr hash hex int isinstance iter len " +
	"list map max min next object oct ord pow range repr reversed round set slice sorted str sum tuple type zip " +
	"ArithmeticError AssertionError AttributeError BaseException ConnectionError EOFError Exception FileExistsError " +
	"FileNotFoundError IOError ImportError IndexError IsADirectoryError KeyError LookupError NameError NotImplementedError " +
	"OSError OverflowError PermissionError RecursionError RuntimeError StopIteration SyntaxError SystemExit TimeoutError " +
	"TypeError UnicodeDecodeError UnicodeEncodeError UnicodeError ValueError ZeroDivisionError"

// pythonExamples imports inside each test, so that a missing name fails only
// the tests that use it.
type pythonExamples struct {
	testgen.File
	module, source string
	unittest       bool
	imports        []string
	helpers        []string
	tests          []string
	// called are the functions of the examples, and qualifiers the names used as modules.
	called, qualifiers []string
}

func newPythonExamples(p toolchain.Project, file testgen.File) *pythonExamples {
	source := "\n" + toolchain.ReadText(file.Tree, file.Target) + "\n" + strings.Join(testgen.Foreseen(p, file.Target, "def"), "\n")
	return &pythonExamples{File: file, module: pythonModule(p, file.Target), source: source, unittest: p.Framework == unittest}
}

func pythonModule(p toolchain.Project, target string) string {
	module := strings.TrimSuffix(strings.TrimSuffix(target, ".py"), "/__init__")
	if len(p.Roots) > 0 {
		module = strings.TrimPrefix(module, p.Roots[0]+"/")
	}
	return strings.ReplaceAll(module, "/", ".")
}

func (y *pythonExamples) class() string { return "Test" + spell.PascalCase(y.Stem) + "Examples" }

func (y *pythonExamples) Add(criterion specs.Criterion) (string, error) {
	if !spell.IsQualified(y.module) {
		return "", fmt.Errorf("the file %q has a name that Python cannot import", y.Target)
	}
	var names, body []string
	for _, example := range criterion.Examples {
		lines, used, err := y.statements(example)
		if err != nil {
			return "", err
		}
		body = append(body, lines...)
		names = append(names, testgen.OwnNames(y.unqualified(example.Func), used, func(name string) bool { return spell.InWords(pythonBuiltins, name) })...)
	}
	body = slices.Concat([]string{"# " + testgen.Caption(criterion)}, y.localImports(spell.SortedSet(names)), []string{""}, body)
	name := "test_" + y.Stem + "_" + spell.SnakeCase(criterion.ID)
	if y.unittest {
		y.tests = append(y.tests, "    def "+name+"(self) -> None:\n"+testgen.Indent(body, "        "))
		return y.class() + "::" + name, nil
	}
	y.tests = append(y.tests, "def "+name+"() -> None:\n"+testgen.Indent(body, "    "))
	return name, nil
}

func (y *pythonExamples) localImports(names []string) []string {
	var lines, own []string
	for _, name := range names {
		if line := y.standardImport(name); line != "" {
			y.imports = append(y.imports, line)
		} else {
			own = append(own, name)
		}
	}
	if len(own) > 0 {
		lines = append(lines, "from "+y.module+" import "+strings.Join(own, ", "))
	}
	return lines
}

// standardImport is the import of a well-known name that the code does not declare.
func (y *pythonExamples) standardImport(name string) string {
	if y.declares(name) || slices.Contains(y.called, name) {
		return ""
	}
	if spell.InWords("collections decimal io json math operator os re string sys", name) {
		return "import " + name
	}
	if name == "datetime" && slices.Contains(y.qualifiers, name) {
		return "import datetime"
	}
	for _, from := range []struct{ module, names string }{
		{"collections", "Counter OrderedDict deque"}, {"datetime", "date datetime time timedelta timezone"},
		{"decimal", "Decimal"}, {"fractions", "Fraction"}, {"pathlib", "Path"}, {"uuid", "UUID"},
	} {
		if spell.InWords(from.names, name) {
			return "from " + from.module + " import " + name
		}
	}
	return ""
}

func (y *pythonExamples) declares(name string) bool {
	return strings.Contains(y.source, "\ndef "+name+"(") || strings.Contains(y.source, "\nclass "+name)
}

func (y *pythonExamples) statements(example specs.Example) (lines, names []string, err error) {
	call, err := testgen.ReadExpression(y.unqualified(strings.TrimPrefix(example.Call, "await ")), grammar)
	if err != nil || call.Several {
		return nil, nil, testgen.NotExpression(example.Call)
	}
	function := y.unqualified(example.Func)
	y.called = append(y.called, function)
	if text := example.Call + " " + example.Want; strings.Contains(text, "datetime.date") || strings.Contains(text, "datetime.time") {
		y.qualifiers = append(y.qualifiers, "datetime")
	}
	// Code that is yet to be written may turn out to be a coroutine.
	if !strings.Contains(y.source, "def "+function[strings.LastIndex(function, ".")+1:]+"(") || strings.Contains(y.source, "async def ") || strings.HasPrefix(example.Call, "await ") {
		call.Text = "settled(" + call.Text + ")"
		y.use("settled", "import asyncio", "import inspect", "from typing import Any")
	}
	if example.Fails {
		lines, names = y.raises(call.Text, y.unqualified(example.Raises))
		return lines, append(names, call.Names...), nil
	}
	want, err := testgen.ReadExpression(y.unqualified(example.Want), grammar)
	if err != nil {
		return nil, nil, err
	}
	return []string{y.equals(call.Text, want)}, append(call.Names, want.Names...), nil
}

// unqualified drops the module's own name from the start of an expression,
// unless the code has a declaration of that name.
func (y *pythonExamples) unqualified(text string) string {
	short := strings.TrimSuffix(path.Base(y.Target), ".py")
	if y.declares(short) {
		return text
	}
	return strings.TrimPrefix(strings.TrimPrefix(text, y.module+"."), short+".")
}

func (y *pythonExamples) equals(call string, want testgen.Expression) string {
	// Brackets keep an operator in the spec's text from binding more loosely than ==.
	if want.Several || slices.ContainsFunc(want.Names, func(name string) bool { return spell.InWords("and or not if in is", name) }) {
		want.Text = "(" + want.Text + ")"
	}
	plain, method := call+" == "+want.Text, "assertEqual("+call+", "+want.Text+")"
	switch {
	case want.Fractional:
		y.use("nearly", "import math", "from typing import Any")
		plain = "nearly(" + call + ", " + want.Text + ")"
		method = "assertTrue(" + plain + ")"
	case spell.InWords("True False None", want.Text):
		plain, method = call+" is "+want.Text, "assertIs("+call+", "+want.Text+")"
	}
	if y.unittest {
		return "self." + method
	}
	return "assert " + plain
}

func (y *pythonExamples) raises(call, raises string) (lines, names []string) {
	kind, message := "Exception", testgen.ErrorText(raises)
	if last := raises[strings.LastIndex(raises, ".")+1:]; spell.IsQualified(raises) && spell.StartsUpper(last) {
		root, _, _ := strings.Cut(raises, ".")
		kind, message, names = raises, "", []string{root}
	}
	manager, caught := "self.assertRaises", "raised.exception"
	if !y.unittest {
		manager, caught = "pytest.raises", "raised.value"
		y.imports = append(y.imports, "import pytest")
	}
	y.use("deliberate", "import re")
	lines = []string{"with " + manager + "(" + kind + ") as raised:", "    " + call, "assert deliberate(" + caught + ")"}
	if message != "" {
		lines = append(lines, "assert "+spell.Quote(message)+" in str("+caught+")")
	}
	return lines, names
}

func (y *pythonExamples) use(name string, imports ...string) {
	y.helpers, y.imports = append(y.helpers, name), append(y.imports, imports...)
}

func (y *pythonExamples) Text() (string, error) {
	blocks := y.tests
	if y.unittest {
		y.imports = append(y.imports, "import unittest")
		blocks = []string{"class " + y.class() + "(unittest.TestCase):\n" + strings.Join(y.tests, "\n")}
	}
	for _, name := range spell.SortedSet(y.helpers) {
		blocks = append(blocks, helper(name+".py"))
	}
	if header := pythonImports(y.imports); header != "" {
		blocks = append([]string{header}, blocks...)
	}
	return strings.Join(blocks, "\n\n"), nil
}

// pythonImports orders imports as isort does.
func pythonImports(imports []string) string {
	var plain, from, other string
	for _, line := range spell.SortedSet(imports) {
		switch {
		case line == "import pytest":
			other = "\n" + line + "\n"
		case strings.HasPrefix(line, "from "):
			from += line + "\n"
		default:
			plain += line + "\n"
		}
	}
	return strings.TrimPrefix(plain+from+other, "\n")
}
