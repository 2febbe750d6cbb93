package specs

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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

const (
	bulletGlyphs = `•◦▪▫‣⁃●○■·・–—➢➤►\x{F0B7}\x{F0A7}`
	checkGlyphs  = "☐☑☒□✅"
)

var (
	bullet = pattern(`^(?:[-*+][\s\x{A0}]+|[` + bulletGlyphs + `][\s\x{A0}]*)`)
	// itemMarker is a bullet or a number, then a checkbox; either may be missing.
	itemMarker = pattern(`^[\s\x{A0}]*(?:(?:[-*+]|\(?\d{1,9}[.)])(?:[\s\x{A0}]+|$)|\d{1,3}[、．）]\s*|[` + bulletGlyphs + `][\s\x{A0}]*)?` +
		`(?:\[[ xX✓~-]?\](?:[\s\x{A0}]+|$)|[` + checkGlyphs + `]\x{FE0F}?\s*)?`)
	// bareLabel begins a line that is an item though it has no bullet.
	bareLabel = pattern(`^(?:\*\*)?(?:\d+\.\d+\.?(?:\*\*)?\s+\pL|(?i:AC|N?FR|SC)-?\d+[a-z]?(?:\*\*)?\s*[:.：])`)
)

// markerOf is the bullet, number and checkbox that a line begins with, or "".
func markerOf(line string) string {
	const longest = 256
	if first, _ := utf8.DecodeRuneInString(line); unicode.IsLetter(first) || first == '`' {
		return ""
	}
	return itemMarker().FindString(line[:min(len(line), longest)])
}

// plainLine respells a line so that a CommonMark parser sees the structure that
// a reader sees. Only structure is taken from it, never text.
func plainLine(line string) string {
	body := strings.TrimLeft(line, " \t\u00A0")
	indent := strings.Repeat(" ", indentOf(line))
	if body == "" {
		return ""
	}
	marker := markerOf(body)
	if marker == "" || marker[0] >= '0' && marker[0] <= '9' {
		if _, ok := labelOf(body); ok && indent == "" && !strings.HasPrefix(strings.TrimLeft(body, "#"), " ") && (marker == "" || namedTopic(body) == topicCriteria) {
			return "# label"
		}
	}
	switch {
	case marker != "" && strings.Trim(body, "-*_ \t") != "":
		return indent + "- " + strings.ReplaceAll(body[len(marker):], "<!--", "") + "."
	case indent == "" && bareLabel().MatchString(body):
		return "- item"
	case strings.HasPrefix(body, "<") && !strings.HasPrefix(body, "<!--"):
		return indent + "tag" + body
	case strings.HasPrefix(body, "#\u00A0") || strings.HasPrefix(body, "##"):
		hashes := len(body) - len(strings.TrimLeft(body, "#"))
		return indent + body[:hashes] + " " + body[hashes:]
	}
	return indent + body
}

// nesting counts the lists and quotes that a line opens or stands in, up to just past the limit.
func nesting(line string) int {
	depth, rest := 0, line
	for ; depth <= maxNesting; depth++ {
		rest = strings.TrimLeft(rest, " \t")
		marker := markerOf(rest)
		if strings.HasPrefix(rest, ">") {
			marker = ">"
		}
		if marker == "" {
			break
		}
		rest = rest[len(marker):]
	}
	if depth == 0 {
		return 0
	}
	return depth + indentOf(line)/tabWidth
}

// checkNesting refuses a document whose depth would make parsing slow.
func (d Document) checkNesting(lines []string) error {
	for i, line := range lines {
		if nesting(line) > maxNesting {
			return d.refuse(i+1, "too-deep", fmt.Sprintf("lists or quotes nest more than %d deep: flatten them", maxNesting))
		}
	}
	return nil
}

// readBlocks splits lines, the first of which has the number first, into blocks.
func readBlocks(lines []string, first int) []block {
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
			blocks = append(blocks, blocksOf(node, block{line: first + bounds[i], lines: lines[bounds[i]:bounds[i+1]]})...)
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

func blocksOf(node ast.Node, b block) []block {
	switch node := node.(type) {
	case *ast.Heading:
		b.kind, b.level, b.title = blockHeading, node.Level, headingText(b.lines)
		if label, ok := labelOf(b.lines[0]); ok && plainLine(b.lines[0]) == "# label" {
			b.level, b.title = labelLevel, label
		}
	case *ast.ListItem:
		b.kind = blockItem
		return unfoldLabel(b)
	case *ast.FencedCodeBlock:
		b.kind = blockFence
	case *ast.CodeBlock:
		b.kind = blockFence
		if inner := dedent(b.lines); indentOf(inner[0]) == 0 && markerOf(inner[0]) != "" {
			return readBlocks(inner, b.line)
		}
	case *ast.Blockquote:
		b.kind = blockQuote
	case *ast.HTMLBlock, *ast.ThematicBreak:
		b.kind = blockUnread
	}
	return []block{b}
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
		readBlocks(dedent(item.lines[1:]), item.line+1),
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

func (b block) isTable() bool {
	return b.kind == blockParagraph && strings.HasPrefix(strings.TrimSpace(b.lines[0]), "|")
}

// fence gives a fenced block's language and the lines inside it.
func (b block) fence() (language string, content []string) {
	f, ok := cutFence(b.lines)
	if b.kind != blockFence || !ok {
		return "", nil
	}
	return f.language, f.content
}
