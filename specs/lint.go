package specs

import (
	"fmt"
	"slices"
	"strings"
)

var (
	placeholder  = pattern(`\[[^\[\]]*\pL[^\[\]]*\](?:[^(\[]|$)|<\pL[^<>]*>|\{\{?[^{}]*\}\}?|\.\.\.|…`)
	openQuestion = pattern(`(?i:\[\s*needs[ _]clarification)|[\[(:]\s*TB[DC]\b|\b(?:is|are|within|of|after) TB[DC]\b|\bTB[DC]\s*(?:[:.]|$)|\bTODO:|\?\?\?`)
	vague        = pattern(`^ (?:\S+ ){0,4}(?:looks?|feels?|works?|is|are|be|seems?) (?:very |really )?(?:good|nice|great|well|fine|clean|fast|intuitive|beautiful|modern|pretty|elegant|robust|` +
		`correctly|properly|as expected|user friendly|easy to use|high quality)(?: and \S+)? $`)
)

const (
	// skeleton holds the words that a template has around its blanks.
	skeleton = "given|when|then|and|if|while|where|the|a|system|user|users|must|shall|should|be|able|to|continue"
	// sampleQuestions are the ones that Spec Kit's template comes with.
	sampleQuestions = "via needs clarification auth method not specified|for needs clarification retention period not specified"
)

var filler = pattern(`^ (?:|todo|tbd|xxx|lorem ipsum.*|(?:first |second |third )?(?:acceptance )?(?:criterion|criteria)(?: \d+)?|(?:add|describe|list|your) .*criteri(?:a|on) here) $`)

// isPlaceholder reports whether text is filler, or blanks with only a template's words around them.
func isPlaceholder(text string) bool {
	text = prose(text)
	if strings.Contains(text, "[") && openQuestion().MatchString(text) && !filler().MatchString(phrase(text)) {
		return mentions(phrase(text), sampleQuestions)
	}
	if !strings.ContainsAny(text, "[<{…") && !strings.Contains(text, "...") || !placeholder().MatchString(text) {
		return filler().MatchString(phrase(text))
	}
	return !slices.ContainsFunc(words(placeholder().ReplaceAllString(text, " ")), func(word string) bool { return !mentions(" "+word+" ", skeleton) })
}

func (c *Contract) warn(source Source, rule, text string) {
	c.Warnings = append(c.Warnings, Warning{Rule: rule, Text: text, Source: source})
}

// dropPlaceholders takes out unfilled template text, and refuses a spec that
// has no criterion left.
func (r *reader) dropPlaceholders() error {
	unfilled := func(text string, source Source) bool {
		found := isPlaceholder(text)
		if found {
			r.warn(source, "template", fmt.Sprintf("%s is unfilled template text: fill it in or delete it", excerpt(text)))
		}
		return found
	}
	r.Criteria = slices.DeleteFunc(r.Criteria, func(c Criterion) bool { return c.Check == CheckNone && unfilled(c.Text, c.Source) })
	for _, list := range r.lists() {
		*list.items = slices.DeleteFunc(*list.items, func(item Item) bool { return unfilled(item.Text, item.Source) })
	}
	if len(r.Criteria) > 0 {
		return nil
	}
	r.warn(r.doc.at(1), "no-criteria", `the spec has no acceptance criteria: list at least one under "## Acceptance criteria"`)
	return &LintError{Problems: r.sealed().Warnings}
}

// excerpt quotes the start of text for a message.
func excerpt(text string) string {
	const longest = 60
	letters := []rune(oneLine(text))
	if len(letters) > longest {
		letters = append(letters[:longest], '…')
	}
	return `"` + string(letters) + `"`
}

// lintSection reports what is carried as context though it may need an answer or a check.
func (r *sectionReader) lintSection(s *section, about topic, context []block) {
	if about == topicObligations && s.topic == about && len(context) > 0 {
		r.warnUnchecked(s)
	}
	for _, b := range context {
		for i, line := range b.lines {
			asks := about == topicQuestions && b.kind == blockItem && i == 0 && !saysNothing(line) && !strings.Contains(line, "[x]")
			if b.kind != blockFence && (asks || strings.Contains(line, "CLARIFICATION") && openQuestion().MatchString(prose(line))) {
				r.warn(r.doc.at(b.line+i), "open-question", excerpt(line[len(leadingBullet(line)):])+" is still open: answer it in the spec")
			}
		}
	}
}

func (r *sectionReader) warnUnchecked(s *section) {
	r.warn(r.doc.at(s.heading.line), "unchecked", excerpt(s.heading.title)+" is passed on as context and not verified: move what must hold into the criteria")
}

// linter blocks the criteria of a contract that cannot be built as written.
type linter struct{ *Contract }

// block keeps a criterion from being built, for the first reason found.
func (c linter) block(index int, rule, reason string) {
	if criterion := &c.Criteria[index]; criterion.Blocked == "" {
		criterion.Blocked = reason
		c.warn(criterion.Source, rule, excerpt(criterion.Text)+" is blocked: "+reason)
	}
}

func (c linter) criteria() {
	excluded := map[string]Source{}
	for _, exclusion := range c.Exclusions {
		excluded[exclusionSubject(exclusion.Text)] = exclusion.Source
	}
	delete(excluded, "")
	for i, criterion := range c.Criteria {
		if criterion.Check != CheckNone {
			continue
		}
		text := quoted().ReplaceAllString(prose(criterion.Text), " code ")
		said := phrase(text)
		source, isExcluded := excluded[exclusionSubject(criterion.Text)]
		switch {
		case openQuestion().MatchString(text):
			c.block(i, "open-question", "it holds an open question; answer it in the spec")
		case !strings.ContainsAny(criterion.Text, "`\"0123456789") && !mentions(said, "when|if|given") && vague().MatchString(said):
			c.block(i, "unfalsifiable", "no test could show it false; say what can be observed, or give it a check")
		case isExcluded && !mentions(said, "no|not|never|don t"):
			c.block(i, "contradiction", fmt.Sprintf("line %d puts it out of scope; remove one of the two", source.Line))
		case resemblesExample(criterion.Text) && !strings.HasPrefix(criterion.Text, draftedLabel):
			c.warn(criterion.Source, "example", excerpt(criterion.Text)+" has variables, or words that may change what its example means, so a model writes its test: give literal values and the result that is wanted, and any label before a colon")
		}
	}
	c.contradictions()
}

// contradictions blocks criteria that want two outcomes of the same thing.
func (c linter) contradictions() {
	type claim struct {
		index   int
		outcome string
	}
	claims := map[string]claim{}
	for i, criterion := range c.Criteria {
		subject, outcome := criterion.claim()
		earlier, seen := claims[subject]
		switch {
		case subject == "":
		case !seen:
			claims[subject] = claim{i, outcome}
		case earlier.outcome != outcome:
			const reason = "it contradicts line %d; remove or correct one of the two"
			c.block(earlier.index, "contradiction", fmt.Sprintf(reason, criterion.Source.Line))
			c.block(i, "contradiction", fmt.Sprintf(reason, c.Criteria[earlier.index].Source.Line))
		}
	}
}

// claim is what a criterion speaks of and what it says of it. A call with no
// arguments may depend on state, so it claims nothing.
func (c Criterion) claim() (subject, outcome string) {
	if len(c.Examples) == 1 && !strings.HasSuffix(c.Examples[0].Call, "()") {
		example := c.Examples[0]
		return example.Call, strings.ReplaceAll(strings.ReplaceAll(example.Want, " ", ""), "'", `"`)
	}
	if c.Check != CheckNone {
		return "", ""
	}
	affirmed := true
	kept := slices.DeleteFunc(strings.Fields(strings.ToLower(strings.TrimRight(c.Text, "."))), func(word string) bool {
		negates := word == "not" || word == "never"
		affirmed = affirmed != negates
		return negates || word == "always"
	})
	return c.Requirement + " " + strings.Join(kept, " "), fmt.Sprint(affirmed)
}

var excluding = pattern(`^ (?:(?:do not|don t|no|cut|build|add|implement|supports|support for|support|any|a|the) )+| (?:(?:is|are) supported |in this version |from the first version |for now )+$`)

// exclusionSubject is the phrase that an exclusion rules out, without its
// "do not build" and "in this version", or "".
func exclusionSubject(text string) string {
	said := excluding().ReplaceAllString(phrase(text), " ")
	if isBlank(said) {
		return ""
	}
	return said
}
