package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
)

// coldest stands for a temperature of zero, which go-openai would leave out.
const coldest = 0.01

// OpenAI is a Server that speaks OpenAI's chat API, as llama.cpp, vLLM and
// LM Studio do. It is safe for concurrent use. Its models never count as
// continuing, since servers differ on a begun reply and none says so.
type OpenAI struct {
	*link
	api *openai.Client
}

// NewOpenAI makes a client, and sends nothing. A host with no path gets /v1.
func NewOpenAI(o Options) (*OpenAI, error) {
	if strings.TrimSpace(o.Host) == "" {
		return nil, errors.New("an OpenAI-compatible server has no default address; set its host, such as http://127.0.0.1:8080/v1")
	}
	base, err := parseHost(o.Host, "80")
	if err != nil {
		return nil, err
	}
	base.Path = cmp.Or(base.Path, "/v1")
	l := newLink(base, o)
	l.start = "start it, or correct the host in your configuration"
	l.install = func(string) string { return "name one that " + l.Address() + "/models lists" }
	config := openai.DefaultConfig("")
	config.BaseURL, config.HTTPClient = base.String(), l.client()
	return &OpenAI{link: l, api: openai.NewClientWithConfig(config)}, nil
}

// servedModel has the fields that servers add to OpenAI's, which go-openai drops.
type servedModel struct {
	ID          string `json:"id"`
	MaxModelLen int    `json:"max_model_len"`
	Meta        struct {
		Served     int   `json:"n_ctx"`
		Trained    int   `json:"n_ctx_train"`
		Parameters int64 `json:"n_params"`
	} `json:"meta"`
}

// Models implements Server. The API does not say what a model is for, so
// embedding models are told by name.
func (o *OpenAI) Models(ctx context.Context) ([]Model, error) {
	var list struct{ Data []servedModel }
	err := o.lookUp(ctx, "", func(ctx context.Context) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, o.base.JoinPath("models").String(), nil)
		if err != nil {
			return err
		}
		response, err := o.client().Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		return json.NewDecoder(response.Body).Decode(&list)
	})
	if err != nil {
		return nil, err
	}
	var models []Model
	for _, m := range list.Data {
		if !strings.Contains(strings.ToLower(m.ID), "embed") {
			window := o.window(cmp.Or(m.MaxModelLen, m.Meta.Served, m.Meta.Trained))
			models = append(models, Model{Name: m.ID, Parameters: m.Meta.Parameters, Window: window, Tools: true, Remote: isCloudName(m.ID)})
		}
	}
	return models, nil
}

// Describe implements Server.
func (o *OpenAI) Describe(ctx context.Context, name string) (Model, error) {
	if err := o.permit(Model{Name: name}); err != nil {
		return Model{}, err
	}
	models, err := o.Models(ctx)
	if err != nil {
		return Model{}, err
	}
	i := slices.IndexFunc(models, func(m Model) bool { return m.Name == name })
	if i < 0 {
		return Model{}, o.unknown(name)
	}
	return models[i], nil
}

// Load implements Server. These servers load their models themselves.
func (o *OpenAI) Load(_ context.Context, model Model) error { return o.permit(model) }

// Chat implements Chatter.
func (o *OpenAI) Chat(ctx context.Context, request Request) (Reply, error) {
	if err := o.permit(request.Model); err != nil {
		return Reply{}, err
	}
	return o.stream(ctx, request, func(ctx context.Context, take func(piece) error) error {
		stream, err := o.api.CreateChatCompletionStream(ctx, completionRequest(request))
		if err != nil {
			return err
		}
		defer stream.Close()
		for {
			chunk, err := stream.Recv()
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return err
			}
			for _, p := range piecesOf(chunk) {
				if err := take(p); err != nil {
					return err
				}
			}
		}
	})
}

func completionRequest(r Request) openai.ChatCompletionRequest {
	request := openai.ChatCompletionRequest{
		Model:     r.Model.Name,
		MaxTokens: r.maxTokens(),

		Temperature:        max(float32(r.Temperature), coldest),
		Seed:               &r.Seed,
		Stop:               r.Stop,
		StreamOptions:      &openai.StreamOptions{IncludeUsage: true},
		ChatTemplateKwargs: map[string]any{"enable_thinking": false},
	}
	for _, m := range r.messages() {
		next := openai.ChatCompletionMessage{Role: m.role, Content: m.text, ToolCallID: m.answers.id}
		for _, call := range m.calls {
			next.ToolCalls = append(next.ToolCalls, openai.ToolCall{
				ID: call.id, Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: call.name, Arguments: call.arguments},
			})
		}
		request.Messages = append(request.Messages, next)
	}
	for _, tool := range r.Tools {
		request.Tools = append(request.Tools, openai.Tool{
			Type: openai.ToolTypeFunction, Function: &openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters},
		})
	}
	if len(r.Schema) > 0 {
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "reply", Schema: r.Schema},
		}
	}
	return request
}

func piecesOf(chunk openai.ChatCompletionStreamResponse) []piece {
	var pieces []piece
	var p piece
	if len(chunk.Choices) > 0 {
		choice := chunk.Choices[0]
		p = piece{text: choice.Delta.Content, thinking: choice.Delta.ReasoningContent, reason: string(choice.FinishReason)}
		if choice.FinishReason == openai.FinishReasonToolCalls {
			p.reason = "stop"
		}
		for _, call := range choice.Delta.ToolCalls {
			var part piece
			part.call.name, part.call.arguments = call.Function.Name, call.Function.Arguments
			pieces = append(pieces, part)
		}
	}
	if chunk.Usage != nil {
		p.promptTokens, p.outputTokens = chunk.Usage.PromptTokens, chunk.Usage.CompletionTokens
	}
	return append(pieces, p)
}
