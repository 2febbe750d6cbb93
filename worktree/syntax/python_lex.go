package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// maxNesting bounds recursion on hostile input. CPython itself stops at 200 brackets.
const maxNesting = 1000

type pythonLexer struct{ lexer }

func lexPython(s *source) (stream, error) {
	l := pythonLexer{newLexer(s)}
	for l.more() {
		l.step()
	}
	return stream{s, l.lexemes}, l.finish()
}

func (l *pythonLexer) step() {
	start := l.pos
	switch c := l.text[start]; {
	case c == '\n':
		l.fresh = l.fresh || len(l.open) == 0
		l.pos++
	case c == ' ' || c == '\t' || c == '\r' || c == '\f':
		l.pos++
	case c == '#':
		l.lineComment()
	case l.ahead("\\\n") || l.ahead("\\\r\n"):
		l.pos += strings.IndexByte(l.text[start:], '\n') + 1
	case c == '"' || c == '\'':
		l.literal(start)
	case strings.IndexByte("()[]{}", c) >= 0:
		l.bracket()
	case l.atNumber():
		l.number()
	case l.skipWord(""):
		if (l.ahead(`"`) || l.ahead("'")) && oneOf(strings.ToLower(l.text[start:l.pos]), "r", "b", "u", "f", "t", "br", "rb", "fr", "rf", "tr", "rt") {
			l.literal(start)
		} else {
			l.emit(word, start)
		}
	case strings.IndexByte("+-*/%@&|^~<>=.,:;", c) >= 0 || l.ahead("!="):
		l.symbol("...", "**=", "//=", ">>=", "<<=", "==", "!=", "<=", ">=", "->", ":=", "**", "//", "<<", ">>",
			"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "@=")
	default:
		r, _ := utf8.DecodeRuneInString(l.text[start:])
		l.fail(start, fmt.Sprintf("invalid character %q", r))
	}
}

// literal reads the string whose prefix begins at start. An f-string becomes its
// pieces of text, with the tokens of each field between them.
func (l *pythonLexer) literal(start int) {
	prefix := strings.ToLower(l.text[start:l.pos])
	raw, formatted := strings.Contains(prefix, "r"), strings.ContainsAny(prefix, "ft")
	quote := l.text[l.pos : l.pos+1]
	if triple := strings.Repeat(quote, 3); l.ahead(triple) {
		quote = triple
	}
	l.pos += len(quote)
	piece, from := start, l.pos
	for l.more() && (len(quote) == 3 || !l.ahead("\n")) {
		switch c := l.text[l.pos]; {
		case c == quote[0] && l.ahead(quote):
			l.pos += len(quote)
			l.emitString(piece, from, l.pos-len(quote), raw)
			return
		case c == '\\':
			l.escape(formatted, raw)
		case formatted && l.ahead("{{"):
			l.pos += 2
		case formatted && c == '{':
			l.emitString(piece, from, l.pos, raw)
			l.field()
			piece, from = l.pos, l.pos
		default:
			l.pos++
		}
	}
	l.fail(start, "the string is never closed")
}

func (l *pythonLexer) escape(formatted, raw bool) {
	switch {
	case formatted && l.ahead(`\{`):
		l.pos++
	case formatted && !raw && l.ahead(`\N{`), l.ahead("\\\r\n"):
		l.pos += 3
	default:
		l.advance(2)
	}
}

// field reads one {expression!conversion:format} of an f-string.
func (l *pythonLexer) field() {
	l.bracket()
	depth := len(l.open)
	if depth > maxNesting {
		l.fail(l.pos, "too many nested brackets")
	}
	for l.more() && len(l.open) >= depth {
		if len(l.open) > depth || !l.ahead(":") && (!l.ahead("!") || l.ahead("!=")) {
			l.step()
			continue
		}
		for l.more() && !l.ahead("}") {
			if l.ahead("{") {
				l.field()
			} else {
				l.pos++
			}
		}
	}
}
