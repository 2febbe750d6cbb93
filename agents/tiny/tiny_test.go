package tiny

import (
	"slices"
	"strings"
	"testing"

	"assay/agents/llm"
	"assay/specs"
)

func TestAGistKeepsAGoalThatSaysWhatToDo(t *testing.T) {
	c := specs.Contract{Goal: "Halve a number.", Files: []string{"half.py"}, Context: []specs.Section{{Text: "Round down."}}}
	contains(t, Gist(c), "Halve a number. Round down.")
	c.Goal = "Implement it in `half.py`."
	if got := Gist(c); got != "Round down." {
		t.Errorf("got %q", got)
	}
}

func TestAWrappedLineIsOneSentence(t *testing.T) {
	got := Sentences("Limits\nA request may hold\nten parcels. It is\nsigned.\n- no cache")
	if want := []string{"Limits", "A request may hold ten parcels", "It is signed", "no cache"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAFunctionIsCutAtItsEnd(t *testing.T) {
	for _, c := range []struct{ file, first, rest, want string }{
		{"a.go", "func F() {", "\n\tif x {\n\t}\n}\n\nfunc main() {", "func F() {\n\tif x {\n\t}\n}\n```"},
		{"a.go", "func F() {", "\n\treturn 1", "\treturn 1\n}\n```"},
		{"a.py", "def f():", "\n    a = 1\n\n    return a\nprint(f())", "\n    return a\n```"},
	} {
		contains(t, must(Continuation{File: c.file, First: c.first, Continues: true}.Text(llm.Reply{Text: c.rest})), c.want)
	}
}

func must(text string, err error) string {
	if err != nil {
		return err.Error()
	}
	return text
}

func contains(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%q is missing from %q", want, text)
	}
}
