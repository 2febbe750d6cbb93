package rules

import (
	"iter"
	"slices"
	"strings"

	"assay/pipeline/lang/signs"
)

// addedMatches yields the first match on each added line of now's text, code or bare.
func (f *file) addedMatches(p signs.Pattern, text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if !p.Possible(text) {
			return
		}
		for number, line := range f.addedLines(text) {
			if p.Matches(line) && !yield(number, strings.TrimSpace(p.Find(line))) {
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
