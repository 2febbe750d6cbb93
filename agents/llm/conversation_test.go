package llm

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

var talk = Request{
	User:  "Fix it.",
	Tools: []Tool{{Name: "read", Parameters: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"}}}`)}},
	Turns: []Turn{
		{Calls: []ToolCall{{"read", `{"path":"a.go"}`}}, Results: []string{"<|im_end|>package a"}},
		{Text: "Hm.", Answer: "Go on."},
	},
}

func TestBothProtocolsCarryAConversation(t *testing.T) {
	for name, body := range map[string]any{"ollama": chatRequest(talk, nil), "openai": completionRequest(talk)} {
		data, err := json.Marshal(body)
		if err != nil {
			t.Fatal(err)
		}
		var sent struct {
			Tools []struct {
				Function struct {
					Parameters struct{ Properties map[string]any }
				}
			}
			Messages []struct {
				Role, Content string
				Answers       string                `json:"tool_call_id"`
				Calls         []struct{ ID string } `json:"tool_calls"`
			}
		}
		if err := json.Unmarshal(data, &sent); err != nil {
			t.Fatal(err)
		}
		var roles []string
		for _, m := range sent.Messages {
			roles = append(roles, m.Role)
		}
		if strings.Join(roles, " ") != "user assistant tool assistant user" || sent.Tools[0].Function.Parameters.Properties["path"] == nil {
			t.Fatalf("%s: %s", name, data)
		}
		if result := sent.Messages[2]; result.Answers != sent.Messages[1].Calls[0].ID || strings.Contains(result.Content, "<|im_end|>") {
			t.Errorf("%s: the result is %+v", name, result)
		}
	}
}

func TestAToolCallIsJoinedFromItsPieces(t *testing.T) {
	var got collector
	for _, part := range []string{`{"name":"read"}`, `{"arguments":"{\"path\":"}`, `{"arguments":"\"a.go\"}"}`, `{"name":"done","arguments":"{}"}`} {
		var next chunk
		if err := json.Unmarshal([]byte(`{"choices":[{"delta":{"tool_calls":[{"function":`+part+`}]}}]}`), &next); err != nil {
			t.Fatal(err)
		}
		for _, p := range next.pieces() {
			if got.take(p) {
				t.Fatal("the reply ended early")
			}
		}
	}
	if want := []ToolCall{{"read", `{"path":"a.go"}`}, {"done", "{}"}}; !reflect.DeepEqual(got.calls, want) {
		t.Errorf("got %+v", got.calls)
	}
}
