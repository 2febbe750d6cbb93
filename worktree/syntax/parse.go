package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrLanguage is returned for a file in none of the languages.
var ErrLanguage = errors.New("not a Go, Python, JavaScript or TypeScript file")

// Error is the first place at which a file does not parse.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Parse outlines a file. The error is ErrLanguage or an *Error. Go, JavaScript
// and TypeScript are held to their whole grammar. Python is held to its tokens,
// brackets, indentation and statement shapes, so a few invalid expressions pass.
func Parse(path string, src []byte) (*File, error) { return parse(path, src, false) }

// ParseFragment is Parse for part of a file, which may export, use or repeat
// names whose declarations are elsewhere.
func ParseFragment(path string, src []byte) (*File, error) { return parse(path, src, true) }

func parse(path string, src []byte, fragment bool) (*File, error) {
	language := LanguageOf(path)
	if language == "" {
		return nil, ErrLanguage
	}
	s := newSource(string(src), language)
	var err error
	switch language {
	case Go:
		err = parseGo(s)
	case Python:
		err = parsePython(s)
	default:
		err = parseScript(s, path, fragment)
	}
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(s.file.Imports, func(a, b Import) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	slices.SortStableFunc(s.file.Calls, func(a, b Call) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return s.file, nil
}

// Is reports whether name means d: its whole name, or a method's name without its type.
func (d Decl) Is(name string) bool {
	return name != "" && (d.Name == name || d.Kind == Method && strings.HasSuffix(d.Name, "."+name))
}

// ShortName is a member's name without its type.
func (d Decl) ShortName() string { return d.Name[strings.LastIndexByte(d.Name, '.')+1:] }

// source is a file's text and the outline that is being made of it.
type source struct {
	text  string
	lines []int
	file  *File
}

func newSource(text string, language Language) *source {
	lines := make([]int, 1, strings.Count(text, "\n")+1)
	for i := range len(text) {
		if text[i] == '\n' {
			lines = append(lines, i+1)
		}
	}
	return &source{text: text, lines: lines, file: &File{Language: language}}
}

func (s *source) line(offset int) int {
	n, _ := slices.BinarySearch(s.lines, offset+1)
	return n
}

func (s *source) span(start, end int) Span {
	span := Span{Start: start, End: end, Line: s.line(start)}
	span.EndLine = span.Line
	if span.Line < len(s.lines) && end > s.lines[span.Line] {
		span.EndLine = s.line(end - 1)
	}
	return span
}

func (s *source) token(start, end int) Token {
	return Token{Text: s.text[start:end], Span: s.span(start, end)}
}

// margin is the text between the start of offset's line and offset.
func (s *source) margin(offset int) string {
	return strings.TrimPrefix(s.text[s.lines[s.line(offset)-1]:offset], byteOrderMark)
}

const byteOrderMark = "\xef\xbb\xbf"

// place sets the span of a declaration whose code is at start:end.
// It takes in the comments directly above, and one that ends its last line.
func (s *source) place(d *Decl, start, end int) {
	comments := s.file.Comments
	from := func(offset int) int {
		i, _ := slices.BinarySearchFunc(comments, offset, func(c Token, at int) int { return cmp.Compare(c.Span.Start, at) })
		return i
	}
	d.Code = start
	for i := from(start) - 1; i >= 0 && s.leads(comments[i], start); i-- {
		start = comments[i].Span.Start
	}
	if i := from(end); i < len(comments) && strings.Trim(s.text[end:comments[i].Span.Start], " \t") == "" && !strings.HasPrefix(comments[i].Text, "/*") {
		end = comments[i].Span.End
	}
	d.Span = s.span(start, end)
}

func (s *source) leads(comment Token, offset int) bool {
	gap := s.text[comment.Span.End:offset]
	return strings.TrimSpace(gap) == "" && strings.Count(gap, "\n") <= 1 &&
		strings.TrimSpace(s.margin(comment.Span.Start)) == "" && !hasPrefix(comment.Text, "#!", "# -*-")
}
