package specs

import (
	"fmt"
	"strings"
	"unicode"
)

// normalisedKey in the front matter says that a spec is native, whatever its words suggest.
const normalisedKey = "assay"

// Markdown writes the contract as a native spec, which compiles back to the
// same criteria, IDs and hash.
func (c Contract) Markdown() string {
	var out page
	out.frontMatter(c)
	if namedTopic(c.Title) != topicOther {
		c.Title = "Spec: " + c.Title
	}
	out.add("# " + c.Title)
	if readBack, _ := (&section{blocks: readBlocks([]string{c.Goal})}).cutGoal(); c.Goal != "" && readBack == c.Goal && unicode.IsLetter([]rune(c.Goal)[0]) {
		out.add(c.Goal)
	} else if c.Goal != "" {
		out.add(quote(c.Goal))
	}
	for _, list := range c.lists() {
		out.list(list.heading, each(*list.items, func(item Item) string { return item.ID + ": " + item.Text }))
	}
	out.list("Documents read", each(c.Documents, func(r Reference) string {
		return "[document](<" + strings.NewReplacer("%", "%25", "#", "%23").Replace(r.File) + ">)"
	}))
	out.list("Configuration", each(c.Settings, Setting.markdown))
	out.list("Literals", each(c.Literals, func(l Literal) string { return AsCode(l.Text) }))
	out.list("Acceptance criteria", each(c.Criteria, Criterion.markdown))
	out.list("Replaces tests", each(c.ReplacesTests, AsCode))
	out.list("Assumptions made", each(c.Assumptions, func(a Assumption) string { return AsCode(a.Rule) + ": " + a.Text }))
	for _, section := range c.Context {
		out.add(strings.TrimSpace("## " + contextPrefix + section.Heading))
		out.add(quote(section.Text))
	}
	return strings.Join(out, "\n\n") + "\n"
}

// page is the blocks of a Markdown document.
type page []string

func (p *page) add(block string) { *p = append(*p, block) }

func (p *page) frontMatter(c Contract) {
	matter := normalisedKey + ": 1\n"
	if c.Refactor {
		matter += "kind: refactor\n"
	}
	// A language that the words imply is left to them, so that editing them changes it.
	if c.Language != "" && c.LanguageFrom == fromFrontMatter {
		matter += "language: " + c.Language + "\n"
	}
	p.add("---\n" + matter + "---")
}

func (p *page) list(heading string, items []string) {
	if len(items) > 0 {
		p.add("## " + heading)
		p.add(strings.Join(each(items, func(item string) string { return "- " + strings.ReplaceAll(item, "\n", "\n  ") }), "\n"))
	}
}

// quote keeps text from being read as the spec's own headings and lists.
func quote(text string) string {
	return strings.Join(each(strings.Split(text, "\n"), func(line string) string {
		if line == "" {
			return ">"
		}
		return "> " + line
	}), "\n")
}

func (s Setting) markdown() string {
	flags := "optional"
	if s.Required {
		flags = "required"
	}
	if s.Secret {
		flags += ", secret"
	}
	return fmt.Sprintf("%s (%s)", AsCode(s.Name), flags)
}

func (c Criterion) markdown() string {
	text := "[ ] " + c.ID
	if c.Label != "" {
		text += " [" + c.Label + "]"
	}
	if c.Requirement != "" {
		text += " (" + c.Requirement + ")"
	}
	if first, _, multiline := strings.Cut(c.Text, "\n"); multiline && (strings.HasPrefix(first, "```") || strings.HasPrefix(first, "|")) {
		return text + ":\n" + c.Wording()
	}
	return text + ": " + c.Wording()
}

// Wording is a criterion's text and checks, as a spec would hold them.
func (c Criterion) Wording() string {
	text := c.Text
	if strings.Contains(c.Command, "\n") {
		text += "\ncheck:\n" + fenced{language: "sh", content: []string{c.Command}}.String()
	} else if c.Command != "" {
		text += "\ncheck: " + AsCode(c.Command)
	}
	if len(c.Console) > 0 {
		steps := each(c.Console, func(step ConsoleStep) string { return strings.TrimSuffix("$ "+step.Command+"\n"+step.Output, "\n") })
		text += "\n" + fenced{language: "console", content: steps}.String()
	}
	return text
}
