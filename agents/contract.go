package agents

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay/agents/llm"
	"assay/specs"
)

// contractPart renders a contract for a prompt. What all slices share comes
// first and the criteria last, so that one call's prefix serves the next.
func contractPart(c specs.Contract, m llm.Model) part {
	passages, unread := background(c, m)
	return part{unread: unread, text: paragraphs(
		"# "+c.Title+"\n"+c.Goal,
		passages,
		bullets("Interfaces:", each(c.Interfaces, itemText)),
		bullets("Configuration:", each(c.Settings, settingText)),
		bullets("Use letter for letter:", each(c.Literals, func(l specs.Literal) string { return l.Text })),
		bullets("Assume:", each(c.Assumptions, assumptionText)),
		bullets("Limits, and what not to build:", each(c.Exclusions, itemText)),
		bullets("Requirements:", each(c.Requirements, itemText)),
		titled("Criteria:", strings.Join(each(buildable(c), criterionText), "\n")),
	)}
}

func buildable(c specs.Contract) []specs.Criterion {
	return slices.DeleteFunc(slices.Clone(c.Criteria), func(k specs.Criterion) bool { return k.Blocked != "" })
}

func itemText(i specs.Item) string             { return i.Text }
func assumptionText(a specs.Assumption) string { return a.Text }
func criterionID(k specs.Criterion) string     { return k.ID }

func settingText(s specs.Setting) string {
	text := s.Name
	if s.Required {
		text += ", required"
	}
	if s.Secret {
		text += ", secret"
	}
	return text
}

func criterionText(k specs.Criterion) string {
	text := k.ID + " "
	if word := strings.ToUpper(string(k.Priority)); k.Priority != specs.Must && !strings.Contains(k.Text, word) {
		text += word + ": "
	}
	text += k.Text
	for _, example := range k.Examples {
		if !strings.Contains(k.Text, example.Call) {
			text += "\n  " + exampleText(example)
		}
	}
	if k.Command != "" {
		text += "\n  check: " + k.Command
	}
	if len(k.Console) > 0 {
		text += "\n" + fence("console", transcript(k.Console))
	}
	return text
}

func exampleText(e specs.Example) string {
	switch {
	case e.Raises != "":
		return span(e.Call) + " fails with " + span(e.Raises)
	case e.Fails:
		return span(e.Call) + " fails"
	}
	return span(e.Call) + " returns " + span(e.Want)
}

func span(code string) string { return specs.AsCode(code) }

func transcript(steps []specs.ConsoleStep) string {
	return strings.Join(each(steps, func(s specs.ConsoleStep) string {
		return strings.TrimRight("$ "+s.Command+"\n"+s.Output, "\n")
	}), "\n")
}

// wordsOf is all that the user wrote of a change, with its title on the first line.
func wordsOf(c specs.Contract) string {
	return strings.Join(slices.Concat([]string{c.Title, c.Goal}, each(c.Context, func(s specs.Section) string { return s.Text }),
		each(slices.Concat(c.Requirements, c.Interfaces), itemText), each(c.Criteria, func(k specs.Criterion) string { return k.Text }), []string{""}), "\n")
}

var identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\p{L}_][\p{L}\p{N}_]*`) })

func signatureNames(signatures []specs.Signature) []string {
	return each(signatures, func(s specs.Signature) string { return s.Name })
}
