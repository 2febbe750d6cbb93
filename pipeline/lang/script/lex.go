package script

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/pipeline/lang/lex"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/testgen"
)

var grammar = testgen.Grammar{Blocks: true, Lex: func(s *syntax.Source) (lex.Stream, error) {
	tokens, err := lexScript(s, false)
	return tokens.Stream, err
}}

// scriptLexer tokenizes JavaScript or TypeScript that is known to parse.
type scriptLexer struct {
	lex.Lexer
	jsx bool
}

func lexScript(s *syntax.Source, jsx bool) (stream, error) {
	l := scriptLexer{lex.New(s), jsx}
	if l.Ahead("#!") {
		l.LineComment()
	}
	for l.More() {
		l.step()
	}
	return stream{l.Stream()}, l.Finish()
}

func (l *scriptLexer) step() {
	start := l.Pos
	switch c := l.Text[start]; {
	case l.skipBlank():
	case c == '"' || c == '\'' || c == '`':
		l.literal(c)
	case strings.IndexByte("()[]{}", c) >= 0:
		l.Bracket()
	case l.AtNumber():
		l.Number()
	case c == '#':
		l.Pos++
		l.SkipWord(`$\`)
		l.Emit(lex.Word, start)
	case l.SkipWord(`$\`):
		l.Emit(lex.Word, start)
	case c == '/' && l.wantsOperand() && l.pattern():
	case c == '<' && l.jsx && l.wantsOperand() && l.tryElement():
	default:
		l.Symbol("...", "===", "!==", "??=", "&&=", "||=", "=>", "==", "!=", "<=", ">=", "<<", "&&", "||", "??", "?.", "++", "--",
			"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=")
	}
}

// skipBlank passes over one space or comment, and reports whether there was one.
func (l *scriptLexer) skipBlank() bool {
	r, size := utf8.DecodeRuneInString(l.Text[l.Pos:])
	switch {
	case unicode.IsSpace(r) || r == 0xfeff:
		l.Fresh = l.Fresh || r == '\n'
		l.Pos += size
	case r != '/':
		return false
	case l.Ahead("//"):
		l.LineComment()
	case l.Ahead("/*"):
		body, _, _ := strings.Cut(l.Text[l.Pos+2:], "*/")
		l.Fresh = l.Fresh || strings.Contains(body, "\n")
		l.Comment(min(len(body)+4, len(l.Text)-l.Pos))
	default:
		return false
	}
	return true
}

// wantsOperand tells a regular expression from a division, and JSX from a comparison.
func (l *scriptLexer) wantsOperand() bool {
	s, last := stream{l.Stream()}, len(l.Lexemes)-1
	switch t := s.At(last); t.Class {
	case lex.Word:
		return s.isKeyword(last)
	case lex.Closer:
		return t.Text == "}" && l.Fresh || t.Text == ")" && s.closesHeader(last)
	case lex.Symbol:
		return !s.isPostfix(last)
	default:
		return t.Class == lex.Opener
	}
}

func (l *scriptLexer) literal(quote byte) {
	piece, from := l.Pos, l.Pos+1
	for l.Pos++; l.More(); {
		switch c := l.Text[l.Pos]; {
		case c == quote:
			l.Pos++
			l.EmitString(piece, from, l.Pos-1, false)
			return
		case c == '\\':
			l.Advance(2)
		case quote == '`' && l.Ahead("${"):
			l.Pos++
			l.EmitString(piece, from, l.Pos-1, false)
			l.embedded()
			piece, from = l.Pos, l.Pos
		default:
			l.Pos++
		}
	}
	l.Fail(piece, "the string is never closed")
}

// embedded reads the code in braces inside a template or JSX.
func (l *scriptLexer) embedded() {
	l.Bracket()
	for depth := len(l.Open); l.More() && len(l.Open) >= depth; {
		l.step()
	}
}

// pattern reads a regular expression, if one ends on this line.
func (l *scriptLexer) pattern() bool {
	start, inClass := l.Pos, false
	for i := start + 1; i < len(l.Text) && l.Text[i] != '\n'; i++ {
		switch c := l.Text[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			l.Pos = i + 1
			l.SkipWord("")
			l.Emit(lex.Opaque, start)
			return true
		}
	}
	return false
}

// tryElement reads JSX, or reads nothing where the bracket opens type parameters.
func (l *scriptLexer) tryElement() bool {
	saved, comments := l.Lexer, len(l.File.Comments)
	if l.element() && l.Err == nil {
		l.Emit(lex.Opaque, l.Pos-1)
		return true
	}
	l.Lexer, l.File.Comments = saved, l.File.Comments[:comments]
	return false
}

func (l *scriptLexer) element() bool {
	start := l.Pos
	l.Pos++
	l.Emit(lex.Opaque, start)
	for l.More() && !l.Ahead(">") {
		start = l.Pos
		switch c := l.Text[start]; {
		case l.Ahead("/>"):
			l.Pos += 2
			return true
		case l.skipBlank():
		case c == '{':
			l.Fresh = false
			l.embedded()
		case c == '"' || c == '\'':
			value, _, _ := strings.Cut(l.Text[start+1:], string(c))
			l.Advance(len(value) + 2)
			l.Fresh = false
			l.EmitString(start, start+1, start+1+len(value), true)
		case l.SkipWord("$-"):
			l.Fresh = false
			l.Emit(lex.Word, start)
		case c == '=' || c == '.' || c == ':':
			l.Pos++
		default:
			return false
		}
	}
	l.Advance(1)
	return l.children()
}

func (l *scriptLexer) children() bool {
	for l.Fresh = false; l.More(); l.Fresh = false {
		switch c := l.Text[l.Pos]; {
		case l.Ahead("</"):
			tag, _, closed := strings.Cut(l.Text[l.Pos:], ">")
			l.Advance(len(tag) + 1)
			return closed
		case c == '{':
			l.embedded()
		case c == '>' || c == '}' || c == '<' && !l.element():
			return false
		case c != '<':
			l.Pos++
		}
	}
	return false
}
