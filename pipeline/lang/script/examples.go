package script

import (
	"embed"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

const globals = "true false null undefined NaN Infinity new await async typeof instanceof in of void return function " +
	"if else throw const let this as Array ArrayBuffer BigInt Boolean Buffer Date Error EvalError JSON Map Math Number Object " +
	"Promise RangeError ReferenceError RegExp Set String Symbol SyntaxError TypeError URIError URL URLSearchParams " +
	"Uint8Array WeakMap isFinite isNaN parseFloat parseInt"

// helpers are for the comparisons that no plain assertion makes.
//
//go:embed helpers
var helpers embed.FS

// asserting is how a library says things. $1 is what the code gave, and $2 what is wanted.
type asserting struct {
	same, equal                string
	throwsClass, throwsMessage string
	// end is the statement that a test must close with.
	end string
}

var (
	nodeAssert   = asserting{same: "assert.strictEqual($1, $2)", equal: "assert.deepStrictEqual($1, $2)", throwsClass: "assert.throws($1, $2)", throwsMessage: "assert.throws($1, $2)"}
	strictAssert = asserting{same: "assert.equal($1, $2)", equal: "assert.deepEqual($1, $2)", throwsClass: "assert.throws($1, $2)", throwsMessage: "assert.throws($1, $2)"}
	chaiAssert   = asserting{same: nodeAssert.same, equal: strictAssert.equal, throwsClass: "assert.throws($1, $2)", throwsMessage: "assert.throws($1, $2)"}
	chaiExpect   = asserting{same: "expect($1).to.equal($2)", equal: "expect($1).to.deep.equal($2)", throwsClass: "expect($1).to.throw($2)", throwsMessage: "expect($1).to.throw($2)"}
	jestExpect   = asserting{same: "expect($1).toBe($2)", equal: "expect($1).toEqual($2)", throwsClass: "expect($1).toThrow($2)", throwsMessage: "expect($1).toThrow($2)"}

	// assertions are those of the runners that bring their own.
	assertions = map[string]asserting{
		jest: jestExpect, vitest: jestExpect, bunTest: jestExpect,
		ava:  {same: "t.is($1, $2)", equal: "t.deepEqual($1, $2)", throwsClass: "t.throws($1, {instanceOf: $2})", throwsMessage: "t.throws($1, {message: $2})"},
		tape: {same: "t.equal($1, $2)", equal: "t.deepEqual($1, $2)", throwsClass: "t.throws($1, $2)", throwsMessage: "t.throws($1, $2)", end: "t.end();"},
		tap:  {same: "t.equal($1, $2)", equal: "t.strictSame($1, $2)", throwsClass: "t.throws($1, $2)", throwsMessage: "t.throws($1, $2)", end: "t.end();"},
	}
)

func (w writer) assertions() asserting {
	expect, _ := w.Model.Binding("expect")
	assert, bound := w.Model.Binding("assert")
	own, known := assertions[w.framework]
	switch {
	case expect.Path == "chai":
		return chaiExpect
	case known:
		return own
	case assert.Path == "chai":
		return chaiAssert
	case isLoose(w.Model) || isLoose(w.Host) || bound && strings.Contains(w.Model.Text, "trictEqual("):
		return nodeAssert
	}
	return strictAssert
}

var strictForm = regexp.MustCompile(`assert/strict\b|\bstrict(\s+as\s+|:\s*)assert\b|\)\.strict\b`)

// isLoose reports whether a file has an assert whose equal is ==.
func isLoose(source testgen.Source) bool {
	assert, bound := source.Binding("assert")
	return bound && !strictForm.MatchString(source.Cut(assert.Span))
}

// examples is one test while it is being written.
type examples struct {
	writer
	asserting
	names, helpers []string
}

func (w writer) Examples(name string, list []specs.Example) (string, error) {
	s := &examples{writer: w, asserting: w.assertions()}
	var body []string
	for _, example := range list {
		statement, err := s.statement(example)
		if err != nil {
			return "", err
		}
		body = append(body, strings.Split(statement, "\n")...)
	}
	if s.end != "" {
		body = append(body, s.end)
	}
	text, modifier := testgen.Indent(body, unit), ""
	if strings.Contains(text, "await ") {
		modifier = "async "
	}
	text = w.Enclose(name, w.opening(name, modifier)+"\n"+text+"});\n")
	for _, name := range spell.SortedSet(s.helpers) {
		helper := toolchain.ReadText(helpers, "helpers/"+name+".ts.txt")
		if !w.typed {
			helper = strings.NewReplacer(": () => unknown", "", ": Promise<unknown>", "", ": unknown", "").Replace(helper)
		}
		text += "\n" + helper
	}
	return w.head(spell.SortedSet(s.names)) + "\n" + text, nil
}

func (s *examples) statement(example specs.Example) (string, error) {
	call, err := s.expression(strings.TrimPrefix(example.Call, "await "), example)
	if err != nil || call.Several {
		return "", testgen.NotExpression(example.Call)
	}
	if example.Fails {
		return s.throws(call.Text, example), nil
	}
	want, err := s.expression(example.Want, example)
	if err != nil {
		return "", err
	}
	if want.Several {
		want.Text = "[" + want.Text + "]"
	}
	got, form := call.Text, s.equal
	if s.mayWait(example) {
		got = "await " + got
	}
	if primitive.MatchString(want.Text) {
		form = s.same
	}
	if want.Fractional {
		s.helpers = append(s.helpers, "rounded")
		got, want.Text = "rounded("+got+")", "rounded("+want.Text+")"
	}
	return s.assert(form, got, want.Text), nil
}

var primitive = regexp.MustCompile(`^(?:"[^"]*"|'[^']*'|-?[\d.]+n?|true|false|null|undefined)$`)

// assert fills a form in. Where the line would be too long, each side gets its own.
func (s *examples) assert(form, got, want string) string {
	sides := strings.NewReplacer("$1", got, "$2", want)
	if s.Model.Overlong(sides.Replace(form)+";", 1) {
		form = strings.NewReplacer("($1, $2)", "(\n"+unit+"$1,\n"+unit+"$2\n)", "($2)", "(\n"+unit+"$2\n)").Replace(form)
	}
	return sides.Replace(form) + ";"
}

// expression reads one side of an example, and spells its names as the site's file must.
func (s *examples) expression(text string, example specs.Example) (testgen.Expression, error) {
	e, err := testgen.ReadExpression(text, grammar)
	for _, name := range s.OwnNames(example.Func, e.Names, func(name string) bool { return spell.InWords(globals, name) }) {
		spelled, _ := s.reach(name)
		e, s.names = e.Spelling(name, spelled, grammar), append(s.names, name)
	}
	return e, err
}

// mayWait is false only for a function that is known to give its result at once.
func (s *examples) mayWait(example specs.Example) bool {
	root, _, _ := strings.Cut(example.Func, ".")
	expected := strings.Join(s.Expected("function"), "\n")
	mentioned := func(name syntax.Token) bool { return name.Text == root }
	known := strings.Contains(expected, root+"(") || slices.ContainsFunc(s.Code.Names, mentioned) || s.isDefault(root)
	return !known || strings.HasPrefix(example.Call, "await ") || waits.MatchString(expected) || waits.MatchString(s.Code.Text)
}

var waits = regexp.MustCompile(`\basync[ (]|\bPromise[<(.]|\.then\(`)

func (s *examples) throws(call string, example specs.Example) string {
	isClass := spell.IsIdentifier(example.Raises) && spell.StartsUpper(example.Raises)
	form, want := s.throwsMessage, "/"+strings.ReplaceAll(regexp.QuoteMeta(testgen.ErrorText(example.Raises)), "/", `\/`)+"/"
	if isClass {
		class, _ := s.expression(example.Raises, example)
		form, want = s.throwsClass, class.Text
	}
	// Missing or unfinished code throws these too.
	_, exists := s.Code.Declaration(example.Func)
	broad := spell.OneOf(example.Raises, "", "Error", "ReferenceError") || example.Raises == "TypeError" && !exists
	if !broad && !s.mayWait(example) {
		if head := s.callback(""); strings.HasPrefix(head, "function") {
			return strings.NewReplacer("$1", head+"\n"+unit+call+";\n}", "$2", want).Replace(form) + ";"
		}
		return s.assert(form, "() => "+call, want)
	}
	s.helpers = append(s.helpers, "thrownBy")
	thrown := "await thrownBy(() => " + call + ")"
	switch {
	case example.Raises == "":
		return s.assert(s.same, "Boolean("+thrown+")", "true")
	case isClass:
		return s.assert(s.same, "("+thrown+") instanceof "+want, "true")
	}
	return s.assert(s.same, want+".test(String("+thrown+"))", "true")
}
