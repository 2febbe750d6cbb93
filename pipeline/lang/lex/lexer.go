// Package lex holds what the tokenizers of languages with no parser in Go share. It is pure.
package lex

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

type class uint8

const (
	Symbol class = iota
	Word
	Number
	Quoted
	Opaque // a regular expression or a piece of JSX
	Opener
	Closer
)

// lexeme is one token of Python or JavaScript.
type lexeme struct {
	// Text is a word, symbol or bracket as written, and a string's content.
	Text       string
	Start, End int
	// Pair is the index of a bracket's other half.
	Pair  int
	Class class
	// Fresh is set on the first token of a line; in Python, of a logical line.
	Fresh bool
	raw   bool
}

// Lexer holds what the Python and JavaScript tokenizers share.
type Lexer struct {
	*syntax.Source
	Pos     int
	Lexemes []lexeme
	Open    []int
	Fresh   bool
	Err     *syntax.Error
}

func New(s *syntax.Source) Lexer {
	l := Lexer{Source: s, Fresh: true, Lexemes: make([]lexeme, 0, len(s.Text)/6)}
	if strings.HasPrefix(s.Text, syntax.ByteOrderMark) {
		l.Pos = len(syntax.ByteOrderMark)
	}
	return l
}

func (l *Lexer) More() bool { return l.Err == nil && l.Pos < len(l.Text) }

func (l *Lexer) Ahead(prefix string) bool { return strings.HasPrefix(l.Text[l.Pos:], prefix) }

func (l *Lexer) Advance(n int) { l.Pos = min(l.Pos+n, len(l.Text)) }

func (l *Lexer) Fail(offset int, message string) {
	if l.Err == nil {
		l.Err = &syntax.Error{Line: l.Line(offset), Message: message}
	}
}

// Emit records the text from start to the current position.
func (l *Lexer) Emit(c class, start int) *lexeme {
	l.Lexemes = append(l.Lexemes, lexeme{Text: l.Text[start:l.Pos], Start: start, End: l.Pos, Class: c, Fresh: l.Fresh})
	l.Fresh = false
	return &l.Lexemes[len(l.Lexemes)-1]
}

// EmitString records a string, or a part of one, whose content is at from:to.
func (l *Lexer) EmitString(start, from, to int, raw bool) {
	t := l.Emit(Quoted, start)
	t.Text, t.raw = l.Text[from:to], raw
}

func (l *Lexer) Bracket() {
	start, c := l.Pos, l.Text[l.Pos]
	l.Pos++
	side := strings.IndexByte(")]}", c)
	if side < 0 {
		l.Open = append(l.Open, len(l.Lexemes))
		l.Emit(Opener, start)
		return
	}
	last := len(l.Open) - 1
	if last < 0 || l.Lexemes[l.Open[last]].Text[0] != "([{"[side] {
		l.Fail(start, fmt.Sprintf("unmatched %q", c))
		return
	}
	l.Lexemes[l.Open[last]].Pair = len(l.Lexemes)
	l.Emit(Closer, start).Pair = l.Open[last]
	l.Open = l.Open[:last]
}

// Finish returns the first error, which may be a bracket left open.
func (l *Lexer) Finish() error {
	if len(l.Open) > 0 {
		t := l.Lexemes[l.Open[len(l.Open)-1]]
		l.Fail(t.Start, fmt.Sprintf("%q is never closed", t.Text))
	}
	if l.Err != nil {
		return l.Err
	}
	return nil
}

func (l *Lexer) LineComment() {
	line, _, _ := strings.Cut(l.Text[l.Pos:], "\n")
	l.Comment(len(strings.TrimSuffix(line, "\r")))
}

func (l *Lexer) Comment(length int) {
	l.File.Comments = append(l.File.Comments, l.Token(l.Pos, l.Pos+length))
	l.Pos += length
}

func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || IsDigit(c) }

// SkipWord passes over a name that may also hold the bytes in extra, and reports whether there was one.
func (l *Lexer) SkipWord(extra string) bool {
	start := l.Pos
	for l.Pos < len(l.Text) {
		if c := l.Text[l.Pos]; isWordByte(c) || strings.IndexByte(extra, c) >= 0 {
			l.Pos++
			continue
		}
		r, size := utf8.DecodeRuneInString(l.Text[l.Pos:])
		if r < utf8.RuneSelf || !unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.Pc, unicode.Other_ID_Start, unicode.Other_ID_Continue) {
			break
		}
		l.Pos += size
	}
	return l.Pos > start
}

func (l *Lexer) AtNumber() bool {
	return IsDigit(l.Text[l.Pos]) || l.Text[l.Pos] == '.' && l.Pos+1 < len(l.Text) && IsDigit(l.Text[l.Pos+1])
}

func (l *Lexer) Number() {
	start, hex := l.Pos, l.Ahead("0x") || l.Ahead("0X")
	for l.Pos++; l.Pos < len(l.Text); l.Pos++ {
		c := l.Text[l.Pos]
		sign := (c == '+' || c == '-') && !hex && l.Text[l.Pos-1]|0x20 == 'e'
		if !isWordByte(c) && c != '.' && !sign {
			break
		}
	}
	l.Emit(Number, start)
}

// Symbol records the first of the long operators that is ahead, or else one character.
func (l *Lexer) Symbol(long ...string) {
	start := l.Pos
	_, size := utf8.DecodeRuneInString(l.Text[l.Pos:])
	for _, operator := range long {
		if operator[0] == l.Text[start] && l.Ahead(operator) {
			size = len(operator)
			break
		}
	}
	l.Pos += size
	l.Emit(Symbol, start)
}

// Value is what a string token means. An escape that Go does not share is kept as written.
func (t lexeme) Value() string {
	if t.raw || !strings.Contains(t.Text, `\`) {
		return t.Text
	}
	var out strings.Builder
	for rest := t.Text; rest != ""; {
		if spell.HasPrefix(rest, `\'`, `\"`, "\\`", `\$`, `\/`) {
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

// Stream is the tokens so far.
func (l *Lexer) Stream() Stream { return Stream{l.Source, l.Lexemes} }
