package toolchain

import (
	"encoding/json"
	"strings"

	"assay/pipeline/evidence"
)

// goJSON reads the events of `go test -json`.
type goJSON struct {
	tally
	packages map[string]*goPackage
	build    string
}

func (g *goJSON) read(line string) {
	if !strings.HasPrefix(line, "{") || !strings.Contains(line, `"Action"`) {
		return
	}
	var e struct{ Action, Package, Test, Output string }
	if json.Unmarshal([]byte(line), &e) != nil {
		return
	}
	if e.Action == "build-output" {
		note(&g.build, strings.TrimSuffix(e.Output, "\n"))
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
		g.ran = true
		pkg.start(e.Test)
	case e.Action == "output":
		pkg.ended = pkg.ended || e.Output == "PASS\n" || e.Output == "FAIL\n"
		pkg.resume(e.Test)
		pkg.output(strings.TrimSuffix(e.Output, "\n"))
	case isResult && e.Test != "":
		pkg.finish(e.Test, outcome)
	case isResult:
		g.ran, pkg.loose = true, g.build+pkg.loose
		pkg.ended = pkg.ended || outcome == evidence.Passed
		pkg.closeInto(&g.tally, e.Package, outcome == evidence.Failed)
		delete(g.packages, e.Package)
	}
}

func (g *goJSON) results() tally {
	for suite, pkg := range g.packages {
		pkg.closeInto(&g.tally, suite, false)
	}
	return g.tally
}
