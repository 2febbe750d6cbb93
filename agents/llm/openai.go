package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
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

// Load implements Server. These servers load their models themselves.
func (o *OpenAI) Load(_ context.Context, model Model) error { return o.permit(model) }

// Chat implements Chatter.
func (o *OpenAI) Chat(ctx context.Context, request Request) (Reply, error) {
	if err := o.permit(request.Model); err != nil {
		return Reply{}, err
	}
	return o.chat(ctx, request, func(ctx context.Context, request Request, take func(piece)) error {
		stream, err := o.api.CreateChatCompletionStream(ctx, completionRequest(request))
		if err != nil {
			return err
		}
		defer stream.Close()
		for {
			event, err := stream.RecvRaw()
			if errors.Is(err, io.EOF) {
				return nil
			}
			var next chunk
			if err := cmp.Or(err, json.Unmarshal(event, &next)); err != nil {
				return err
			}
			for _, p := range next.pieces() {
				take(p)
			}
		}
	})
}

func completionRequest(r Request) openai.ChatCompletionRequest {
	card := cardOf(r.Model)
	request := openai.ChatCompletionRequest{
		Model:     r.Model.Name,
		MaxTokens: r.maxTokens(),

		Temperature:        float32(max(r.Temperature, card.coolest, coldest)),
		TopP:               float32(card.topP),
		ReasoningEffort:    r.Model.Effort,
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

// chunk is one event of a stream. Servers differ on the field for thinking, and go-openai knows only one.
type chunk struct {
	Choices []struct {
		Delta struct {
			openai.ChatCompletionStreamChoiceDelta
			Reasoning string `json:"reasoning"`
		} `json:"delta"`
		FinishReason openai.FinishReason `json:"finish_reason"`
	} `json:"choices"`
	Usage *openai.Usage `json:"usage"`
}

func (c chunk) pieces() []piece {
	var pieces []piece
	var p piece
	if len(c.Choices) > 0 {
		choice := c.Choices[0]
		p = piece{text: choice.Delta.Content, thinking: cmp.Or(choice.Delta.ReasoningContent, choice.Delta.Reasoning), reason: string(choice.FinishReason)}
		if choice.FinishReason == openai.FinishReasonToolCalls {
			p.reason = "stop"
		}
		for _, call := range choice.Delta.ToolCalls {
			var part piece
			part.call.name, part.call.arguments = call.Function.Name, call.Function.Arguments
			pieces = append(pieces, part)
		}
	}
	if c.Usage != nil {
		p.promptTokens, p.outputTokens = c.Usage.PromptTokens, c.Usage.CompletionTokens
	}
	return append(pieces, p)
}
