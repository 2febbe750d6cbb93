package specs

import (
	"slices"
	"strconv"
	"strings"
)

// The formats that a contract can come from.
const (
	formatNative      = "native"
	formatChecklist   = "checklist"
	formatSpecKit     = "speckit"
	formatKiro        = "kiro"
	formatOpenSpec    = "openspec"
	formatGherkin     = "gherkin"
	formatProductSpec = "productspec"
	formatProse       = "prose"
)

// reader fills a contract from a document.
type reader struct {
	Contract
	doc Document
	// expectsCriteria is set once the document shows a place for criteria.
	expectsCriteria bool
}

// sectionReader reads the sections of a Markdown document.
type sectionReader struct {
	*reader
	// bugfix is set for a Kiro bugfix file, whose expected behaviour is its criteria.
	bugfix bool
}

// scope is what a section inherits from those around it.
type scope struct {
	topic       topic
	requirement string
}

func (r *sectionReader) readSection(s *section, in scope) {
	outer := in.topic
	in.topic = r.topicIn(s, outer)
	if outer == topicCriteria && (isRemark(in.topic) || in.topic == topicChores) && s.has((*section).hasCheckboxes) {
		r.warnUnchecked(s)
	}
	switch {
	case in.topic == topicBoilerplate:
		return
	case in.topic == topicRemoved:
		r.addContext(s.heading, joinLines(s.body()))
		return
	case r.isCriterion(s, in):
		title := strings.TrimRight(s.heading.title, ":： ")
		if !isBlank(new(Criterion).cutLabel(title)) && len(s.blocks) > 0 && !strings.HasSuffix(title, ".") {
			title += ":"
		}
		r.addCriterion(append([]string{title}, s.body()...), s.heading.line, in)
		return
	case s.topic == topicOther && requirementHeading().MatchString(s.heading.title) && in.topic != topicExclusions:
		in.requirement = r.addStory(s)
		if in.topic != topicCriteria {
			in.topic = topicRequirements
		}
	}
	// Beside criteria that have headings and labels of their own, a list only introduces them.
	grouped := slices.ContainsFunc(s.children, func(child *section) bool {
		return r.isCriterion(child, in) && ownLabel().MatchString(child.heading.title)
	})
	if in.topic == topicCriteria && !grouped {
		r.expectsCriteria = true
		r.readUnlisted(s, in)
	}
	r.readBlocks(s, in, grouped)
	for _, child := range s.children {
		r.readSection(child, in)
	}
}

// topicIn settles a section's topic, given the topic around it.
func (r *sectionReader) topicIn(s *section, outer topic) topic {
	switch {
	case s.topic == topicExpected || s.topic == topicUnchanged:
		if r.bugfix || outer == topicCriteria {
			return topicCriteria
		}
		return topicContext
	case outer == topicCriteria && slices.Contains([]topic{topicRequirements, topicObligations, topicSettings, topicInterfaces, topicMetrics}, s.topic):
		return outer
	case outer == topicCriteria && groupsCriteria(s):
		return outer
	case outer == topicRequirements && r.Format == formatSpecKit && s.topic != topicExclusions && s.topic != topicCriteria && holdsFunctionalItems(s):
		return outer
	case s.topic == topicOther && outer == topicGoal, s.topic == topicOther && outer == topicContext:
		return topicOther
	case s.topic == topicOther, outer == topicExclusions && s.topic == topicRequirements && !mentions(phrase(s.heading.title), "scope"):
		return outer
	}
	return s.topic
}

func isRemark(t topic) bool { return t == topicContext || t == topicNotes || t == topicGoal }

// groupsCriteria reports whether a section among the criteria holds more of them, though it
// is called Tasks, Notes or the like. A label has no level, so it may as well end the criteria.
func groupsCriteria(s *section) bool {
	return isRemark(s.topic) && s.heading.level < labelLevel && !strings.HasPrefix(s.heading.title, contextPrefix) && s.has((*section).hasCheckboxes)
}

// isCriterion reports whether a whole section is one criterion.
func (r *sectionReader) isCriterion(s *section, in scope) bool {
	if !criterionHeading().MatchString(s.heading.title) || in.topic == topicExclusions {
		return false
	}
	if functionalLabel().MatchString(s.heading.title) {
		return r.Format == formatSpecKit && !s.has(holdsCriteria) && !s.has(holdsFunctionalItems)
	}
	return in.topic == topicCriteria || r.Format == formatOpenSpec
}

// addStory makes a requirement of a heading and the text under it.
func (r *sectionReader) addStory(s *section) string {
	lines := []string{s.heading.title}
	s.blocks = slices.DeleteFunc(s.blocks, func(b block) bool {
		told := b.kind == blockParagraph || r.Format == formatOpenSpec
		if told {
			lines = append(lines, b.lines...)
		}
		return told
	})
	if len(lines) > 1 {
		lines[0] += "."
	}
	return r.addRequirement(flatten(lines), s.heading.line)
}

// addRequirement returns a stand-in ID, which numbered replaces.
func (r *reader) addRequirement(text string, line int) string {
	id := "#" + strconv.Itoa(len(r.Requirements))
	r.Requirements = append(r.Requirements, Item{ID: id, Text: text, Source: r.doc.at(line)})
	return id
}

// readBlocks takes what a section's topic asks for, and keeps the rest as context.
func (r *sectionReader) readBlocks(s *section, in scope, grouped bool) {
	var rest []block
	for i := 0; i < len(s.blocks); i++ {
		b := s.blocks[i]
		switch {
		case b.kind == blockItem && (in.topic == topicCriteria && !grouped || r.isFunctional(b, in)) && !excludes(b):
			lines := slices.Clone(b.unmarked())
			for ; i+1 < len(s.blocks) && belongsAbove(s.blocks[i+1]); i++ {
				lines = append(lines, s.blocks[i+1].lines...)
			}
			r.addCriterion(lines, b.line, in)
		case r.takeLabelled(b, in) || r.take(b, s, in):
		default:
			rest = append(rest, b)
		}
	}
	r.addContext(s.heading, verbatim(rest))
	r.lintSection(s, in.topic, rest)
}

func (r *reader) addCriterion(lines []string, line int, in scope) {
	r.expectsCriteria = true
	criterion := readCriterion(lines, r.doc.at(line))
	if isStruck(strings.TrimSpace(lines[0])) || isStruck(criterion.Text) {
		return
	}
	if criterion.Requirement == "" {
		criterion.Requirement = in.requirement
	}
	r.Criteria = append(r.Criteria, criterion)
}

func (r *reader) addContext(heading block, text string) {
	if text != "" {
		title := strings.TrimSpace(strings.TrimPrefix(heading.title+" ", contextPrefix))
		r.Context = append(r.Context, Section{Heading: title, Text: text, Source: r.doc.at(max(heading.line, 1))})
	}
}

// readUnlisted reads the Gherkin of a section of criteria, and makes items of the rest.
func (r *sectionReader) readUnlisted(s *section, in scope) {
	listed := s.topic == topicOther || s.has(func(next *section) bool { return next.hasItems() || r.isCriterion(next, in) })
	hasItems := s.hasItems()
	s.blocks = slices.DeleteFunc(s.blocks, func(b block) bool {
		language, content := b.fence()
		isGherkin := !hasItems && (language == "gherkin" || language == "feature" || language == "cucumber")
		if isGherkin {
			r.readScenarios(content, b.line+1, in)
		}
		return isGherkin
	})
	s.blocks = itemised(s.blocks, listed)
	for i, b := range s.blocks {
		switch t, _ := labelled(b); {
		case b.kind == blockItem && s.topic == topicOther && turnsRound(s.heading.title):
			s.blocks[i] = b.led(s.heading.title)
		case b.kind == blockParagraph && t == topicOther && !b.introduces() && !introducing().MatchString(oneLine(joinLines(b.lines))) && i > 0:
			r.warn(r.doc.at(b.line), "unchecked", excerpt(joinLines(b.lines))+" is passed on as context and not verified: make it an item of the list if it must hold")
		}
	}
}
