package reply

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"assay/pipeline/lang"
	"assay/worktree/patch"
)

const (
	stub     = "package shape\n\nfunc Area(w, h int) int {\n\tpanic(\"todo\")\n}\n"
	solution = "func Area(w, h int) int {\n\treturn w * h\n}\n"
)

var area = []Target{{Path: "shape/area.go", Current: stub, Names: []string{"Area"}}}

// ticks lets a fixture spell a fence as three apostrophes.
func ticks(text string) string { return strings.ReplaceAll(text, "'''", "```") }

func TestEveryShapeOfReplyGivesTheSolution(t *testing.T) {
	fenced := "'''go\n" + solution + "'''\n"
	draft := "'''go\nfunc Area(w, h int) int { return w + h }\n'''\n"
	for name, text := range map[string]string{
		"as asked":              "FILE: shape/area.go\n" + fenced,
		"no path":               fenced,
		"path in a heading":     "### `shape/area.go`\n\n" + fenced,
		"path in a sentence":    "Here is the new shape/area.go, e.g. for v1.2:\n" + fenced,
		"path on the fence":     "'''go:shape/area.go\n" + solution + "'''",
		"path in a comment":     "'''go\n// shape/area.go\n" + solution + "'''",
		"marker in the fence":   "'''go\nFILE: shape/area.go\n" + solution + "'''",
		"marker and no fence":   "Sure.\nFILE: shape/area.go\n" + solution,
		"bare code":             solution,
		"closing fence alone":   solution + "'''\n",
		"untagged":              "'''\n" + solution + "'''",
		"tagged golang":         "'''golang\n" + solution + "'''",
		"tagged in capitals":    "'''Go\n" + solution + "'''",
		"tildes":                "~~~go\n" + solution + "~~~",
		"indented":              "1. Write:\n   " + strings.ReplaceAll(fenced, "\n", "\n   "),
		"never closed":          "'''go\n" + solution,
		"CRLF":                  strings.ReplaceAll(fenced, "\n", "\r\n"),
		"usage and output":      fenced + "Use it:\n'''go\nfunc main() { println(Area(2, 3)) }\n'''\n'''go\nn := Area(2, 3)\n'''\nOutput:\n'''\n6\n'''\n'''bash\ngo test\n'''",
		"input restated first":  "You have:\n'''go\n" + stub + "'''\nIt becomes:\n" + fenced,
		"input restated last":   fenced + "It was:\n'''go\n" + stub + "'''\n",
		"a draft first":         draft + "No, rather:\n" + fenced,
		"drafts while thinking": "<think>\n" + draft + "CANNOT: hmm\n</think>\n" + fenced,
		"thinking left open":    draft + "</think>\n" + fenced,
		"wrong folder":          "FILE: src/area.go\n" + fenced,
		"wrong name":            "FILE: solution.go\n" + fenced,
		"a test nobody wanted":  fenced + "FILE: shape/area_test.go\n'''go\nfunc TestArea(t *testing.T) {}\n'''",
		"an unlabelled test":    fenced + "'''go\nfunc TestArea(t *testing.T) {}\n'''",
		"another file":          fenced + "FILE: cmd/demo.go\n'''go\nfunc demo() {}\n'''",
		"renamed by case":       strings.Replace(fenced, "Area", "area", 1),
		"renamed outright":      strings.Replace(fenced, "Area", "Surface", 1),
	} {
		got := ReadChange(ticks(text), area)
		if want := []patch.Edit{{Path: "shape/area.go", Text: solution}}; !reflect.DeepEqual(got.Edits, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestProseAndJunkGiveNoEdit(t *testing.T) {
	targets := append([]Target{{Path: "notes.txt"}}, area...)
	for _, text := range []string{"", "I would be glad to help.", "<think>\n'''go\n" + solution, "FILE: ../../etc/x.conf\n'''\nx\n'''", "'''go\n" + stub + "'''"} {
		if got := ReadChange(ticks(text), targets); len(got.Edits) > 0 {
			t.Errorf("%q gave %+v", text, got.Edits)
		}
	}
}

func TestSeveralFiles(t *testing.T) {
	targets := []Target{{Path: "a.py", Names: []string{"one"}}, {Path: "b.py", Names: []string{"two"}}}
	want := []patch.Edit{{Path: "a.py", Text: "def one():\n    return 1\n"}, {Path: "b.py", Text: "def two():\n    return 2\n"}}
	for _, layout := range []string{
		"FILE: a.py\n'''python\n%s'''\n**FILE: b.py**\n'''python\n%s'''",
		"'''python\n# File: a.py\n%s\n# File: b.py\n%s'''",
		"'''python\n%s'''\n'''python\n%s'''",
		"FILE: a.py\n%s\nFILE: b.py\n%s",
	} {
		if got := ReadChange(ticks(fmt.Sprintf(layout, want[0].Text, want[1].Text)), targets); !reflect.DeepEqual(got.Edits, want) {
			t.Errorf("%q: got %+v", layout, got.Edits)
		}
	}
}

func TestTextFiles(t *testing.T) {
	page := ticks("# Use\n\n'''sh\nrun\n'''\n\nDone.\n")
	targets := []Target{{Path: "README.md"}, {Path: "ci.yml", Current: "a: 1\n"}}
	got := ReadChange(ticks("FILE: README.md\n'''markdown\n"+page+"'''\nFILE: ci.yml\n'''yaml\n<<<<<<< SEARCH\na: 1\n=======\nfile: x.txt\n>>>>>>> REPLACE\n'''"), targets)
	want := []patch.Edit{{Path: "README.md", Text: page}, {Path: "ci.yml", Old: "a: 1\n", Text: "file: x.txt\n"}}
	if !reflect.DeepEqual(got.Edits, want) {
		t.Errorf("got %+v", got.Edits)
	}
}

func TestASnippetNeverReplacesATextFile(t *testing.T) {
	got := ReadChange(ticks("FILE: lib.rs\nIt adds.\n'''rust\nfn add() {}\n'''\nUse it:\n'''rust\nadd();\n'''"), []Target{{Path: "lib.rs"}})
	if want := []patch.Edit{{Path: "lib.rs", Text: "fn add() {}\n"}}; !reflect.DeepEqual(got.Edits, want) {
		t.Errorf("got %+v", got.Edits)
	}
	got = ReadChange(ticks("It prints:\n'''\n6\n'''"), append([]Target{{Path: "README.md"}}, area...))
	if len(got.Edits) > 0 {
		t.Errorf("got %+v", got.Edits)
	}
}

func TestRemoveAndCannot(t *testing.T) {
	got := ReadChange("REMOVE: shape/area.go old, Box.Size\nREMOVE: other.go x\n", area)
	if want := []patch.Removal{{Path: "shape/area.go", Name: "old"}, {Path: "shape/area.go", Name: "Box.Size"}}; !reflect.DeepEqual(got.Remove, want) || len(got.Edits) > 0 {
		t.Errorf("got %+v", got)
	}
	if got := ReadChange("**CANNOT:** the examples disagree", area); got.Cannot != "the examples disagree" {
		t.Errorf("got %+v", got)
	}
}

func TestFinished(t *testing.T) {
	talk := strings.Repeat("This multiplies the sides.\n", 12)
	for text, want := range map[string]bool{
		"'''go\n" + solution + "'''\n" + talk:          true,
		"'''go\n" + solution + "'''\n":                 false,
		"'''go\n" + stub + "'''\n" + talk:              false,
		"'''go\nfunc helper() {}\n'''\n" + talk:        false,
		"<think>\n'''go\n" + solution + "'''\n" + talk: false,
		"'''go\n" + solution + "'''\n'''go\n/*" + talk: false,
	} {
		if got := Finished(ticks(text), area); got != want {
			t.Errorf("Finished(%q) = %v", text, got)
		}
	}
}

func TestFunctionEnds(t *testing.T) {
	for _, c := range []struct {
		language    lang.Language
		begun, rest string
		want        string
		ended       bool
	}{
		{lang.Go, "func F() {", "\n\tif x {\n\t}\n}\n\nfunc main() {", "func F() {\n\tif x {\n\t}\n}\n", true},
		{lang.Python, "def f():", "\n    a = 1\n\n    return a\nprint(f())", "def f():\n    a = 1\n\n    return a\n", true},
		{lang.Python, "def f():", "\n    return", "def f():\n    return", false},
	} {
		if got, ended := Function(c.begun, c.rest, c.language); got != c.want || ended != c.ended {
			t.Errorf("got %q, %v; want %q", got, ended, c.want)
		}
	}
}

func TestJSON(t *testing.T) {
	for _, text := range []string{`{"n":1}`, `<think>{"n":2}</think>Here: {"n":1} and so on`, ticks("As {asked}:\n'''json\n{\"n\":1}\n'''")} {
		if got, err := JSON[struct{ N int }](text); err != nil || got.N != 1 {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	if _, err := JSON[struct{ N int }](`{"n":`); err == nil {
		t.Error("half an object was accepted")
	}
}

func FuzzEditsStayOnTargets(f *testing.F) {
	f.Add(ticks("FILE: shape/area.go\n'''go\n" + solution + "'''\nREMOVE: a.py x\n"))
	f.Add(ticks("  '''python a.py\n  # FILE: b.md\n<<<<<<< SEARCH\n=======\nx\n>>>>>>> REPLACE"))
	targets := append([]Target{{Path: "a.py", Names: []string{"f"}}, {Path: "b.md"}}, area...)
	f.Fuzz(func(t *testing.T, text string) {
		for _, edit := range ReadChange(text, targets).Edits {
			if !isTarget(edit.Path, targets) {
				t.Errorf("an edit to %q", edit.Path)
			}
		}
	})
}
