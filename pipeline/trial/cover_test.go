package trial

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/pipeline/evidence"
	"assay/specs"
	"assay/worktree/patch"
)

// Each added line that ends in RAN must be found to have run, and each that ends in UNRUN not to have.
func (p project) expectCoverage(t *testing.T, checks []evidence.Check, files ...patch.File) {
	t.Helper()
	found := p.Cover(t.Context(), Layout{p.Base.Commit, files}, checks)
	for _, file := range files {
		for i, line := range strings.Split(file.Text, "\n") {
			ran := slices.ContainsFunc(found, func(f evidence.FileCoverage) bool { return f.File == file.Path && slices.Contains(f.Ran, i+1) })
			unrun := found.IsUnrun(file.Path, i+1)
			if strings.HasSuffix(line, " RAN") && !ran || strings.HasSuffix(line, " UNRUN") && !unrun || strings.HasSuffix(line, " NEITHER") && (ran || unrun) {
				t.Errorf("%s:%d is %q, and the coverage %v", file.Path, i+1, line, found)
			}
		}
	}
}

func TestCoverPython(t *testing.T) {
	p := newProject(t, pytestProbe, python)
	shout := patch.File{Path: "shout.py", Text: "def shout(s):\n    if s is None:  # RAN\n        # NEITHER\n        return ''  # UNRUN\n    return str(s).upper()  # RAN\n"}
	tool := patch.File{Path: "tool.py", Text: "import sys  # RAN\nif sys.argv[1:]:\n    print('more')  # UNRUN\n"}
	p.expectCoverage(t, []evidence.Check{{Kind: evidence.Console, Console: []specs.ConsoleStep{{Command: "python3 tool.py"}}}},
		shout, tool, patch.File{Path: "unused.py", Text: "x = 1  # UNRUN\n"})

	tool.Text = "print('out of sight')  # NEITHER\n"
	p.expectCoverage(t, nil, tool, patch.File{
		Path: "test_tool.py", Text: "import subprocess, sys\n\n\ndef test_tool():\n    subprocess.run([sys.executable, 'tool.py'], env={}, check=True)\n",
	})
}

func TestCoverGo(t *testing.T) {
	p := newProject(t, "go version", []patch.File{
		{Path: "go.mod", Text: "module m\n\ngo 1.22\n"},
		{Path: "sub/half.go", Text: "package sub\n\nfunc Half(n int) int { return n / 2 }\n"},
		{Path: "sub/half_test.go", Text: "package sub\n\nimport \"testing\"\n\nfunc TestHalf(t *testing.T) {\n\tif Half(4) != 2 {\n\t\tt.Fail()\n\t}\n}\n"},
	})
	p.expectCoverage(t, []evidence.Check{{Kind: evidence.Command, Command: "go run ./cmd"}},
		patch.File{Path: "sub/half.go", Text: "package sub\n\nfunc Half(n int) int {\n\tif n < 0 { // RAN\n\t\t// NEITHER\n\t\treturn 0 // UNRUN\n\t} // NEITHER\n\treturn n / 2 // RAN\n}\n"},
		patch.File{Path: "cmd/main.go", Text: "package main\n\nfunc main() {\n\tprintln() // RAN\n}\n"},
		patch.File{Path: "unused/unused.go", Text: "package unused\n\ntype T int // NEITHER\n\nfunc F() {\n\tprintln() // UNRUN\n}\n"})
}

func TestCoverJavaScript(t *testing.T) {
	const code = "function half(n%s) {\n  if (n < 0) { // RAN\n    // NEITHER\n    return 0; // UNRUN\n  } // NEITHER\n  return n / 2; // RAN\n}\n"
	for _, c := range []struct{ runner, file, typed, export, test string }{
		{"node --test", "half.mjs", "", "export { half };", "import test from 'node:test';\nimport { half } from './half.mjs';\n"},
		{"jest", "half.js", "", "module.exports = { half };", "const { half } = require('./half.js');\n"},
		{"vitest run", "half.ts", ": number", "export { half };", "import { test } from 'vitest';\nimport { half } from './half';\n"},
	} {
		t.Run(c.runner, func(t *testing.T) {
			tools, probe := cmp.Or(os.Getenv("ASSAY_TEST_NODE_MODULES"), t.TempDir()), "node --version"
			if name, _, _ := strings.Cut(c.runner, " "); name != "node" {
				probe = "test -d " + filepath.Join(tools, name)
			}
			p := newProject(t, probe, []patch.File{{Path: "package.json", Text: "{}"}, {Path: ".gitignore", Text: "node_modules\n"}})
			p.Config.Sandbox.Read = []string{tools}
			p.Project.Gates = []evidence.Gate{{Kind: evidence.Suite, Command: "ln -s " + tools + " node_modules; " + c.runner}}
			p.expectCoverage(t, nil,
				patch.File{Path: c.file, Text: fmt.Sprintf(code, c.typed) + c.export + "\n"},
				patch.File{Path: "unloaded.js", Text: "console.log(1); // NEITHER\n"},
				patch.File{Path: strings.Replace(c.file, ".", ".test.", 1), Text: c.test + "test('halves', () => { half(4); });\n"})
		})
	}
}
