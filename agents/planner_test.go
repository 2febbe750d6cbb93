package agents

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"assay/agents/llm"
	"assay/agents/tiny"
	"assay/pipeline/lang"
	"assay/specs"
)

func TestPlanWithSeveralSteps(t *testing.T) {
	brief := areaBrief(t, "old.go", "package shape\n")
	brief.Contract.Criteria[1].Priority = specs.Should
	seat, chat := seated(t, strong, `{"steps":[
		{"title":"Types","files":["./box.go"],"delete":["old.go"],"signatures":[{"file":"box.go","name":"(*Box).Size","text":"func (b *Box) Size() int"}]},
		{"title":"Area","files":["area.go"]},{"title":"Notes","files":["NOTES.md"]}],"criteria":{"AC-001":2,"AC-002":"deferred"}}`)
	got := must(team(t).Plan(t.Context(), seat, brief, noneFrozen))
	want := specs.Plan{Kind: specs.Feature, Deferred: []string{"AC-002"}, Steps: []specs.Step{
		{
			ID: "S1", Title: "Types", Files: []string{"box.go"}, Delete: []string{"old.go"}, Criteria: []string{"AC-001"},
			Signatures: []specs.Signature{{File: "box.go", Name: "Box.Size", Text: "func (b *Box) Size() int"}},
		},
		{ID: "S2", Title: "Area; Notes", Files: []string{"area.go", "NOTES.md"}, Criteria: []string{"AC-001"}, Signatures: brief.Plan.Steps[0].Signatures,
			Places: []specs.Place{{File: "area.go", Name: "Area", Line: 3, End: 5}}},
	}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	contains(t, string(chat.calls[0].Schema), `"AC-001":{"type":"integer"`, `"AC-002":{"anyOf"`)
}

func TestPlannerHearsItsProblemsABoundedNumberOfTimes(t *testing.T) {
	seat, chat := seated(t, strong, "junk", `{"steps":[{"files":["area.go"]}],"criteria":{"AC-001":"soon"}}`, areaPlan)
	_, err := team(t).Plan(t.Context(), seat, areaBrief(t), func(string) bool { return true })
	if !errors.Is(err, ErrUnusable) || len(chat.calls) != 3 {
		t.Fatalf("got %v after %d calls", err, len(chat.calls))
	}
	contains(t, err.Error(), `"area.go" is frozen`)
	contains(t, chat.lastPrompt(), "AC-001 a step number")
}

func TestAPlanCannotLeaveOutWhatTheExamplesCall(t *testing.T) {
	brief := areaBrief(t, "si.go", "package shape\n")
	seat, _ := seated(t, strong, `{"kind":"fix","steps":[{"title":"Multiply","files":["si.go","area_test.go"]}]}`)
	plan := must(team(t).Plan(t.Context(), seat, brief, lang.IsTest))
	if !slices.Equal(plan.Files(), []string{"si.go", "area.go"}) || plan.Kind != specs.Fix || plan.Subject != "Multiply" || len(plan.Due(0)) != 2 {
		t.Errorf("got %+v", plan)
	}
}

func TestAWeakPlannerOnlyChoosesAndCodeCanDoWithout(t *testing.T) {
	brief := areaBrief(t)
	brief.Contract.Files = nil
	seat, chat := seated(t, llm.Model{Parameters: 3e9, Window: 8192}, `{"kind":"fix","places":[1,1]}`)
	for _, plan := range []specs.Plan{must(team(t).Plan(t.Context(), seat, brief, noneFrozen)), must(PlanByCode(brief, noneFrozen))} {
		if places := plan.Steps[0].Places; len(places) != 1 || places[0].Name != "Area" {
			t.Errorf("got %+v", plan)
		}
	}
	lacks(t, string(chat.calls[0].Schema), string(anyText))
}

func TestAWeakPlannersFirstChoiceHoldsANewFunction(t *testing.T) {
	brief := areaBrief(t, "side.go", "package shape\n\nfunc Side() int { return Area(1, 1) }\n")
	brief.Contract.Files, brief.Contract.Signatures = nil, []specs.Signature{{Name: "Scale"}}
	seat, _ := seated(t, weak, `{"kind":"feature","places":[1,2]}`)
	step := must(team(t).Plan(t.Context(), seat, brief, noneFrozen)).Steps[0]
	if len(step.Files) != 2 || !slices.Contains(step.Signatures, specs.Signature{File: "area.go", Name: "Scale", Text: "Scale"}) {
		t.Errorf("got %+v", step)
	}
}

func TestAnExamplesFunctionNeedsAFile(t *testing.T) {
	brief := areaBrief(t, "area.go", "package shape\n")
	brief.Contract.Signatures = nil
	seat, chat := seated(t, strong, `{"steps":[{"files":["a.go","b.go"]}],"criteria":{"AC-001":1,"AC-002":1}}`, areaPlan)
	plan := must(team(t).Plan(t.Context(), seat, brief, noneFrozen))
	contains(t, chat.lastPrompt(), "signature of Area, with its file")
	if got := plan.Steps[0].Signatures; !slices.Equal(got, []specs.Signature{{File: "area.go", Name: "Area", Text: "Area"}}) {
		t.Errorf("got %+v", got)
	}
}

func TestAnalystReadsEveryPart(t *testing.T) {
	text := ""
	for range 300 {
		text += "The client lists its invoices, newest first.\n\n"
	}
	seat, chat := seated(t, strong, `{"title":"Client","lines":[{"kind":"setting","quote":"lists","text":"KEY","secret":true}]}`)
	draft := must(team(t).Draft(t.Context(), seat, specs.Document{Name: "a.txt", Text: text + "The last word."}, Brief{}))
	want := specs.DraftLine{Kind: specs.DraftSetting, Quote: "lists", Text: "KEY", Secret: true}
	if len(chat.calls) < 2 || len(draft.Lines) != len(chat.calls) || draft.Lines[0] != want {
		t.Errorf("got %+v in %d calls", draft, len(chat.calls))
	}
	contains(t, chat.lastPrompt(), "The last word.")

	seat, _ = seated(t, toy, `{"sentences":[2,2,9]}`)
	draft = must(team(t).Draft(t.Context(), seat, specs.Document{Text: "Hello there. Add a task. Thanks"}, Brief{}))
	if len(draft.Lines) != 1 || draft.Lines[0].Quote != "Add a task" {
		t.Errorf("got %+v", draft)
	}
}

func TestInDoubtAFollowUpChangesTheScope(t *testing.T) {
	for text, want := range map[string]bool{`{"style_only":true}`: false, `{"style_only":false}`: true, `{}`: true, "junk": true} {
		seat, _ := seated(t, strong, text)
		if got := must(team(t).Classify(t.Context(), seat, areaBrief(t).Contract, "rename w")); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestATinyPlanHasAStepForEachFunction(t *testing.T) {
	brief := areaBrief(t)
	brief.Contract.Criteria[1].Examples = []specs.Example{{Call: "Side(4)", Func: "Side", Want: "2"}}
	brief.Contract.Signatures = append(brief.Contract.Signatures, specs.Signature{File: "area.go", Name: "Side", Text: "Side(n int) int"})
	seat, _ := seated(t, toy, `{"AC-001":"area.go","AC-002":"area.go"}`)
	var got []string
	for _, step := range must(team(t).Plan(t.Context(), seat, brief, noneFrozen)).Steps {
		function, _ := soleFunction(brief, step)
		_, begin := tiny.Attempt(function, "", nil, 0)
		got = append(got, begin.First)
	}
	if want := []string{"func Area(w, h int) int {", "func Side(n int) int {"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
