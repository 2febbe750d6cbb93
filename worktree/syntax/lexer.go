package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type class uint8

const (
	symbol class = iota
	word
	number
	quoted
	opaque // a regular expression or a piece of JSX
	opener
	closer
)

// lexeme is one token of Python or JavaScript.
type lexeme struct {
	// text is a word, symbol or bracket as written, and a string's content.
	text       string
	start, end int
	// pair is the index of a bracket's other half.
	pair  int
	class class
	// fresh is set on the first token of a line; in Python, of a logical line.
	fresh bool
	raw   bool
}

// lexer holds what the Python and JavaScript tokenizers share.
type lexer struct {
	*source
	pos     int
	lexemes []lexeme
	open    []int
	fresh   bool
	err     *Error
}

func newLexer(s *source) lexer {
	l := lexer{source: s, fresh: true, lexemes: make([]lexeme, 0, len(s.text)/6)}
	if strings.HasPrefix(s.text, byteOrderMark) {
		l.pos = len(byteOrderMark)
	}
	return l
}

func (l *lexer) more() bool { return l.err == nil && l.pos < len(l.text) }

func (l *lexer) ahead(prefix string) bool { return strings.HasPrefix(l.text[l.pos:], prefix) }

func (l *lexer) advance(n int) { l.pos = min(l.pos+n, len(l.text)) }

func (l *lexer) fail(offset int, message string) {
	if l.err == nil {
		l.err = &Error{Line: l.line(offset), Message: message}
	}
}

// emit records the text from start to the current position.
func (l *lexer) emit(c class, start int) *lexeme {
	l.lexemes = append(l.lexemes, lexeme{text: l.text[start:l.pos], start: start, end: l.pos, class: c, fresh: l.fresh})
	l.fresh = false
	return &l.lexemes[len(l.lexemes)-1]
}

// emitString records a string, or a part of one, whose content is at from:to.
func (l *lexer) emitString(start, from, to int, raw bool) {
	t := l.emit(quoted, start)
	t.text, t.raw = l.text[from:to], raw
}

func (l *lexer) bracket() {
	start, c := l.pos, l.text[l.pos]
	l.pos++
	side := strings.IndexByte(")]}", c)
	if side < 0 {
		l.open = append(l.open, len(l.lexemes))
		l.emit(opener, start)
		return
	}
	last := len(l.open) - 1
	if last < 0 || l.lexemes[l.open[last]].text[0] != "([{"[side] {
		l.fail(start, fmt.Sprintf("unmatched %q", c))
		return
	}
	l.lexemes[l.open[last]].pair = len(l.lexemes)
	l.emit(closer, start).pair = l.open[last]
	l.open = l.open[:last]
}

// finish returns the first error, which may be a bracket left open.
func (l *lexer) finish() error {
	if len(l.open) > 0 {
		t := l.lexemes[l.open[len(l.open)-1]]
		l.fail(t.start, fmt.Sprintf("%q is never closed", t.text))
	}
	if l.err != nil {
		return l.err
	}
	return nil
}

func (l *lexer) lineComment() {
	line, _, _ := strings.Cut(l.text[l.pos:], "\n")
	l.comment(len(strings.TrimSuffix(line, "\r")))
}

func (l *lexer) comment(length int) {
	l.file.Comments = append(l.file.Comments, l.token(l.pos, l.pos+length))
	l.pos += length
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || isDigit(c) }

// skipWord passes over a name that may also hold the bytes in extra, and reports whether there was one.
func (l *lexer) skipWord(extra string) bool {
	start := l.pos
	for l.pos < len(l.text) {
		if c := l.text[l.pos]; isWordByte(c) || strings.IndexByte(extra, c) >= 0 {
			l.pos++
			continue
		}
		r, size := utf8.DecodeRuneInString(l.text[l.pos:])
		if r < utf8.RuneSelf || !unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.Pc, unicode.Other_ID_Start, unicode.Other_ID_Continue) {
			break
		}
		l.pos += size
	}
	return l.pos > start
}

func (l *lexer) atNumber() bool {
	return isDigit(l.text[l.pos]) || l.text[l.pos] == '.' && l.pos+1 < len(l.text) && isDigit(l.text[l.pos+1])
}

func (l *lexer) number() {
	start, hex := l.pos, l.ahead("0x") || l.ahead("0X")
	for l.pos++; l.pos < len(l.text); l.pos++ {
		c := l.text[l.pos]
		sign := (c == '+' || c == '-') && !hex && l.text[l.pos-1]|0x20 == 'e'
		if !isWordByte(c) && c != '.' && !sign {
			break
		}
	}
	l.emit(number, start)
}

// symbol records the first of the long operators that is ahead, or else one character.
func (l *lexer) symbol(long ...string) {
	start := l.pos
	_, size := utf8.DecodeRuneInString(l.text[l.pos:])
	for _, operator := range long {
		if operator[0] == l.text[start] && l.ahead(operator) {
			size = len(operator)
			break
		}
	}
	l.pos += size
	l.emit(symbol, start)
}

// value is what a string token means. An escape that Go does not share is kept as written.
func (t lexeme) value() string {
	if t.raw || !strings.Contains(t.text, `\`) {
		return t.text
	}
	var out strings.Builder
	for rest := t.text; rest != ""; {
		if hasPrefix(rest, `\'`, `\"`, "\\`", `\$`, `\/`) {
			out.WriteByte(rest[1])
			rest = rest[2:]
		} else if r, _, tail, err := strconv.UnquoteChar(rest, 0); err == nil {
			out.WriteRune(r)
			rest = tail
		} else {
			out.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	return out.String()
}
