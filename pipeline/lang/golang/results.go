package golang

import (
	"os"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/testrun"
)

// goPackage is the tests of one package while it runs.
type goPackage struct {
	tests   []*evidence.Test
	running map[string]*evidence.Test
	// current is the test that output belongs to.
	current *evidence.Test
	// loose is output that belongs to no test.
	loose string
	// ended is set when the testing package reached its last line.
	ended bool
}

func (p *goPackage) start(name string) {
	if len(p.tests) >= testrun.MaxTests {
		return
	}
	if p.running == nil {
		p.running = map[string]*evidence.Test{}
	}
	p.current = &evidence.Test{Name: testrun.Clip(name, testrun.MaxName), Outcome: evidence.Unfinished}
	p.tests, p.running[p.current.Name] = append(p.tests, p.current), p.current
}

func (p *goPackage) resume(name string) { p.current = p.running[testrun.Clip(name, testrun.MaxName)] }

// finish ignores a test that never started.
func (p *goPackage) finish(name string, outcome evidence.Outcome) {
	if p.resume(name); p.current == nil {
		return
	}
	delete(p.running, p.current.Name)
	if p.current.Outcome = outcome; outcome == evidence.Passed {
		p.current.Message, p.current = "", nil
	}
}

func (p *goPackage) output(line string) {
	if p.current == nil {
		testrun.Note(&p.loose, line)
		return
	}
	testrun.Note(&p.current.Message, strings.TrimPrefix(line, "    "))
}

// closeInto files the tests under suite, and leaves p ready for the next package.
func (p *goPackage) closeInto(results *testrun.Tally, suite string, failed bool) {
	for _, test := range p.tests {
		test.Suite = suite
		results.Add(*test)
	}
	if len(p.tests) > 0 && !p.ended {
		results.Crashed = true
	}
	if len(p.tests) == 0 && failed {
		results.AddBroken(suite, p.loose)
	}
	*p = goPackage{}
}

func goOutcome(word string) (evidence.Outcome, bool) {
	switch strings.ToLower(word) {
	case "pass":
		return evidence.Passed, true
	case "fail":
		return evidence.Failed, true
	case "skip":
		return evidence.Skipped, true
	default:
		return "", false
	}
}

// goStream reads the output of `go test -v=test2json`, where each package's
// lines come together and end in one that names it.
type goStream struct {
	testrun.Tally
	pkg goPackage
	// suspect is an "ok" line seen while tests ran. Either the package exited 0
	// or a test printed it, and the next marked line tells which.
	suspect string
	// builds holds the compiler's errors by package, and building is the latest.
	builds   map[string]string
	building string
}

func (g *goStream) Read(line string) {
	line, marked := strings.CutPrefix(line, string(testrun.FrameMark))
	line = testrun.Unmarked(line)
	if strings.HasPrefix(line, "ok  \t") || strings.HasPrefix(line, "FAIL\t") {
		g.readSummary(line, marked)
		return
	}
	if marked {
		g.building = ""
		g.readFrame(line)
		return
	}
	if name, ok := strings.CutPrefix(line, "# "); ok && len(g.pkg.running) == 0 && len(g.builds) < testrun.MaxComplaints {
		name, _, _ = strings.Cut(strings.TrimPrefix(name, "["), " ")
		g.building = strings.TrimSuffix(strings.TrimSuffix(name, "]"), "_test")
		return
	}
	if g.building == "" {
		g.pkg.output(line)
		return
	}
	if g.builds == nil {
		g.builds = map[string]string{}
	}
	message := g.builds[g.building]
	testrun.Note(&message, line)
	g.builds[g.building] = message
}

// readSummary takes the line that ends a package. Go marks it only where the
// package's tests ran and failed.
func (g *goStream) readSummary(line string, marked bool) {
	suite, unbuilt := summarySuite(line)
	g.building = ""
	switch {
	case marked || len(g.pkg.running) == 0 && strings.HasPrefix(line, "ok"):
		g.pkg.closeInto(&g.Tally, suite, marked)
		g.suspect = ""
	case unbuilt && len(g.pkg.running) == 0:
		g.AddBroken(suite, g.builds[suite])
	case strings.HasPrefix(line, "ok"):
		g.suspect = line
	}
}

func summarySuite(line string) (suite string, unbuilt bool) {
	_, rest, _ := strings.Cut(line, "\t")
	rest, _, _ = strings.Cut(rest, "\t")
	suite, reason, _ := strings.Cut(rest, " ")
	return testrun.Clip(suite, testrun.MaxName), strings.HasSuffix(reason, " failed]")
}

func (g *goStream) settle() {
	suite, _ := summarySuite(g.suspect)
	g.pkg.closeInto(&g.Tally, suite, false)
	g.suspect = ""
}

func (g *goStream) readFrame(line string) {
	fields := strings.Fields(line)
	isEnd := line == "PASS" || line == "FAIL"
	startsTop := len(fields) == 3 && fields[1] == "RUN" && !strings.Contains(fields[2], "/")
	if g.suspect != "" && (isEnd || startsTop) {
		g.settle()
	}
	g.suspect = ""
	switch {
	case isEnd:
		g.pkg.ended, g.pkg.current = true, nil
	case len(fields) < 3:
	case fields[1] == "RUN":
		g.pkg.start(fields[2])
	case fields[0] == "===":
		g.pkg.resume(fields[2])
	default:
		if outcome, ok := goOutcome(strings.TrimSuffix(fields[1], ":")); ok {
			g.pkg.finish(fields[2], outcome)
		}
	}
}

func (g *goStream) Results() testrun.Tally {
	g.settle()
	g.Ran = true
	return g.Tally
}

// readGoCopy reads the copy that the hook keeps when go test's output is piped
// or redirected.
func readGoCopy(file string) testrun.Tally {
	copied, err := os.Open(file)
	if err != nil {
		return testrun.Tally{}
	}
	defer copied.Close()
	var (
		stream  goStream
		events  goJSON
		pending []byte
	)
	for buffer := make([]byte, 64<<10); err == nil; {
		var n int
		n, err = copied.Read(buffer)
		testrun.SplitLines(&pending, buffer[:n], func(line string) {
			stream.Read(line)
			events.Read(line)
		})
	}
	results := stream.Results()
	if len(results.Tests) == 0 {
		results.Merge(events.Results())
	}
	return results
}
