package reply

import (
	"fmt"
	"slices"
	"strings"
)

// Copies says why a reply that is still arriving should be stopped, if its last mostCopied lines only copy code that it was shown.
func Copies(text, shown string, mostCopied int) string {
	if !strings.HasSuffix(text, "\n") {
		return ""
	}
	lines := filled(text)
	if len(lines) >= mostCopied && strings.Contains(strings.Join(filled(shown), "\n"), strings.Join(lines[len(lines)-mostCopied:], "\n")) {
		return fmt.Sprintf("it copied %d lines unchanged; send only the lines that change, with SEARCH and REPLACE", mostCopied)
	}
	return ""
}

func filled(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Rambles reports whether a reply has sent code, and has since gone on so long in prose that no more is coming.
func Rambles(text string) bool {
	const chatter = 400
	if !strings.HasSuffix(text, "\n") || !strings.Contains(text, "```") {
		return false
	}
	prose := 0
	for _, p := range slices.Backward(scan(text, Files{})) {
		if p.block != nil || verbLine().MatchString(p.line) {
			return prose > chatter && (p.block == nil || p.block.path != "")
		}
		prose += len(p.line)
	}
	return false
}
