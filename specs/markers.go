package specs

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	bulletGlyphs = `•◦▪▫‣⁃●○■·・–—➢➤►\x{F0B7}\x{F0A7}`
	checkGlyphs  = "☐☑☒□✅"
)

var (
	bullet = pattern(`^(?:[-*+][\s\x{A0}]+|[` + bulletGlyphs + `][\s\x{A0}]*)`)
	// itemMarker is a bullet or a number, then a checkbox; either may be missing.
	itemMarker = pattern(`^[\s\x{A0}]*(?:(?:[-*+]|\(?\d{1,9}[.)])(?:[\s\x{A0}]+|$)|\d{1,3}[、．）]\s*|[` + bulletGlyphs + `][\s\x{A0}]*)?` +
		`(?:\[[ \x{A0}]*[xX✓~-]?[ \x{A0}]*\](?:[\s\x{A0}]+|$)|[` + checkGlyphs + `]\x{FE0F}?\s*)?`)
	// bareLabel begins a line that is an item though it has no bullet.
	bareLabel = pattern(`^(?:\*\*)?(?:\d+\.\d+\.?(?:\*\*)?\s+\pL|(?i:AC|N?FR|SC)-?\d+[a-z]?(?:\*\*)?\s*[:.：])`)
)

// markerOf is the bullet, number and checkbox that a line begins with, or "".
func markerOf(line string) string {
	const longest = 256
	if first, _ := utf8.DecodeRuneInString(line); unicode.IsLetter(first) || first == '`' {
		return ""
	}
	return itemMarker().FindString(line[:min(len(line), longest)])
}

// plainLine respells a line so that a CommonMark parser sees the structure that
// a reader sees. Only structure is taken from it, never text.
func plainLine(line string) string {
	body := strings.TrimLeft(line, " \t\u00A0")
	indent := strings.Repeat(" ", indentOf(line))
	if body == "" {
		return ""
	}
	marker := markerOf(body)
	if marker == "" || marker[0] >= '0' && marker[0] <= '9' {
		if _, ok := labelOf(body); ok && indent == "" && !strings.HasPrefix(strings.TrimLeft(body, "#"), " ") && (marker == "" || namedTopic(body) == topicCriteria) {
			return "# label"
		}
	}
	switch {
	case marker != "" && strings.Trim(body, "-*_ \t") != "":
		return indent + "- " + strings.ReplaceAll(body[len(marker):], "<!--", "") + "."
	case indent == "" && bareLabel().MatchString(body):
		return "- item"
	case strings.HasPrefix(body, "<") && !strings.HasPrefix(body, "<!--"):
		return indent + "tag" + body
	case strings.HasPrefix(body, "#\u00A0") || strings.HasPrefix(body, "##"):
		hashes := len(body) - len(strings.TrimLeft(body, "#"))
		return indent + body[:hashes] + " " + body[hashes:]
	}
	return indent + body
}

// nesting counts the lists and quotes that a line opens or stands in, up to just past the limit.
func nesting(line string) int {
	depth, rest := 0, line
	for ; depth <= maxNesting; depth++ {
		rest = strings.TrimLeft(rest, " \t")
		marker := markerOf(rest)
		if strings.HasPrefix(rest, ">") {
			marker = ">"
		}
		if marker == "" {
			break
		}
		rest = rest[len(marker):]
	}
	if depth == 0 {
		return 0
	}
	return depth + indentOf(line)/tabWidth
}
