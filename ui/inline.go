package ui

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// inlineParser knows no block but a paragraph and no HTML, so a line that starts with # or holds <name> stays as it is.
var inlineParser = parser.NewParser(
	parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
	parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 0), util.Prioritized(parser.NewLinkParser(), 1), util.Prioritized(parser.NewEmphasisParser(), 2)),
)

// inline renders the Markdown of foreign text as one row: code, emphasis, and the words of links.
func (l look) inline(markdown string) string {
	source := []byte(strings.TrimSpace(oneLine(markdown)))
	var out strings.Builder
	var draw func(node ast.Node, style lipgloss.Style)
	draw = func(node ast.Node, style lipgloss.Style) {
		switch node := node.(type) {
		case *ast.Text:
			words := node.Value(source)
			if !node.IsRaw() {
				words = util.UnescapePunctuations(words)
			}
			out.WriteString(style.Render(string(words)))
		case *ast.CodeSpan:
			style = l.Accent.Inherit(style)
		case *ast.Emphasis:
			if marks := literalMarks(node, source); marks != "" {
				out.WriteString(style.Render(marks))
				defer out.WriteString(style.Render(marks))
			} else if node.Level > 1 {
				style = style.Bold(true)
			} else {
				style = style.Italic(true)
			}
		}
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			draw(child, style)
		}
	}
	draw(inlineParser.Parse(text.NewReader(source)), lipgloss.NewStyle())
	return out.String()
}

// literalMarks gives the marks of an emphasis that is likelier code, as in __init__, a*b*c or "_" and "_".
func literalMarks(node *ast.Emphasis, source []byte) string {
	first, ok := node.FirstChild().(*ast.Text)
	if !ok || first.Segment.Start < node.Level {
		return ""
	}
	start := first.Segment.Start - node.Level
	if marks := string(source[start:first.Segment.Start]); marks == "__" || start > 0 && source[start-1] != ' ' {
		return marks
	}
	return ""
}
