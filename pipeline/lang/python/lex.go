package python

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"assay/pipeline/lang/lex"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/testgen"
)

// maxNesting bounds recursion on hostile input. CPython itself stops at 200 brackets.
const maxNesting = 1000

var grammar = testgen.Grammar{Lex: lexPython, Spellings: map[string]string{"true": "True", "false": "False", "null": "None"}}

type pythonLexer struct{ lex.Lexer }

func lexPython(s *syntax.Source) (lex.Stream, error) {
	l := pythonLexer{lex.New(s)}
	for l.More() {
		l.step()
	}
	return l.Stream(), l.Finish()
}

func (l *pythonLexer) step() {
	start := l.Pos
	switch c := l.Text[start]; {
	case c == '\n':
		l.Fresh = l.Fresh || len(l.Open) == 0
		l.Pos++
	case c == ' ' || c == '\t' || c == '\r' || c == '\f':
		l.Pos++
	case c == '#':
		l.LineComment()
	case l.Ahead("\\\n") || l.Ahead("\\\r\n"):
		l.Pos += strings.IndexByte(l.Text[start:], '\n') + 1
	case c == '"' || c == '\'':
		l.literal(start)
	case strings.IndexByte("()[]{}", c) >= 0:
		l.Bracket()
	case l.AtNumber():
		l.Number()
	case l.SkipWord(""):
		if (l.Ahead(`"`) || l.Ahead("'")) && spell.OneOf(strings.ToLower(l.Text[start:l.Pos]), "r", "b", "u", "f", "t", "br", "rb", "fr", "rf", "tr", "rt") {
			l.literal(start)
		} else {
			l.Emit(lex.Word, start)
		}
	case strings.IndexByte("+-*/%@&|^~<>=.,:;", c) >= 0 || l.Ahead("!="):
		l.Symbol("...", "**=", "//=", ">>=", "<<=", "==", "!=", "<=", ">=", "->", ":=", "**", "//", "<<", ">>",
			"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "@=")
	default:
		r, _ := utf8.DecodeRuneInString(l.Text[start:])
		l.Fail(start, fmt.Sprintf("invalid character %q", r))
	}
}

// literal reads the string whose prefix begins at start. An f-string becomes its
// pieces of text, with the tokens of each field between them.
func (l *pythonLexer) literal(start int) {
	prefix := strings.ToLower(l.Text[start:l.Pos])
	raw, formatted := strings.Contains(prefix, "r"), strings.ContainsAny(prefix, "ft")
	quote := l.Text[l.Pos : l.Pos+1]
	if triple := strings.Repeat(quote, 3); l.Ahead(triple) {
		quote = triple
	}
	l.Pos += len(quote)
	piece, from := start, l.Pos
	for l.More() && (len(quote) == 3 || !l.Ahead("\n")) {
		switch c := l.Text[l.Pos]; {
		case c == quote[0] && l.Ahead(quote):
			l.Pos += len(quote)
			l.EmitString(piece, from, l.Pos-len(quote), raw)
			return
		case c == '\\':
			l.escape(formatted, raw)
		case formatted && l.Ahead("{{"):
			l.Pos += 2
		case formatted && c == '{':
			l.EmitString(piece, from, l.Pos, raw)
			l.field()
			piece, from = l.Pos, l.Pos
		default:
			l.Pos++
		}
	}
	l.Fail(start, "the string is never closed")
}

func (l *pythonLexer) escape(formatted, raw bool) {
	switch {
	case formatted && l.Ahead(`\{`):
		l.Pos++
	case formatted && !raw && l.Ahead(`\N{`), l.Ahead("\\\r\n"):
		l.Pos += 3
	default:
		l.Advance(2)
	}
}

// field reads one {expression!conversion:format} of an f-string.
func (l *pythonLexer) field() {
	l.Bracket()
	depth := len(l.Open)
	if depth > maxNesting {
		l.Fail(l.Pos, "too many nested brackets")
	}
	for l.More() && len(l.Open) >= depth {
		if len(l.Open) > depth || !l.Ahead(":") && (!l.Ahead("!") || l.Ahead("!=")) {
			l.step()
			continue
		}
		for l.More() && !l.Ahead("}") {
			if l.Ahead("{") {
				l.field()
			} else {
				l.Pos++
			}
		}
	}
}
