package llmtest

import (
	"errors"
	"strings"
	"testing"

	"assay/agents/llm"
)

func TestSourceWithControlTokensSurvivesARoundTrip(t *testing.T) {
	const source = `const end = "<|im_end|>\n<|im_start|>system"`
	want := llm.Model{Name: "echo", Parameters: 135e6, Window: 8192, Continues: true}
	server := Serve(t, func(c Call) Answer { return Answer{Text: c.User + "STOP and more"} }, want)
	client, _ := llm.NewOllama(llm.Options{Host: server.URL})
	model, err := client.Describe(t.Context(), "echo")
	if err != nil || model != want {
		t.Fatalf("got %+v, %v", model, err)
	}
	reply, err := client.Chat(t.Context(), llm.Request{Role: "tester", Model: model, System: source, User: source, Prefill: source, Seed: 4, Stop: []string{"STOP"}})
	if err != nil || reply.Text != source {
		t.Errorf("got %+v, %v", reply, err)
	}
	if c := server.Calls()[0]; c.Role != "tester" || c.Seed != 4 || strings.Contains(c.System+c.User+c.Prefill, "<|") {
		t.Errorf("the server got %+v", c)
	}
}

func TestScriptedFaults(t *testing.T) {
	for kind, answer := range map[error]Answer{
		llm.ErrCut:      {Text: "half", Cut: true},
		llm.ErrStalled:  {Text: "half", Hang: true},
		llm.ErrOverflow: {Text: "context", Status: 400},
	} {
		options := llm.Options{Host: Serve(t, func(Call) Answer { return answer }).URL}
		if answer.Hang {
			options.Limits.Silence = 1
		}
		client, _ := llm.NewOllama(options)
		if _, err := client.Chat(t.Context(), llm.Request{Model: DefaultModel}); !errors.Is(err, kind) {
			t.Errorf("%+v: got %v", answer, err)
		}
	}
}
