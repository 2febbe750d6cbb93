package agents

import (
	"errors"
	"fmt"
	"testing"

	"assay/specs"
)

func TestImplementAcrossFiles(t *testing.T) {
	brief := areaBrief(t, "area.go", areaStub+"\ntype Box struct{}\n\n// legacy is old.\nfunc legacy() {}\n", "old.go", "package shape\n")
	step := brief.Plan.Steps[0]
	step.Files, step.Delete = []string{"area.go", "name.go"}, []string{"old.go"}
	roles := team(t, "AGENTS.md", "Use tabs.", ".assay/templates/client.go.tmpl", "GO SHAPE", ".assay/templates/client.py", "PYTHON SHAPE")
	seat, chat := seated(t, strong, "REMOVE: area.go legacy\nFILE: area.go\n'''go\n"+areaCode+"'''\n"+
		"FILE: name.go\n'''go\npackage main\nfunc Name() string { return strings.ToUpper(\"a\") }\n'''\n")
	files := must(roles.Implement(t.Context(), seat, brief, Order{Step: step, Fixes: []string{"got 5, want 6"}, Hint: "multiply"}))
	if len(files) != 3 || !files[2].Delete {
		t.Fatalf("got %+v", files)
	}
	contains(t, files[0].Text, "return w * h", "type Box")
	lacks(t, files[0].Text, "legacy")
	contains(t, files[1].Text, "package shape", `"strings"`)
	contains(t, chat.lastPrompt(), "Use tabs.", "GO SHAPE", "got 5, want 6", "multiply", "name.go (new)", "REMOVE:", "example.com/shape")
	lacks(t, chat.lastPrompt(), "PYTHON SHAPE")
}

func TestImplementMakesOneCallAndRefusesWhatIsUnsound(t *testing.T) {
	brief := areaBrief(t)
	for _, c := range []struct {
		reply  string
		capped bool
		want   error
	}{
		{"CANNOT: the examples disagree", false, ErrCannot},
		{"Gladly!", false, ErrUnusable},
		{"'''go\nfunc Area(w, h int) int { return w *\n'''", false, ErrUnusable},
		{"'''go\n" + areaCode, true, ErrUnusable},
		{"FILE: area_test.go\n'''go\nfunc TestArea(t *testing.T) {}\n'''", false, ErrUnusable},
	} {
		seat, chat := seated(t, strong, c.reply)
		chat.capped = c.capped
		if _, err := team(t).Implement(t.Context(), seat, brief, Order{Step: brief.Plan.Steps[0]}); !errors.Is(err, c.want) || len(chat.calls) != 1 {
			t.Errorf("%q: got %v after %d calls", c.reply, err, len(chat.calls))
		}
	}
}

func TestImplementerMayOnlyAddTests(t *testing.T) {
	brief := areaBrief(t, "area_test.go", "package shape\n\nimport \"testing\"\n\nfunc TestOld(t *testing.T) { t.Log(1) }\n")
	order := Order{Step: specs.Step{Files: []string{"area_test.go"}}}
	seat, _ := seated(t, strong, "'''go\nfunc TestNew(t *testing.T) { t.Log(2) }\n'''", "'''go\nfunc TestOld(t *testing.T) { t.Skip() }\n'''", "REMOVE: area_test.go TestOld")
	contains(t, must(team(t).Implement(t.Context(), seat, brief, order))[0].Text, "TestOld", "TestNew")
	for range 2 {
		_, err := team(t).Implement(t.Context(), seat, brief, order)
		contains(t, fmt.Sprint(err), "only add tests")
	}
}

func TestTinyRepliesAreReadContinuedOrFresh(t *testing.T) {
	brief := areaBrief(t)
	seeds := map[int]bool{}
	for candidate, text := range []string{"\n\treturn w * h", "\n\treturn w * h\n}\n\nfunc main() {", "'''go\n" + areaCode + "'''"} {
		seat, chat := seated(t, tiny, text)
		seat.Model.Continues = candidate < 2
		files := must(team(t).Implement(t.Context(), seat, brief, Order{Step: brief.Plan.Steps[0], Candidate: candidate * 15, Fixes: []string{"old fault"}}))
		if files[0].Text != areaCode || seeds[chat.calls[0].Seed] || (chat.calls[0].Prefill != "") != seat.Model.Continues {
			t.Errorf("%q: got %q from %+v", text, files[0].Text, chat.calls[0])
		}
		seeds[chat.calls[0].Seed] = true
		lacks(t, chat.lastPrompt(), "old fault")
	}
}

func TestATestThatACheckNamesIsShown(t *testing.T) {
	brief := areaBrief(t, "area_test.go", "package shape\n\nfunc TestSquare(t *testing.T) { wanted() }\n\nfunc TestOther(t *testing.T) { unrelated() }\n")
	brief.Contract.Criteria[0].Examples, brief.Contract.Criteria[0].Command = nil, "go test -run '^TestSquare$' ./..."
	seat, chat := seated(t, strong, areaCode)
	must(team(t).Implement(t.Context(), seat, brief, Order{Step: brief.Plan.Steps[0]}))
	contains(t, chat.lastPrompt(), "wanted()")
	lacks(t, chat.lastPrompt(), "unrelated()")
}

func TestANewPythonPackageGetsItsEmptyInit(t *testing.T) {
	seat, _ := seated(t, strong, "FILE: pkg/__init__.py\n'''python\n'''\nFILE: pkg/a.py\n'''python\ndef a():\n    return 1\n'''")
	files := must(team(t).Implement(t.Context(), seat, areaBrief(t), Order{Step: specs.Step{Files: []string{"pkg/__init__.py", "pkg/a.py"}}}))
	if len(files) != 2 || files[1].Path != "pkg/__init__.py" {
		t.Errorf("got %+v", files)
	}
}

func TestACommandKeepsItsMain(t *testing.T) {
	seat, _ := seated(t, strong, "FILE: cmd/area/main.go\n'''go\npackage main\n\nfunc main() { fmt.Println(6) }\n'''")
	files := must(team(t).Implement(t.Context(), seat, areaBrief(t), Order{Step: specs.Step{Files: []string{"cmd/area/main.go"}}}))
	contains(t, files[0].Text, "package main", "func main()", `"fmt"`)
}
