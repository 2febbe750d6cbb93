// Package tiny holds what only a model under 1B needs: one-sentence tasks, begun
// replies, and mending what such a model always leaves out. It is pure, and asks no model.
package tiny

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/specs"
)

const (
	below    = 1_000_000_000
	mostGist = 600
)

// Is reports whether a model can hold only one sentence in mind.
func Is(m llm.Model) bool { return m.Parameters > 0 && m.Parameters < below }

// Gist is what a contract says of behaviour, in the spec's own prose.
func Gist(c specs.Contract) string {
	var texts []string
	for _, section := range c.Context {
		texts = append(texts, section.Text)
	}
	// Beside other prose, a goal that names a file only says where the code goes.
	if len(texts) == 0 || !slices.ContainsFunc(c.Files, func(file string) bool { return strings.Contains(c.Goal, file) }) {
		texts = slices.Insert(texts, 0, c.Goal)
	}
	for _, k := range c.Criteria {
		if k.Blocked == "" && len(k.Examples) == 0 && !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, k.Text) }) {
			texts = append(texts, k.Text)
		}
	}
	gist := cmp.Or(strings.Join(strings.Fields(strings.Join(texts, " ")), " "), c.Title)
	return strings.ToValidUTF8(gist[:min(len(gist), mostGist)], "")
}

// Strays reports whether a text uses more than a few words that its source
// lacks. A tiny model's own words are as often false as true.
func Strays(text, source string) bool {
	const allowed = 2
	source = strings.ToLower(source)
	words := regexp.MustCompile(`[\pL_][\pL\pN_]{3,}`).FindAllString(strings.ToLower(text), -1)
	return len(slices.DeleteFunc(words, func(word string) bool { return strings.Contains(source, word) })) > allowed
}

// Sentences splits prose at full stops and line ends, but not where a line was only wrapped.
func Sentences(text string) []string {
	text = regexp.MustCompile(`([\pL\d,])[ \r]*\n *(\p{Ll})`).ReplaceAllString(text, "$1 $2")
	var sentences []string
	for _, sentence := range regexp.MustCompile(`[.!?]\s+|\n`).Split(text, -1) {
		if sentence = strings.Trim(sentence, "#*- \t\r"); sentence != "" && !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}
