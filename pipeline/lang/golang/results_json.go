package golang

import (
	"encoding/json"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/testrun"
)

// goJSON reads the events of `go test -json`.
type goJSON struct {
	testrun.Tally
	packages map[string]*goPackage
	build    string
}

func (g *goJSON) Read(line string) {
	if !strings.HasPrefix(line, "{") || !strings.Contains(line, `"Action"`) {
		return
	}
	var e struct{ Action, Package, Test, Output string }
	if json.Unmarshal([]byte(line), &e) != nil {
		return
	}
	if e.Action == "build-output" {
		testrun.Note(&g.build, strings.TrimSuffix(e.Output, "\n"))
	}
	if e.Package == "" && e.Test == "" {
		return
	}
	if g.packages == nil {
		g.packages = map[string]*goPackage{}
	}
	pkg := g.packages[e.Package]
	if pkg == nil {
		pkg = &goPackage{}
		g.packages[e.Package] = pkg
	}
	outcome, isResult := goOutcome(e.Action)
	switch {
	case e.Action == "run":
		g.Ran = true
		pkg.start(e.Test)
	case e.Action == "output":
		pkg.ended = pkg.ended || e.Output == "PASS\n" || e.Output == "FAIL\n"
		pkg.resume(e.Test)
		pkg.output(strings.TrimSuffix(e.Output, "\n"))
	case isResult && e.Test != "":
		pkg.finish(e.Test, outcome)
	case isResult:
		g.Ran, pkg.loose = true, g.build+pkg.loose
		pkg.ended = pkg.ended || outcome == evidence.Passed
		pkg.closeInto(&g.Tally, e.Package, outcome == evidence.Failed)
		delete(g.packages, e.Package)
	}
}

func (g *goJSON) Results() testrun.Tally {
	for suite, pkg := range g.packages {
		pkg.closeInto(&g.Tally, suite, false)
	}
	return g.Tally
}
