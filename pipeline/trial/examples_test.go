package trial

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/specs"
	"assay/worktree/patch"
)

// Each pair is "what the code gives | what the spec wants", and the code is a function that returns its argument.
func TestExamplesAllowRoundingAndNothingElse(t *testing.T) {
	floats := []string{"12345678901.0|12345678901.25", "12345678901.25|12345678901.0", "0.0|0.0000000001", "1.0000001|1.0"}
	for _, c := range []struct {
		probe, target, code string
		manifest            patch.File
		right, wrong        []string
	}{
		{
			pytestProbe, "calc.py", "def echo(x):\n    return x\n", patch.File{Path: "pytest.ini", Text: "[pytest]\n"},
			[]string{"0.1 + 0.2|0.3", "[0.1 + 0.2, {'a': True}]|[0.3, {'a': True}]", "4 / 2|2", "0|0", "{1: (0, 1)}|{1: (0, 1)}", "{0, 5}|{5, 0}"},
			append([]string{"False|0", "True|1", "1|True", "True|1.0", "[False]|[0]", "{'a': [1]}|{'a': [True]}", "{True: 5}|{1: 5}", "{False}|{0}", "(5, 0)|5, False",
				"[12345678901.0]|[12345678901.25]"}, floats...),
		},
		{
			"node --version", "calc.js", "export function echo(x) {\n  return x;\n}\n", patch.File{Path: "package.json", Text: `{"type": "module", "scripts": {"test": "node --test"}}`},
			[]string{"0.1 + 0.2|0.3", "{a: [0.1 + 0.2]}|{a: [0.3]}", "12345678901.15 + 0.1|12345678901.25"},
			[]string{"[false]|[0]", "'1'|1", "123456789012.0|123456789012.25", floats[0], floats[2]},
		},
		{
			"go version", "calc.go", "package calc\n\nfunc echo(x any) any { return x }\n\nfunc float(x float64) float64 { return x }\n", patch.File{Path: "go.mod", Text: "module calc\n\ngo 1.22\n"},
			[]string{"0.30000000000000004|0.3", "float(0.30000000000000004)|0.3", "[]float64{0.30000000000000004}|[0.3]"},
			append([]string{"false|0", "map[int]int{}|[]", "float(0)|0.0000000001", "[]float64{12345678901}|[12345678901.25]"}, floats...),
		},
		{
			"cargo --version", "src/lib.rs", "pub fn echo(x: f64) -> f64 {\n    x\n}\n\npub fn float(x: f32) -> f32 {\n    x\n}\n",
			patch.File{Path: "Cargo.toml", Text: "[package]\nname = \"calc\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"},
			[]string{"0.1 + 0.2|0.3", "float(0.1 + 0.6)|0.7", "float(1234567.1)|1234567.1"}, []string{floats[0], floats[2], "float(1234567.0)|1234567.25"},
		},
	} {
		t.Run(c.target, func(t *testing.T) {
			base := []patch.File{c.manifest, {Path: c.target, Text: c.code}}
			tree, paths := fstest.MapFS{}, []string{c.manifest.Path, c.target}
			for _, file := range base {
				tree[file.Path] = &fstest.MapFile{Data: []byte(file.Text)}
			}
			detected := lang.Detect(tree, paths, lang.Hints{})
			pairs := map[string][]string{"right": c.right}
			for i, pair := range c.wrong {
				pairs[fmt.Sprintf("wrong%c", 'a'+i)] = []string{pair}
			}
			for name, list := range pairs {
				file := detected.TestPath(c.target, "_"+name)
				writer := detected.TestWriter(tree, paths, c.target, file)
				base = append(base, patch.File{Path: file, Text: must(writer.Examples(writer.Name("echo", name), examplesOf(list)))})
			}
			result := newProject(t, c.probe, base).Base.Gates[0].Result
			for name, list := range pairs {
				want := map[bool]evidence.Outcome{true: evidence.Passed, false: evidence.Failed}[name == "right"]
				if !slices.ContainsFunc(result.Tests, func(test evidence.Test) bool {
					return strings.Contains(strings.ToLower(test.Name), name) && test.Outcome == want
				}) {
					t.Errorf("%q has not %s: %.600s", list, want, result.Detail)
				}
			}
		})
	}
}

func examplesOf(pairs []string) []specs.Example {
	var examples []specs.Example
	for _, pair := range pairs {
		got, want, _ := strings.Cut(pair, "|")
		example := specs.Example{Func: "echo", Call: "echo(" + got + ")", Want: want}
		if strings.HasPrefix(got, "float(") {
			example.Func, example.Call = "float", got
		}
		examples = append(examples, example)
	}
	return examples
}

func TestMoreTestsThanOneCommandCanNameAreAllRun(t *testing.T) {
	var code strings.Builder
	var checks []evidence.Check
	for i := range 300 {
		name := fmt.Sprintf("test_%d%s", i, strings.Repeat("_long", 90))
		fmt.Fprintf(&code, "    def %s(self):\n        self.assertNotEqual(%d, 299)\n", name, i)
		checks = append(checks, evidence.Check{ID: name, Kind: evidence.Example, File: "test_many.py", Test: "Many::" + name})
	}
	p := newProject(t, "python3 --version", []patch.File{{Path: "test_many.py", Text: "import unittest\n\n\nclass Many(unittest.TestCase):\n" + code.String()}})
	p.Project.Parts[0].Framework, p.Project.Parts[0].Runner = "unittest", "python3 -m unittest"
	found := must(p.Try(t.Context(), "", Layout{Commit: p.Base.Commit}, checks))
	if last := found[checks[299].ID]; found.Passed() != 299 || last.Outcome != evidence.Failed {
		t.Errorf("%d passed, and the last is %s: %.300s", found.Passed(), last.Outcome, last.Detail)
	}
}
