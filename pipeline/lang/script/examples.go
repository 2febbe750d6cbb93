package script

import (
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

const scriptGlobals = "true false null undefined NaN Infinity new await async typeof instanceof in of void return function " +
	"if else throw const let this as Array ArrayBuffer BigInt Boolean Buffer Date Error EvalError JSON Map Math Number Object " +
	"Promise RangeError ReferenceError RegExp Set String Symbol SyntaxError TypeError URIError URL URLSearchParams " +
	"Uint8Array WeakMap isFinite isNaN parseFloat parseInt"

type scriptExamples struct {
	scriptModule
	names, helpers, tests []string
	// known is the code as it is, and the first lines of what is to come.
	known string
}

func newScriptExamples(p toolchain.Project, file testgen.File) *scriptExamples {
	module := newScriptModule(p, file)
	return &scriptExamples{scriptModule: module, known: module.source + strings.Join(testgen.Foreseen(p, file.Target, "function"), "\n")}
}

func (s *scriptExamples) Add(criterion specs.Criterion) (string, error) {
	var body []string
	for _, example := range criterion.Examples {
		statement, names, err := s.statement(example)
		if err != nil {
			return "", err
		}
		body = append(body, statement)
		s.names = append(s.names, testgen.OwnNames(example.Func, names, func(name string) bool { return spell.InWords(scriptGlobals, name) })...)
	}
	name, text, modifier := scriptTestName(criterion), testgen.Indent(body, "  "), ""
	if strings.Contains(text, "await ") {
		modifier = "async "
	}
	s.tests = append(s.tests, s.opening(name, modifier)+"\n"+text+"});\n")
	return name, nil
}

func (s *scriptExamples) statement(example specs.Example) (string, []string, error) {
	call, err := testgen.ReadExpression(strings.TrimPrefix(example.Call, "await "), grammar)
	if err != nil || call.Several {
		return "", nil, testgen.NotExpression(example.Call)
	}
	if example.Fails {
		statement, names := s.throws(call.Text, example.Raises)
		return statement, slices.Concat(call.Names, names), nil
	}
	want, err := testgen.ReadExpression(example.Want, grammar)
	if err != nil {
		return "", nil, err
	}
	if want.Several {
		want.Text = "[" + want.Text + "]"
	}
	got := call.Text
	if s.mayWait(example) {
		got = "await " + got
	}
	if want.Fractional {
		s.helpers = append(s.helpers, "rounded")
		got, want.Text = "rounded("+got+")", "rounded("+want.Text+")"
	}
	return s.equals(got, want.Text), slices.Concat(call.Names, want.Names), nil
}

// mayWait is false only for a function that is known to give its result at once.
func (s *scriptExamples) mayWait(example specs.Example) bool {
	return !strings.Contains(s.known, "function "+example.Func+"(") || strings.HasPrefix(example.Call, "await ") ||
		strings.Contains(s.known, "async ") || strings.Contains(s.known, "Promise") || strings.Contains(s.known, ".then(")
}

func (s *scriptExamples) equals(got, want string) string {
	if s.usesExpect() {
		return "expect(" + got + ").toEqual(" + want + ");"
	}
	return "assert.deepEqual(" + got + ", " + want + ");"
}

func (s *scriptExamples) throws(call, raises string) (statement string, names []string) {
	s.helpers = append(s.helpers, "thrownBy")
	thrown := "await thrownBy(() => " + call + ")"
	switch {
	case raises == "":
		return thrown + ";", nil
	case spell.IsIdentifier(raises) && spell.StartsUpper(raises) && s.usesExpect():
		return "expect(" + thrown + ").toBeInstanceOf(" + raises + ");", []string{raises}
	case spell.IsIdentifier(raises) && spell.StartsUpper(raises):
		return "assert.ok((" + thrown + ") instanceof " + raises + ", " + spell.Quote("expected "+raises) + ");", []string{raises}
	case s.usesExpect():
		return "expect(String(" + thrown + ")).toContain(" + spell.Quote(testgen.ErrorText(raises)) + ");", nil
	default:
		return "assert.ok(String(" + thrown + ").includes(" + spell.Quote(testgen.ErrorText(raises)) + "));", nil
	}
}

func (s *scriptExamples) Text() (string, error) {
	header := s.runnerImports() + s.subjectImports(spell.SortedSet(s.names))
	if s.typed && s.framework == jest {
		// ts-jest would refuse the whole file for one name that is missing.
		header = "/* eslint-disable */\n// @ts-nocheck\n" + header
	}
	blocks := append([]string{header}, s.tests...)
	for _, name := range spell.SortedSet(s.helpers) {
		text := helper(name + ".ts")
		if !s.typed {
			text = strings.NewReplacer(": () => unknown", "", ": Promise<unknown>", "", ": unknown", "").Replace(text)
		}
		blocks = append(blocks, text)
	}
	return strings.Join(blocks, "\n"), nil
}

// scriptTestName never holds the mark that separates a test from its suite.
func scriptTestName(criterion specs.Criterion) string {
	return strings.ReplaceAll(testgen.Caption(criterion), toolchain.Nesting, ">")
}
