package toolchain

import (
	"slices"
	"strings"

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

func newScriptExamples(p Project, file testFile) *scriptExamples {
	module := p.scriptModule(file)
	return &scriptExamples{scriptModule: module, known: module.source + strings.Join(p.foreseen(file.target, "function"), "\n")}
}

func (s *scriptExamples) add(criterion specs.Criterion) (string, error) {
	var body []string
	for _, example := range criterion.Examples {
		statement, names, err := s.statement(example)
		if err != nil {
			return "", err
		}
		body = append(body, statement)
		s.names = append(s.names, ownNames(example.Func, names, func(name string) bool { return inWords(scriptGlobals, name) })...)
	}
	name, text, modifier := scriptTestName(criterion), indent(body, "  "), ""
	if strings.Contains(text, "await ") {
		modifier = "async "
	}
	s.tests = append(s.tests, s.opening(name, modifier)+"\n"+text+"});\n")
	return name, nil
}

func (s *scriptExamples) statement(example specs.Example) (string, []string, error) {
	call, err := readExpression(strings.TrimPrefix(example.Call, "await "), javascript)
	if err != nil || call.several {
		return "", nil, notExpression(example.Call)
	}
	if example.Fails {
		statement, names := s.throws(call.text, example.Raises)
		return statement, slices.Concat(call.names, names), nil
	}
	want, err := readExpression(example.Want, javascript)
	if err != nil {
		return "", nil, err
	}
	if want.several {
		want.text = "[" + want.text + "]"
	}
	got := call.text
	if s.mayWait(example) {
		got = "await " + got
	}
	if want.fractional {
		s.helpers = append(s.helpers, "rounded")
		got, want.text = "rounded("+got+")", "rounded("+want.text+")"
	}
	return s.equals(got, want.text), slices.Concat(call.names, want.names), nil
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
	case isIdentifier(raises) && startsUpper(raises) && s.usesExpect():
		return "expect(" + thrown + ").toBeInstanceOf(" + raises + ");", []string{raises}
	case isIdentifier(raises) && startsUpper(raises):
		return "assert.ok((" + thrown + ") instanceof " + raises + ", " + quote("expected "+raises) + ");", []string{raises}
	case s.usesExpect():
		return "expect(String(" + thrown + ")).toContain(" + quote(errorText(raises)) + ");", nil
	default:
		return "assert.ok(String(" + thrown + ").includes(" + quote(errorText(raises)) + "));", nil
	}
}

func (s *scriptExamples) text() (string, error) {
	header := s.runnerImports() + s.subjectImports(sortedSet(s.names))
	if s.typed && s.framework == jest {
		// ts-jest would refuse the whole file for one name that is missing.
		header = "/* eslint-disable */\n// @ts-nocheck\n" + header
	}
	blocks := append([]string{header}, s.tests...)
	for _, name := range sortedSet(s.helpers) {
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
	return strings.ReplaceAll(caption(criterion), nesting, ">")
}
