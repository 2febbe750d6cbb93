package setup

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"assay/agents/llm"
)

// Diagnosis is one thing that a run needs. Mend may give advice even when OK.
type Diagnosis struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Mend   string `json:"mend,omitempty"`
}

// Doctor examines Ollama and its models. It starts an installed Ollama for as
// long as that takes, as a run would, and installs and downloads nothing.
func Doctor(ctx context.Context, o Options) []Diagnosis {
	o.Install, o.Say = false, nil
	server, err := Ensure(ctx, o)
	if err != nil {
		return []Diagnosis{ailing("Ollama", err)}
	}
	found := examine(ctx, server, o)
	if err := server.Stop(); err != nil {
		found = append(found, ailing("Ollama", err))
	}
	return found
}

func examine(ctx context.Context, server *Ollama, o Options) []Diagnosis {
	client, err := connect(server.Host)
	if err != nil {
		return []Diagnosis{ailing("Ollama", err)}
	}
	version, err := client.Version(ctx)
	if err != nil {
		return []Diagnosis{ailing("Ollama", err)}
	}
	detail := fmt.Sprintf("%s, running at %s", version, client.Address())
	if server.daemon != nil {
		detail = version + ", installed; assay starts it for each run"
	}
	better := recommend(thisMachine(), version, 0).name
	pull := fmt.Sprintf("run `ollama pull %s`", better)
	if program, ok := findOllama(o.DataDir); ok && program == ownOllama(o.DataDir) {
		pull = fmt.Sprintf("run `assay demo --model %s`, which downloads it", better)
	}
	return []Diagnosis{{Name: "Ollama", OK: true, Detail: detail}, examineModel(ctx, client, o.Model, pull)}
}

func examineModel(ctx context.Context, client *llm.Ollama, name, pull string) Diagnosis {
	model, err := chosenModel(ctx, client, name)
	switch {
	case errors.Is(err, errNoModel):
		return Diagnosis{Name: "Model", Detail: err.Error(), Mend: pull}
	case err != nil:
		return ailing("Model", err)
	case IsToy(model):
		return Diagnosis{Name: "Model", OK: true, Detail: model.Name + ", a toy", Mend: "for real work, " + pull}
	}
	return Diagnosis{Name: "Model", OK: true, Detail: fmt.Sprintf("%s, with a window of %d tokens", model.Name, model.Window)}
}

var errNoModel = errors.New("no local chat model is installed")

func chosenModel(ctx context.Context, client *llm.Ollama, name string) (llm.Model, error) {
	if name != "" {
		return client.Describe(ctx, name)
	}
	models, err := client.Models(ctx)
	if err != nil {
		return llm.Model{}, err
	}
	if model, ok := Pick(models, Memory(client.URL())); ok {
		return model, nil
	}
	return llm.Model{}, errNoModel
}

// ailing parts an error at its last semicolon, after which it names the next step.
func ailing(name string, err error) Diagnosis {
	text := err.Error()
	if i := strings.LastIndex(text, "; "); i >= 0 {
		return Diagnosis{Name: name, Detail: text[:i], Mend: text[i+len("; "):]}
	}
	return Diagnosis{Name: name, Detail: text}
}
