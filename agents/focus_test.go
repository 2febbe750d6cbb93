package agents

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"assay/agents/llm"
	"assay/worktree/patch"
)

const twoFunctions = "package shape\n\nfunc Area(w, h int) int {\n\tsum := w + h\n\tif sum > 9 {\n\t\tsum = Side(w, h)\n\t}\n\treturn sum\n}\n\n" +
	"func Side(w, h int) int {\n\treturn 0\n}\n"

// focused gives the text that a candidate leaves in area.go.
func focused(t *testing.T, brief Brief, order Order, replies ...string) (string, *script) {
	t.Helper()
	seat, chat := seated(t, weak, replies...)
	return must(team(t).Implement(t.Context(), seat, brief, order)).Files[0].Text, chat
}

func TestEachTurnOfAWeakModelIsAnotherKindOfEdit(t *testing.T) {
	brief := areaBrief(t, "area.go", twoFunctions)
	for candidate, c := range map[int]struct {
		replies      []string
		want, hidden string
	}{
		0: {[]string{" w > 0 {", "\t\treturn w * h"}, "int {\n\tif w > 0 {\n\t\treturn w * h\n\t}\n\tsum :=", "sum"},
		1: {[]string{" w > 0 {", " ", " w * h"}, "func Side(w, h int) int {\n\tif w > 0 {\n\t\treturn w * h\n\t}\n\treturn 0", "sum"},
		2: {[]string{" w * h"}, "\t}\n\treturn w * h\n}", "return sum"},
		3: {[]string{" w > 0 {", "\t\tif h > 0 {", "\t\t\tsum = w * h"}, "w + h\n\tif w > 0 {\n\t\tif h > 0 {\n\t\t\tsum = w * h\n\t\t}\n\t}\n\tif sum > 9", "return sum"},
		4: {[]string{" multiply", "\treturn w * h\n}\n\nfunc main() {"}, "int {\n\treturn w * h\n}\n\nfunc Side", "return 0"},
		5: {[]string{"return s", "return w * h"}, "\t}\n\treturn w * h\n}", "return 0"},
	} {
		order := orderOf(brief)
		order.Candidate = candidate
		text, chat := focused(t, brief, order, c.replies...)
		contains(t, text, c.want)
		lacks(t, text, "//", "main")
		lacks(t, chat.lastPrompt(), c.hidden)
	}
}

func TestABlindEditIsToldTheArgumentsAndTheWish(t *testing.T) {
	brief := areaBrief(t)
	order := orderOf(brief)
	order.Bench = &bench{trail: Trail{Criterion: "AC-002"}, calls: []string{"w = 0, h = 9"}}
	_, chat := focused(t, brief, order, " w >= 0 { return w * h }")
	contains(t, chat.calls[0].Prefill, "\t// The failing case has w = 0, h = 9.\n\t// `Area(0, 9)` returns `0`\n\tif")
}

func TestCodeThatTheFailingCheckNeverRunsIsLeftAlone(t *testing.T) {
	brief := areaBrief(t, "area.go", twoFunctions)
	for candidate := range len(turns) {
		order := orderOf(brief)
		order.Candidate, order.Bench = candidate, &bench{trail: Trail{Lines: map[string]map[int]bool{"area.go": {4: true, 5: true, 6: false, 8: true, 12: false}}}}
		seat, chat := seated(t, weak, " 1")
		_, _ = team(t).Implement(t.Context(), seat, brief, order)
		for _, call := range chat.calls {
			if strings.Contains(call.Text(), "func Side") || strings.HasSuffix(call.Prefill, "sum =") {
				t.Fatalf("candidate %d is led to code that did not run:\n%s", candidate, call.Text())
			}
		}
	}
}

func TestASampleThatChangesNothingIsNotRun(t *testing.T) {
	brief := areaBrief(t, "area.go", "package shape\n\nfunc Area(w, h int) int {\n\treturn w + h\n}\n")
	order, b := orderOf(brief), &bench{}
	order.Candidate, order.Bench = 1, b
	seat, chat := seated(t, weak, " w + h")
	_, err := team(t).Implement(t.Context(), seat, brief, order)
	seeds := each(chat.calls, func(r llm.Request) int { return r.Seed })
	if !errors.Is(err, ErrUnusable) || b.tried > 0 || len(slices.Compact(seeds)) != finishLines.samples {
		t.Errorf("got %v after %d tries, with the seeds %v", err, b.tried, seeds)
	}
}

// judge gives the faults of the first text that the files hold.
type judge struct {
	bench
	verdicts [][]string
}

func (j *judge) Try(files []patch.File) ([]string, error) {
	for _, verdict := range j.verdicts {
		if !slices.ContainsFunc(strings.Fields(verdict[0]), func(word string) bool { return !strings.Contains(fmt.Sprint(files), word) }) {
			return verdict[1:], nil
		}
	}
	return []string{"one", "two"}, nil
}

func TestAnEditIsBuiltOnOnlyIfItMendsACheckAndBreaksNone(t *testing.T) {
	brief := areaBrief(t)
	for _, c := range []struct {
		verdicts      [][]string
		kept, dropped []string
	}{
		{[][]string{{"first second"}, {"first", "two"}, {"second", "one"}}, []string{"first", "second"}, nil},
		{[][]string{{"second"}, {"first", "two"}}, []string{"second"}, []string{"first"}},
		{[][]string{{"first second", "other"}, {"first", "an old test"}, {"second"}}, []string{"second"}, []string{"first"}},
	} {
		order := orderOf(brief)
		order.Bench, order.Faults = &judge{verdicts: c.verdicts}, []string{"one", "two"}
		text, _ := focused(t, brief, order, " first {", "\t\treturn 1", " second {", "\t\treturn 2")
		contains(t, text, c.kept...)
		lacks(t, text, c.dropped...)
	}
}

func TestOfALongFunctionAWeakModelSeesTheLinesThatCrashed(t *testing.T) {
	filler := func(name string) string { return strings.Repeat("\t"+name+"()\n", 60) }
	brief := areaBrief(t, "area.go", "package shape\n\nfunc Area(w, h int) int {\n"+filler("early")+filler("late")+"\treturn w / h / nothing\n}\n")
	order := orderOf(brief)
	for _, output := range []string{"panic at area.go:124", "return w / h / nothing\nZeroDivisionError"} {
		order.Faults = []string{output}
		text, chat := focused(t, brief, order, " w * h")
		contains(t, text, "\tlate()\n\treturn w * h\n}")
		lacks(t, chat.lastPrompt(), "early")
	}
}

func TestATableGetsAnEntryBesideTheOneThatTheSpecNames(t *testing.T) {
	brief := areaBrief(t, "area.go", "package shape\n\nvar Area = map[string]int{\n\t\"circle\":    1,\n\t\"rectangle\": 2,\n}\n")
	text, _ := focused(t, brief, orderOf(brief), "square\": w * h,")
	contains(t, oneLine(text), `1, "square": w * h, "rectangle"`)
}

func TestAReplyRejoinsTheOldLines(t *testing.T) {
	old := each([]string{"if a {\n", "\tb()\n", "}\n", "c()\n"}, func(text string) numberedLine { return numberedLine{text: text} })
	for reply, want := range map[string]string{
		"if z {\n":                        "if z {\n|1",
		"if z {\n\tb()\n":                 "if z {\n|1",
		"if a {\n":                        "|0",
		"if z {\n\treturn\n}\nif a {\n":   "if z {\n\treturn\n}\n|0",
		"if z {\n\ty()\n}\n":              "if z {\n\ty()\n}\n|3",
		"if z {\n\ty()\n}\nc()\nmore()\n": "if z {\n\ty()\n}\n|3",
	} {
		if fresh, replaced, _ := rejoin(old, reply); fmt.Sprint(fresh, "|", replaced) != want {
			t.Errorf("%q replaces %d lines with %q", reply, replaced, fresh)
		}
	}
}

func TestOneNewFunctionIsBegunForAWeakModel(t *testing.T) {
	brief := areaBrief(t)
	brief.Contract.Goal = "Add a `Scale` method."
	text, chat := focused(t, brief, orderOf(brief), "func Scale(n int) int {\n\treturn 2 * n\n}")
	contains(t, text, "func Area(", "func Scale(n int) int {\n\treturn 2 * n\n}")
	contains(t, chat.calls[0].Prefill, "`Scale`", "area.go")
	contains(t, chat.lastPrompt(), "func Area(")
}

func TestASecondSampleOfANewFunctionOpensAsItsExamplesCallIt(t *testing.T) {
	brief := areaBrief(t, "area.go", "package shape\n\nfunc Side(w, h int) int { return w }\n")
	text, chat := focused(t, brief, orderOf(brief), "func (w, h int) Area() int {", "\n\treturn w * h\n}")
	contains(t, text, "func Area(w, h int) int {\n\treturn w * h\n}")
	lacks(t, chat.calls[0].Prefill, "func Area(")
}

func TestANewFunctionIsExportedForAWeakModelAndAMethodIsNot(t *testing.T) {
	for code, exported := range map[string]bool{"function scale(n) { return 2 * n; }": true, "Box.prototype.scale = function (n) { return 2 * n; };": false} {
		brief := areaBrief(t, "box.js", "function Box() {}\n\nmodule.exports.Box = Box;\n")
		brief.Contract.Goal, brief.Plan.Steps[0].Files = "Add a `scale` function.", []string{"box.js"}
		text, _ := focused(t, brief, orderOf(brief), code)
		if !strings.Contains(text, code) || strings.Contains(text, "module.exports.scale") != exported {
			t.Errorf("got:\n%s", text)
		}
	}
}

func TestSeveralNewFunctionsNeedAConversation(t *testing.T) {
	brief := areaBrief(t)
	brief.Contract.Goal = "Add a `Scale` method and a `Turn` method."
	_, chat := focused(t, brief, orderOf(brief), "FILE: area.go\n'''go\nfunc Scale() {}\n'''")
	contains(t, chat.lastPrompt(), "FILE: path")
}
