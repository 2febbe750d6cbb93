package lang

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var startCommand = sync.OnceValue(func() *regexp.Regexp {
	var starts, ends []string
	for _, language := range languages {
		starts, ends = append(starts, language.Traits().Starts...), append(ends, language.Traits().StartEnds...)
	}
	return regexp.MustCompile(`^(?:` + strings.Join(starts, "|") + `)([ /][\w./:-]+)?(?: (?:` + strings.Join(ends, "|") + `))?( [^|&;$]*)?$`)
})

var (
	// placeholder stands for an argument of the reader's own.
	placeholder = regexp.MustCompile(`\b[A-Z][A-Z_]*\b|<[\w -]+>`)
	// fetching is a command that looks like a start, but changes what is installed.
	fetching = regexp.MustCompile(`^ (?:pip|install|i|add) `)
)

// Started reports whether a command only starts a program, and takes out what it starts and the arguments, less placeholders.
func Started(command string) (program string, ok bool) {
	if match := startCommand().FindStringSubmatch(command); match != nil && !fetching.MatchString(match[1]+match[2]) {
		return match[1] + placeholder.ReplaceAllString(match[2], ""), true
	}
	return "", false
}

// IsProgram reports whether a word is one of a language's Programs.
func IsProgram(word string) bool {
	_, found := find(func(t Traits) bool { return slices.Contains(t.Programs, word) })
	return found
}
