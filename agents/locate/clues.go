package locate

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/pipeline/lang"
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

// strength is how sure it is that the text means a declaration, and not a word or a variable.
func (m *mention) strength(name string) float64 {
	switch {
	case m == nil || len(name) < 2 || stopWords[name] && !m.asCode:
		return 0
	case m.asCode:
		return 1
	case isUpper(name[0]):
		return 0.6
	}
	return 0.3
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

// mentionsIn reads a text, and the names and examples that go with it.
func mentionsIn(text string, names, examples []string) map[string]*mention {
	text = strings.TrimSpace(text) + "\n`" + strings.Join(names, " ") + " `\n    " + strings.Join(examples, "\n    ")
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

// noise is what a bug report has from its form: instructions, and the versions of packages.
var noise = regexp.MustCompile(`(?s:<!--.*?-->)|(?m:^[ \t]*[\w.-]+(?:[ \t]+|==)\d+(?:\.\w+)+\S*[ \t\r]*$)`)

func withoutNoise(text string) string { return noise.ReplaceAllString(text, "") }

var complaint = regexp.MustCompile(`(?im)^.*(?:error|exception|undefined|panic|cannot).*$`)

// namesIn lists the words of a program's complaints that can only be names: those in quotes, and those of several parts.
func namesIn(output string) []string {
	complaints := strings.Join(complaint.FindAllString(output, -1), "\n")
	quoted := setOf(quotations(complaints))
	return distinct(filter(identifiers(complaints), func(name string) bool {
		return quoted[name] || len(parts(name)) > 1 && !strings.HasSuffix(name, "Error")
	}))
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
			frames = append(frames, frame{f, line, lang.ShortName(m[1] + m[4])})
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
		return len(piece) >= 12 && strings.Count(piece, " ") >= 2 && strings.Contains(text, piece)
	})
}
