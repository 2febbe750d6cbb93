package llm

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ollama/ollama/api"
	ollamamodel "github.com/ollama/ollama/types/model"
	"golang.org/x/mod/semver"
	"golang.org/x/sync/errgroup"
)

// oldestOllama is the first version that can be told not to cut a long prompt.
const oldestOllama = "0.12.6"

// BytesAParameter is the size of weights at the usual 4 bits, for where only one of the two is known.
const BytesAParameter = 0.6

// ErrOldServer is an Ollama too old to be trusted with a prompt.
var ErrOldServer = errors.New("the server is too old")

// Version asks the server for its version. With ErrOldServer it still returns it.
func (o *Ollama) Version(ctx context.Context) (version string, err error) {
	err = o.lookUp(ctx, "", func(ctx context.Context) (err error) {
		version, err = o.api.Version(ctx)
		return err
	})
	version = o.quote(version)
	if err == nil && !VersionAtLeast(version, oldestOllama) {
		err = fail(ErrOldServer, "Ollama %s at %s silently cuts long prompts; update it to %s or later", version, o.Address(), oldestOllama)
	}
	return version, err
}

// VersionAtLeast compares Ollama versions. A build from source, which has no
// true number, counts as new.
func VersionAtLeast(version, oldest string) bool {
	return version == "0.0.0" || !semver.IsValid("v"+version) || semver.Compare("v"+version, "v"+oldest) >= 0
}

// Models implements Server. It marks remote models and asks nothing about
// them, since the question would be forwarded.
func (o *Ollama) Models(ctx context.Context) ([]Model, error) {
	listed, err := o.list(ctx)
	if err != nil {
		return nil, err
	}
	models := make([]Model, len(listed))
	var group errgroup.Group
	group.SetLimit(4)
	for i, entry := range listed {
		if isRemote(entry) {
			models[i] = Model{Name: entry.Name, Parameters: parseSize(entry.Details.ParameterSize), Window: o.window(0), Remote: true}
			continue
		}
		group.Go(func() error {
			model, _, err := o.show(ctx, entry.Name, entry.Size)
			if errors.Is(err, ErrUnreachable) || errors.Is(err, ErrStalled) {
				return err
			}
			// One model that is damaged or cannot chat must not hide the others.
			models[i] = model
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(models, func(m Model) bool { return m.Name == "" }), nil
}

// Describe implements Server. Only a model whose template no one but the server
// can render is loaded, with the window that its calls will use.
func (o *Ollama) Describe(ctx context.Context, name string) (Model, error) {
	if err := o.permit(Model{Name: name}); err != nil {
		return Model{}, err
	}
	if _, err := o.Version(ctx); err != nil {
		return Model{}, err
	}
	listed, err := o.list(ctx)
	if err != nil {
		return Model{}, err
	}
	var entry api.ListModelResponse
	if at := slices.IndexFunc(listed, func(e api.ListModelResponse) bool { return SameName(e.Name, name) }); at >= 0 {
		entry = listed[at]
	}
	remote := isRemote(entry)
	if err := o.permit(Model{Name: name, Remote: remote}); err != nil {
		return Model{}, err
	}
	model, shown, err := o.show(ctx, name, entry.Size)
	if err != nil {
		return Model{}, err
	}
	model.Remote = model.Remote || remote
	if err := o.permit(model); err != nil {
		return Model{}, err
	}
	if !model.Remote && rendererOf(shown) == "" && isJinja(shown.Template) {
		model.Continues = o.rendersOpen(ctx, model)
	}
	return model, ctx.Err()
}

// SameName reports whether two names mean one Ollama model, as "x" and "x:latest" do.
func SameName(a, b string) bool {
	return ollamamodel.ParseName(a).EqualFold(ollamamodel.ParseName(b))
}

func isRemote(entry api.ListModelResponse) bool {
	return entry.RemoteHost != "" || isCloudName(entry.Name)
}

func (o *Ollama) list(ctx context.Context) (models []api.ListModelResponse, err error) {
	err = o.lookUp(ctx, "", func(ctx context.Context) error {
		list, err := o.api.List(ctx)
		if err == nil {
			models = list.Models
		}
		return err
	})
	return models, err
}

func (o *Ollama) show(ctx context.Context, name string, bytes int64) (Model, *api.ShowResponse, error) {
	if !ollamamodel.ParseName(name).IsValid() {
		return Model{}, nil, fail(ErrUnknownModel, "%q is not a model's name; name one that `ollama list` shows", name)
	}
	var shown *api.ShowResponse
	err := o.lookUp(ctx, name, func(ctx context.Context) (err error) {
		shown, err = o.api.Show(ctx, &api.ShowRequest{Model: name})
		return err
	})
	if err != nil {
		return Model{}, nil, err
	}
	if len(shown.Capabilities) > 0 && !slices.Contains(shown.Capabilities, ollamamodel.CapabilityCompletion) {
		return Model{}, nil, fail(ErrUnknownModel, "%q cannot write text; name a chat model that `ollama list` shows", name)
	}
	architecture, _ := shown.ModelInfo["general.architecture"].(string)
	trained, _ := shown.ModelInfo[architecture+".context_length"].(float64)
	counted, _ := shown.ModelInfo["general.parameter_count"].(float64)
	effort := leastEffort(shown)
	return Model{
		Name:       name,
		Parameters: cmp.Or(parseSize(shown.Details.ParameterSize), int64(counted), int64(float64(bytes)/BytesAParameter)),
		Bytes:      bytes,
		Thinks:     effort != "" || shown.Thinking.Supports(true) && !shown.Thinking.Supports(false),
		Window:     o.window(int(trained)),
		Continues:  continues(shown),
		Tools:      slices.Contains(shown.Capabilities, ollamamodel.CapabilityTools),
		Effort:     effort,
		Remote:     shown.RemoteHost != "" || isCloudName(name),
	}, shown, nil
}

func leastEffort(shown *api.ShowResponse) string {
	if shown.Details.Family == "gptoss" || shown.Thinking.Supports("low") && !shown.Thinking.Supports(false) {
		return "low"
	}
	return ""
}

// parseSize reads a count such as "134.52M", and gives zero for anything else.
func parseSize(size string) int64 {
	size, scale := strings.ToUpper(size), 1.0
	for i, unit := range []string{"K", "M", "B", "T"} {
		if number, ok := strings.CutSuffix(size, unit); ok {
			size, scale = number, math.Pow10(3*(i+1))
		}
	}
	number, _ := strconv.ParseFloat(size, 64)
	return int64(math.Round(number * scale))
}
