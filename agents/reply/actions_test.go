package reply

import (
	"reflect"
	"strings"
	"testing"

	"assay/agents/edit"
	"assay/agents/llm"
)

const solution = "func Area(w, h int) int {\n\treturn w * h\n}\n"

var area = Files{Sole: "shape/area.go", Paths: []string{"shape/area.go", "a/index.js"}}

// ticks lets a fixture spell a fence as three apostrophes.
func ticks(text string) string { return strings.ReplaceAll(text, "'''", "```") }

func written(file, text string) Action {
	return editing(edit.Edit{Kind: edit.Write, Path: file, Text: ticks(text)})
}

func replaced(file, old, text string, line int) Action {
	return editing(edit.Edit{Kind: edit.Replace, Path: file, Old: ticks(old), Text: ticks(text), Line: line})
}

func TestEveryShapeOfReplyGivesTheSolution(t *testing.T) {
	fenced := "'''go\n" + solution + "'''\n"
	for name, text := range map[string]string{
		"as asked":            "FILE: shape/area.go\n" + fenced,
		"no path":             fenced,
		"path in a heading":   "### `shape/area.go`\n\n" + fenced,
		"path on the fence":   "'''go:shape/area.go\n" + solution + "'''",
		"path in a comment":   "'''go\n// shape/area.go\n" + solution + "'''",
		"marker in the fence": "'''go\nFILE: shape/area.go\n" + solution + "'''",
		"marker and no fence": "Sure.\nFILE: ./shape/area.go\n" + solution,
		"bare code":           solution,
		"untagged":            "'''\n" + solution + "'''",
		"tagged golang":       "'''Golang\n" + solution + "'''",
		"tildes":              "~~~go\n" + solution + "~~~",
		"indented":            "1. Write:\n   " + strings.ReplaceAll(fenced, "\n", "\n   "),
		"never closed":        "'''go\n" + solution,
		"CRLF":                strings.ReplaceAll(fenced, "\n", "\r\n"),
		"usage and output":    fenced + "Use it:\n'''go\nfunc main() { println(Area(2, 3)) }\n'''\n'''go\nn := Area(2, 3)\n'''\nOutput:\n'''\n6\n'''\n'''bash\ngo test\n'''",
		"an unlabelled test":  fenced + "'''go\nfunc TestArea(t *testing.T) {}\n'''",
		"a printed call":      `<tool_call>{"name":"write","arguments":{"path":"shape/area.go","content":"func Area(w, h int) int {\n\treturn w * h\n}"}}</tool_call>`,
		"a call in tags":      "<function=write>\n<parameter=path>\nshape/area.go\n</parameter>\n<parameter=content>\n" + solution + "</parameter>\n</function>",
	} {
		if got := Actions(ticks(text), area, false); !reflect.DeepEqual(got, []Action{written("shape/area.go", solution)}) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestActions(t *testing.T) {
	page, python := "# Use\n\n'''\nrun\n'''\n\n'''sh\nstop\n'''\n\nDone.\n", "HELP = \"\"\"\n'''\nx\n'''\n\"\"\"\n"
	for name, c := range map[string]struct {
		text string
		want []Action
	}{
		"prose":               {"I would be glad to help.", nil},
		"the path as given":   {"FILE: b/index.js\n'''js\nx()\n'''", []Action{written("b/index.js", "x()\n")}},
		"fences in a page":    {"FILE: README.md\n'''markdown\n" + page + "'''\nDONE", []Action{written("README.md", page), {Verb: Done}}},
		"a fence in a string": {"FILE: a.py\n'''python\n" + python + "'''\n", []Action{written("a.py", python)}},
		"replacements": {"FILE: a.md\n'''\n<<<<<<< SEARCH\n'''\n=======\nb\n>>>>>>> REPLACE\n<<<<<<< SEARCH\nc\n=======\n>>>>>>> REPLACE\n'''",
			[]Action{replaced("a.md", "'''\n", "b\n", 0), replaced("a.md", "c\n", "", 0)}},
		"a replacement with no fence": {"FILE: a.md\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n", []Action{replaced("a.md", "a\n", "b\n", 0)}},
		"a diff": {"'''diff\n--- a/x.py\n+++ b/x.py\n@@ -3,2 +3,2 @@\n a\n-b\n+c\n--- /dev/null\n+++ b/y.py\n@@ -0,0 +1 @@\n+d\n'''",
			[]Action{replaced("x.py", "a\nb\n", "a\nc\n", 3), written("y.py", "d\n")}},
		"a diff under a path": {"FILE: x.py\n'''python\n@@ -3 +3 @@\n-b\n+c\n'''", []Action{replaced("x.py", "b\n", "c\n", 3)}},
		"questions": {"READ: a.go Box.Size\n**READ:** `a.go:10-40`\nSEARCH: no such, thing\nRUN: `go test ./...`", []Action{
			{Verb: Read, Path: "a.go", Name: "Box.Size"}, {Verb: Read, Path: "a.go", Line: 10, End: 40}, {Verb: Search, Text: "no such, thing"}, {Verb: Run, Text: "go test ./..."}}},
		"fenced questions": {"'''\nREAD: a.go\n'''\n", []Action{{Verb: Read, Path: "a.go"}}},
		"remove and rename": {"REMOVE: a.go old\nRENAME: a -> b", []Action{
			editing(edit.Edit{Kind: edit.Remove, Path: "a.go", Name: "old"}), {Verb: Rename, Name: "a", Text: "b"}}},
		"cannot":             {"**CANNOT:** the examples disagree", []Action{{Verb: Cannot, Text: "the examples disagree"}}},
		"a manifest is text": {"FILE: package.json\n'''json\n{\"name\": \"read\"}\n'''", []Action{written("package.json", "{\"name\": \"read\"}\n")}},
	} {
		if got := Actions(ticks(c.text), area, false); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	for want, got := range map[string][]Action{
		"half way":          Actions(ticks("FILE: a.go\n'''go\n"+solution), area, true),
		"does not end":      Actions(ticks("FILE: a.go\n'''go\n<<<<<<< SEARCH\na\n=======\nb\n'''"), area, false),
		"names no file":     Actions(ticks("'''\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n'''"), Files{}, false),
		"begins with none":  Actions(ticks("FILE: a.go\n'''diff\n@@\nfunc a() {\n+b\n'''"), area, false),
		"not JSON":          Actions(`<tool_call>{"name":"read","arguments":{`, area, false),
		"lacks an argument": {Call(llm.ToolCall{Name: "edit", Arguments: `{"path":"a.go","old":"a"}`})},
		"no tool bash":      {Call(llm.ToolCall{Name: "bash"})},
	} {
		if len(got) != 1 || got[0].Verb != Malformed || !strings.Contains(got[0].Text, want) {
			t.Errorf("%s: got %+v", want, got)
		}
	}
}

func TestAStreamIsStopped(t *testing.T) {
	shown, talk := "a\nb\nc\nd\n", strings.Repeat("This multiplies the sides of the rectangle.\n", 12)
	for text, want := range map[string]string{"x\n  a\n b\nc\n": "copied 3 lines", "a\nb\nx\n": ""} {
		if got := Copies(text, shown, 3); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%q: got %q", text, got)
		}
	}
	sent := ticks("FILE: a.go\n'''go\n" + solution + "'''\n")
	if !Rambles(sent+talk) || Rambles(sent) || Rambles(talk) || Rambles(sent+ticks("'''go\n/*")+talk) {
		t.Error("only long prose after the code rambles")
	}
}

func TestJSON(t *testing.T) {
	for _, text := range []string{`{"n":1}`, `Here: {"n":1} and so on`, ticks("As {asked}:\n'''json\n{\"n\":1}\n'''")} {
		if got, err := JSON[struct{ N int }](text); err != nil || got.N != 1 {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	if _, err := JSON[struct{ N int }](`{"n":`); err == nil {
		t.Error("half an object was accepted")
	}
}

func FuzzAnEditHasAPath(f *testing.F) {
	f.Add(ticks("FILE: shape/area.go\n'''go\n" + solution + "'''\nREMOVE: a.py x\n"))
	f.Add(ticks("  '''python a.py\n  # FILE: b.md\n<<<<<<< SEARCH\n=======\nx\n>>>>>>> REPLACE"))
	f.Add("FILE: a\n\n--- a\n+++ b\n@@\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, a := range Actions(text, area, false) {
			if a.Verb == Edit && a.Edit.Path == "" {
				t.Errorf("an edit to no file: %+v", a)
			}
		}
	})
}
