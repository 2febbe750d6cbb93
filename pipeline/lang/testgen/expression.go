package testgen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay/pipeline/lang/spell"
)

// Expression is Python or JavaScript from a spec that is safe to put inside a
// call: its strings and brackets close, and it has no comment or statement.
type Expression struct {
	Text string
	// Names are those that it uses and does not bind itself.
	Names []string
	// Fractional is set when it holds a number with a fraction.
	Fractional bool
	// Several is set for values that are separated by commas.
	Several bool
}

func NotExpression(text string) error { return fmt.Errorf("%q is not one expression", text) }

const commonTokens = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\d[\d_]*(?:\.\d*)?[eE][-+]?\d+|\d\w*(?:\.\d*)?|\.\d+|[\pL_$][\pL\pN_$]*|=>|[=!<>]=+|\.\.\.|[ \t]+|(?s:.)`

var (
	pythonToken = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?i:[rbuf]{0,2})(?:""".*?"""|'''.*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|` + commonTokens + `)`)
	})
	scriptToken = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^(?:`(?:[^`\\\\\\n]|\\\\.)*`|//|/\\*|" + commonTokens + `)`)
	})
	scriptRegexp = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^/(?:[^*/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\])(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\])*/[a-z]*`)
	})
)

func tokenize(text, language string) []string {
	var tokens []string
	previous := "("
	for text != "" {
		var next string
		if language == "python" {
			next = pythonToken().FindString(text)
		} else if next = scriptRegexp().FindString(text); next == "" || !strings.Contains("([,:=>", previous) {
			next = scriptToken().FindString(text)
		}
		tokens, text = append(tokens, next), text[len(next):]
		if strings.TrimSpace(next) != "" {
			previous = next
		}
	}
	return tokens
}

func ReadExpression(text, language string) (Expression, error) {
	tokens := tokenize(strings.TrimSpace(text), language)
	var (
		e    Expression
		open []string
	)
	closers := map[string]string{"(": ")", "[": "]", "{": "}"}
	for i, token := range tokens {
		switch {
		case closers[token] != "":
			open = append(open, closers[token])
		case len(open) > 0 && token == open[len(open)-1]:
			open = open[:len(open)-1]
		case token == ",":
			e.Several = e.Several || len(open) == 0
		case token == ";" && len(open) > 0 && language != "python", token == "//" && language == "python":
		case slices.Contains([]string{")", "]", "}", `"`, "'", "`", "#", "//", "/*", ";", `\`}, token):
			return e, NotExpression(text)
		case spell.IsDigit(rune(token[0])) || len(token) > 1 && token[0] == '.' && spell.IsDigit(rune(token[1])):
			e.Fractional = e.Fractional || strings.ContainsAny(token, ".-")
		case language == "python":
			tokens[i] = pythonSpelling(token)
		}
	}
	if len(open) > 0 || len(tokens) == 0 || strings.ContainsAny(strings.TrimSpace(text), "\n\r\x00\u2028\u2029") {
		return e, NotExpression(text)
	}
	e.Text = strings.Join(tokens, "")
	e.Names = freeNames(slices.DeleteFunc(tokens, func(token string) bool { return strings.TrimSpace(token) == "" }))
	return e, nil
}

func pythonSpelling(token string) string {
	if spelled, ok := map[string]string{"true": "True", "false": "False", "null": "None"}[token]; ok {
		return spelled
	}
	return token
}

// freeNames leaves out attributes, keys, keyword arguments and parameters.
func freeNames(tokens []string) []string {
	bound := boundNames(tokens)
	padded := slices.Concat([]string{""}, tokens, []string{""})
	var names []string
	for i, token := range tokens {
		before, after := padded[i], padded[i+2]
		isKey := after == ":" && (before == "{" || before == ",")
		if spell.IsIdentifier(token) && before != "." && after != "=" && !isKey && !slices.Contains(bound, token) && !slices.Contains(names, token) {
			names = append(names, token)
		}
	}
	return names
}

func boundNames(tokens []string) []string {
	var bound []string
	until := map[string]string{"lambda": ":", "for": "in", "function": ")", "const": "=", "let": "="}
	for i, token := range tokens {
		if end := slices.Index(tokens[i:], until[token]); end > 0 {
			bound = append(bound, tokens[i:i+end]...)
		}
		if token == "=>" && i > 0 {
			start := i - 1
			for tokens[i-1] == ")" && start > 0 && tokens[start] != "(" {
				start--
			}
			bound = append(bound, tokens[start:i]...)
		}
	}
	return bound
}

// OwnNames lists the names that must come from the code under test. The
// function that an example calls always does, even if the language has one too.
func OwnNames(function string, names []string, builtin func(string) bool) []string {
	root, _, isMember := strings.Cut(function, ".")
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return builtin(name) && (name != root || isMember) })
}
