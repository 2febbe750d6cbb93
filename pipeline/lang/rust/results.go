package rust

import (
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/testrun"
)

// libtest reads what `cargo test` prints.
type libtest struct {
	testrun.Tally
	suite string
	// open counts the test programs that began and gave no summary.
	open int
	// waiting is a test that printed something before its result.
	waiting string
	// failed is the test whose output is being shown.
	failed *evidence.Test
}

func (l *libtest) Read(line string) {
	switch text := strings.TrimLeft(line, " "); {
	case strings.HasPrefix(text, "Running ") && strings.Contains(text, ".rs ("):
		l.suite, _, _ = strings.Cut(strings.TrimPrefix(text[len("Running "):], "unittests "), " (")
	case strings.HasPrefix(text, "Doc-tests "):
		l.suite = text
	case strings.HasPrefix(line, "error: could not compile"):
		l.Ran = l.Ran || strings.Contains(line, " test)")
	case strings.HasPrefix(line, "running ") && (strings.HasSuffix(line, " tests") || line == "running 1 test"):
		l.Ran = l.Ran || l.suite != ""
		l.open++
	case strings.HasPrefix(line, "test result: "):
		l.Ran = true
		l.open, l.failed = l.open-1, nil
		l.readSummary(line)
	case l.open > 0 && strings.HasPrefix(line, "test "):
		l.readTest(line[len("test "):])
	case l.waiting != "" && (line == "ok" || line == "FAILED"):
		l.readTest(l.waiting + " ... " + line)
	case strings.HasPrefix(line, "error: test failed, to rerun"):
		// A program with a harness of its own may name no test.
		if !slices.ContainsFunc(l.Tests, func(t evidence.Test) bool { return t.Suite == l.suite && t.Outcome == evidence.Failed }) && l.open == 0 {
			l.Add(evidence.Test{Suite: l.suite, Name: "all tests", Outcome: evidence.Failed})
		}
	case strings.HasPrefix(line, "---- "), line == "failures:":
		name, _, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(line, "---- "), " stdout ----"), " (line ")
		l.failed = nil
		if i := slices.IndexFunc(l.Tests, func(t evidence.Test) bool { return t.Suite == l.suite && t.Name == name }); i >= 0 {
			l.failed = &l.Tests[i]
		}
	case l.failed != nil && text != "" && !strings.HasPrefix(line, "note: run with"):
		testrun.Note(&l.failed.Message, line)
	}
}

func (l *libtest) readTest(line string) {
	name, result, found := strings.Cut(line, " ...")
	if !found {
		return
	}
	name, result, l.waiting = strings.TrimSuffix(name, " - should panic"), strings.TrimSpace(result), ""
	// The line of a documentation test changes with every edit above it.
	name, _, _ = strings.Cut(name, " (line ")
	test := evidence.Test{Suite: l.suite, Name: name}
	switch {
	case result == "ok":
		test.Outcome = evidence.Passed
	case result == "FAILED":
		test.Outcome = evidence.Failed
	case strings.HasPrefix(result, "ignored"):
		test.Outcome = evidence.Skipped
	default:
		l.waiting = name
		return
	}
	l.Add(test)
}

// readSummary stands in for the tests under --quiet, which names none.
func (l *libtest) readSummary(line string) {
	switch {
	case len(l.Tests) > 0 && l.suite != "":
	case strings.Contains(line, "FAILED."):
		l.Add(evidence.Test{Name: "all tests", Outcome: evidence.Failed})
	case !strings.Contains(line, ". 0 passed"):
		l.Add(evidence.Test{Name: "all tests", Outcome: evidence.Passed})
	}
}

func (l *libtest) Results() testrun.Tally {
	l.Crashed = l.open > 0
	return l.Tally
}
