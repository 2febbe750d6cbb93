package rules

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/signs"
	"assay/pipeline/lang/spell"
)

// atom is one literal: a string's value, a number or a boolean.
type atom struct {
	text       string
	quoted     bool
	start, end int
}

var atomText = signs.New(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`]*`" + `|-?\b\d[\d_]*(?:\.\d+)?\b|\b(?:true|True|false|False)\b`)

var (
	subscript   = signs.New(`[\w\]]\[$`)
	endsOperand = signs.New(`[\w)\]] *$`)
	keyword     = signs.New(`\b(return|case|in|if|else|and|or|yield) *$`)
)

// atomsOf reads the literals of code in any of the languages, since a spec's
// examples are not always written in the project's own.
func atomsOf(code string) []atom {
	var atoms []atom
	for _, at := range atomText.Regexp().FindAllStringIndex(code, -1) {
		found := atom{text: code[at[0]:at[1]], start: at[0], end: at[1]}
		switch before := code[max(0, at[0]-10):at[0]]; {
		case strings.ContainsAny(found.text[:1], "\"'`"):
			found.text, found.quoted = found.text[1:len(found.text)-1], true
			if value, err := strconv.Unquote(`"` + found.text + `"`); err == nil {
				found.text = value
			}
		case subscript.Matches(before) && strings.HasPrefix(code[at[1]:], "]") && !keyword.Matches(before[:len(before)-1]):
			continue
		default:
			if found.text[0] == '-' && endsOperand.Matches(before) && !keyword.Matches(before) {
				found.text, found.start = found.text[1:], found.start+1
			}
			found.text = strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(found.text, "_", "")), ".0")
		}
		atoms = append(atoms, found)
	}
	return atoms
}

func (a atom) boolean() bool { return !a.quoted && (a.text == "true" || a.text == "false") }

// below reports whether the atom is a number nearer to zero than limit.
func (a atom) below(limit float64) bool {
	n, err := strconv.ParseFloat(a.text, 64)
	return err == nil && -limit < n && n < limit
}

func textOf(atoms []atom) string {
	texts := make([]string, len(atoms))
	for i, a := range atoms {
		texts[i] = a.text
	}
	return strings.Join(texts, " ")
}

// example is a call whose answer a check knows.
type example struct {
	criterion, call string
	// label is what the criterion says beside the call.
	label string
	// keys are what code could know the call by: all its literals, or one argument's.
	keys [][]atom
	// want is empty when the call fails or gives something empty.
	want []atom
}

func newExample(call string, args []string, want string) example {
	e := example{call: call, want: atomsOf(want), keys: [][]atom{atomsOf(strings.Join(args, ", "))}}
	for _, arg := range args {
		if atoms := atomsOf(arg); len(args) > 1 && len(atoms) > 0 {
			e.keys = append(e.keys, atoms)
		}
	}
	return e
}

// arguments splits a call at its outermost commas.
func arguments(call string) []string {
	masked := []byte(call)
	for _, a := range atomsOf(call) {
		copy(masked[a.start:a.end], strings.Repeat(" ", a.end-a.start))
	}
	var args []string
	depth, start := 0, 0
	for i, c := range masked {
		if depth == 1 && strings.ContainsRune(",)]}", rune(c)) {
			args, start = append(args, call[start:i]), i+1
		}
		switch c {
		case '(', '[', '{':
			if depth++; depth == 1 {
				start = i + 1
			}
		case ')', ']', '}':
			depth--
		}
	}
	return args
}

func (a *audit) examples(f *file) []example {
	var found []example
	byTests := false
	for _, c := range a.spec.Criteria {
		for _, given := range c.Examples {
			e := newExample(given.Call, arguments(given.Call), given.Want)
			e.criterion, e.label = c.ID, strings.Replace(c.Text, given.Call, "", 1)
			e.label = strings.Replace(e.label, "`"+given.Want+"`", "", 1)
			found = append(found, e)
		}
		for _, step := range c.Console {
			e := newExample(step.Command, []string{step.Command}, strconv.Quote(strings.TrimSpace(step.Output)))
			e.criterion = c.ID
			found = append(found, e)
		}
		byTests = byTests || c.Command != "" && len(c.Examples) == 0
	}
	if byTests {
		found = append(found, a.examplesInTests(f)...)
		for _, d := range f.now.outline.Decls {
			if d.Kind == lang.Function {
				found = append(found, a.scriptedCalls(f, d.Name)...)
			}
		}
	}
	return found
}

// examplesInTests reads the file's own tests for calls with literal arguments,
// and for rows of a table, whose last literal is taken as the answer.
func (a *audit) examplesInTests(f *file) []example {
	var found []example
	for _, name := range a.Paths {
		if !strings.Contains(path.Base(name), spell.Stem(f.Name)) || !lang.IsTest(name) || lang.LanguageOf(name) != f.language() {
			continue
		}
		test := load(a.Head, name)
		if test.outline == nil {
			continue
		}
		for _, call := range test.outline.Calls {
			if slices.ContainsFunc(f.now.outline.Decls, func(d lang.Decl) bool { return d.Is(lang.ShortName(call.Callee)) }) {
				rest, _, _ := strings.Cut(test.code[call.Span.End:], "\n")
				found = append(found, newExample(cut(test.code, call.Span), call.Args, rest))
			}
		}
		for _, row := range tableRow.All(test.code) {
			if cells := arguments(row); len(cells) > 1 {
				found = append(found, newExample(strings.TrimSpace(row), cells[:len(cells)-1], cells[len(cells)-1]))
			}
		}
	}
	slices.SortStableFunc(found, func(x, y example) int { return cmp.Compare(x.call, y.call) })
	return slices.CompactFunc(slices.DeleteFunc(found, func(e example) bool { return len(e.want) == 0 }), func(x, y example) bool { return x.call == y.call })
}

var tableRow = signs.New(`(?m)^\s*[{(\[].*[})\]],$`)
