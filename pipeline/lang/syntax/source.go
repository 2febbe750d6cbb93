package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
)

// Error is the first place at which a file does not parse.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Is reports whether name means d: its whole name, or a method's name without its type.
func (d Decl) Is(name string) bool {
	return name != "" && (d.Name == name || d.Kind == Method && strings.HasSuffix(d.Name, "."+name))
}

// ShortName is a member's name without its type.
func (d Decl) ShortName() string { return spell.ShortName(d.Name) }

// Source is a file's text and the outline that is being made of it.
type Source struct {
	Text  string
	lines []int
	File  *File
}

func NewSource(text string, language Language) *Source {
	lines := make([]int, 1, strings.Count(text, "\n")+1)
	for i := range len(text) {
		if text[i] == '\n' {
			lines = append(lines, i+1)
		}
	}
	return &Source{Text: text, lines: lines, File: &File{Language: language}}
}

func (s *Source) Line(offset int) int {
	n, _ := slices.BinarySearch(s.lines, offset+1)
	return n
}

func (s *Source) Span(start, end int) Span {
	span := Span{Start: start, End: end, Line: s.Line(start)}
	span.EndLine = span.Line
	if span.Line < len(s.lines) && end > s.lines[span.Line] {
		span.EndLine = s.Line(end - 1)
	}
	return span
}

func (s *Source) Token(start, end int) Token {
	return Token{Text: s.Text[start:end], Span: s.Span(start, end)}
}

// Margin is the text between the start of offset's line and offset.
func (s *Source) Margin(offset int) string {
	return strings.TrimPrefix(s.Text[s.lines[s.Line(offset)-1]:offset], ByteOrderMark)
}

const ByteOrderMark = "\xef\xbb\xbf"

// Place sets the span of a declaration whose code is at start:end.
// It takes in the comments directly above, and one that ends its last line.
func (s *Source) Place(d *Decl, start, end int) {
	comments := s.File.Comments
	from := func(offset int) int {
		i, _ := slices.BinarySearchFunc(comments, offset, func(c Token, at int) int { return cmp.Compare(c.Span.Start, at) })
		return i
	}
	d.Code = start
	for i := from(start) - 1; i >= 0 && s.leads(comments[i], start); i-- {
		start = comments[i].Span.Start
	}
	if i := from(end); i < len(comments) && strings.Trim(s.Text[end:comments[i].Span.Start], " \t") == "" && !strings.HasPrefix(comments[i].Text, "/*") {
		end = comments[i].Span.End
	}
	d.Span = s.Span(start, end)
}

func (s *Source) leads(comment Token, offset int) bool {
	gap := s.Text[comment.Span.End:offset]
	return strings.TrimSpace(gap) == "" && strings.Count(gap, "\n") <= 1 &&
		strings.TrimSpace(s.Margin(comment.Span.Start)) == "" && !spell.HasPrefix(comment.Text, "#!", "# -*-")
}
