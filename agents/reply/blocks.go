// Package reply reads what models really write: code with or without fences,
// under its path or not, among drafts, demos and prose. It is pure, calls no
// model and applies nothing.
package reply

import (
	"regexp"
	"strings"
	"sync"
)

// block is a run of code in a reply.
type block struct {
	// path is the file that the reply gives it, if any.
	path string
	tag  string
	text string
	open bool
}

// scanned is a reply split into code and the lines around it.
type scanned struct {
	blocks []block
	prose  []string
	// tail counts the bytes of prose after the last block.
	tail int
}

var (
	fenceLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^([ \t]*)(`{3,}|~{3,})[ \t]*([^`]*)$") })
	// markerLine is the prompt's own marker, perhaps decorated or in a comment.
	markerLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^[\\s#/*=<!`-]*(?:FILE|File|file|Filename|filename|Path):[\\s*`]*([^\\s*`]+)[\\s*`=>-]*(?:\\(.*\\))?[\\s*`]*$")
	})
	pathWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w./@-]*\w\.[A-Za-z]\w*`) })
)

// Answer is a reply without its reasoning, which may hold drafts.
func Answer(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	opened := strings.HasPrefix(strings.TrimSpace(text), "<think>")
	before, after, closed := strings.Cut(text, "</think>")
	switch {
	// Some templates open the block themselves, so that the reply only closes it.
	case closed && (opened || strings.HasSuffix("\n"+before, "\n")):
		return strings.TrimLeft(after, "\n")
	case opened:
		return ""
	}
	return text
}

// scan finds the fenced blocks of a reply. With no fence, the code is what
// follows each file marker, or else the whole reply.
func scan(text string, targets []Target) scanned {
	var s scanned
	lines := strings.Split(Answer(text), "\n")
	// A marker holds until the next fence; a name in a sentence only for a fence that follows at once.
	label, marked := "", false
	for i := 0; i < len(lines); i++ {
		opener := fenceLine().FindStringSubmatch(lines[i])
		if opener == nil {
			s.prose = append(s.prose, lines[i])
			s.tail += len(lines[i])
			if path := labelOf(lines[i], targets); path != "" {
				label, marked = path, markerLine().MatchString(lines[i])
			} else if !marked && !strings.HasSuffix(strings.TrimSpace(":"+lines[i]), ":") {
				label = ""
			}
			continue
		}
		b := block{path: label}
		b.tag, _, _ = strings.Cut(strings.ReplaceAll(opener[3], ":", " "), " ")
		b.tag = strings.ToLower(b.tag)
		if path := pathWord().FindString(opener[3]); path != "" {
			b.path, b.tag = path, strings.TrimPrefix(b.tag, strings.ToLower(path))
		}
		body := fenced(lines[i+1:], opener[1], opener[2], isMarkdown(b))
		i += len(body) + 1
		b.open = i >= len(lines)
		s.blocks = append(s.blocks, split(b, dedent(body, opener[1]), targets)...)
		label, marked, s.tail = "", false, 0
	}
	if len(s.blocks) == 0 {
		return scanned{blocks: bare(lines, targets), prose: lines}
	}
	return s
}

// bare reads code that has no fence, or only a closing one.
func bare(lines []string, targets []Target) []block {
	var code []string
	for _, line := range lines {
		if !removeLine().MatchString(line) && !fenceLine().MatchString(line) {
			code = append(code, line)
		}
	}
	return split(block{open: true}, code, targets)
}

func isMarkdown(b block) bool {
	return b.tag == "markdown" || b.tag == "md" || strings.HasSuffix(b.path, ".md")
}

// fenced gives the lines up to the closing fence. Models nest fences of one
// length in Markdown, so there a tagged fence opens an inner block.
func fenced(lines []string, indent, marks string, nests bool) []string {
	inner := false
	for i, line := range lines {
		found := fenceLine().FindStringSubmatch(line)
		if found == nil || !strings.HasPrefix(found[2], marks) || len(found[1]) > len(indent)+3 {
			continue
		}
		switch {
		case strings.TrimSpace(found[3]) != "":
			inner = nests
		case inner:
			inner = false
		default:
			return lines[:i]
		}
	}
	return lines
}

func dedent(lines []string, indent string) []string {
	plain := make([]string, len(lines))
	for i, line := range lines {
		if !strings.HasPrefix(line, indent) && strings.TrimSpace(line) != "" {
			return lines
		}
		plain[i] = strings.TrimPrefix(line, indent)
	}
	return plain
}

// split divides a block at the file markers inside it.
func split(b block, lines []string, targets []Target) []block {
	var blocks []block
	start := 0
	flush := func(end int, open bool) {
		if text := strings.Trim(strings.Join(lines[start:end], "\n"), "\n"); strings.TrimSpace(text) != "" {
			blocks = append(blocks, block{path: b.path, tag: b.tag, text: text + "\n", open: open})
		}
	}
	for i, line := range lines {
		if path := innerMarker(line, i == 0, targets); path != "" {
			flush(i, false)
			b.path, start = path, i+1
		}
	}
	flush(len(lines), b.open)
	return blocks
}

// innerMarker reads a line of code as a file marker. Only a wanted file, or the
// prompt's own spelling, counts: "file: x" is also a line of YAML.
func innerMarker(line string, first bool, targets []Target) string {
	if found := markerLine().FindStringSubmatch(line); found != nil {
		commented := strings.HasPrefix(line, "//") || strings.HasPrefix(line, "#")
		if strings.Contains(line, "FILE:") && pathWord().MatchString(found[1]) && (commented || line[0] == 'F') || (first || commented) && isTarget(found[1], targets) {
			return found[1]
		}
	}
	if path := strings.Trim(line, "/#-= \t"); isTarget(path, targets) && (first || strings.HasPrefix(line, "//")) {
		return path
	}
	return ""
}

// labelOf reads a line of prose as the name of the file that follows. In a
// sentence only a wanted file counts, so that prose never becomes a file name.
func labelOf(line string, targets []Target) string {
	if found := markerLine().FindStringSubmatch(line); found != nil {
		return found[1]
	}
	alone := strings.Trim(line, "#*`:=-> \t")
	if isTarget(alone, targets) || alone != "" && pathWord().FindString(alone) == alone {
		return alone
	}
	if removeLine().MatchString(line) {
		return ""
	}
	var named []string
	for _, word := range pathWord().FindAllString(line, -1) {
		if isTarget(word, targets) {
			named = append(named, word)
		}
	}
	if len(named) == 1 {
		return named[0]
	}
	return ""
}
