// Package llm talks to model servers and replays recorded replies. It knows
// nothing of roles or specs.
package llm

import (
	"context"
	"encoding/json"
	"time"
)

// Model is what a server says of one model.
type Model struct {
	Name string `json:"name"`
	// Parameters is zero when the server does not say.
	Parameters int64 `json:"parameters"`
	// Bytes is the size of its weights, or zero.
	Bytes int64 `json:"bytes,omitempty"`
	// Window is the context length that every call of a run uses.
	Window int `json:"window"`
	// Continues is true when the model is known to continue a begun reply.
	Continues bool `json:"continues"`
	// Thinks is true for a model that cannot stop thinking, and Effort is its lowest level, if it has levels.
	Thinks bool   `json:"thinks,omitempty"`
	Effort string `json:"effort,omitempty"`
	// Tools is true when the server accepts tools for it, which does not make it good at them.
	Tools bool `json:"tools,omitempty"`
	// Remote is true when prompts would leave the server's machine.
	Remote bool `json:"remote"`
}

// Request is one call: a system message, a user message, the turns that have
// followed it, and perhaps the beginning of the reply.
type Request struct {
	Role    string
	Model   Model
	System  string
	User    string
	Turns   []Turn
	Tools   []Tool
	Prefill string
	Schema  json.RawMessage
	Stop    []string
	// MaxTokens caps the reply. A model that thinks gets ThinkingTokens more.
	MaxTokens   int
	Temperature float64
	Seed        int
	// Complete, when set, sees the reply so far and ends the stream by returning true.
	Complete func(text string) bool
	Watch    func(Progress)
}

// Phase is what a server is doing with a call.
type Phase string

// The phases of a call.
const (
	Loading Phase = "loading"
	Reading Phase = "reading"
	Writing Phase = "writing"
)

// Progress is a sign of life from a call.
type Progress struct {
	Phase Phase
	// Text is the whole reply so far, without the prefill or the Thinking.
	Text, Thinking  string
	Tokens          int
	TokensPerSecond float64
}

// Reply is a finished call. Text includes neither the prefill nor the Thinking. Token counts
// are estimates when the stream ended before the server gave its own.
type Reply struct {
	Text     string     `json:"text"`
	Thinking string     `json:"thinking,omitempty"`
	Calls    []ToolCall `json:"calls,omitempty"`
	// Capped is true when the reply ran into MaxTokens or the window, or was cut because it Looped.
	Capped       bool          `json:"capped,omitempty"`
	Looped       bool          `json:"looped,omitempty"`
	PromptTokens int           `json:"prompt_tokens"`
	OutputTokens int           `json:"output_tokens"`
	Took         time.Duration `json:"took"`
}

// Chatter makes calls.
type Chatter interface {
	Chat(ctx context.Context, request Request) (Reply, error)
}

// Server is a source of models.
type Server interface {
	Chatter
	// Models lists the chat models that are installed.
	Models(ctx context.Context) ([]Model, error)
	// Describe looks one model up and fixes its window.
	Describe(ctx context.Context, name string) (Model, error)
	// Load has the model loaded, so that the first call need not wait.
	Load(ctx context.Context, model Model) error
}
