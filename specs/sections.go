package specs

import (
	"slices"
	"strings"
)

// section is a heading with the blocks and sections under it.
type section struct {
	heading  block
	topic    topic
	blocks   []block
	children []*section
}

// nest arranges blocks under their headings, in a root that has none.
func nest(blocks []block) *section {
	open := []*section{{}}
	for _, b := range blocks {
		switch b.kind {
		case blockUnread:
		case blockHeading:
			next := &section{heading: b, topic: topicOf(b.title)}
			if b.level == labelLevel && b.title != "" && next.topic == topicOther && groupsUnderLabel(open) {
				next.heading.level++
			}
			for open[len(open)-1].heading.level >= next.heading.level {
				open = open[:len(open)-1]
			}
			parent := open[len(open)-1]
			parent.children = append(parent.children, next)
			open = append(open, next)
		default:
			open[len(open)-1].blocks = append(open[len(open)-1].blocks, b)
		}
	}
	return open[0]
}

// groupsUnderLabel reports whether the open label has no text of its own, so
// that the labels after it divide it.
func groupsUnderLabel(open []*section) bool {
	return slices.ContainsFunc(open, func(s *section) bool {
		return s.heading.level == labelLevel && s.topic != topicOther && len(s.blocks) == 0
	})
}

// all lists the section and every one under it, in order.
func (s *section) all() []*section {
	return append([]*section{s}, slices.Concat(each(s.children, (*section).all)...)...)
}

// has reports whether the section or one under it passes the test.
func (s *section) has(test func(*section) bool) bool { return slices.ContainsFunc(s.all(), test) }

func (s *section) hasItems() bool {
	return slices.ContainsFunc(s.blocks, func(b block) bool { return b.kind == blockItem })
}

func (s *section) hasCheckboxes() bool { return slices.ContainsFunc(s.blocks, block.hasCheckbox) }

// body is every line under the heading, as written.
func (s *section) body() []string {
	lines := linesOf(s.blocks)
	for _, child := range s.children {
		lines = append(append(lines, child.heading.lines...), child.body()...)
	}
	return lines
}

func linesOf(blocks []block) []string {
	return slices.Concat(each(blocks, func(b block) []string { return b.lines })...)
}

// verbatim is the text of blocks. A lone quote is given without its marks,
// which is how a normalised spec carries text of any shape.
func verbatim(blocks []block) string {
	lines := linesOf(blocks)
	if len(blocks) == 1 && blocks[0].kind == blockQuote {
		for i, line := range lines {
			lines[i] = strings.TrimPrefix(strings.TrimPrefix(strings.TrimLeft(line, " "), ">"), " ")
		}
	}
	return joinLines(lines)
}
