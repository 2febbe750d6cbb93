package llm

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/template"
)

// probe is a begun reply. A model continues if its rendered prompt ends with it.
var probe = Request{System: "rules", User: "question", Prefill: "begun"}

// continuingRenderers are the built-in renderers that leave a last assistant turn open.
var continuingRenderers = []string{"qwen3.5", "qwen3-coder", "olmo3", "lfm2"}

// continues decides from what the server shows, with no call to the model.
func continues(shown *api.ShowResponse) bool {
	if renderer := rendererOf(shown); renderer != "" {
		return slices.Contains(continuingRenderers, renderer)
	}
	if isJinja(shown.Template) {
		return false
	}
	parsed, err := template.Parse(shown.Template)
	if err != nil {
		return false
	}
	var prompt strings.Builder
	err = parsed.Execute(&prompt, template.Values{Messages: ollamaMessages(probe), IsThinkSet: true})
	// A template that marks no turns shows a prefill as the user's last words.
	_, turn, _ := strings.Cut(prompt.String(), probe.User)
	return err == nil && strings.HasSuffix(turn, probe.Prefill) && turn != probe.Prefill
}

// rendererOf reads the Modelfile, since servers leave the field for it empty.
func rendererOf(shown *api.ShowResponse) string {
	if found := regexp.MustCompile(`(?m)^RENDERER +"?([\w.-]+)`).FindStringSubmatch(shown.Modelfile); found != nil {
		return found[1]
	}
	return shown.Renderer
}

func isJinja(text string) bool { return strings.Contains(text, "{%") }

// rendersOpen has the server render the probe, which generates nothing.
func (o *Ollama) rendersOpen(ctx context.Context, model Model) bool {
	request := baseRequest(model)
	request.Messages = ollamaMessages(probe)
	request.DebugRenderOnly = true
	request.Options["num_predict"] = 1
	open := false
	err := o.loadWith(ctx, model, request, func(r api.ChatResponse) error {
		open = r.DebugInfo != nil && strings.HasSuffix(r.DebugInfo.RenderedTemplate, probe.Prefill)
		return nil
	})
	return err == nil && open
}
