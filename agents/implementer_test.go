package agents

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"assay/agents/locate"
	"assay/specs"
	"assay/worktree/patch"
)

// bench passes any files that multiply.
type bench struct {
	tried int
	trail Trail
	calls []string
}

func (b *bench) Follow([]patch.File, []string) (Trail, error) { return b.trail, nil }

func (b *bench) Calls([]patch.File, locate.Place) ([]string, error) { return b.calls, nil }

func (b *bench) Try(files []patch.File) ([]string, error) {
	if b.tried++; strings.Contains(fmt.Sprint(files), "w * h") {
		return nil, nil
	}
	return []string{"got 5, want 6"}, nil
}

func (*bench) Run(files []patch.File, command string) (string, error) {
	return fmt.Sprintf("ran %s on %d files", command, len(files)), nil
}

func orderOf(brief Brief) Order { return Order{Step: brief.Plan.Steps[0], Round: 1, Bench: &bench{}} }

const (
	areaReply = "FILE: area.go\n'''go\n" + areaCode + "'''\n"
	sumReply  = "FILE: area.go\n'''go\nfunc Area(w, h int) int { return w + h }\n'''\n"
)

func TestAnEasyTaskTakesOneReplyAcrossFiles(t *testing.T) {
	brief := areaBrief(t, "area.go", areaStub+"\ntype Box struct{}\n\n// legacy is old.\nfunc legacy() {}\n", "old.go", "package shape\n")
	order := orderOf(brief)
	order.Step.Files, order.Step.Delete, order.Faults, order.Hint = []string{"area.go", "name.go"}, []string{"old.go"}, []string{"it panics"}, "multiply"
	roles := team(t, "AGENTS.md", "Use tabs.", ".assay/templates/client.go.tmpl", "GO SHAPE", ".assay/templates/client.py", "PYTHON SHAPE")
	seat, chat := seated(t, strong, "REMOVE: area.go legacy\n"+areaReply+"FILE: name.go\n'''go\npackage main\nfunc Name() string { return strings.ToUpper(\"a\") }\n'''\n")
	files := must(roles.Implement(t.Context(), seat, brief, order)).Files
	if len(files) != 3 || !files[0].Delete || len(chat.calls) != 1 {
		t.Fatalf("got %+v after %d calls", files, len(chat.calls))
	}
	contains(t, files[1].Text, "return w * h", "type Box")
	lacks(t, files[1].Text, "legacy")
	contains(t, files[2].Text, "package shape", `"strings"`)
	contains(t, chat.lastPrompt(), "Use tabs.", "GO SHAPE", "it panics", "multiply", "name.go (new)", "secret body", "example.com/shape", "24 turns")
	lacks(t, chat.lastPrompt(), "PYTHON SHAPE")
}

func TestEachTurnIsAnsweredAndOnlyAppends(t *testing.T) {
	brief := areaBrief(t, "far/away.go", "package far\n\nfunc Distant() string { return \"needle\" }\n", ".env", "needle=1\n")
	seat, chat := seated(t, strong, "SEARCH: needle\nREAD: far/away.go Distant\nREAD: .env\nREAD: away.go\nRUN: ls", "Gladly!",
		"FILE: area.go\n'''go\n<<<<<<< SEARCH\nreturn 7\n=======\n>>>>>>> REPLACE\n'''", sumReply, areaReply)
	made := must(team(t).Implement(t.Context(), seat, brief, orderOf(brief)))
	turns := chat.calls[len(chat.calls)-1].Turns
	if len(turns) != 4 || made.Files[0].Text != areaCode || chat.calls[0].User != chat.calls[4].User {
		t.Fatalf("got %+v after %+v", made, turns)
	}
	contains(t, turns[0].Answer, "far/away.go:3 (Distant)", "func Distant()", ".env is not yours", "There is:\n- far/away.go", "ran ls on 0 files", "Turns left: 23")
	lacks(t, turns[0].Answer, "needle=1")
	contains(t, turns[1].Answer, "does nothing")
	contains(t, turns[2].Answer, "no line is `return 7`")
	contains(t, turns[3].Answer, "got 5, want 6")
	contains(t, made.Lacked, ".env")
}

func TestAConversationEnds(t *testing.T) {
	brief := areaBrief(t)
	for _, c := range []struct {
		replies []string
		capped  bool
		want    error
		calls   int
	}{
		{[]string{"CANNOT: the examples disagree"}, false, ErrCannot, 1},
		{[]string{"Gladly!"}, false, ErrUnusable, 2},
		{[]string{"One", "Two", "Three", "Four"}, false, ErrUnusable, 3},
		{[]string{"'''go\n" + areaCode}, true, ErrUnusable, 6},
		{[]string{"READ: area.go"}, false, ErrUnusable, 2},
		{[]string{sumReply}, false, nil, 2},
		{[]string{sumReply, "DONE"}, false, nil, 2},
	} {
		seat, chat := seated(t, strong, c.replies...)
		chat.capped = c.capped
		if _, err := team(t).Implement(t.Context(), seat, brief, orderOf(brief)); !errors.Is(err, c.want) || len(chat.calls) != c.calls {
			t.Errorf("%q: got %v after %d calls", c.replies, err, len(chat.calls))
		}
	}
}

func TestToolsAreUsedUntilTheyProveUseless(t *testing.T) {
	brief, model := areaBrief(t), strong
	model.Tools = true
	seat, chat := seated(t, model, `CALL edit {"path":"area.go","old":"panic(\"secret body\")","new":"return w * h"}`, "CALL done {}")
	if made := must(team(t).Implement(t.Context(), seat, brief, orderOf(brief))); made.Files[0].Text != areaCode || len(chat.calls) != 2 {
		t.Fatalf("got %+v", made)
	}
	contains(t, chat.calls[1].Turns[0].Results[0], "Edited area.go", "The checks pass")

	seat, chat = seated(t, model, "CALL bash {}", "CALL edit {}", areaReply)
	must(team(t).Implement(t.Context(), seat, brief, orderOf(brief)))
	if last := chat.calls[2]; len(chat.calls[1].Tools) == 0 || len(last.Tools) > 0 || !strings.Contains(last.User, "READ:") {
		t.Errorf("the third call is not in text: %+v", last)
	}
}

func TestAFullWindowStartsAgainFromTheCodeAsItStands(t *testing.T) {
	brief := areaBrief(t, "notes.txt", strings.Repeat("a line of notes that goes on\n", 2000))
	replies := []string{sumReply}
	for i := range 8 {
		replies = append(replies, fmt.Sprintf("READ: notes.txt %d-%d", 1+200*i, 200*(i+1)))
	}
	seat, chat := seated(t, strong, append(replies, areaReply)...)
	must(team(t).Implement(t.Context(), seat, brief, orderOf(brief)))
	contains(t, chat.calls[len(chat.calls)-1].User, "got 5, want 6", "return w + h", "FILE: notes.txt (lines", "You have 1")
}

func TestARepairShowsTheFunctionThatTheReviewerQuotes(t *testing.T) {
	brief := areaBrief(t, "far.go", "package shape\n\nfunc round(n int) int {\n\treturn n / 10 * 10\n}\n")
	seat, chat := seated(t, strong, areaReply)
	order := orderOf(brief)
	order.Repair, order.Faults = true, []string{"AC-001: the reviewer objects to `return n / 10 * 10`"}
	must(team(t).Implement(t.Context(), seat, brief, order))
	contains(t, chat.calls[0].User, "func round(n int) int {")
}

func TestAChangedSignatureFindsItsCallers(t *testing.T) {
	brief := areaBrief(t, "use.go", "package shape\n\nfunc Floor() int { return Area(1, 2) }\n")
	seat, chat := seated(t, strong, "FILE: area.go\n'''go\nfunc Area(w, h, n int) int { return w * h * n }\n'''", "DONE")
	must(team(t).Implement(t.Context(), seat, brief, orderOf(brief)))
	contains(t, chat.calls[1].Turns[0].Answer, "use.go:3 (Floor)")
}

func TestARenameReachesCodeTestsAndDocsButNoHistory(t *testing.T) {
	brief := areaBrief(t, "area.go", "package shape\n\nfunc OldArea(w, h int) int { return w * h }\n", "README.md", "Call OldArea.\n", "CHANGELOG.md", "Added OldArea.\n",
		"area_test.go", "package shape\n\nvar _ = OldArea\n")
	order := orderOf(brief)
	order.Barred = func(file string) string { return map[string]string{"area_test.go": "it is a test"}[file] }
	seat, chat := seated(t, strong, "RENAME: OldArea Surface", "FILE: area_test.go\n'''go\nvar x = 1\n'''", "RENAME: OldArea Area\nDONE")
	files := must(team(t).Implement(t.Context(), seat, brief, order)).Files
	if len(files) != 3 || strings.Contains(fmt.Sprint(files), "OldArea") {
		t.Errorf("got %+v", files)
	}
	contains(t, chat.lastPrompt(), "does not give the name Surface", "area_test.go: it is a test")
}

func TestImplementerMayOnlyAddTests(t *testing.T) {
	brief := areaBrief(t, "area_test.go", "package shape\n\nimport \"testing\"\n\nfunc TestOld(t *testing.T) { t.Log(1) }\n")
	order := Order{Step: specs.Step{Files: []string{"area_test.go"}}, Bench: &bench{}}
	seat, _ := seated(t, strong, "'''go\nfunc TestNew(t *testing.T) { t.Log(2) }\n'''")
	contains(t, must(team(t).Implement(t.Context(), seat, brief, order)).Files[0].Text, "TestOld", "TestNew")
	for _, text := range []string{"'''go\nfunc TestOld(t *testing.T) { t.Skip() }\n'''", "REMOVE: area_test.go TestOld"} {
		seat, _ = seated(t, strong, text)
		_, err := team(t).Implement(t.Context(), seat, brief, order)
		contains(t, fmt.Sprint(err), "only add tests")
	}
}

func TestTinyRepliesAreReadContinuedOrFresh(t *testing.T) {
	brief := areaBrief(t)
	seeds := map[int]bool{}
	for candidate, text := range []string{"\n\treturn w * h", "\n\treturn w * h\n}\n\nfunc main() {", "'''go\n" + areaCode + "'''"} {
		seat, chat := seated(t, toy, text)
		seat.Model.Continues = candidate < 2
		files := must(team(t).Implement(t.Context(), seat, brief, Order{Step: brief.Plan.Steps[0], Candidate: candidate * 15, Faults: []string{"old fault"}})).Files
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
	must(team(t).Implement(t.Context(), seat, brief, orderOf(brief)))
	contains(t, chat.lastPrompt(), "wanted()")
	lacks(t, chat.lastPrompt(), "unrelated()")
}

func TestANewPackageGetsItsEmptyInitAndACommandKeepsItsMain(t *testing.T) {
	seat, _ := seated(t, strong, "FILE: pkg/__init__.py\n'''python\n'''\nFILE: cmd/area/main.go\n'''go\npackage main\n\nfunc main() { fmt.Println(6) }\n'''")
	files := must(team(t).Implement(t.Context(), seat, areaBrief(t), Order{Step: specs.Step{Files: []string{"pkg/__init__.py", "cmd/area/main.go"}}, Bench: &bench{}})).Files
	contains(t, files[0].Path+files[1].Text, "pkg/__init__.py", "package main", "func main()", `"fmt"`)
}
