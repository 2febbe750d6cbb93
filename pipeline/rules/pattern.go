package rules

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// pattern is a regular expression that is compiled on first use.
type pattern struct {
	regexp func() *regexp.Regexp
	// clues, if any, are lower-case texts of which every match holds one.
	// Looking for them first is many times faster.
	clues []string
}

func newPattern(expression string, clues ...string) pattern {
	return pattern{clues: clues, regexp: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
}

func (p pattern) possible(text string) bool {
	return len(p.clues) == 0 || containsAny(strings.ToLower(text), p.clues...)
}

func (p pattern) matches(text string) bool { return p.possible(text) && p.regexp().MatchString(text) }

func (p pattern) all(text string) []string { return p.regexp().FindAllString(text, -1) }

// addedMatches yields the first match on each added line of now's text, code or bare.
func (f *file) addedMatches(p pattern, text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if !p.possible(text) {
			return
		}
		for number, line := range f.addedLines(text) {
			if p.matches(line) && !yield(number, strings.TrimSpace(p.regexp().FindString(line))) {
				return
			}
		}
	}
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// brief shortens text for a message.
func brief(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > 60 {
		return string(runes[:57]) + "..."
	}
	return string(runes)
}
