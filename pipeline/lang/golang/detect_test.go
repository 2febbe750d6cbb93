package golang

import (
	"slices"
	"testing"
	"testing/fstest"

	"assay/pipeline/lang/toolchain"
)

func TestANewerGoIsFetched(t *testing.T) {
	for _, c := range []struct {
		lines, setup string
		switches     bool
	}{
		{"go 1.22", "", false},
		{"go 1.999", "go version", true},
		{"go 1.22\ntoolchain go1.999.0", "go version", false},
		{"go 1.22\ntoolchain default", "", false},
	} {
		p := Go{}.Detect(toolchain.Survey{Dir: ".", Tree: fstest.MapFS{"go.mod": {Data: []byte("module m\n" + c.lines)}}})
		if p.Setup != c.setup || slices.Contains(p.Vars, "GOTOOLCHAIN=auto") != c.switches {
			t.Errorf("%q: got %+v", c.lines, p)
		}
	}
}

func TestAModuleOutsideTheWorkspaceStandsAlone(t *testing.T) {
	top := toolchain.Survey{Dir: ".", Paths: []string{"a/a.go", "b/b.go"}, Tree: fstest.MapFS{
		"go.work": {Data: []byte("use ./a")}, "a/go.mod": {Data: []byte("module a")}, "b/go.mod": {Data: []byte("module b")},
	}}
	for dir, alone := range map[string]bool{"a": false, "b": true} {
		s := top.Sub(dir)
		s.Outer = &top
		if p := (Go{}).Detect(s); slices.Contains(p.Vars, "GOWORK=off") != alone {
			t.Errorf("%s: got %+v", dir, p)
		}
	}
}
