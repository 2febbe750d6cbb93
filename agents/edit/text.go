package edit

import (
	"cmp"
	"slices"
	"strings"
)

// change puts text, whose lines end in LF, in the place of start:end.
type change struct {
	start, end int
	text       string
}

// splice makes changes in the line endings that text mostly has. Insertions at one place keep their order.
func splice(text string, changes []change) string {
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	crlf := 2*strings.Count(text, "\r\n") > strings.Count(text, "\n")
	var out strings.Builder
	done := 0
	for _, c := range changes {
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

// lineEnd is where the ending of offset's line begins.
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

// filledLines are the lines that are not blank, without their margins.
func filledLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if !blank(line) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// firstIndent is the indentation of the first line that is not blank.
func firstIndent(text string) string {
	return indentAt(text, len(text)-len(strings.TrimLeft(text, " \t\n")))
}

// shift swaps the indentation from for to on each line that has it, but for
// lines whose offsets are fixed, which may be nil.
func shift(text, from, to string, fixed func(offset int) bool) string {
	var out strings.Builder
	offset := 0
	for line := range strings.Lines(text) {
		moved := line
		if rest, ok := strings.CutPrefix(line, from); ok && !blank(line) && (fixed == nil || !fixed(offset)) {
			moved = to + rest
		}
		out.WriteString(moved)
		offset += len(line)
	}
	return out.String()
}
