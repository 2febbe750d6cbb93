package agents

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"assay/agents/llm"
	"assay/specs"
)

func TestFixedPromptsAreShort(t *testing.T) {
	for name, r := range team(t).roles {
		text := system + r.instruction(optionalSection, removeSection, replaceSection, testsSection)
		for _, prompt := range []string{text, r.sections[tinySection], r.sections[updateSection], r.sections[classifySection]} {
			if tokens := llm.EstimateTokens(prompt); tokens > 400 {
				t.Errorf("a prompt of the %s takes %d tokens", name, tokens)
			}
		}
	}
}

func oneFunctionRun(t *testing.T, model llm.Model, replies ...string) []llm.Request {
	roles, brief := team(t), areaBrief(t)
	brief.Contract.Assumptions = []specs.Assumption{{Text: "Sides are metres"}}
	seat, chat := seated(t, model, replies...)
	brief.Plan = must(roles.Plan(t.Context(), seat, brief, noneFrozen))
	files := must(roles.Implement(t.Context(), seat, brief, orderOf(brief))).Files
	if len(files) != 1 || files[0].Text != areaCode {
		t.Fatalf("got %+v", files)
	}
	brief.Tree = tree("area.go", areaCode)
	if opinions := must(roles.Review(t.Context(), seat, brief, bothCriteria, areaDiff)); len(opinions) != 2 {
		t.Errorf("got %+v", opinions)
	}
	if docs := must(roles.Document(t.Context(), seat, brief, areaDiff, bothCriteria)); docs.Fallback != "" {
		t.Errorf("got %+v", docs)
	}
	for i, call := range chat.calls {
		contains(t, call.User, "Circles", "Sides are metres")
		if want := []string{Planner, Implementer, Reviewer, Documenter}[i]; call.Role != want || call.System != system {
			t.Errorf("call %d is by %q, with the system message %q", i, call.Role, call.System)
		}
	}
	return chat.calls
}

func TestOneFunctionIsCheapAndRepeatable(t *testing.T) {
	replies := []string{areaPlan, "'''go\n" + areaCode + "'''", `{"AC-001":"met","AC-002":"met"}`, "`Area` gives a rectangle's area."}
	calls := oneFunctionRun(t, strong, replies...)
	uncached, previous := 0, ""
	for i, call := range calls {
		prompt, shared := call.System+call.User, 0
		for shared < min(len(prompt), len(previous)) && prompt[shared] == previous[shared] {
			shared++
		}
		uncached, previous = uncached+len(prompt)-shared, prompt
		t.Logf("%s, %d uncached so far:\n%s", call.Role, uncached, call.User)
		again := oneFunctionRun(t, strong, replies...)[i]
		call.Complete, again.Complete = nil, nil
		if !reflect.DeepEqual(call, again) {
			t.Errorf("the %s was asked differently the second time", call.Role)
		}
	}
	if uncached > 3500 {
		t.Errorf("four calls take %d uncached characters", uncached)
	}
}

func TestTinyModelsGetTheCheapForms(t *testing.T) {
	for _, call := range oneFunctionRun(t, toy, `{"AC-001":"area.go"}`, "\n\treturn w * h", `{"met":true}`, " the area of a rectangle") {
		if len(call.User) > 400 || call.MaxTokens > 160 {
			t.Errorf("the %s may write %d tokens on:\n%s", call.Role, call.MaxTokens, call.User)
		}
	}
}

func TestAnOverrideMayNotWidenOrMisspell(t *testing.T) {
	for _, c := range [][3]string{
		{"tester", "---\nreads: [code]\n---\n", "widen"},
		{"documenter", "---\nwrites: [docs, code]\n---\n", "widen"},
		{"reviewer", "---\nwrites: [docs]\n---\n", "widen"},
		{"planner", "---\nread: []\n---\n", "the keys are"},
		{"planner", "---\nreads: []\n", "never ends"},
		{"planner", "## Promt\nx", "no section"},
		{"coder", "x", "no such role"},
	} {
		_, err := Load(tree(".assay/roles/"+c[0]+".md", c[1]))
		contains(t, fmt.Sprint(err), c[0]+".md", c[2])
	}
}

func TestAnOverrideNarrows(t *testing.T) {
	roles := team(t, ".assay/roles/implementer.md", "---\r\nreads: []\r\nnever: [db/**]\r\n---\r\nBe terse.\r\n", "AGENTS.md", "Use tabs.")
	brief := areaBrief(t)
	seat, chat := seated(t, strong, areaCode)
	must(roles.Implement(t.Context(), seat, brief, orderOf(brief)))
	contains(t, chat.lastPrompt(), "Be terse.", "CANNOT", "Circles")
	lacks(t, chat.lastPrompt(), "secret body", "Use tabs.")
	_, err := roles.Implement(t.Context(), seat, brief, Order{Step: specs.Step{Delete: []string{"db/old/1.sql"}}})
	if !errors.Is(err, ErrCannot) {
		t.Errorf("got %v", err)
	}
}

func TestPromptsFitOrSaySo(t *testing.T) {
	long := areaStub
	for i := range 400 {
		long += fmt.Sprintf("\nfunc helper%d() int {\n\treturn %d\n}\n", i, i)
	}
	brief, small := areaBrief(t, "area.go", long), strong
	small.Window = 4096
	for i := range 30 {
		brief.Contract.Context = append(brief.Contract.Context, specs.Section{Heading: fmt.Sprint("Annex ", i), Text: strings.Repeat("Lorem ipsum. ", 60)})
	}
	roles := team(t, "AGENTS.md", strings.Repeat("A convention.\n", 2000))
	seat, chat := seated(t, small, "'''go\nfunc Area(w, h int) int { return w * h }\n'''")
	files := must(roles.Implement(t.Context(), seat, brief, orderOf(brief))).Files
	contains(t, files[0].Text, "helper399", "return w * h")
	contains(t, chat.lastPrompt(), "Not shown, by line:", "Annex 29", "area.go Area (lines", "secret body", "AC-002", "The rest is not shown")

	brief.Contract.Criteria[0].Text = strings.Repeat("very long ", 3000)
	if _, err := roles.Plan(t.Context(), seat, brief, noneFrozen); !errors.Is(err, llm.ErrOverflow) || !errors.Is(err, ErrUnusable) {
		t.Errorf("got %v", err)
	}
}

func TestABudgetFollowsSizeAndTools(t *testing.T) {
	samples, able := Budget{Candidates: 4, Turns: 4, Growths: 1, FixesBuilds: true}, Budget{Candidates: 1, Turns: 24, Growths: 3, Strong: true, FixesBuilds: true}
	withTools := able
	withTools.Tools = true
	for model, want := range map[llm.Model]Budget{
		{Parameters: 135e6}: {Candidates: 12, Turns: 1}, {Parameters: 3e9, Tools: true}: samples, {Parameters: 4e9}: samples,
		{Parameters: 4e9, Tools: true}: withTools, {Parameters: 9e9}: able, {}: able,
	} {
		if got := BudgetFor(model); got != want {
			t.Errorf("%+v: got %+v", model, got)
		}
	}
}
