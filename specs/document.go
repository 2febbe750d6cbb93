package specs

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"
)

// Limits on a spec, far above any real one.
const (
	// MaxBytes is the most text that a spec may hold.
	MaxBytes = 8 << 20
	// maxLines bounds the memory of parsing. A list within a line counts as one more, and so do four cells of a table.
	maxLines = 200_000
	// maxNesting is how deep lists and quotes may go.
	maxNesting = 50
)

// Document is the text of a spec. Name is what citations show.
type Document struct{ Name, Text string }

// ErrProse says that a document has no criteria that code can read, so the
// analyst has to draft them.
var ErrProse = errors.New(`the spec has no acceptance criteria that can be read without a model: list them under "## Acceptance criteria"`)

// LintError holds every problem of a spec that cannot be used.
type LintError struct{ Problems []Warning }

func (e *LintError) Error() string {
	return strings.Join(each(e.Problems, Warning.String), "\n")
}

// String gives the warning as file:line: text (rule).
func (w Warning) String() string {
	return fmt.Sprintf("%s:%d: %s (%s)", w.Source.File, w.Source.Line, w.Text, w.Rule)
}

func (d Document) at(line int) Source { return Source{File: d.Name, Line: line} }

func (d Document) refuse(line int, rule, text string) error {
	return &LintError{Problems: []Warning{{Rule: rule, Text: text, Source: d.at(line)}}}
}

// stem is the document's name with no folder or extension.
func (d Document) stem() string {
	stem, _, _ := strings.Cut(path.Base(d.Name), ".")
	return stem
}

// lines gives the cleaned text line by line, or refuses a document that is empty, or too large or deep to parse quickly.
func (d Document) lines() ([]string, error) {
	if len(d.Text) > MaxBytes {
		return nil, d.refuse(1, "too-large", fmt.Sprintf("the spec is over %d MB: split it into several specs", MaxBytes>>20))
	}
	text := Clean(d.Text)
	if strings.TrimSpace(text) == "" {
		return nil, d.refuse(1, "empty", "the spec is empty: write a goal and its acceptance criteria")
	}
	count := strings.Count(text, "\n")
	lines := dedent(strings.SplitN(text, "\n", maxLines+1))
	for i, line := range lines {
		depth := nesting(line)
		if count += max(depth-1-indentOf(line)/tabWidth, 0) + strings.Count(line, "|")/4; count > maxLines {
			return nil, d.refuse(1, "too-large", fmt.Sprintf("the spec has over %d lines, or as much in tables: split it into several specs", maxLines))
		} else if depth > maxNesting {
			return nil, d.refuse(i+1, "too-deep", fmt.Sprintf("lists or quotes nest more than %d deep: flatten them", maxNesting))
		}
	}
	return lines, nil
}

var colourCode = pattern(`\x1b\[[\d;]*m`)

// Clean gives text with plain line ends, no byte-order mark or colour codes,
// and no character that could steer a terminal.
func Clean(text string) string {
	if strings.Contains(text, "\x1b[") {
		text = colourCode().ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r' || r == '\f':
			return '\n'
		case r == '\uFEFF':
			return -1
		case unicode.IsControl(r) || r >= '\u202A' && r <= '\u202E' || r >= '\u2066' && r <= '\u2069':
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

const tabWidth = 4

// cutIndent takes up to most columns of white space off a line.
func cutIndent(line string, most int) (width int, rest string) {
	for i, r := range line {
		switch {
		case width >= most || r != ' ' && r != '\t' && r != '\u00A0':
			return width, line[i:]
		case r == '\t':
			width += tabWidth - width%tabWidth
		default:
			width++
		}
	}
	return width, ""
}

func indentOf(line string) int {
	width, _ := cutIndent(line, MaxBytes)
	return width
}

func outdent(line string, width int) string {
	_, rest := cutIndent(line, width)
	return rest
}

// dedent removes the indentation that all lines share.
func dedent(lines []string) []string {
	shared := MaxBytes
	for _, line := range lines {
		if !isBlank(line) {
			shared = min(shared, indentOf(line))
		}
	}
	return each(lines, func(line string) string { return outdent(line, shared) })
}

// joinLines joins lines without the blank ones at either end.
func joinLines(lines []string) string {
	for len(lines) > 0 && isBlank(lines[0]) {
		lines = lines[1:]
	}
	return strings.TrimRightFunc(strings.Join(lines, "\n"), unicode.IsSpace)
}
