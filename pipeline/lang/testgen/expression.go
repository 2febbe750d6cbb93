package testgen

import (
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/lang/lex"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/specs"
)

// Expression is code from a spec that is safe to put inside a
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

// NotExpression is the error for text that is no Expression.
func NotExpression(text string) error { return fmt.Errorf("%q is not one expression", text) }

// Grammar is what ReadExpression needs of a language.
type Grammar struct {
	Lex func(*syntax.Source) (lex.Stream, error)
	// Spellings replace the words that specs borrow from other languages.
	Spellings map[string]string
	// Blocks is set where brackets in an expression may hold statements.
	Blocks bool
}

// ReadExpression refuses text that could reach beyond the call that it is put in.
func ReadExpression(text string, grammar Grammar) (Expression, error) {
	source := syntax.NewSource(strings.TrimSpace(text), "")
	stream, err := grammar.Lex(source)
	count := len(stream.Lexemes)
	if err != nil || count == 0 || len(source.File.Comments) > 0 || stream.Find(0, count, ";") < count ||
		strings.ContainsAny(source.Text, "\n\r\x00\u2028\u2029") {
		return Expression{}, NotExpression(text)
	}
	e := Expression{Text: source.Text, Several: stream.Find(0, count, ",") < count}
	tokens := make([]string, count)
	for i, t := range slices.Backward(stream.Lexemes) {
		tokens[i] = source.Text[t.Start:t.End]
		switch {
		case stream.Is(i, ";") && !grammar.Blocks, t.Class == lex.Word && strings.ContainsAny(t.Text, `#\`):
			return Expression{}, NotExpression(text)
		case t.Class == lex.Number:
			e.Fractional = e.Fractional || strings.ContainsAny(t.Text, ".-")
		case t.Class == lex.Quoted:
			tokens[i] = `""`
		case t.Class == lex.Word && grammar.Spellings[t.Text] != "":
			tokens[i] = grammar.Spellings[t.Text]
			e.Text = e.Text[:t.Start] + tokens[i] + e.Text[t.End:]
		}
	}
	e.Names = freeNames(tokens)
	return e, nil
}

// Spelling writes a name in another way, wherever it is no attribute, key or keyword argument.
func (e Expression) Spelling(name, spelled string, grammar Grammar) Expression {
	stream, _ := grammar.Lex(syntax.NewSource(e.Text, ""))
	for i, t := range slices.Backward(stream.Lexemes) {
		if t.Class == lex.Word && t.Text == name && !stream.Is(i-1, ".", "?.") && !stream.Is(i+1, "=", ":") {
			e.Text = e.Text[:t.Start] + spelled + e.Text[t.End:]
		}
	}
	return e
}

// freeNames leaves out attributes, the ends of paths, keys, keyword arguments and parameters.
func freeNames(tokens []string) []string {
	bound := boundNames(tokens)
	padded := slices.Concat([]string{""}, tokens, []string{""})
	var names []string
	for i, token := range tokens {
		before, after := padded[i], padded[i+2]
		isKey := after == ":" && (before == "{" || before == ",")
		if spell.IsIdentifier(token) && !spell.OneOf(before, ".", "?.", "::") && after != "=" && !isKey && !slices.Contains(bound, token) && !slices.Contains(names, token) {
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

// OwnNames lists the names that must come from the code under test. The function that an example calls
// does even if the language has one too, unless it only wraps one of the code's, as round does in round(area(2), 1).
func (s Site) OwnNames(function string, names []string, builtin func(string) bool) []string {
	root, _, isMember := strings.Cut(function, ".")
	has := func(name string) bool {
		_, declared := s.Code.Declaration(name)
		return declared || slices.ContainsFunc(s.Project.Expected, func(g specs.Signature) bool { return g.Name == name })
	}
	wraps := isMember || !has(root) && slices.ContainsFunc(names, has)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return builtin(name) && (name != root || wraps) })
}
