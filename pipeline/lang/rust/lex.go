package rust

import (
	"strings"
	"unicode/utf8"

	"assay/pipeline/lang/lex"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

type lexer struct{ lex.Lexer }

func tokenize(s *syntax.Source) (lex.Stream, error) {
	l := lexer{lex.New(s)}
	if l.Ahead("#!/") {
		l.LineComment()
	}
	for l.More() {
		l.step()
	}
	return l.Stream(), l.Finish()
}

func (l *lexer) step() {
	start := l.Pos
	switch c := l.Text[start]; {
	case strings.IndexByte(" \t\r\n\f", c) >= 0:
		l.Fresh = l.Fresh || c == '\n'
		l.Pos++
	case l.Ahead("//"):
		l.LineComment()
	case l.Ahead("/*"):
		l.blockComment()
	case c == '"':
		l.literal(start, `"`, false)
	case c == '\'':
		l.apostrophe(start)
	case strings.IndexByte("()[]{}", c) >= 0:
		l.Bracket()
	case lex.IsDigit(c):
		l.number()
	case l.SkipWord(""):
		l.word(start)
	default:
		l.Symbol("::", "->", "=>", "==", "!=", "..")
	}
}

// blockComment reads a comment, and those nested in it.
func (l *lexer) blockComment() {
	rest := l.Text[l.Pos:]
	for i, depth := 0, 0; i < len(rest); i++ {
		if strings.HasPrefix(rest[i:], "/*") {
			depth, i = depth+1, i+1
		} else if strings.HasPrefix(rest[i:], "*/") {
			if depth, i = depth-1, i+1; depth == 0 {
				l.Comment(i + 1)
				return
			}
		}
	}
	l.Fail(l.Pos, "the comment is never closed")
}

// number leaves the dots of 1..2 and 1.max(2) alone.
func (l *lexer) number() {
	start := l.Pos
	l.SkipWord("")
	for l.Pos+1 < len(l.Text) && lex.IsDigit(l.Text[l.Pos+1]) && (l.Ahead(".") || l.Ahead("-") && l.Text[l.Pos-1] == 'e') {
		l.Pos++
		l.SkipWord("")
	}
	l.Emit(lex.Number, start)
}

// word finishes a name, which may be the prefix of a literal or of a raw name.
func (l *lexer) word(start int) {
	prefix, rest := l.Text[start:l.Pos], l.Text[l.Pos:]
	hashes := len(rest) - len(strings.TrimLeft(rest, "#"))
	switch {
	case spell.OneOf(prefix, "r", "br", "cr") && strings.HasPrefix(rest[hashes:], `"`):
		l.Pos += hashes
		l.literal(start, `"`+rest[:hashes], true)
	case spell.OneOf(prefix, "b", "c") && l.Ahead(`"`), prefix == "b" && l.Ahead("'"):
		l.literal(start, rest[:1], false)
	case prefix == "r" && hashes == 1:
		l.Pos++
		l.SkipWord("")
		fallthrough
	default:
		l.Emit(lex.Word, start)
	}
}

// apostrophe tells a character from a lifetime or a label.
func (l *lexer) apostrophe(start int) {
	rest := l.Text[start+1:]
	if _, size := utf8.DecodeRuneInString(rest); strings.HasPrefix(rest, `\`) || strings.HasPrefix(rest[size:], "'") {
		l.literal(start, "'", false)
		return
	}
	l.Pos++
	l.SkipWord("")
	l.Emit(lex.Opaque, start)
}

// literal reads from an opening quote to its closing.
func (l *lexer) literal(start int, closing string, raw bool) {
	l.Pos++
	for from := l.Pos; l.More(); l.Advance(1) {
		if l.Ahead(closing) {
			l.Pos += len(closing)
			l.EmitString(start, from, l.Pos-len(closing), raw)
			return
		}
		if !raw && l.Ahead(`\`) {
			l.Advance(1)
		}
	}
	l.Fail(start, "the string is never closed")
}
