package signs

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Pattern is a regular expression that is compiled on first use. The zero Pattern matches nothing.
type Pattern struct {
	Regexp func() *regexp.Regexp
	source string
	clues  []string
}

// New takes clues, if any: lower-case texts of which every match holds one.
// Looking for them first is many times faster.
func New(expression string, clues ...string) Pattern {
	return Pattern{source: expression, clues: clues, Regexp: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
}

// Or matches what either pattern does.
func (p Pattern) Or(q Pattern) Pattern {
	switch either := "(?:" + p.source + ")|(?:" + q.source + ")"; {
	case p.source == "":
		return q
	case q.source == "":
		return p
	case p.clues == nil || q.clues == nil:
		return New(either)
	default:
		return New(either, slices.Concat(p.clues, q.clues)...)
	}
}

// Possible is false for a text of which no part can match.
func (p Pattern) Possible(text string) bool {
	if p.clues == nil {
		return p.source != ""
	}
	text = strings.ToLower(text)
	return slices.ContainsFunc(p.clues, func(clue string) bool { return strings.Contains(text, clue) })
}

func (p Pattern) Matches(text string) bool { return p.Possible(text) && p.Regexp().MatchString(text) }

// Find is the first match, or "".
func (p Pattern) Find(text string) string {
	if !p.Possible(text) {
		return ""
	}
	return p.Regexp().FindString(text)
}

func (p Pattern) All(text string) []string {
	if !p.Possible(text) {
		return nil
	}
	return p.Regexp().FindAllString(text, -1)
}
