package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
)

// lmStudioModels is where LM Studio, whose /v1/models names no window, says what it has loaded.
const lmStudioModels = "../api/v0/models"

// servedModel has the fields that servers add to OpenAI's, which go-openai drops.
type servedModel struct {
	ID          string `json:"id"`
	MaxModelLen int    `json:"max_model_len"`
	Meta        struct {
		Served     int   `json:"n_ctx"`
		Trained    int   `json:"n_ctx_train"`
		Parameters int64 `json:"n_params"`
	} `json:"meta"`
	State  string `json:"state"`
	Loaded int    `json:"loaded_context_length"`
}

func (m servedModel) window() int {
	return cmp.Or(m.MaxModelLen, m.Loaded, m.Meta.Served, m.Meta.Trained)
}

func (o *OpenAI) list(ctx context.Context, path string) ([]servedModel, error) {
	var list struct{ Data []servedModel }
	err := o.lookUp(ctx, "", func(ctx context.Context) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, o.base.JoinPath(path).String(), nil)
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
	// The API does not say what a model is for.
	return slices.DeleteFunc(list.Data, func(m servedModel) bool { return strings.Contains(strings.ToLower(m.ID), "embed") }), err
}

func (o *OpenAI) find(ctx context.Context, path, name string) (servedModel, error) {
	listed, err := o.list(ctx, path)
	if at := slices.IndexFunc(listed, func(m servedModel) bool { return m.ID == name }); at >= 0 {
		return listed[at], err
	}
	return servedModel{}, cmp.Or(err, o.unknown(name))
}

func (o *OpenAI) model(m servedModel) Model {
	model := Model{Name: m.ID, Parameters: m.Meta.Parameters, Window: o.window(m.window()), Tools: true, Remote: isCloudName(m.ID)}
	if isGPTOSS(m.ID) {
		model.Thinks, model.Effort = true, "low"
	}
	return model
}

// Models implements Server.
func (o *OpenAI) Models(ctx context.Context) (models []Model, err error) {
	listed, err := o.list(ctx, "models")
	for _, m := range listed {
		models = append(models, o.model(m))
	}
	return models, err
}

// Describe implements Server.
func (o *OpenAI) Describe(ctx context.Context, name string) (Model, error) {
	if err := o.permit(Model{Name: name}); err != nil {
		return Model{}, err
	}
	served, err := o.find(ctx, "models", name)
	if err != nil {
		return Model{}, err
	}
	if served.window() == 0 {
		served.Loaded = o.lmStudioWindow(ctx, name)
	}
	return o.model(served), ctx.Err()
}

// lmStudioWindow has the model loaded if it must, since only then has it a window. Any other server gives zero.
func (o *OpenAI) lmStudioWindow(ctx context.Context, name string) int {
	served, _ := o.find(ctx, lmStudioModels, name)
	if served.State == "not-loaded" {
		// The first call meets any error again, and reports it.
		_ = o.within(ctx, o.Limits.Load, "loading a model", name, func(ctx context.Context) error {
			_, err := o.api.CreateChatCompletion(ctx, openai.ChatCompletionRequest{
				Model: name, MaxTokens: 1, Messages: []openai.ChatCompletionMessage{{Role: "user", Content: "."}},
			})
			return err
		})
		served, _ = o.find(ctx, lmStudioModels, name)
	}
	return served.Loaded
}
