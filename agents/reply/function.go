package reply

import (
	"strings"

	"assay/pipeline/lang"
)

// Function joins the beginning of a function to a reply that continues it, and
// cuts the result at the function's end. It reports whether that end was seen.
func Function(begun, continuation string, language lang.Language) (code string, ended bool) {
	lines := strings.SplitAfter(continuation, "\n")
	code = begun + lines[0]
	for _, line := range lines[1:] {
		margin := line != "" && !strings.ContainsAny(line[:1], " \t\r\n")
		switch {
		case margin && language != lang.Python && line[0] == '}':
			return code + "}\n", true
		case margin && (line[0] == '`' || language == lang.Python && line[0] != ')'):
			return code, true
		}
		code += line
	}
	return code, false
}

// Restarts reports whether a reply ignores its beginning and starts afresh.
func Restarts(continuation, opening string) bool {
	return strings.HasPrefix(strings.TrimSpace(continuation), "```") || strings.Contains(continuation, "```") && strings.Contains(continuation, opening)
}
