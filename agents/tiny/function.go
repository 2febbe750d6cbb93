package tiny

import (
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/specs"
)

// Attempt words the task of writing one function, and begins the reply, in another way for each candidate.
func Attempt(s specs.Signature, gist string, examples []string, candidate int) (task string, begin Continuation) {
	first, coach, ways := Opening(s), lang.CoachOf(s.File), []string{""}
	if parameter := regexp.MustCompile(`\(\s*(\w+)`).FindStringSubmatch(first); parameter != nil {
		ways = coach.Leads(first, s.Name, parameter[1])
	}
	begin = Continuation{File: s.File, First: first, Lead: ways[candidate%len(ways)]}
	if candidate%3 == 2 {
		begin.Above = coach.Scene(s.Name, gist)
	} else {
		gist += someOf(examples, candidate)
	}
	return gist, begin
}

// someOf gives two examples, a different pair for each candidate.
func someOf(examples []string, candidate int) string {
	const longest = 120
	examples = slices.DeleteFunc(slices.Clone(examples), func(text string) bool { return len(text) > longest })
	if len(examples) == 0 {
		return ""
	}
	pair := slices.Compact([]string{examples[candidate%len(examples)], examples[(candidate+1)%len(examples)]})
	return " For example, " + strings.Join(pair, " and ") + "."
}

// Opening is a function's first line, as far as it is known.
func Opening(s specs.Signature) string {
	text := strings.TrimRight(s.Text, ":{; \n")
	traits := lang.TraitsOf(s.File)
	keyword, brace := traits.Function+" ", " {"
	if traits.Indented {
		brace = ":"
	}
	switch {
	case !strings.Contains(text, "("):
		return keyword + s.Name + "("
	case strings.HasPrefix(text, s.Name):
		return keyword + text + brace
	}
	return text + brace
}
