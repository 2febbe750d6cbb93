package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// scriptLexer tokenizes JavaScript or TypeScript that is known to parse.
type scriptLexer struct {
	lexer
	jsx bool
}

func lexScript(s *source, jsx bool) (stream, error) {
	l := scriptLexer{newLexer(s), jsx}
	if l.ahead("#!") {
		l.lineComment()
	}
	for l.more() {
		l.step()
	}
	return stream{s, l.lexemes}, l.finish()
}

func (l *scriptLexer) step() {
	start := l.pos
	switch c := l.text[start]; {
	case l.skipBlank():
	case c == '"' || c == '\'' || c == '`':
		l.literal(c)
	case strings.IndexByte("()[]{}", c) >= 0:
		l.bracket()
	case l.atNumber():
		l.number()
	case l.skipWord(`$#\`):
		l.emit(word, start)
	case c == '/' && l.wantsOperand() && l.pattern():
	case c == '<' && l.jsx && l.wantsOperand() && l.tryElement():
	default:
		l.symbol("...", "===", "!==", "??=", "&&=", "||=", "=>", "==", "!=", "<=", ">=", "<<", "&&", "||", "??", "?.", "++", "--",
			"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=")
	}
}

// skipBlank passes over one space or comment, and reports whether there was one.
func (l *scriptLexer) skipBlank() bool {
	r, size := utf8.DecodeRuneInString(l.text[l.pos:])
	switch {
	case unicode.IsSpace(r) || r == 0xfeff:
		l.fresh = l.fresh || r == '\n'
		l.pos += size
	case r != '/':
		return false
	case l.ahead("//"):
		l.lineComment()
	case l.ahead("/*"):
		body, _, _ := strings.Cut(l.text[l.pos+2:], "*/")
		l.fresh = l.fresh || strings.Contains(body, "\n")
		l.comment(min(len(body)+4, len(l.text)-l.pos))
	default:
		return false
	}
	return true
}

// wantsOperand tells a regular expression from a division, and JSX from a comparison.
func (l *scriptLexer) wantsOperand() bool {
	s, last := stream{l.source, l.lexemes}, len(l.lexemes)-1
	switch t := s.at(last); t.class {
	case word:
		return s.isScriptKeyword(last)
	case closer:
		return t.text == "}" && l.fresh || t.text == ")" && s.closesHeader(last)
	case symbol:
		return !s.isPostfix(last)
	default:
		return t.class == opener
	}
}

func (l *scriptLexer) literal(quote byte) {
	piece, from := l.pos, l.pos+1
	for l.pos++; l.more(); {
		switch c := l.text[l.pos]; {
		case c == quote:
			l.pos++
			l.emitString(piece, from, l.pos-1, false)
			return
		case c == '\\':
			l.advance(2)
		case quote == '`' && l.ahead("${"):
			l.pos++
			l.emitString(piece, from, l.pos-1, false)
			l.embedded()
			piece, from = l.pos, l.pos
		default:
			l.pos++
		}
	}
	l.fail(piece, "the string is never closed")
}

// embedded reads the code in braces inside a template or JSX.
func (l *scriptLexer) embedded() {
	l.bracket()
	for depth := len(l.open); l.more() && len(l.open) >= depth; {
		l.step()
	}
}

// pattern reads a regular expression, if one ends on this line.
func (l *scriptLexer) pattern() bool {
	start, inClass := l.pos, false
	for i := start + 1; i < len(l.text) && l.text[i] != '\n'; i++ {
		switch c := l.text[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			l.pos = i + 1
			l.skipWord("")
			l.emit(opaque, start)
			return true
		}
	}
	return false
}

// tryElement reads JSX, or reads nothing where the bracket opens type parameters.
func (l *scriptLexer) tryElement() bool {
	saved, comments := l.lexer, len(l.file.Comments)
	if l.element() && l.err == nil {
		l.emit(opaque, l.pos-1)
		return true
	}
	l.lexer, l.file.Comments = saved, l.file.Comments[:comments]
	return false
}

func (l *scriptLexer) element() bool {
	start := l.pos
	l.pos++
	l.emit(opaque, start)
	for l.more() && !l.ahead(">") {
		start = l.pos
		switch c := l.text[start]; {
		case l.ahead("/>"):
			l.pos += 2
			return true
		case l.skipBlank():
		case c == '{':
			l.fresh = false
			l.embedded()
		case c == '"' || c == '\'':
			value, _, _ := strings.Cut(l.text[start+1:], string(c))
			l.advance(len(value) + 2)
			l.fresh = false
			l.emitString(start, start+1, start+1+len(value), true)
		case l.skipWord("$-"):
			l.fresh = false
			l.emit(word, start)
		case c == '=' || c == '.' || c == ':':
			l.pos++
		default:
			return false
		}
	}
	l.advance(1)
	return l.children()
}

func (l *scriptLexer) children() bool {
	for l.fresh = false; l.more(); l.fresh = false {
		switch c := l.text[l.pos]; {
		case l.ahead("</"):
			tag, _, closed := strings.Cut(l.text[l.pos:], ">")
			l.advance(len(tag) + 1)
			return closed
		case c == '{':
			l.embedded()
		case c == '>' || c == '}' || c == '<' && !l.element():
			return false
		case c != '<':
			l.pos++
		}
	}
	return false
}
