package llmtest

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"

	"assay/agents/llm"
)

const runesAToken = 4

// chatRequest gives types to the options that the server acts on.
type chatRequest struct {
	api.ChatRequest
	Options struct {
		Seed int      `json:"seed"`
		Stop []string `json:"stop"`
	} `json:"options"`
}

func (s *Server) chat(w http.ResponseWriter, r *http.Request) {
	var request chatRequest
	if !receive(w, r, &request) {
		return
	}
	if _, ok := s.find(w, request.Model); !ok {
		return
	}
	if len(request.Messages) == 0 {
		send(w, api.ChatResponse{Done: true, DoneReason: "load"})
		return
	}
	call := callOf(request, r.Header.Get(llm.RoleHeader))
	s.mu.Lock()
	s.calls = append(s.calls, call)
	s.mu.Unlock()

	answer := s.script(call)
	if answer.Status != 0 {
		refuse(w, answer.Status, answer.Text)
		return
	}
	for _, stop := range request.Options.Stop {
		answer.Text, _, _ = strings.Cut(answer.Text, stop)
	}
	last := api.ChatResponse{Done: true, DoneReason: "stop"}
	last.PromptEvalCount = llm.EstimateTokens(call.System + call.User + call.Prefill)
	if answer.Thinking != "" {
		send(w, api.ChatResponse{Message: api.Message{Role: "assistant", Thinking: answer.Thinking}})
	}
	for token := range slices.Chunk([]rune(answer.Text), runesAToken) {
		send(w, api.ChatResponse{Message: api.Message{Role: "assistant", Content: string(token)}})
		last.EvalCount++
	}
	for _, call := range answer.Calls {
		function := api.ToolCallFunction{Name: call.Name}
		if err := json.Unmarshal([]byte(call.Arguments), &function.Arguments); err != nil {
			panic(err)
		}
		last.Message.ToolCalls = append(last.Message.ToolCalls, api.ToolCall{Function: function})
	}
	if answer.Capped {
		last.DoneReason = "length"
	}
	switch {
	case answer.Hang:
		_ = http.NewResponseController(w).Flush()
		select {
		case <-r.Context().Done():
		case <-s.closing:
		}
	case !answer.Cut:
		send(w, last)
	}
}

func callOf(request chatRequest, role string) Call {
	call := Call{Role: role, Model: request.Model, Schema: request.Format, Seed: request.Options.Seed, Tools: len(request.Tools)}
	for i, m := range request.Messages {
		switch {
		case m.Role == "system":
			call.System += m.Content
		case m.Role == "assistant" && i == len(request.Messages)-1:
			call.Prefill = m.Content
		case m.Role == "assistant":
			call.Turns++
		case call.User == "":
			call.User, call.Last = m.Content, m.Content
		default:
			call.User, call.Last = call.User+"\n\n"+m.Content, m.Content
		}
	}
	return call
}
