package lang

import "strings"

// MatchConsole reports whether a command printed what a console block shows.
// Line endings, spaces that end a line and blank lines at either end do not
// count. A wanted line of just "..." stands for any number of lines.
func MatchConsole(want, got string) bool {
	wanted, printed := consoleLines(want), consoleLines(got)
	w, p, gap, resume := 0, 0, -1, 0
	for p < len(printed) {
		switch {
		case w < len(wanted) && wanted[w] == "...":
			gap, resume = w, p
			w++
		case w < len(wanted) && wanted[w] == printed[p]:
			w, p = w+1, p+1
		case gap >= 0:
			resume++
			w, p = gap+1, resume
		default:
			return false
		}
	}
	for w < len(wanted) && wanted[w] == "..." {
		w++
	}
	return w == len(wanted)
}

func consoleLines(text string) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimRight(text, " \t\r\n")) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" || len(lines) > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}
