package specs

import (
	_ "embed"
	"slices"
	"strings"
)

//go:embed rulebook.md
var builtinRules string

// onRequest, in place of terms, marks a rule that only Assume applies.
const onRequest = "on request"

// Rulebook holds the named defaults that fill a spec's gaps, and the languages that a spec may name.
type Rulebook struct {
	rules     []rule
	languages Languages
}

// rule applies to a spec that mentions one of its terms, or to all if it has
// none, but not to one that mentions a term of unless.
type rule struct {
	Assumption
	applies, unless string
}

// NewRulebook joins the built-in defaults and a team's, which replace those of
// the same name. A rule is a "## name" section or a "- name: text" item.
func NewRulebook(team string, languages Languages) (Rulebook, error) {
	book := Rulebook{languages: languages}
	for _, doc := range []Document{{Name: "rulebook.md", Text: builtinRules}, {Name: ".assay/rulebook.md", Text: team}} {
		if isBlank(Clean(doc.Text)) {
			continue
		}
		rules, err := readRules(doc)
		if err != nil {
			return Rulebook{}, err
		}
		for _, next := range rules {
			book.put(next)
		}
	}
	return book, nil
}

// put keeps the terms of the rule that it replaces, unless the new one has its own.
func (b *Rulebook) put(next rule) {
	i := slices.IndexFunc(b.rules, func(r rule) bool { return r.Rule == next.Rule })
	if i < 0 {
		b.rules = append(b.rules, next)
		return
	}
	if next.applies == "" && next.unless == "" {
		next.applies, next.unless = b.rules[i].applies, b.rules[i].unless
	}
	b.rules[i] = next
}

var (
	namedRule = pattern("^[*`]*([\\pL][\\pL\\pN -]{0,40}?)[*`]*:[*]*\\s+(\\S.*)")
	ruleTerms = pattern(`(?i)^\s*(applies|unless):(.*)`)
)

func readRules(doc Document) ([]rule, error) {
	lines, err := doc.lines()
	if err != nil {
		return nil, err
	}
	var rules []rule
	var problems []Warning
	add := func(name string, lines []string, line int) {
		if next := newRule(name, lines); next.Rule != "" && next.Text != "" {
			rules = append(rules, next)
			return
		}
		problems = append(problems, Warning{Rule: "rulebook", Source: doc.at(line), Text: `a rule needs a name and a text: write "## name" with text under it, or "- name: text"`})
	}
	for _, s := range nest(readBlocks(lines)).all() {
		if s.heading.level > 1 && (len(s.blocks) > 0 || len(s.children) == 0) {
			add(s.heading.title, linesOf(s.blocks), s.heading.line)
			continue
		}
		for _, b := range s.blocks {
			if match := namedRule().FindStringSubmatch(b.unmarked()[0]); b.kind == blockItem && match != nil {
				add(match[1], append([]string{match[2]}, b.lines[1:]...), b.line)
			} else if b.kind == blockItem {
				add("", nil, b.line)
			}
		}
	}
	if len(problems) > 0 {
		return nil, &LintError{Problems: problems}
	}
	return rules, nil
}

func newRule(name string, lines []string) rule {
	next := rule{Assumption: Assumption{Rule: strings.Join(words(name), "-")}}
	text := []string{""}
	for _, line := range lines {
		switch match := ruleTerms().FindStringSubmatch(line); {
		case match == nil:
			text = append(text, line)
		case strings.EqualFold(match[1], "applies"):
			next.applies = termsOf(match[2])
		default:
			next.unless = termsOf(match[2])
		}
	}
	next.Text = oneLine(flatten(text))
	return next
}

func termsOf(list string) string {
	var terms []string
	for term := range strings.SplitSeq(list, ",") {
		terms = append(terms, strings.Join(words(term), " "))
	}
	return strings.Join(terms, "|")
}

// Assume gives the named default as an assumption. Its text is empty if there is no such rule.
func (b Rulebook) Assume(name string) Assumption {
	for _, r := range b.rules {
		if r.Rule == name {
			return r.Assumption
		}
	}
	return Assumption{Rule: name}
}

// relevantTo lists the defaults that the spec gives cause for. The values in
// its examples are no cause.
func (b Rulebook) relevantTo(c Contract) []Assumption {
	c.Criteria = slices.DeleteFunc(slices.Clone(c.Criteria), func(criterion Criterion) bool { return len(criterion.Examples) > 0 })
	text := c.asked()
	for _, setting := range c.Settings {
		if setting.Secret {
			text += " secret"
		}
	}
	for _, literal := range c.Literals {
		text += " " + literal.Text
	}
	said := phrase(text)
	// What the user says anywhere leaves no gap, though no drafted line may hold it.
	settled := said + phrase(strings.Join(each(c.Context, func(s Section) string { return s.Text }), " "))
	var assumptions []Assumption
	for _, r := range b.rules {
		if r.applies != onRequest && (r.applies == "" || mentions(said, r.applies)) && (r.unless == "" || !mentions(settled, r.unless)) {
			assumptions = append(assumptions, r.Assumption)
		}
	}
	return assumptions
}
