package specs

import (
	"cmp"
	"slices"
	"strings"
)

var (
	functionalLabel = pattern(`(?i)^[*_\[]*N?FR[- ]?(?:[A-Z]+-?)?\d`)
	metadataLine    = pattern(`^\*\*[^*]{1,30}(?:\*\*:|:\*\*)`)
	numberedPair    = pattern(`^\W*\d+\.\d+`)
)

func holdsCriteria(s *section) bool { return s.topic == topicCriteria }

func holdsFunctionalItems(s *section) bool {
	return slices.ContainsFunc(s.blocks, func(b block) bool { return b.kind == blockItem && functionalLabel().MatchString(b.unmarked()[0]) })
}

// isFunctional reports whether an item is one of Spec Kit's FR- and NFR- requirements.
func (r *sectionReader) isFunctional(b block, in scope) bool {
	return r.Format == formatSpecKit && (in.topic == topicRequirements || in.topic == topicOther) && functionalLabel().MatchString(b.unmarked()[0])
}

// isBugfix knows a Kiro bugfix file by its unchanged behaviour or its 2.1 numbering.
func isBugfix(root *section) bool {
	return !root.has(holdsCriteria) && root.has(func(s *section) bool {
		return s.topic == topicUnchanged || s.topic == topicExpected && s.hasItems() && numberedPair().MatchString(s.blocks[len(s.blocks)-1].lines[0])
	})
}

// formatOf tells the Markdown formats apart by their headings.
func formatOf(root *section) string {
	titled := func(terms string) bool {
		return root.has(func(s *section) bool { return mentions(phrase(s.heading.title), terms) })
	}
	stories := func(child func(*section) bool) bool {
		return root.has(func(s *section) bool { return requirementHeading().MatchString(s.heading.title) && s.has(child) })
	}
	scenario := func(s *section) bool { return criterionHeading().MatchString(s.heading.title) }
	switch hasCriteria := root.has(holdsCriteria); {
	case titled("user scenarios|acceptance scenarios|验收场景|受け入れシナリオ"), root.has(holdsFunctionalItems) && (!hasCriteria || titled("feature specification")):
		return formatSpecKit
	case !hasCriteria && stories(scenario), titled("added requirements|modified requirements|removed requirements"):
		return formatOpenSpec
	case isBugfix(root), stories(holdsCriteria) && titled("requirement|requirements|需求|要件"):
		return formatKiro
	case hasCriteria:
		return formatNative
	}
	return formatChecklist
}

// readMarkdown reads every format that is headings and lists.
func (r *reader) readMarkdown(root *section) {
	r.Format = cmp.Or(r.Format, formatOf(root))
	sections := sectionReader{r, isBugfix(root)}
	r.expectsCriteria = r.Format == formatOpenSpec
	r.readIntroduction(root)
	if r.Format == formatChecklist {
		sections.readChecklist(root)
	}
	sections.readSection(root, scope{})
}

// readChecklist takes the checkboxes of a document that has no criteria
// section, or failing those its success criteria and lists of checks.
func (r *sectionReader) readChecklist(root *section) {
	root.takeCheckboxes(func(b block) { r.addCriterion(b.unmarked(), b.line, scope{}) })
	for _, s := range root.all() {
		if len(r.Criteria) == 0 && s.hasItems() && (s.listsOnlyChecks() || mentions(phrase(s.heading.title), "success criteria|definition of done")) {
			s.topic = topicCriteria
		}
	}
}

func (s *section) listsOnlyChecks() bool {
	return s.topic != topicExclusions && !slices.ContainsFunc(s.blocks, func(b block) bool {
		return b.kind == blockItem && readCriterion(b.unmarked(), Source{}).Check == CheckNone
	})
}

func (s *section) takeCheckboxes(take func(block)) {
	if slices.Contains([]topic{topicNotes, topicChores, topicExclusions, topicQuestions, topicBoilerplate}, s.topic) {
		return
	}
	s.blocks = slices.DeleteFunc(s.blocks, func(b block) bool {
		if b.hasCheckbox() {
			take(b)
		}
		return b.hasCheckbox()
	})
	for _, child := range s.children {
		child.takeCheckboxes(take)
	}
}

// readIntroduction takes the title and the goal out of the document.
func (r *reader) readIntroduction(root *section) {
	top := titleSection(root)
	if top != root {
		r.Title = top.heading.title
		if top.topic == topicOther || slices.ContainsFunc(top.children, func(s *section) bool { return s.has(holdsCriteria) }) {
			top.topic, top.heading.title = topicOther, ""
		}
	}
	if len(root.blocks) > 0 && isTitleLine(root.blocks[0]) && (top != root || len(root.blocks) > 1) {
		r.Title = cmp.Or(r.Title, oneLine(root.blocks[0].lines[0]))
		root.blocks = root.blocks[1:]
	}
	if top.topic == topicOther {
		r.setGoal(top.cutGoal())
	}
	for _, s := range root.all() {
		if r.Goal == "" && s.topic == topicGoal {
			r.setGoal(s.cutGoal())
		}
	}
}

// titleSection is the first top heading with anything under it, or else root.
func titleSection(root *section) *section {
	for _, s := range root.children {
		if s.heading.level > 1 || namedTopic(s.heading.title) != topicOther {
			break
		}
		if len(s.blocks)+len(s.children) > 0 || s == root.children[len(root.children)-1] {
			return s
		}
	}
	if len(root.children) > 0 && root.children[0].heading.level == 1 && root.children[0].topic == topicOther {
		return root.children[0]
	}
	return root
}

func isTitleLine(b block) bool {
	const longest = 80
	text := joinLines(b.lines)
	return b.kind == blockParagraph && len(text) <= longest && !strings.ContainsAny(text, "\n`") && !strings.HasSuffix(text, ".")
}

// cutGoal removes and returns the paragraphs that a section opens with.
func (s *section) cutGoal() (goal string, line int) {
	end := 0
	for _, b := range s.blocks {
		if t, _ := labelled(b); b.kind != blockParagraph || b.tableHeader() == 0 || metadataLine().MatchString(b.lines[0]) || t == topicExclusions || t == topicCriteria {
			break
		}
		end++
	}
	if len(s.blocks) == 1 && s.blocks[0].kind == blockQuote {
		end = 1
	}
	if end > 0 {
		goal, line = oneLine(verbatim(s.blocks[:end])), s.blocks[0].line
	}
	s.blocks = s.blocks[end:]
	return goal, line
}

// setGoal keeps the first goal that is found.
func (r *reader) setGoal(goal string, line int) {
	if r.Goal == "" && goal != "" {
		r.Goal, r.GoalSource = goal, r.doc.at(line)
	}
}
