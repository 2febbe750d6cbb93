package pipeline

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/specs"
)

// subjectsRead is how many of a project's latest commits show its style.
const subjectsRead = 30

var (
	conventional = regexp.MustCompile(`^(?:fix|feat|chore|docs|refactor|test|ci|build|perf|style)(?:\([^)]*\))?!?: `)
	isOrder      = regexp.MustCompile(`(?i)^(?:fix|add|make|let|keep|stop|handle|accept|return|treat|use|allow|reject|rename|remove|export|give|run)\b`)
)

// subjectOf words a change as a commit's subject, in the style of the project's own.
func subjectOf(c specs.Contract, plan *specs.Plan, theirs []string) string {
	title, kind := c.Title, specs.KindOf(c)
	if plan != nil && plan.Kind != "" {
		kind = plan.Kind
	}
	if plan != nil && plan.Subject != "" && len(plan.Subject+"refactor: ") <= longestSubject {
		title = plan.Subject
	}
	// The spec's title for a bug says what is wrong, not what was done.
	describesFault := title == c.Title && kind == specs.Fix && !isOrder.MatchString(title)
	title = strings.TrimRight(conventional.ReplaceAllString(title, ""), ". ")
	most := func(is func(string) bool) bool {
		count := 0
		for _, subject := range theirs {
			if is(subject) {
				count++
			}
		}
		return 2*count > len(theirs)
	}
	if most(conventional.MatchString) {
		return map[specs.Kind]string{specs.Fix: "fix: ", specs.Feature: "feat: ", specs.Refactor: "refactor: "}[kind] + recased(title, unicode.ToLower)
	}
	if describesFault {
		title = "Fix: " + recased(title, unicode.ToLower)
	}
	if most(func(subject string) bool { return recased(subject, unicode.ToUpper) != subject }) {
		return recased(title, unicode.ToLower)
	}
	if title != c.Title {
		return recased(title, unicode.ToUpper)
	}
	return title
}

// recased changes the first letter, unless the first word is a name from code.
func recased(text string, to func(rune) rune) string {
	first, size := utf8.DecodeRuneInString(text)
	word, _, _ := strings.Cut(text[size:], " ")
	if size == 0 || strings.ContainsFunc(strings.TrimRight(word, ":,"), func(r rune) bool { return !unicode.IsLower(r) && r != '-' }) {
		return text
	}
	return string(to(first)) + text[size:]
}
