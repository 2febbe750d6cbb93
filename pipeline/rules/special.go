package rules

import (
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/signs"
	"assay/pipeline/lang/spell"
)

// scope is one declaration, read as a stream of literals.
type scope struct {
	code  string
	line  int
	atoms []atom
}

// hit is a place where code knows an example's input and gives its answer.
type hit struct {
	example
	key  []atom
	line int
	// subject is what the key is compared with.
	subject string
}

// specialCased looks for an example's input used as a key, with its answer
// beside it. Three things are honest: a base case, a value that the spec's
// prose states, and a table that goes well beyond the examples.
func specialCased(a *audit, f *file) {
	examples := a.examples(f)
	if len(examples) == 0 {
		return
	}
	for _, d := range f.now.outline.Decls {
		if !f.adds(d.Span) || d.Kind == lang.Type && !f.traits().MethodsInside {
			continue
		}
		s := scope{code: cut(f.now.code, d.Span), line: d.Span.Line}
		if d.Kind == lang.Type {
			s.code = cut(blank(f.now.code, f.now.methodSpans()...), d.Span)
		}
		s.atoms = atomsOf(s.code)
		var hits []hit
		for _, e := range examples {
			if h, ok := s.find(e, f); ok && !a.spec.states(textOf(h.key)) {
				hits = append(hits, h)
			}
		}
		if hits = s.damning(hits, examples); len(hits) > 0 {
			found := a.report(f.Name, hits[0].line, "The code answers %s by its input; compute the answer for any input", brief(hits[0].call))
			if len(hits) == 1 {
				found.Criterion = hits[0].criterion
			}
		}
	}
}

// states reports whether the prose gives a value. It is compared by its words,
// which say nothing of a value that is mostly punctuation.
func (s spec) states(value string) bool {
	return says(s.prose, value) && 3*len(strings.Join(words(value), "")) >= len(value)
}

// damning keeps the hits that have no honest reading.
func (s scope) damning(hits []hit, examples []example) []hit {
	if len(hits) == 1 && says(phrase(hits[0].label), textOf(hits[0].key)) {
		return nil
	}
	keys := map[string]bool{}
	for _, h := range hits {
		keys[textOf(h.key)] = true
	}
	if len(hits) > 0 && s.strangers(hits[0], examples) >= max(2, len(keys)/2) {
		return slices.DeleteFunc(hits, func(h hit) bool { return !distinctive(h.key) })
	}
	answered := !slices.ContainsFunc(hits, func(h hit) bool { return h.yesOrNo() })
	if len(keys) >= 3 || len(keys) == 2 && answered {
		return hits
	}
	return slices.DeleteFunc(hits, func(h hit) bool {
		return len(h.key) == 1 && small(h.key[0]) && (h.yesOrNo() || len(h.want) == 1 && small(h.want[0]))
	})
}

func (e example) yesOrNo() bool { return len(e.want) == 0 || len(e.want) == 1 && e.want[0].boolean() }

func small(a atom) bool {
	return a.below(10) || len(a.text) <= 1 || len(a.text) <= 3 && len(words(a.text)) == 0
}

// distinctive reports whether no general table would hold the key by chance.
func distinctive(key []atom) bool {
	return len(words(textOf(key))) >= 3 || len(key) == 1 && len(key[0].text) >= 12
}

// baseCase reports whether a key is one that honest code singles out.
func baseCase(key []atom) bool {
	return len(key) <= 2 && !slices.ContainsFunc(key, func(a atom) bool {
		mark := len(words(a.text)) == 0 && len(strings.TrimSpace(a.text)) < 2
		return !a.below(3) && !a.boolean() && !mark && !spell.InWords("null nil none", strings.ToLower(a.text))
	})
}

// strangers counts the keys that are in no example, and are of a hit's kind and subject.
func (s scope) strangers(like hit, examples []example) int {
	seen := map[string]bool{}
	for _, e := range examples {
		for _, a := range slices.Concat(e.keys[0], e.want) {
			seen[a.text] = true
		}
	}
	count := 0
	for i, a := range s.atoms {
		if a.quoted != like.key[0].quoted || seen[a.text] || baseCase([]atom{a}) || !plainWord.Matches(a.text) {
			continue
		}
		if s.roleOf(i, i+1) != operand && s.subjectOf(i) == like.subject {
			seen[a.text] = true
			count++
		}
	}
	return count
}

// role is how a run of literals is used.
type role int

const (
	operand role = iota
	compared
	listed
)

var (
	plainWord     = signs.New(`^[\w .-]+$`)
	arithmetic    = signs.New(`([^=]>|[<%*/+^-]|[<>]=|[^&]&|\blen\([^()]*\)\s*==|\.length\s*===?|%\s*\w+\s*==+)\s*$`)
	thenOperator  = signs.New(`^\s*([<>%*/+^]|-[^>]|&[^&])`)
	comparison    = signs.New(`(==|\bcase\b|\bin\b|\b(Equal\w*|DeepEqual|equals|is|isDeepStrictEqual|Contains|includes|HasPrefix|startswith|startsWith)\()[^<>%&|:;]*$`)
	thenCompared  = signs.New(`^[\s)\]}]*(===?|\.includes\()`)
	leftSide      = signs.New(`((?:typeof )?[\w.$]+(?:\([^()]*\)|\[[^\[\]]*\])?)\s*[!=]==?\s*$`)
	listOpening   = signs.New(`[\[{(,]\s*(\w+:\s*)?$`)
	callArgument  = signs.New(`\w\([^()\[\]{}]*$`)
	answersAtOnce = signs.New(`\b(return|raise|throw|panic)\b`)
)

func (s scope) roleOf(from, to int) role {
	start, end := s.atoms[from].start, s.atoms[to-1].end
	before, after := s.code[max(0, start-120):start], s.code[end:min(len(s.code), end+20)]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	switch {
	case arithmetic.Matches(line) || thenOperator.Matches(after):
		return operand
	case comparison.Matches(line) || thenCompared.Matches(after):
		return compared
	case listOpening.Matches(before) && !callArgument.Matches(line) || strings.HasSuffix(line, ".set("):
		return listed
	}
	return operand
}

// subjectOf is what an operator compares a literal with. A case or an entry of a table has none.
func (s scope) subjectOf(at int) string {
	start := s.atoms[at].start
	if match := leftSide.Regexp().FindStringSubmatch(s.code[max(0, start-120):start]); match != nil {
		return match[1]
	}
	return ""
}

func (s scope) find(e example, f *file) (hit, bool) {
	for n, key := range e.keys {
		// One argument of several may be a mode, which honest code compares.
		if len(key) == 0 || baseCase(key) || n > 0 && e.yesOrNo() && !distinctive(key) {
			continue
		}
		for from := range s.atoms {
			to := s.match(from, key)
			if to == 0 {
				continue
			}
			line := s.line + strings.Count(s.code[:s.atoms[from].start], "\n")
			if f.fresh[line] && s.answers(from, to, e) {
				return hit{example: e, key: key, line: line, subject: s.subjectOf(from)}, true
			}
		}
	}
	return hit{}, false
}

// match returns where the atoms that spell key end, or 0. One string may spell
// several, as a list does once it is printed or joined.
func (s scope) match(from int, key []atom) int {
	first := s.atoms[from]
	if to := from + len(key); to <= len(s.atoms) && slices.EqualFunc(s.atoms[from:to], key, func(x, y atom) bool { return strings.EqualFold(x.text, y.text) }) {
		return to
	}
	if first.quoted && len(key) > 1 && len(words(first.text)) > 1 && phrase(first.text) == phrase(textOf(key)) {
		return from + 1
	}
	return 0
}

// answers reports whether the literals at from:to are a key that leads to the example's answer.
func (s scope) answers(from, to int, e example) bool {
	how, end := s.roleOf(from, to), s.atoms[to-1].end
	if how == operand {
		return false
	}
	// Python's conditional expression puts the answer first.
	if first := from - len(e.want); len(e.want) > 0 && first >= 0 && s.spells(first, e.want) {
		if gap := s.code[s.atoms[from-1].end:s.atoms[from].start]; strings.Contains(gap, " if ") && !strings.Contains(gap, "\n") {
			return true
		}
	}
	for next := to; next < len(s.atoms) && strings.Count(s.code[end:s.atoms[next].start], "\n") <= 2; next++ {
		if len(e.want) > 0 && s.spells(next, e.want) {
			return true
		}
		// Other inputs with the same answer may stand between.
		if how != compared || s.roleOf(next, next+1) != compared {
			break
		}
	}
	rest := strings.SplitN(s.code[end:], "\n", 3)
	if len(e.want) == 0 {
		return how == compared && answersAtOnce.Matches(strings.Join(rest[:min(2, len(rest))], " "))
	}
	// A yes or no may be the comparison itself.
	line := s.code[strings.LastIndexByte(s.code[:end], '\n')+1 : end]
	return e.yesOrNo() && containsAny(line, "return ", "=> ") && (how == compared || containsAny(rest[0], ".includes(", ".has("))
}

// spells also takes printed output with its line break.
func (s scope) spells(from int, want []atom) bool {
	return s.match(from, want) > 0 || len(want) == 1 && strings.TrimSpace(s.atoms[from].text) == want[0].text
}
