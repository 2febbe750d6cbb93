package lang

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testrun"
)

const (
	headLines = 15
	tailLines = 25

	maxShownLine = 400
)

// position matches where compilers and linters say a problem is:
// a.go:3:7:, a.ts(3,7):, the leading 3:7 of eslint and xo, and line=3,col=7.
var position = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\.\w+)(?::\d+){1,2}(:| -|$)|(\.\w+)\(\d+,\d+\)(:)|^\s+(?:[✖⚠]\s+)?\d+:\d+\s|,(?:line|endLine|col|endColumn)=\d+`)
})

// headingOf is the file on a line that holds nothing else: eslint's whole path, or xo's indented one.
func headingOf(line string) string {
	if path.IsAbs(line) && path.Ext(line) != "" && !position().MatchString(line) {
		return line
	}
	file, _, _ := strings.Cut(strings.TrimPrefix(line, "  "), ":")
	if strings.HasPrefix(line, "  ") && !strings.Contains(line[2:], " ") && LanguageOf(file) != "" {
		return file
	}
	return ""
}

// crashComplaint stands for all that a crashed tool printed, which differs from run to run.
const crashComplaint = "the tool itself crashed"

// excerpt keeps the start and end of some output, and its lines with positions.
type excerpt struct {
	head, tail []string
	count      int
	located    []string
	// file is the last path on a line of its own, under which eslint lists positions.
	file string
	// compileErrors is set by a line with which Go or Rust gives up on a build.
	compileErrors bool
	// hasTrace is set by a frame of Node's stack inside a package.
	hasTrace bool
}

func (e *excerpt) add(line string) {
	if line == "" {
		return
	}
	line = line[:min(len(line), maxShownLine)]
	// Rust's warnings can fill the excerpt before its first error comes.
	const rustError = "error["
	if strings.HasPrefix(line, rustError) && len(e.head) > 0 && !strings.HasPrefix(e.head[0], rustError) {
		e.head, e.tail, e.count = nil, nil, 0
	}
	if len(e.head) < headLines {
		e.head = append(e.head, line)
	} else {
		e.tail = append(e.tail[max(0, len(e.tail)+1-tailLines):], line)
		e.count++
	}
	if strings.HasPrefix(line, "go: ") && !strings.HasPrefix(line, "go: warning") || strings.HasPrefix(line, "error: could not compile") {
		e.compileErrors = true
	}
	if strings.HasPrefix(line, "    at ") && strings.Contains(line, "node_modules/") {
		e.hasTrace = true
	}
	// Searching stops on a flood of output, where it would take most of the time.
	if len(e.located) >= testrun.MaxComplaints || e.count >= 50*testrun.MaxComplaints {
		return
	}
	if file := headingOf(line); file != "" {
		e.file = file
	} else if strings.ContainsAny(line, ":(") && position().MatchString(line) {
		e.located = append(e.located, e.withFile(line))
	}
}

// withFile puts the file in the place of a position that names none.
func (e *excerpt) withFile(line string) string {
	if at := position().FindStringIndex(line); e.file != "" && at[0] == 0 && line[0] == ' ' {
		return e.file + ": " + line[at[1]:]
	}
	return strings.Clone(line)
}

func (e *excerpt) lines() []string {
	if e.count > tailLines {
		return slices.Concat(e.head, []string{"..."}, e.tail)
	}
	return slices.Concat(e.head, e.tail)
}

func (e *excerpt) text() string {
	text := strings.Join(e.lines(), "\n")
	if len(text) > testrun.MaxDetail {
		text = text[:testrun.MaxDetail/3] + "\n...\n" + text[len(text)-testrun.MaxDetail*3/5:]
	}
	return strings.ToValidUTF8(text, "")
}

// errors is the output without the frames of Node's own stack.
func (e *excerpt) errors() string {
	lines := slices.DeleteFunc(e.lines(), func(line string) bool { return strings.HasPrefix(line, "    at ") })
	return testrun.Clip(strings.Join(lines, "\n"), testrun.MaxMessage)
}

// complaints keeps repeats, so that one more of an old complaint is still new.
// Output with no position in it is taken as it is, without its numbers.
func (e *excerpt) complaints() []string {
	var complaints []string
	for _, line := range e.located {
		complaints = append(complaints, strings.Join(strings.Fields(position().ReplaceAllString(line, "$1$2$3$4")), " "))
	}
	if len(complaints) > 0 {
		return complaints
	}
	for _, line := range e.lines() {
		complaints = append(complaints, strings.Join(strings.FieldsFunc(line, func(r rune) bool { return spell.IsDigit(r) || r == ' ' }), " "))
	}
	return complaints
}

// lacksRunner recognises a missing program where the exit code does not: under
// make, and from `python -m`.
func (e *excerpt) lacksRunner() bool {
	return slices.ContainsFunc(e.lines(), func(line string) bool {
		return strings.HasPrefix(line, "make") && strings.HasSuffix(line, "Error 127") || strings.HasSuffix(line, ": No module named pytest")
	})
}

var lacksPackage = regexp.MustCompile(`(?i)no module named|cannot find (module|package) '[^.]|no required module provides|unlinked crate|undeclared crate`)

// LacksPackage reports whether output has the error for a package that is not installed.
func LacksPackage(output string) bool { return lacksPackage.MatchString(output) }
