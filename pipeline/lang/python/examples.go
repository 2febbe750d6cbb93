package python

import (
	"embed"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

const builtins = "True False None and or not in is if else for lambda await async abs all any bin bool bytearray bytes " +
	"callable chr complex dict divmod enumerate filter float format frozenset getattr hasattr hash hex int isinstance iter len " +
	"list map max min next object oct ord pow range repr reversed round set slice sorted str sum tuple type zip " +
	"ArithmeticError AssertionError AttributeError BaseException ConnectionError EOFError Exception FileExistsError " +
	"FileNotFoundError IOError ImportError IndexError IsADirectoryError KeyError LookupError NameError NotImplementedError " +
	"OSError OverflowError PermissionError RecursionError RuntimeError StopIteration SyntaxError SystemExit TimeoutError " +
	"TypeError UnicodeDecodeError UnicodeEncodeError UnicodeError ValueError ZeroDivisionError"

// helpers are for the comparisons that no plain assertion makes.
//
//go:embed helpers
var helpers embed.FS

// examples is one test while it is being written.
type examples struct {
	writer
	// known is the code as it is, and the first lines of what is to come.
	known            string
	methods          bool
	depth            int
	imports, helpers []string
}

func (w writer) Examples(name string, list []specs.Example) (string, error) {
	if !spell.IsQualified(w.module) {
		return "", fmt.Errorf("the file %q has a name that Python cannot import", w.Target)
	}
	opening, imports := w.opening(name)
	class, _, inClass := strings.Cut(name, "::")
	y := &examples{writer: w, imports: imports, methods: inClass && w.isUnittest(class), depth: len(opening)}
	y.known = "\n" + w.Code.Text + "\n" + strings.Join(w.Expected("def"), "\n")
	text := testgen.Indent(opening, "")
	for _, example := range list {
		lines, err := y.statements(example)
		if err != nil {
			return "", err
		}
		text += testgen.Indent(lines, strings.Repeat(unit, y.depth))
	}
	for _, helper := range spell.SortedSet(y.helpers) {
		text += "\n\n" + toolchain.ReadText(helpers, "helpers/"+helper+".py.txt")
	}
	return w.head(y.imports) + "\n\n" + text, nil
}

func (y *examples) statements(example specs.Example) ([]string, error) {
	call, err := y.expression(strings.TrimPrefix(example.Call, "await "), example)
	if err != nil || call.Several {
		return nil, testgen.NotExpression(example.Call)
	}
	if strings.HasPrefix(example.Call, "await ") || y.isCoroutine(call.Text) {
		call.Text, y.imports = "asyncio.run("+call.Text+")", append(y.imports, "import asyncio")
	}
	if example.Fails {
		return y.raises(call.Text, example), nil
	}
	want, err := y.expression(example.Want, example)
	if err != nil {
		return nil, err
	}
	// Brackets keep an operator in the spec's text from binding more loosely than ==.
	if want.Several || slices.ContainsFunc(want.Names, func(name string) bool { return spell.InWords("and or not if in is", name) }) {
		want.Text = "(" + want.Text + ")"
	}
	lines := y.equals(call.Text, want)
	if len(lines) > 1 || y.Model.Overlong(lines[0], y.depth) {
		return append([]string{"result = " + call.Text}, y.equals("result", want)...), nil
	}
	return lines, nil
}

var lastCall = regexp.MustCompile(`^(?:.*\)\.)?(?:\w+\.)*(\w+)\(.*\)$`)

func (y *examples) isCoroutine(call string) bool {
	match := lastCall.FindStringSubmatch(call)
	return match != nil && strings.Contains(y.known, "async def "+match[1]+"(")
}

// expression reads one side of an example, and spells its names as the site's file must.
func (y *examples) expression(text string, example specs.Example) (testgen.Expression, error) {
	e, err := testgen.ReadExpression(y.unqualified(text), grammar)
	function := y.unqualified(example.Func)
	for _, name := range y.OwnNames(function, e.Names, func(name string) bool { return spell.InWords(builtins, name) }) {
		line := standardImport(name, example.Call+" "+example.Want)
		if line == "" || name == function || y.declares(name) {
			var spelled string
			spelled, line = y.reach(name)
			e = e.Spelling(name, spelled, grammar)
		}
		y.imports = append(y.imports, line)
	}
	return e, err
}

// standardImport is the import of a well-known name in some code, or "".
func standardImport(name, code string) string {
	if spell.InWords("collections decimal io json math operator os re string sys", name) || name == "datetime" && (strings.Contains(code, "datetime.date") || strings.Contains(code, "datetime.time")) {
		return "import " + name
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

func (y *examples) declares(name string) bool {
	return strings.Contains(y.known, "\ndef "+name+"(") || strings.Contains(y.known, "\nclass "+name)
}

// unqualified drops the module's own name from the start of an expression,
// unless the code has a declaration of that name.
func (y *examples) unqualified(text string) string {
	short := strings.TrimSuffix(path.Base(y.Target), ".py")
	if y.declares(short) {
		return text
	}
	return strings.TrimPrefix(strings.TrimPrefix(text, y.module+"."), short+".")
}

// equals takes care that == does not pass False for 0 or 1 for True, at any depth.
func (y *examples) equals(got string, want testgen.Expression) []string {
	compare := func(operator, method, value string) string {
		if y.methods {
			return "self." + method + "(" + got + ", " + value + ")"
		}
		return "assert " + got + " " + operator + " " + value
	}
	number, _ := strconv.ParseFloat(want.Text, 64)
	slack, plainFraction := fmt.Sprintf("%.0e", testgen.Tolerance(number)), want.Fractional && number != 0 && number != 1
	switch twin := map[string]string{"0": "False", "1": "True"}[want.Text]; {
	case spell.InWords("True False None", want.Text):
		return []string{compare("is", "assertIs", want.Text)}
	case twin != "":
		return []string{compare("==", "assertEqual", want.Text), compare("is not", "assertIsNot", twin)}
	case plainFraction && y.methods:
		return []string{"self.assertAlmostEqual(" + got + ", " + want.Text + ", delta=" + slack + ")"}
	case plainFraction:
		return []string{"assert " + got + " == " + y.ofPytest("approx") + "(" + want.Text + ", abs=" + slack + ")"}
	case want.Fractional || mayBeBool.MatchString(stringLiteral.ReplaceAllString(want.Text, "")):
		y.helpers, y.imports = append(y.helpers, "assert_same"), append(y.imports, "import math", "from typing import Any")
		return []string{"assert_same(" + got + ", " + want.Text + ")"}
	}
	return []string{compare("==", "assertEqual", want.Text)}
}

var (
	mayBeBool     = regexp.MustCompile(`\b((0[xob])?0*[01]|True|False)\b`)
	stringLiteral = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'`)
)

func (y *examples) ofPytest(name string) string {
	if imported, bound := y.Host.Binding(name); bound && imported.Path == "pytest" {
		return name
	}
	y.imports = append(y.imports, "import pytest")
	return "pytest." + name
}

func (y *examples) raises(call string, example specs.Example) []string {
	kind, message := "Exception", testgen.ErrorText(example.Raises)
	if last := spell.ShortName(example.Raises); spell.IsQualified(example.Raises) && spell.StartsUpper(last) {
		class, _ := y.expression(example.Raises, example)
		kind, message = class.Text, ""
	}
	pattern, caught := spell.Quote(regexp.QuoteMeta(message)), "raised.exception"
	manager := "self.assertRaises(" + kind + ")"
	switch {
	case !y.methods && message != "":
		manager = y.ofPytest("raises") + "(" + kind + ", match=" + pattern + ")"
	case !y.methods:
		manager, caught = y.ofPytest("raises")+"("+kind+")", "raised.value"
	case message != "":
		manager = "self.assertRaisesRegex(" + kind + ", " + pattern + ")"
	}
	// Missing or unfinished code raises these too.
	_, exists := y.Code.Declaration(y.unqualified(example.Func))
	broad := spell.InWords("BaseException Exception ImportError NameError RuntimeError", kind) || !exists && spell.InWords("AttributeError TypeError", kind)
	if message != "" || !broad {
		return []string{"with " + manager + ":", unit + call}
	}
	y.helpers, y.imports = append(y.helpers, "deliberate"), append(y.imports, "import re")
	return []string{"with " + manager + " as raised:", unit + call, "assert deliberate(" + caught + ")"}
}
