package specs

import "strings"

var (
	inlineLabel  = pattern(`^[*_]*([^:：*_` + "`" + `]{3,40})[*_]*\s*[:：][*_]*\s*(\S.*)$`)
	normalItem   = pattern(`^((?:REQ|OUT|SM|IF)-\d{3,9}):\s+`)
	assumedItem  = pattern("^`[\\w-]+`: ")
	settingItem  = pattern("^\\**(?:`+ ?([^`]+?) ?`+|([A-Z][A-Z0-9]*_[A-Z0-9_]+))\\**(.*)")
	settingFlags = pattern(`^ \((?:required|optional)(, secret)?\)$`)
)

// labelled splits a block such as "**Out of scope**: caching" into topic and text.
func labelled(b block) (topic, []string) {
	if b.kind != blockItem && b.kind != blockParagraph || !strings.ContainsAny(b.lines[0], ":：") {
		return topicOther, nil
	}
	lines := b.unmarked()
	match := inlineLabel().FindStringSubmatch(strings.TrimSpace(lines[0]))
	if match == nil {
		return topicOther, nil
	}
	return namedTopic(match[1]), append([]string{match[2]}, lines[1:]...)
}

func excludes(b block) bool {
	t, _ := labelled(b)
	return t == topicExclusions && !b.hasCheckbox()
}

// takeLabelled takes a block that names its own topic.
func (r *sectionReader) takeLabelled(b block, in scope) bool {
	t, lines := labelled(b)
	switch {
	case t == topicExclusions:
		r.Exclusions = r.addItem(r.Exclusions, flatten(lines), b.line)
	case t == topicCriteria && in.topic != topicExclusions && !b.hasCheckbox() && mentions(phrase(b.lines[0]), "criteria|done when"):
		r.addCriterion(lines, b.line, in)
	default:
		return false
	}
	return true
}

// take adds an item to the list that its section's topic names, and reports
// whether nothing of it is left for context.
func (r *sectionReader) take(b block, s *section, in scope) bool {
	if b.kind != blockItem {
		return false
	}
	text := flatten(b.unmarked())
	switch in.topic {
	case topicRequirements:
		if in.requirement != "" || r.Format == formatSpecKit && s.topic == topicOther {
			return false
		}
		r.Requirements = r.addItem(r.Requirements, text, b.line)
	case topicExclusions:
		r.Exclusions = r.addItem(r.Exclusions, text, b.line)
	case topicMetrics:
		r.Metrics = r.addItem(r.Metrics, text, b.line)
	case topicInterfaces:
		r.Interfaces = r.addItem(r.Interfaces, text, b.line)
	case topicLiterals:
		for _, literal := range listedCode(text) {
			r.Literals = append(r.Literals, Literal{Text: literal, Source: r.doc.at(b.line)})
		}
	case topicReplaces:
		r.ReplacesTests = append(r.ReplacesTests, testNames(text)...)
	case topicSettings:
		return r.takeSetting(text, b.line)
	case topicAssumed:
		return assumedItem().MatchString(text)
	default:
		return false
	}
	return true
}

func (r *reader) addItem(items []Item, text string, line int) []Item {
	item := Item{Text: text, Source: r.doc.at(line)}
	if match := normalItem().FindStringSubmatch(text); match != nil {
		item.ID, item.Text = match[1], text[len(match[0]):]
	}
	if text == "" || isStruck(text) || saysNothing(text) {
		return items
	}
	return append(items, item)
}

func saysNothing(text string) bool {
	said := phrase(text)
	return said == " none " || said == " n a " || said == " nothing "
}

// testNames reads the code spans of an item, or else its first word.
func testNames(text string) []string {
	spans, _ := codeSpans(text)
	var names []string
	for i, s := range spans {
		if i == 0 || exampleJoin().MatchString(s.before) {
			names = append(names, s.code)
		}
	}
	if first := strings.Fields(text); len(names) == 0 && len(first) > 0 && !saysNothing(text) {
		names = append(names, strings.TrimRight(first[0], ":,"))
	}
	return names
}

// takeSetting leaves an item that also describes its setting for context.
func (r *sectionReader) takeSetting(text string, line int) bool {
	match := settingItem().FindStringSubmatch(text)
	if match == nil {
		return false
	}
	name, said := match[1]+match[2], phrase(match[3])
	r.Settings = append(r.Settings, Setting{
		Name:     name,
		Required: mentions(said, "required") && !mentions(said, "not required"),
		Secret:   mentions(said, "secret") || looksSecret(name),
		Source:   r.doc.at(line),
	})
	return settingFlags().MatchString(match[3])
}
