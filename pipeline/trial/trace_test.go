package trial

import (
	"slices"
	"testing"

	"assay/pipeline/evidence"
	"assay/worktree/patch"
)

func TestAFailingCheckShowsItsLinesAndArguments(t *testing.T) {
	for _, c := range []struct {
		probe, command, want string
		// The first file's function ends at line 6. The check runs its line 3, and not its line 4.
		files []patch.File
	}{
		{"go version", "go test ./...", `b = m.Box{n:2}, s = []byte("x")`, []patch.File{
			{Path: "m.go", Text: "package m\nfunc (b Box) F(s []byte, _ int) int {\n\tif s == nil {\n\t\treturn 1\n\t}\n\treturn 0 }\n\ntype Box struct{ n int }\n"},
			{Path: "go.mod", Text: "module m\n\ngo 1.22\n"},
			{Path: "m_test.go", Text: "package m\n\nimport \"testing\"\n\nfunc TestF(t *testing.T) { t.Error(Box{2}.F([]byte(\"x\"), 0)) }\n"},
		}},
		{pytestProbe, "python3 -m pytest -q", "s = 'x', n = None", []patch.File{
			{Path: "m.py", Text: "def f(s, long, n=None):\n    'Doc.'\n    if n:\n        return 1\n\n    return 0\n"},
			{Path: "test_m.py", Text: "from m import f\n\n\ndef test_f():\n    assert f('x', list(range(99)))\n"},
		}},
		{"node --version", "node --test", `s = {"a":null}, g = a function`, []patch.File{
			{Path: "m.mjs", Text: "export function f(s, g, {x} = {}) {\n  s.b = x;\n  if (x) {\n    return 1;\n  }\n  return 0; }\n"},
			{Path: "package.json", Text: `{"scripts": {"test": "node --test"}}`},
			{Path: "m.test.mjs", Text: "import test from 'node:test';\nimport {f} from './m.mjs';\ntest('f', () => { throw f({a: null}, f); });\n"},
		}},
	} {
		t.Run(c.files[0].Path, func(t *testing.T) {
			p, file := newProject(t, c.probe, c.files), c.files[0].Path
			base, check := Layout{Commit: p.Base.Commit}, evidence.Check{Kind: evidence.Command, Command: c.command}
			lines := must(p.Lines(t.Context(), base, check, []string{file}))[file]
			if ran, known := lines[4]; !lines[3] || ran || !known {
				t.Errorf("the lines are %v", lines)
			}
			if calls := must(p.Calls(t.Context(), base, check, file, 6)); !slices.Equal(calls, []string{c.want}) {
				t.Errorf("the calls are %q", calls)
			}
		})
	}
}
