package llm

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Tool is something that a model may call. Parameters is a JSON Schema.
type Tool struct {
	Name, Description string
	Parameters        json.RawMessage
}

// ToolCall is a model's call of a tool. Arguments is meant to be JSON, and may not be.
type ToolCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Turn is a model's reply, and what it was told in return: a result for each
// of its Calls or, if it made none, one Answer.
type Turn struct {
	Text    string
	Calls   []ToolCall
	Results []string
	Answer  string
}

// message is one message of a request, defused.
type message struct {
	role, text string
	calls      []numberedCall
	answers    numberedCall
}

type numberedCall struct{ id, name, arguments string }

func (r Request) messages() []message {
	var all []message
	if r.System != "" {
		all = append(all, message{role: "system", text: defuse(r.System)})
	}
	all = append(all, message{role: "user", text: defuse(r.User)})
	for n, turn := range r.Turns {
		all = append(all, turn.messages(n)...)
	}
	if r.Prefill != "" {
		all = append(all, message{role: "assistant", text: defuse(r.Prefill)})
	}
	return all
}

func (t Turn) messages(number int) []message {
	all := []message{{role: "assistant", text: defuse(t.Text)}}
	for i, call := range t.Calls {
		// Mistral's templates insist on nine letters and digits.
		numbered := numberedCall{fmt.Sprintf("c%04d%04d", number, i), defuse(call.Name), defuse(call.Arguments)}
		all[0].calls = append(all[0].calls, numbered)
		all = append(all, message{role: "tool", text: defuse(t.Results[i]), answers: numbered})
	}
	if len(t.Calls) == 0 {
		all = append(all, message{role: "user", text: defuse(t.Answer)})
	}
	return all
}

// Transcript is all that the model reads for this request, as text for a person.
func (r Request) Transcript() string {
	var text strings.Builder
	for _, tool := range r.Tools {
		fmt.Fprintf(&text, "===== tool %s =====\n%s\n%s\n", tool.Name, tool.Description, tool.Parameters)
	}
	fmt.Fprintf(&text, "===== system =====\n%s\n===== user =====\n%s\n", r.System, r.User)
	for _, turn := range r.Turns {
		fmt.Fprintf(&text, "===== model =====\n%s\n", turn.Text)
		for i, call := range turn.Calls {
			fmt.Fprintf(&text, "%s %s\n===== result =====\n%s\n", call.Name, call.Arguments, turn.Results[i])
		}
		if len(turn.Calls) == 0 {
			fmt.Fprintf(&text, "===== user =====\n%s\n", turn.Answer)
		}
	}
	return text.String() + "===== reply begins =====\n" + r.Prefill
}

// Text is the words of a request, by which its tokens are estimated.
func (r Request) Text() string {
	var text strings.Builder
	for _, tool := range r.Tools {
		text.WriteString(tool.Description + string(tool.Parameters))
	}
	text.WriteString(r.System + r.User)
	for _, turn := range r.Turns {
		text.WriteString(turn.Text + turn.Answer + strings.Join(turn.Results, ""))
		for _, call := range turn.Calls {
			text.WriteString(call.Arguments)
		}
	}
	return text.String() + r.Prefill
}
