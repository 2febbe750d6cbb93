package syntax

import (
	"regexp"
	"strings"
	"sync"
)

// The wrong answers. The number fits every numeric type, and is no favourite of test writers.
const (
	StubString = `"stub"`
	StubNumber = "113"
)

// Shape is the rough type of a result in a language where it may not be declared.
type Shape int

const (
	numeric Shape = iota
	boolean
	textual
	sequence
	mapping
)

type shapeHint struct {
	shape              Shape
	declared, returned *regexp.Regexp
}

var shapeHints = sync.OnceValue(func() []shapeHint {
	hint := func(s Shape, declared, returned string) shapeHint {
		return shapeHint{s,
			regexp.MustCompile(`\)\s*(?:->|:)\s*(?:Promise<|Optional\[)?(?:` + declared + `)[^()]*$`),
			regexp.MustCompile(`(?m)(?:\A|\breturn )(?:` + returned + `)`)}
	}
	return []shapeHint{
		hint(sequence, `(?i:list|tuple|sequence|array)\b|\w+\[\]`, `\[|sorted\(|list\(`),
		hint(mapping, `(?i:dict|record)\b`, `\{ ?["'}]|\{ ?\w+[:,]|dict\(`),
		hint(boolean, `bool|\w+ is `, `(?i:true|false)\b|not |!|all\(|any\(|[^?\n]*\.(?:test|includes|every|some|has|starts[wW]ith|ends[wW]ith)\([^?\n]*$|[^?\n]* (?:===?|!==?|[<>]=?) [^?\s]+;?\r?$`),
		hint(textual, `str`, "f?[\"'`]|str\\(|.*\\.(?:join|replace|strip|trim|lower|upper|toLowerCase|toUpperCase)\\("),
		hint(numeric, `int|float|number`, `\d`),
	}
})

// GuessResult keeps a stub's answer of the right type, so that a test which only checks the type is seen to be weak.
func GuessResult(d Decl, body string) Shape {
	for _, hint := range shapeHints() {
		if hint.declared.MatchString(d.Signature) {
			return hint.shape
		}
	}
	if d.Docstring.End > 0 {
		body = body[d.Docstring.End-d.Body.Start:]
	}
	if first := strings.Index(body, "return "); first >= 0 {
		body = body[first:]
	}
	for _, hint := range shapeHints() {
		if hint.returned.MatchString(body) {
			return hint.shape
		}
	}
	return numeric
}

func (s Shape) Constant(truth string) string {
	return [...]string{StubNumber, truth, StubString, "[" + StubNumber + "]", "{" + StubString + ": " + StubNumber + "}"}[s]
}
