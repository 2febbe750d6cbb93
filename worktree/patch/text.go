package patch

import (
	"cmp"
	"slices"
	"strings"
)

// change puts text, whose lines end in LF, in place of start:end.
type change struct {
	start, end int
	text       string
}

func insertion(at int, text string) change { return change{at, at, text} }

// splice applies changes in the line endings that text mostly has, and touches no other byte.
// Insertions at one place keep their order. Of changes that overlap, the first is made.
func splice(text string, changes []change) string {
	if len(changes) == 0 {
		return text
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	crlf := 2*strings.Count(text, "\r\n") > strings.Count(text, "\n")
	var out strings.Builder
	done := 0
	for _, c := range changes {
		if c.start < done && c.text != "" {
			continue
		}
		out.WriteString(text[done:max(done, c.start)])
		if crlf {
			c.text = strings.ReplaceAll(c.text, "\n", "\r\n")
		}
		out.WriteString(c.text)
		done = max(done, c.end)
	}
	return out.String() + text[done:]
}

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// squeeze is text without its white space.
func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// lineEnd is where the line ending of offset's line begins.
func lineEnd(text string, offset int) int {
	line, _, _ := strings.Cut(text[offset:], "\n")
	return offset + len(strings.TrimSuffix(line, "\r"))
}

func nextLine(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(text)
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// indentAt is the indentation of the line that holds offset.
func indentAt(text string, offset int) string { return indentOf(text[lineStart(text, offset):]) }

// trimLines drops the blank lines at both ends, and ends the last line.
func trimLines(text string) string {
	if blank(text) {
		return ""
	}
	first := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	return strings.TrimRight(text[lineStart(text, first):], " \t\r\n") + "\n"
}

// shift swaps the indentation from for to, on each line that has it.
func shift(text, from, to string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, from); ok && !blank(line) {
			line = to + rest
		}
		out.WriteString(line)
	}
	return out.String()
}
