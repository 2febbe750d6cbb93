package testrun

import (
	"cmp"
	"strconv"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/spell"
)

// TAP reads the Test Anything Protocol. Lines that merely begin with "ok" are
// not taken for it: it takes a version line or a plan.
type TAP struct {
	Tally
	// IsTestFile tells a test file from the name of a test.
	IsTestFile         func(name string) bool
	versioned, planned bool
	// expected and points count at the top level only.
	expected, points int
	// last is held back until its diagnostics have been read.
	last *evidence.Test
}

func (t *TAP) Read(line string) {
	text := strings.TrimLeft(line, " ")
	top := len(text) == len(line)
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
	case text == "ok" || text == "not ok" || strings.HasPrefix(text, "ok ") || strings.HasPrefix(text, "not ok "):
		if top {
			t.points++
		}
		t.flush()
		t.last = t.point(text, t.points)
	case t.last == nil:
	case text == "type: 'suite'" && t.last.Outcome == evidence.Passed:
		t.last = nil
	case t.last.Outcome == evidence.Failed && (!top || strings.HasPrefix(line, "#")):
		Note(&t.last.Message, text)
	}
}

// point is nil for a file that node reports as a test because it holds none.
func (t *TAP) point(text string, number int) *evidence.Test {
	text, failed := strings.CutPrefix(text, "not ")
	text = strings.TrimLeft(strings.TrimPrefix(text, "ok"), " ")
	text = strings.TrimPrefix(strings.TrimLeft(strings.TrimLeftFunc(text, spell.IsDigit), " "), "- ")
	name, directive, _ := strings.Cut(" "+text, " # ")
	test := evidence.Test{Name: cmp.Or(strings.TrimSpace(name), strconv.Itoa(number)), Outcome: evidence.Passed}
	switch directive = strings.ToUpper(directive); {
	case strings.HasPrefix(directive, "SKIP") || strings.HasPrefix(directive, "TODO"):
		test.Outcome = evidence.Skipped
	case failed:
		test.Outcome = evidence.Failed
	case t.IsTestFile(test.Name):
		return nil
	}
	return &test
}

func (t *TAP) flush() {
	if t.last != nil {
		t.Add(*t.last)
		t.last = nil
	}
}

func (t *TAP) Results() Tally {
	t.flush()
	t.Ran = t.versioned || t.planned
	t.Crashed = t.Crashed || !t.planned || t.points != t.expected
	return t.Tally
}
