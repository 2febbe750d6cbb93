package locate

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// mention is how a text speaks of a name.
type mention struct {
	// asCode is set if it is anywhere written as code, and not as a word of a sentence.
	asCode bool
	// inProse is set if it is anywhere outside an example.
	inProse, inTitle bool
	// qualifiers are the names that stand before it, with a dot.
	qualifiers []string
}

var (
	codeSpan = regexp.MustCompile("(?s)```.*?```|`[^`\n]+`")
	codeLine = regexp.MustCompile(`(?m)^(?:    |\t|>>> |In \[|\$ ).*$`)
)

// examplesIn gives the offsets of a text's blocks of code, and of the spans that call something with arguments.
func examplesIn(text string) [][]int {
	spans := filter(codeSpan.FindAllStringIndex(text, -1), func(span []int) bool {
		code := text[span[0]:span[1]]
		return strings.Contains(code, "\n") || strings.Contains(strings.TrimSuffix(code, "()`"), "(")
	})
	return append(spans, codeLine.FindAllStringIndex(text, -1)...)
}

// marked says of each byte of a text whether it is in one of the spans.
func marked(text string, spans [][]int) []bool {
	marks := make([]bool, len(text))
	for _, span := range spans {
		for i := span[0]; i < span[1]; i++ {
			marks[i] = true
		}
	}
	return marks
}

func mentionsIn(text string) map[string]*mention {
	text = strings.TrimSpace(text)
	code, example := marked(text, codeSpan.FindAllStringIndex(text, -1)), marked(text, examplesIn(text))
	title, _, _ := strings.Cut(text, "\n")
	mentions, previous := map[string]*mention{}, ""
	for at, name := range eachIdentifier(text) {
		if mentions[name] == nil {
			mentions[name] = &mention{}
		}
		m, qualified := mentions[name], previous != "" && strings.HasSuffix(text[:at], previous+".")
		m.inTitle, m.inProse = m.inTitle || at < len(title), m.inProse || !example[at]
		m.asCode = m.asCode || code[at] || example[at] || qualified || len(parts(name)) > 1 || name[0] == '_' || strings.HasPrefix(text[at+len(name):], "(")
		if qualified {
			m.qualifiers = append(m.qualifiers, previous)
		}
		previous = name
	}
	return mentions
}

// callsIn lists the short spans of code in a text that call something.
func callsIn(text string) []string {
	return filter(codeSpan.FindAllString(text, -1), func(span string) bool { return !strings.Contains(span, "\n") && callee.MatchString(span) })
}

// frame is a file that a text names, with a line and a function if it is part of a stack trace.
type frame struct {
	file     *file
	line     int
	function string
}

var framePattern = regexp.MustCompile(`(?:at (?:async |new )?([\w.$]+) \((?:file://)?)?([\w./\\@~+-]*\w\.[A-Za-z]{1,6})\b` +
	`(?:(?:", line |:|#L|\()(\d+))?(?:[,:]? in ` + "[`']?" + `(\w+))?`)

// framesIn lists the source files that a text names, the innermost frame first.
func framesIn(text string, files []*file) (frames []frame) {
	byBase := map[string][]*file{}
	for _, f := range files {
		byBase[path.Base(f.path)] = append(byBase[path.Base(f.path)], f)
	}
	for _, m := range framePattern.FindAllStringSubmatch(text, -1) {
		name := strings.ReplaceAll(m[2], `\`, "/")
		if f := fileMeant(name, byBase[path.Base(name)]); f != nil {
			line, _ := strconv.Atoi(m[3])
			frames = append(frames, frame{f, line, lastName(m[1] + m[4])})
		}
	}
	// Python alone prints the innermost frame last.
	if len(frames) > 0 && path.Ext(frames[0].file.path) == ".py" {
		slices.Reverse(frames)
	}
	return frames
}

// fileMeant is the file whose path ends most like name, which may be from another machine.
func fileMeant(name string, files []*file) *file {
	for tail := "/" + strings.TrimPrefix(name, "/"); ; {
		ending := filter(files, func(f *file) bool { return strings.HasSuffix("/"+f.path, tail) })
		for _, f := range ending {
			if "/"+f.path == tail || len(ending) == 1 && (strings.Count(tail, "/") > 1 || !strings.Contains(name, "/")) {
				return f
			}
		}
		next := strings.IndexByte(tail[1:], '/')
		if next < 0 {
			return nil
		}
		tail = tail[next+1:]
	}
}

// unit is where a frame points. The function's name outweighs the line, which may be from another version.
func (f frame) unit() *unit {
	o := f.file.outline()
	named := filter(o.units, func(u *unit) bool { return f.function != "" && u.short() == f.function })
	if len(named) == 0 {
		return o.at(f.line)
	}
	distance := func(u *unit) int { return max(u.Line-f.line, f.line-u.End, 0) }
	return slices.MinFunc(named, func(a, b *unit) int { return distance(a) - distance(b) })
}

// placeholder is the part of a message that a program fills in.
var placeholder = regexp.MustCompile(`%[-+#.\d]*(?:\(\w+\))?[a-zA-Z]|[$#]?\{[^{}]*\}|\\n|\n`)

// quotedIn reports whether text holds the fixed words of a message.
func quotedIn(text, message string) bool {
	if strings.Count(message, " ") < 2 {
		return false
	}
	return slices.ContainsFunc(placeholder.Split(message, -1), func(piece string) bool {
		piece = strings.Trim(piece, ` .:'"`)
		return len(piece) >= 12 && strings.Contains(piece, " ") && strings.Contains(text, piece)
	})
}
