package rust

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

// tests places and writes tests.
type tests struct{}

func (Rust) Tests() testgen.Tests { return tests{} }

// Path is an integration test, which sees what the library makes public.
func (tests) Path(_ toolchain.Project, _, name string) string { return "tests/" + name + ".rs" }

func (tests) Name(_ *syntax.File, test syntax.Test) string { return test.Name }

func (tests) Gap() string { return "\n" }

func (tests) Head(source testgen.Source) string { return source.ImportLines() }

func (tests) Writer(site testgen.Site) testgen.Writer { return writer{site} }

type writer struct{ testgen.Site }

var grammar = testgen.Grammar{Lex: tokenize, Blocks: true, Spellings: map[string]string{"True": "true", "False": "false", "null": "None"}}

// Fits wants a file that cargo builds under every setting, and from which the names can be called.
func (w writer) Fits(names []string) bool {
	return (w.isInside() || path.Dir(w.Path) == "tests" && w.reaches(names)) && !strings.Contains(w.Host.Text, "#![cfg")
}

func (w writer) ImportsTarget() bool {
	return slices.ContainsFunc(w.Host.Imports, func(i syntax.Import) bool { return i.Path == w.module() })
}

// module is the path of the target, or of the library if a module on the way is private.
func (w writer) module() string {
	if w.isInside() {
		return "super"
	}
	root := crate(w.Tree)
	module, parent := root, "src"
	for name := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(w.Target, "src/"), ".rs"), "/mod"), "/") {
		parents := []string{parent + ".rs", parent + "/mod.rs", parent + "/lib.rs"}
		if name == "lib" || w.Says("mod "+name+";", parents...) && !w.Says("pub mod "+name+";", parents...) {
			return root
		}
		module, parent = module+"::"+name, parent+"/"+name
	}
	return module
}

func (writer) Name(function, phrase string) string {
	name := spell.SnakeCase(function + " " + cmp.Or(testgen.KeyWords(function, phrase), "examples"))
	if name == "" || spell.IsDigit(rune(name[0])) {
		return "test_" + name
	}
	return name
}

func (w writer) Begin(name string, names []string) (header, opening string) {
	header = w.Host.ImportLines()
	var roots []string
	for _, name := range names {
		roots = append(roots, strings.ReplaceAll(name, "::", "."))
	}
	for _, own := range testgen.Importable(roots) {
		if _, bound := w.Host.Binding(own); !bound && own != crate(w.Tree) {
			header += "use " + w.module() + "::" + own + ";\n"
		}
	}
	return header, "#[test]\nfn " + name + "() {"
}

func (w writer) Examples(name string, examples []specs.Example) (string, error) {
	var names []string
	body := ""
	for _, example := range examples {
		statement, used, err := w.statement(example)
		if err != nil {
			return "", err
		}
		body += "    " + statement + ";\n"
		names = append(names, slices.DeleteFunc(used, func(name string) bool {
			_, declared := w.Code.Declaration(name)
			return !declared && name != headOf(example)
		})...)
	}
	header, opening := w.Begin(name, names)
	return strings.TrimLeft(header+"\n", "\n") + opening + "\n" + body + "}\n", nil
}

// qualified spells a call that starts with the target's module as the test's file must.
func (w writer) qualified(call string) string {
	if rest, ok := strings.CutPrefix(call, "crate::"); ok && !w.isInside() {
		return crate(w.Tree) + "::" + rest
	}
	if rest, ok := strings.CutPrefix(call, spell.Stem(strings.TrimSuffix(w.Target, "/mod.rs"))+"::"); ok {
		return w.module() + "::" + rest
	}
	return call
}

// headOf is the function or type with which an example starts, which may be still unwritten. It is empty for a module, and for the prelude's types.
func headOf(example specs.Example) string {
	head, _, isPath := strings.Cut(example.Func, ".")
	if isPath && (!spell.StartsUpper(head) || spell.InWords("Box Option Result String Vec", head)) {
		return ""
	}
	return head
}

func (w writer) statement(example specs.Example) (string, []string, error) {
	call, err := testgen.ReadExpression(w.qualified(example.Call), grammar)
	if err != nil || call.Several {
		return "", nil, testgen.NotExpression(example.Call)
	}
	result := ""
	if endsInCallOf(call.Text, example.Func) {
		result, _ = wrapped(w.result(example.Func))
	}
	if example.Fails {
		return failure(call.Text, result, testgen.ErrorText(example.Raises)), call.Names, nil
	}
	want, err := testgen.ReadExpression(example.Want, grammar)
	if err != nil {
		return "", nil, err
	}
	got := call.Text
	if (result == "Result" || result == "Option") && !spell.HasPrefix(want.Text, "Ok(", "Err(", "Some(", "None") {
		got += ".unwrap()"
	}
	names := slices.Concat(call.Names, want.Names)
	if number, err := strconv.ParseFloat(want.Text, 64); err == nil && (want.Fractional || result == "f64" || result == "f32") {
		kind, slack := "f64", testgen.Tolerance(number)
		if result == "f32" {
			kind, slack = result, min(slack*1e5, 1e-2)
		}
		return fmt.Sprintf("let got = %s::from(%s);\n    assert!((got - %s_%[1]s).abs() <= %.0[4]e, \"got {}\", got)", kind, got, want.Text, slack), names, nil
	}
	if want.Several {
		want.Text = "(" + want.Text + ")"
	}
	return "assert_eq!(" + got + ", " + want.Text + ")", names, nil
}

// endsInCallOf reports whether an expression has a function's result, and not that of a method such as unwrap.
func endsInCallOf(expression, function string) bool {
	stream, _ := tokenize(syntax.NewSource(expression, ""))
	last := len(stream.Lexemes) - 1
	return stream.Is(last, ")") && stream.Is(stream.At(last).Pair-1, spell.ShortName(function))
}

// failure expects an error where the function returns one, and otherwise a panic.
func failure(call, result, message string) string {
	switch {
	case result == "Option":
		return "assert!(" + call + ".is_none())"
	case result != "Result":
		return "assert!(std::panic::catch_unwind(|| " + call + ").is_err())"
	case message == "" || message == "error":
		return "assert!(" + call + ".is_err())"
	}
	// A name is looked for in the error's variant, and words in its message.
	shown := "{}"
	if last := message[strings.LastIndexByte(message, ':')+1:]; spell.IsIdentifier(last) && spell.StartsUpper(last) {
		shown, message = "{:?}", last
	}
	literal := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(message)
	return "assert!(format!(\"" + shown + "\", " + call + ".err().unwrap()).contains(\"" + literal + "\"))"
}

// result is the type that a function is to return, if that is known.
func (w writer) result(function string) string {
	for _, line := range w.Expected("fn") {
		if strings.Contains(line, "fn "+spell.ShortName(function)+"(") {
			return resultOf(line)
		}
	}
	d, declared := w.Code.Declaration(function)
	if !declared && !spell.StartsUpper(function) {
		d, _ = w.Code.Declaration(spell.ShortName(function))
	}
	return resultOf(d.Signature)
}

func (writer) Enclose(_, test string) string { return test }

func (writer) Restyle(code testgen.Source) string { return code.Text }

// Formatter is empty, since no Rust gate depends on the format.
func (writer) Formatter() string { return "" }
