// Package glob matches paths against patterns. It reads no file.
package glob

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var (
	quoteBraces    = strings.NewReplacer("{", `\{`, "}", `\}`)
	quoteWildcards = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
)

// Match reports whether a path matches any pattern. ** spans folders. Braces
// list choices, and also stand for themselves, as in a template's folder names.
func Match(name string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, name) || strings.Contains(pattern, "{") && doublestar.MatchUnvalidated(quoteBraces.Replace(pattern), name)
	})
}

// Quote gives the pattern that matches just that path, for git and for filepath.Glob.
func Quote(name string) string { return quoteWildcards.Replace(name) }
