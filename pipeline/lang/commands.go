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
	return regexp.MustCompile(`^(?:` + strings.Join(starts, "|") + `)( [\w./:-]+)?(?: (?:` + strings.Join(ends, "|") + `))?$`)
})

// Started reports whether a command only starts a program, and takes out what it starts.
func Started(command string) (program string, ok bool) {
	if match := startCommand().FindStringSubmatch(command); match != nil {
		return match[1], true
	}
	return "", false
}

// IsProgram reports whether a word is one of a language's Programs.
func IsProgram(word string) bool {
	_, found := find(func(t Traits) bool { return slices.Contains(t.Programs, word) })
	return found
}
