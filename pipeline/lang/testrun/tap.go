package testrun

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/pipeline/evidence"
)

// tapIndent is how far each level of subtests is indented.
const tapIndent = 4

var thrownError = regexp.MustCompile(`^\w*Error\b.*: `)

// TAP reads the Test Anything Protocol. Lines that merely begin with "ok" are
// not taken for it: it takes a version line or a plan. A subtest that is named
// as a file is a suite, any other is a test, and a test's points are its assertions.
type TAP struct {
	Tally
	// IsTestFile tells a test file from the name of a test.
	IsTestFile         func(name string) bool
	versioned, planned bool
	// expected and points count at the top level only.
	expected, points int
	open             []subtest
	// last is held back until its diagnostics have been read.
	last *tapPoint
	// inDiagnostics is set inside the block of YAML that follows last.
	inDiagnostics bool
	// field is the key of that block to which the line belongs.
	field string
	// thrown is the last error that Node printed between results.
	thrown string
}

// tapPoint is an "ok" or "not ok" line.
type tapPoint struct {
	evidence.Test
	depth int
	// isNoTest is set for a point that a filter left out, or that only groups others.
	isNoTest bool
}

type subtest struct {
	name string
	// failures is what its failed assertions said.
	failures string
	// first is the index of the first test that was reported inside it.
	first int
	// point came ahead of the subtest, as it does in the form with braces.
	point *tapPoint
}

// Read takes one line of output.
func (t *TAP) Read(line string) {
	text := strings.TrimLeft(line, " ")
	indent := len(line) - len(text)
	if t.last != nil && t.diagnoses(text, indent) {
		return
	}
	switch {
	case strings.HasPrefix(line, "TAP version "):
		t.versioned = true
	case strings.HasPrefix(line, "1.."):
		count, _, _ := strings.Cut(line[len("1.."):], " #")
		if n, err := strconv.Atoi(count); err == nil {
			t.planned, t.expected = true, t.expected+n
		}
	case strings.HasPrefix(text, "Bail out!"):
		t.Crashed = true
	case strings.HasPrefix(text, "# Subtest: "):
		t.flush()
		t.enter(indent/tapIndent, subtest{name: unescapeTAP(strings.TrimPrefix(text, "# Subtest: "))})
	case text == "ok" || text == "not ok" || strings.HasPrefix(text, "ok ") || strings.HasPrefix(text, "not ok "):
		t.readPoint(text, indent)
	case text == "{" && t.last != nil && indent == t.last.depth*tapIndent:
		t.enterBraces()
	case text == "}" && t.inBraces(indent):
		t.flush()
		t.last = t.open[indent/tapIndent].point
	case thrownError.MatchString(line):
		t.thrown = line
	case t.last != nil && t.last.Outcome == evidence.Failed && (indent > 0 || strings.HasPrefix(line, "#")) && t.last.depth == 0:
		Note(&t.last.Message, text)
	}
}

// diagnoses reads a line of the last point's YAML, in which no line is a result.
func (t *TAP) diagnoses(text string, indent int) bool {
	margin := t.last.depth*tapIndent + 2
	if indent == margin {
		t.field, _, _ = strings.Cut(text, ":")
	}
	switch {
	case indent == margin && (text == "---" || text == "..."):
		t.inDiagnostics = text == "---"
		return true
	case !t.inDiagnostics || text != "" && indent < margin:
		t.inDiagnostics = false
		return false
	case text == "type: 'suite'" && t.last.Outcome == evidence.Passed:
		t.last.isNoTest = true
	case text != "" && t.last.Outcome == evidence.Failed && !slices.Contains([]string{"at", "stack", "source"}, t.field):
		Note(&t.last.Message, text)
	}
	return true
}

func (t *TAP) readPoint(text string, indent int) {
	t.flush()
	if indent == 0 {
		t.points++
	}
	text, braces := strings.CutSuffix(text, " {")
	text, failed := strings.CutPrefix(text, "not ")
	text = strings.TrimLeft(strings.TrimPrefix(text, "ok"), " ")
	text = strings.TrimPrefix(strings.TrimLeft(strings.TrimLeft(text, "0123456789"), " "), "- ")
	name, directive, _ := strings.Cut(" "+text, " # ")
	t.last = &tapPoint{depth: indent / tapIndent}
	t.last.Name, t.last.Outcome = cmp.Or(unescapeTAP(name), strconv.Itoa(t.points)), evidence.Passed
	switch directive = strings.ToUpper(directive); {
	case strings.HasPrefix(directive, "SKIP") || strings.HasPrefix(directive, "TODO"):
		t.last.Outcome, t.last.isNoTest = evidence.Skipped, strings.HasPrefix(directive, "SKIP FILTER:")
	case failed:
		t.last.Outcome = evidence.Failed
	}
	if braces && strings.HasPrefix(directive, "TIME=") {
		t.enterBraces()
	}
}

func unescapeTAP(name string) string {
	return strings.NewReplacer(`\\`, `\`, `\#`, "#").Replace(strings.TrimSpace(name))
}

func (t *TAP) enter(depth int, s subtest) {
	s.first = len(t.Tests)
	t.open = append(t.open[:min(depth, len(t.open))], s)
}

func (t *TAP) enterBraces() {
	t.enter(t.last.depth, subtest{name: t.last.Name, point: t.last})
	t.last = nil
}

func (t *TAP) inBraces(indent int) bool {
	depth := indent / tapIndent
	return indent%tapIndent == 0 && depth < len(t.open) && t.open[depth].point != nil
}

// flush settles the last point, which closes the subtest at its depth if there is one.
func (t *TAP) flush() {
	point := t.last
	if point == nil {
		return
	}
	t.last = nil
	own, closes := subtest{first: len(t.Tests)}, point.depth < len(t.open)
	if closes {
		own, t.open = t.open[point.depth], t.open[:point.depth]
	}
	suite, names := t.place()
	switch {
	case point.isNoTest:
	case point.depth == 0 && t.IsTestFile(point.Name):
		t.closeFile(point.Test, t.Tests[own.first:])
	case !closes && len(names) > 0:
		if point.Outcome == evidence.Failed {
			Note(&t.open[len(t.open)-1].failures, point.Name+"\n"+point.Message)
		}
	default:
		name := strings.Join(append(names, point.Name), " > ")
		t.Add(evidence.Test{Suite: suite, Name: name, Outcome: point.Outcome, Message: cmp.Or(own.failures, point.Message)})
	}
}

// place gives the file and the tests that are open.
func (t *TAP) place() (suite string, names []string) {
	for i, s := range t.open {
		if i == 0 && t.IsTestFile(s.name) {
			suite = s.name
		} else {
			names = append(names, s.name)
		}
	}
	return suite, names
}

// closeFile accounts for a file that failed though none of its tests did.
func (t *TAP) closeFile(file evidence.Test, tests []evidence.Test) {
	switch {
	case file.Outcome != evidence.Failed:
	case len(tests) == 0:
		t.AddBroken(file.Name, t.thrown)
	case !slices.ContainsFunc(tests, func(test evidence.Test) bool { return test.Outcome == evidence.Failed }):
		t.Crashed = true
	}
}

// Results is all that was read.
func (t *TAP) Results() Tally {
	t.flush()
	t.Ran = t.versioned || t.planned
	t.Crashed = t.Crashed || !t.planned || t.points != t.expected
	return t.Tally
}
