package lang

import (
	"regexp"
	"strings"
)

// MatchConsole reports whether a command printed what a console block shows.
// Line endings, spaces that end a line and blank lines at either end do not
// count. A wanted line of just "..." stands for any number of lines.
func MatchConsole(want, got string) bool {
	pattern := `\A`
	for _, line := range consoleLines(want) {
		if line == "..." {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line) + `\n`
		}
	}
	matched, _ := regexp.MatchString(pattern+`\z`, strings.Join(append(consoleLines(got), ""), "\n"))
	return matched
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
