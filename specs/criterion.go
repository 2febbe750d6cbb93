package specs

import (
	"slices"
	"strings"
	"unicode"
)

const openingWords = "WHEN|When|IF|If|WHILE|While|WHERE|Where|GIVEN|Given|FOR|For|THE|The|MUST|Must|SHOULD|Should|MAY|May"

var (
	// ownLabel is a spec's name for a criterion: AC1, **FR-002a**, [R3], #4 or 2.1.
	// A number like the last may be a quantity, so a full stop or a sentence's opening word must follow it.
	ownLabel = pattern(`^(?:[*_\[]*((?i:AC|CA|AK|N?FR|REQ|RF|SC|TC|R)(?:-[A-Z]{1,8}-?|[- _]?#?)\d+(?:[.-]\d+)*[a-z]?)(?:[*_\]]+\s*[:.：—–-]?|\s*[:.：)—–]|\s+-|\s|$)[*_]*` +
		`|(#\d+)\s|\**(\d+(?:\.\d+)+)(?:\.\**\s+[\p{Lu}\p{Lo}]|\**\s+(?:` + openingWords + `)\b))`)
	// normalLabel is how a normalised spec writes an ID, a label and a requirement.
	normalLabel  = pattern(`^(AC-\d{3,9})(?: \[([^\[\]]+)\])?(?: \((REQ-\d{3,9})\))?:(?:\s+|$)`)
	priorityLead = pattern(`(?i)^[*_(\[]*(must|should|may)[*_]*\s*[:)\]]`)
	quoted       = pattern(`"[^"]*"`)
)

// readCriterion reads a criterion's label, text, priority and checks.
func readCriterion(lines []string, source Source) Criterion {
	criterion := Criterion{Source: source}
	first := criterion.cutLabel(strings.TrimSpace(lines[0]))
	return criterion.worded(append([]string{first}, lines[1:]...)...)
}

func (c *Criterion) cutLabel(line string) string {
	if match := normalLabel().FindStringSubmatch(line); match != nil {
		c.ID, c.Label, c.Requirement = match[1], match[2], match[3]
		return line[len(match[0]):]
	}
	match := ownLabel().FindStringSubmatch(line)
	if match == nil {
		return line
	}
	c.Label = match[1] + match[2] + match[3]
	if match[3] != "" {
		return strings.TrimLeft(line, "*0123456789. \t")
	}
	if strings.HasPrefix(strings.ToUpper(c.Label), "AC") {
		c.ID = criterionPrefix + "-" + strings.TrimLeft(c.Label[2:], "- _#")
	}
	rest := strings.TrimSpace(line[len(match[0]):])
	if strings.Count(match[0], "**") == 1 {
		rest = strings.Replace(rest, "**", "", 1)
	}
	return rest
}

// worded gives the criterion the text, priority and checks that some lines hold.
func (c Criterion) worded(lines ...string) Criterion {
	b := body{withChecks: true}
	b.read(lines)
	c.Text, c.Command, c.Console = b.text.String(), allOf(b.commands), b.console
	c.Priority = priorityOf(c.Text)
	if c.Priority != Must && b.own != "" && priorityOf(b.own) == Must && !isStruck(c.Text) {
		// A nested item cannot make its parent optional. The text has to say so, since it keeps no nesting.
		return c.worded(append([]string{"MUST: " + lines[0]}, lines[1:]...)...)
	}
	c.Examples = readExamples(c.Text)
	switch {
	case c.Command != "":
		c.Check = CheckCommand
	case len(c.Console) > 0:
		c.Check = CheckConsole
	case len(c.Examples) > 0:
		c.Check = CheckExample
	default:
		c.Check = CheckNone
	}
	if c.Text == "" && c.Command != "" {
		c.Text = AsCode(strings.ReplaceAll(c.Command, "\n", " ")) + " succeeds"
	}
	if c.Text == "" && len(c.Console) > 0 {
		c.Text = AsCode(oneLine(c.Console[0].Command)) + " prints what is shown"
	}
	return c
}

// priorityOf takes a leading "Should:" in any case, and elsewhere only capitals
// outside code and quotes, the strongest first.
func priorityOf(text string) Priority {
	if match := priorityLead().FindStringSubmatch(text); match != nil {
		return Priority(strings.ToLower(match[1]))
	}
	if !strings.Contains(text, "SHOULD") && !strings.Contains(text, "MAY") {
		return Must
	}
	said := quoted().ReplaceAllString(prose(text), "")
	tokens := strings.FieldsFunc(said, func(r rune) bool { return !unicode.IsLetter(r) })
	has := func(keyword string) bool { return slices.Contains(tokens, keyword) }
	switch {
	case has("MUST") || has("SHALL") || strings.Contains(said, "MAY NOT"):
		return Must
	case has("SHOULD"):
		return Should
	case has("MAY"):
		return May
	}
	return Must
}

// isStruck reports whether an item's text is struck out, but for a remark after it.
func isStruck(text string) bool {
	rest, opened := strings.CutPrefix(strings.TrimLeft(text, "* "), "~~")
	struck, remark, closed := strings.Cut(rest, "~~")
	return opened && closed && (len(remark) < len(struck) || strings.ContainsAny(string([]rune(strings.TrimSpace(remark) + "(")[0]), "(—–-"))
}
