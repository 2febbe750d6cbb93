package syntax

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The wrong answers. The number fits every numeric type, and is no favourite of test writers.
const (
	stubString = `"stub"`
	stubNumber = "113"
)

// Stub makes the named functions and methods return a wrong constant at once;
// the name of a type stands for its methods. Booleans become truth and Go errors
// nil. The old body stays below the return, so imports stay in use. Constructors,
// and names that the file does not declare, are left alone.
func Stub(path string, src []byte, names []string, truth bool) ([]byte, error) {
	file, err := Parse(path, src)
	if err != nil {
		return nil, err
	}
	text := string(src)
	var goReturns map[int]string
	if file.Language == Go {
		if goReturns, err = goStubs(text, truth); err != nil {
			return nil, err
		}
	}
	for _, d := range slices.Backward(file.Decls) {
		if !stubbed(d, names) {
			continue
		}
		at, body := d.Body.Start, text[d.Body.Start:d.Body.End]
		switch file.Language {
		case Go:
			text = text[:at+1] + " if true { " + goReturns[at] + " };" + text[at+1:]
		case Python:
			text = text[:at] + pythonStub(text[:at], guessResult(d, body), truth) + text[at:]
		default:
			text = text[:at] + scriptStub(body, guessResult(d, body), truth, file.Language) + text[d.Body.End:]
		}
	}
	return []byte(text), nil
}

func stubbed(d Decl, names []string) bool {
	return (d.Kind == Function || d.Kind == Method) && d.Body.End > 0 &&
		!oneOf(d.ShortName(), "__init__", "__new__", "__post_init__", "constructor") &&
		slices.ContainsFunc(names, func(name string) bool { return d.Is(name) || strings.HasPrefix(d.Name, name+".") })
}

// shape is the rough type of a result in a language where it may not be declared.
type shape int

const (
	numeric shape = iota
	boolean
	textual
	sequence
	mapping
)

type shapeHint struct {
	shape              shape
	declared, returned *regexp.Regexp
}

var shapeHints = sync.OnceValue(func() []shapeHint {
	hint := func(s shape, declared, returned string) shapeHint {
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

// guessResult keeps a stub's answer of the right type, so that a test which only checks the type is seen to be weak.
func guessResult(d Decl, body string) shape {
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

func (s shape) constant(truth string) string {
	return [...]string{stubNumber, truth, stubString, "[" + stubNumber + "]", "{" + stubString + ": " + stubNumber + "}"}[s]
}

// pythonStub is the statement that goes after before, which ends where a body begins.
func pythonStub(before string, result shape, truth bool) string {
	word := "False"
	if truth {
		word = "True"
	}
	separator := "; "
	if margin := before[strings.LastIndexByte(before, '\n')+1:]; strings.TrimSpace(margin) == "" {
		separator = "\n" + margin
	}
	return "return " + result.constant(word) + separator
}

func scriptStub(body string, result shape, truth bool, language Language) string {
	value := result.constant(strconv.FormatBool(truth))
	if language == TypeScript {
		value += " as any"
	}
	if !strings.HasPrefix(body, "{") {
		return "(" + value + ")"
	}
	// A condition that a type checker cannot fold keeps the old body reachable for it.
	return fmt.Sprintf("{ if (Boolean(1)) return %s;%s", value, body[1:])
}
