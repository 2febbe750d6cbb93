package specs

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

type blockKind int

const (
	blockParagraph blockKind = iota
	blockItem
	blockFence
	blockQuote
	blockHeading
	// blockUnread is a comment or a rule.
	blockUnread
)

// block is a top-level piece of a Markdown document, with its lines as written.
type block struct {
	kind  blockKind
	line  int
	lines []string
	// title and level are a heading's.
	title string
	level int
}

// labelLevel puts a bold or bare label below every real heading.
const labelLevel = 7

// readBlocks splits a document into blocks. It looks one level into an indented
// list and into an item that is a label.
func readBlocks(lines []string) []block {
	var blocks []block
	for _, b := range parseBlocks(lines, 1) {
		switch {
		case b.kind == blockItem:
			blocks = append(blocks, unfoldLabel(b)...)
		case b.kind == blockFence && markerOf(strings.TrimSpace(b.lines[0])) != "":
			blocks = append(blocks, parseBlocks(dedent(b.lines), b.line)...)
		default:
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// parseBlocks splits lines, the first of which has the number first, into blocks.
func parseBlocks(lines []string, first int) []block {
	var plain []byte
	starts := make([]int, len(lines))
	for i, line := range lines {
		starts[i] = len(plain)
		plain = append(append(plain, plainLine(line)...), '\n')
	}
	nodes := topNodes(parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(text.NewReader(plain)))
	bounds := make([]int, len(nodes)+1)
	for i, node := range nodes {
		offset := node.Pos()
		if heading, ok := node.(*ast.Heading); ok && heading.Lines().Len() > 0 {
			offset = heading.Lines().At(0).Start
		}
		after, _ := slices.BinarySearch(starts, offset+1)
		bounds[i] = max(after-1, bounds[max(i-1, 0)])
	}
	bounds[len(nodes)] = len(lines)
	var blocks []block
	for i, node := range nodes {
		if bounds[i] < bounds[i+1] {
			blocks = append(blocks, classify(node, block{line: first + bounds[i], lines: lines[bounds[i]:bounds[i+1]]}))
		}
	}
	return blocks
}

// topNodes lists a document's blocks, with each list replaced by its items.
func topNodes(document ast.Node) []ast.Node {
	var nodes []ast.Node
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() != ast.KindList {
			nodes = append(nodes, node)
			continue
		}
		for item := node.FirstChild(); item != nil; item = item.NextSibling() {
			nodes = append(nodes, item)
		}
	}
	return nodes
}

func classify(node ast.Node, b block) block {
	switch node := node.(type) {
	case *ast.Heading:
		b.kind, b.level, b.title = blockHeading, node.Level, headingText(b.lines)
		if label, ok := labelOf(b.lines[0]); ok && plainLine(b.lines[0]) == "# label" {
			b.level, b.title = labelLevel, label
		}
	case *ast.ListItem:
		b.kind = blockItem
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		b.kind = blockFence
	case *ast.Blockquote:
		b.kind = blockQuote
	case *ast.HTMLBlock, *ast.ThematicBreak:
		b.kind = blockUnread
	}
	return b
}

func headingText(lines []string) string {
	title := strings.TrimSpace(lines[0])
	if strings.HasPrefix(title, "#") {
		title = strings.TrimLeft(title, "#")
		if open := strings.TrimRight(title, "#"); strings.HasSuffix(open, " ") {
			title = open
		}
		return oneLine(title)
	}
	return oneLine(strings.TrimRight(joinLines(lines), "=-"))
}

// unfoldLabel turns an item that only says "Acceptance criteria" or "Out of
// scope" into a label, its nested items, and an untitled label that ends them.
func unfoldLabel(item block) []block {
	if len(item.lines) < 2 || indentOf(item.lines[1]) == 0 && !isBlank(item.lines[1]) {
		return []block{item}
	}
	label, _ := labelOf(item.unmarked()[0])
	if t := namedTopic(label); t != topicCriteria && t != topicExclusions {
		return []block{item}
	}
	return slices.Concat(
		[]block{{kind: blockHeading, line: item.line, lines: item.lines[:1], level: labelLevel, title: label}},
		parseBlocks(dedent(item.lines[1:]), item.line+1),
		[]block{{kind: blockHeading, line: item.line + len(item.lines), level: labelLevel}})
}

// unmarked gives a block's lines without an item's bullet, number and checkbox.
func (b block) unmarked() []string {
	if b.kind != blockItem {
		return b.lines
	}
	return append([]string{b.lines[0][len(markerOf(b.lines[0])):]}, b.lines[1:]...)
}

func (b block) hasCheckbox() bool {
	return b.kind == blockItem && strings.ContainsAny(markerOf(b.lines[0]), "["+checkGlyphs)
}

// fence gives a fenced block's language and the lines inside it.
func (b block) fence() (language string, content []string) {
	f, ok := cutFence(b.lines)
	if b.kind != blockFence || !ok {
		return "", nil
	}
	return f.language, f.content
}
