package pipeline

import (
	"errors"
	"strings"
	"testing"

	"assay/agents/llm"
	"assay/agents/llm/llmtest"
	"assay/pipeline/config"
	"assay/pipeline/run"
)

// greeter is a service on a project of shell scripts, whose analyst is scripted.
func greeter(t *testing.T, gated bool, analyst func(llmtest.Call) llmtest.Answer) *Service {
	t.Helper()
	root := specProject(t, map[string]string{"repo/old.sh": "echo old\n", "repo/words.md": "Greetings are lower case.", "repo/.assay/config.toml": "[gates]\ntests = \"sh -n old.sh\"\n"})
	model := llm.Model{Name: "large:30b", Parameters: 30e9, Window: 16384}
	server := llmtest.Serve(t, func(call llmtest.Call) llmtest.Answer {
		switch {
		case call.Role == "analyst":
			return analyst(call)
		case call.Role == "planner":
			return llmtest.Answer{Text: `{"steps":[{"title":"Greet","files":["greet.sh"]}]}`}
		case call.Turns > 0:
			return llmtest.Answer{Text: "DONE"}
		}
		return llmtest.Answer{Text: "FILE: greet.sh\n```sh\necho hello\n```"}
	}, model)
	settings, err := config.Load(root)
	if err != nil {
		t.Fatal(err)
	}
	settings.Model = model.Name
	service := New(t.Context(), Options{Dir: root, Config: settings, Host: server.URL, Gated: gated})
	t.Cleanup(func() { _ = service.Close() })
	return service
}

// settled gives a run's state once it stands still after a command.
func settled(t *testing.T, service *Service, id string, commandErr error) run.State {
	t.Helper()
	state, err := service.Wait(id)
	if err = errors.Join(commandErr, err); err != nil {
		t.Fatal(err)
	}
	return state
}

const greeting = "# Greeting\n\nWrite `greet.sh`; see words.md.\n\n## Acceptance criteria\n- Says hello\n  check: `sh greet.sh | grep -x hello`\n"

func TestACriterionIsEditedOrDroppedAndAFollowUpKeepsTheSpec(t *testing.T) {
	prompts := make(chan string, 1)
	service := greeter(t, true, func(call llmtest.Call) llmtest.Answer {
		prompts <- call.User
		return llmtest.Answer{Text: `{"title":"Name","lines":[{"kind":"proposal","quote":"by name","text":"Given Ada, it prints hello Ada"}]}`}
	})
	id, err := service.Start(run.Request{Text: greeting + "- Sings\n  check: `false`\n- Dances\n  check: `false`\n"})
	settled(t, service, id, err)
	settled(t, service, id, service.Do(id, run.Command{Kind: run.DropCriterion, Subject: "AC-002"}))
	const wording = "Is one line\ncheck: `test \"$(sh greet.sh)\" = hello`"
	state := settled(t, service, id, service.Do(id, run.Command{Kind: run.EditCriterion, Subject: "AC-003", Text: wording}))
	if edited, _ := state.Contract.Criterion("AC-003"); edited.Wording() != wording || len(state.Contract.Criteria) != 2 || state.Stop.Kind != run.NeedsApproval {
		t.Fatalf("got %+v, %+v", state.Contract.Criteria, state.Stop)
	}
	if _, err := service.Start(run.Request{Text: "Greet by name", After: id}); err == nil || !strings.Contains(err.Error(), "not merged") {
		t.Errorf("a follow-up before the merge: %v", err)
	}
	settled(t, service, id, service.Do(id, run.Command{Kind: run.Approve}))
	settled(t, service, id, service.Do(id, run.Command{Kind: run.Merge}))

	next, err := service.Start(run.Request{Text: "Greet by name", After: id})
	state = settled(t, service, next, err)
	prompt := <-prompts
	for _, want := range []string{"Is one line", "Greetings are lower case", "echo hello"} {
		if !strings.Contains(prompt, want) {
			t.Errorf("the analyst was not shown %q:\n%s", want, prompt)
		}
	}
	if c := state.Contract; c.Criteria[0].Text != "Drafted: Given Ada, it prints hello Ada" || len(c.Documents) != 1 || !strings.Contains(c.Markdown(), "Says hello") || len(service.compiler.edited(state)) > 0 {
		t.Errorf("got\n%s", c.Markdown())
	}
}

func TestCancelStopsAResumedDraft(t *testing.T) {
	hung := make(chan bool, 1)
	hangs := make(chan bool, 1)
	service := greeter(t, false, func(llmtest.Call) llmtest.Answer {
		if len(hangs) == 0 {
			return llmtest.Answer{Text: `{"title":`, Cut: true}
		}
		hung <- true
		return llmtest.Answer{Hang: true}
	})
	id, err := service.Start(run.Request{Text: "Say hello"})
	settled(t, service, id, err)
	hangs <- true
	if err := service.Do(id, run.Command{Kind: run.Resume}); err != nil {
		t.Fatal(err)
	}
	<-hung
	if state := settled(t, service, id, service.Do(id, run.Command{Kind: run.Cancel})); state.Stop.Kind != run.Interrupted {
		t.Errorf("got %+v", state.Stop)
	}
}
