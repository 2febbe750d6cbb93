package llm

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ollama/ollama/api"
)

// keepAlive outlasts a slow test suite between two calls.
const keepAlive = 15 * time.Minute

// Ollama is a Server that speaks Ollama's own API. It is safe for concurrent use.
type Ollama struct {
	*link
	api *api.Client
	// loaded is the model that this client last had loaded.
	loaded atomic.Pointer[Model]
}

// NewOllama makes a client, and sends nothing.
func NewOllama(o Options) (*Ollama, error) {
	base, err := OllamaURL(o.Host)
	if err != nil {
		return nil, err
	}
	l := newLink(base, o)
	l.start = "start it with `ollama serve`, or run `assay doctor`"
	l.install = func(model string) string {
		return "get it with `ollama pull " + l.quote(model) + "`, or name one that `ollama list` shows"
	}
	return &Ollama{link: l, api: api.NewClient(base, l.client())}, nil
}

// Install lends Ollama's own client to a step that pulls or imports a model.
// It sets no time limit, and the step's error comes back as one safe line.
func (o *Ollama) Install(ctx context.Context, step func(*api.Client) error) error {
	err := step(o.api)
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		err = refused
	}
	return errors.New(o.quote(err.Error()))
}

// Load implements Server.
func (o *Ollama) Load(ctx context.Context, model Model) error {
	return o.loadWith(ctx, model, baseRequest(model), func(api.ChatResponse) error { return nil })
}

func (o *Ollama) loadWith(ctx context.Context, model Model, request *api.ChatRequest, take api.ChatResponseFunc) error {
	if err := o.permit(model); err != nil {
		return err
	}
	err := o.within(ctx, o.Limits.Load, "loading a model", model.Name, func(ctx context.Context) error {
		return o.api.Chat(ctx, request, take)
	})
	if err == nil {
		o.loaded.Store(&model)
	}
	return err
}

// Chat implements Chatter. It loads the model first if this client has not.
func (o *Ollama) Chat(ctx context.Context, request Request) (Reply, error) {
	if err := checkSchema(request.Schema); err != nil {
		return Reply{}, err
	}
	if loaded := o.loaded.Load(); loaded == nil || *loaded != request.Model {
		request.report(Progress{Phase: Loading})
		if err := o.Load(ctx, request.Model); err != nil {
			return Reply{}, err
		}
	}
	// A model that was only seen to think is still asked not to.
	think := thinkValue(request.Model)
	return o.chat(ctx, request, func(ctx context.Context, request Request, take func(piece)) error {
		return o.api.Chat(ctx, chatRequest(request, think), func(r api.ChatResponse) error {
			for _, call := range r.Message.ToolCalls {
				var p piece
				p.call.name, p.call.arguments = call.Function.Name, call.Function.Arguments.String()
				take(p)
			}
			p := piece{text: r.Message.Content, thinking: r.Message.Thinking}
			if r.Done {
				p.reason, p.promptTokens, p.outputTokens = r.DoneReason, r.PromptEvalCount, r.EvalCount
			}
			take(p)
			return nil
		})
	})
}

// baseRequest holds every setting whose change would reload the model, so
// every request starts from it.
func baseRequest(model Model) *api.ChatRequest {
	return &api.ChatRequest{
		Model:     model.Name,
		Think:     thinkValue(model),
		Truncate:  new(false),
		Shift:     new(false),
		KeepAlive: &api.Duration{Duration: keepAlive},
		Options:   map[string]any{"num_ctx": Options{Window: model.Window}.window(0)},
	}
}

func thinkValue(model Model) *api.ThinkValue {
	if model.Effort != "" {
		return &api.ThinkValue{Value: model.Effort}
	}
	return &api.ThinkValue{Value: model.Thinks}
}

func chatRequest(r Request, think *api.ThinkValue) *api.ChatRequest {
	request, card := baseRequest(r.Model), cardOf(r.Model)
	request.Think = think
	request.Messages = ollamaMessages(r)
	request.Format = r.Schema
	for _, tool := range r.Tools {
		function := api.ToolFunction{Name: tool.Name, Description: tool.Description}
		// Tools are the caller's constants, and one that does not decode has no parameters.
		_ = json.Unmarshal(tool.Parameters, &function.Parameters)
		request.Tools = append(request.Tools, api.Tool{Type: "function", Function: function})
	}
	request.Options["num_predict"] = r.maxTokens()
	request.Options["temperature"] = max(r.Temperature, card.coolest)
	if card.topP > 0 {
		request.Options["top_p"], request.Options["top_k"] = card.topP, card.topK
	}
	request.Options["seed"] = r.Seed
	// Code repeats itself, so any penalty distorts it.
	request.Options["repeat_penalty"] = 1
	request.Options["presence_penalty"] = 0
	request.Options["frequency_penalty"] = 0
	if len(r.Stop) > 0 {
		request.Options["stop"] = r.Stop
	}
	return request
}

func ollamaMessages(r Request) []api.Message {
	var messages []api.Message
	for _, m := range r.messages() {
		next := api.Message{Role: m.role, Content: m.text, ToolName: m.answers.name, ToolCallID: m.answers.id}
		for i, call := range m.calls {
			function := api.ToolCallFunction{Index: i, Name: call.name}
			// Arguments that were no JSON have been refused, and go back as none.
			_ = json.Unmarshal([]byte(call.arguments), &function.Arguments)
			next.ToolCalls = append(next.ToolCalls, api.ToolCall{ID: call.id, Function: function})
		}
		messages = append(messages, next)
	}
	return messages
}

const longestMaxLength = 2000

var riskyKeyword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"pattern"\s*:\s*"(?:[^"\\]|\\.)*\\\\d|"maxLength"\s*:\s*(\d+)`)
})

// checkSchema refuses what crashes the runner of some Ollama versions.
func checkSchema(schema []byte) error {
	for _, match := range riskyKeyword().FindAllSubmatch(schema, -1) {
		if length, err := strconv.Atoi(string(match[1])); err != nil || length > longestMaxLength {
			return fail(nil, `the reply's schema can crash Ollama (%s); write [0-9] for \d, and keep maxLength within %d`, match[0], longestMaxLength)
		}
	}
	return nil
}
