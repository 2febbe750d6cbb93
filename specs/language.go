package specs

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// LanguageSource is the part of a spec that shows its language.
type LanguageSource string

const (
	fromFrontMatter LanguageSource = ""
	fromDemands     LanguageSource = "demands"
	// FromAside is any other wording. It chooses for a new project, but may only be a comparison in one that has code.
	FromAside LanguageSource = "aside"
)

var (
	languageLead = pattern(`(?i)\b(?:in|into|to|use|using|with|(?:language|runtime|stack)(?:/version)?(?: is)?)[\s:*_|=-]+$`)
	// languageTail is a version or a kind of project, which shows that a short name stands for a language.
	languageTail = pattern(`(?i)^[*_]*(?:\s+v?\d|[\s-]+(?:\S+ )?(?:package|module|library|crate|cli|command|tool|program|script|service|server|client|app|application|project|api|backend|sdk)\b)`)
	rulesOut     = pattern(`(?i)(?:\b(?:not|no|never|without|instead of|rather than|from|(?:un)?like|as in|than|existing|old|original|replaces?)\b|n['’]t\b)(?:\s+\S+){0,3}\s*$`)
	wordOrName   = pattern(`\pL[\pL\d]*(?:\.js\b|['’]s\b)?`)
)

// impliedLanguage goes by the files and wording of what is demanded, then by the checks' programs, then by any other wording.
func impliedLanguage(c Contract, languages Languages) (string, LanguageSource) {
	signs := append(each(c.Files, languages.Of), mentionedLanguage(each(c.demands(), func(i Item) string { return i.Text }), languages))
	for _, criterion := range c.Criteria {
		for _, command := range criterion.commands() {
			program, _, _ := strings.Cut(command, " ")
			signs = append(signs, languages.Named(program))
		}
	}
	if language := cmp.Or(signs...); language != "" {
		return language, fromDemands
	}
	asides := slices.Concat([]string{c.Title}, each(c.Context, func(s Section) string { return s.Heading + ": " + s.Text }), each(c.Criteria, func(k Criterion) string { return k.Text }))
	if language := mentionedLanguage(asides, languages); language != "" {
		return language, FromAside
	}
	return "", fromFrontMatter
}

// mentionedLanguage prefers "in Go" to "a Python script", which may be what is to be ported.
func mentionedLanguage(texts []string, languages Languages) (described string) {
	const reach = 40
	for _, text := range each(texts, prose) {
		for _, at := range wordOrName().FindAllStringIndex(text, -1) {
			word, dotted := strings.CutSuffix(text[at[0]:at[1]], ".js")
			language := languages.Named(word)
			if language == "" {
				continue
			}
			before, after := lastSentence(text[max(at[0]-reach, 0):at[0]]), text[at[1]:min(at[1]+reach, len(text))]
			capital, full := unicode.IsUpper(rune(word[0])), dotted || strings.HasPrefix(strings.ToLower(word), language)
			led := languageLead().MatchString(before)
			switch {
			case rulesOut().MatchString(before[strings.LastIndexAny(before, ",;\n")+1:]) && !strings.HasSuffix(before, " to "):
			case led && full && (capital || len(word) > len("rust") || strings.HasSuffix(strings.TrimRight(before, "* "), ":")):
				return language
			case (capital || full) && languageTail().MatchString(after), capital && full && strings.HasSuffix(phrase(before), " a "):
				described = cmp.Or(described, language)
			}
		}
	}
	return described
}
