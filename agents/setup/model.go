package setup

import (
	"context"
	"errors"
	"fmt"

	"github.com/ollama/ollama/api"

	"assay/agents/llm"
)

// firstDownloadBytes bounds a download that nobody chose by name.
const firstDownloadBytes = 4 * gigabyte

// source is one place to get one model.
type source struct {
	offer
	place string
	get   func(context.Context, offer) error
}

// fetcher gets models for one server.
type fetcher struct {
	Options
	client *llm.Ollama
}

// EnsureModel gives o.Model, else a suitable installed model, downloading one
// if it must. An installed toy is used only when nothing better can be had.
func EnsureModel(ctx context.Context, host string, o Options) (llm.Model, error) {
	client, err := connect(host)
	if err != nil {
		return llm.Model{}, err
	}
	f := fetcher{o, client}
	if o.Model != "" {
		return f.named(ctx)
	}
	return f.suitable(ctx)
}

func (f fetcher) named(ctx context.Context) (llm.Model, error) {
	model, err := f.client.Describe(ctx, f.Model)
	if !errors.Is(err, llm.ErrUnknownModel) {
		return model, err
	}
	if llm.SameName(f.Model, Toy) {
		return f.download(ctx, f.fromHub(toy), f.fromRegistry(toy))
	}
	for _, known := range recommended {
		if llm.SameName(f.Model, known.name) {
			return f.download(ctx, f.everywhere(known)...)
		}
	}
	return f.download(ctx, f.everywhere(offer{name: f.Model})...)
}

func (f fetcher) suitable(ctx context.Context) (llm.Model, error) {
	version, err := f.client.Version(ctx)
	if err != nil {
		return llm.Model{}, err
	}
	models, err := f.client.Models(ctx)
	if err != nil {
		return llm.Model{}, err
	}
	installed, ok := Pick(models, Memory(f.client.URL()))
	if ok && !IsToy(installed) {
		return f.client.Describe(ctx, installed.Name)
	}
	wanted := recommend(thisMachine(), version, firstDownloadBytes)
	sources := f.everywhere(wanted)
	if wanted.name != smallCoder.name {
		sources = append(sources, f.fromHub(smallCoder))
	}
	if !ok {
		return f.download(ctx, append(sources, f.fromHub(toy))...)
	}
	if model, err := f.download(ctx, sources...); err == nil {
		return model, nil
	}
	return f.client.Describe(ctx, installed.Name)
}

func (f fetcher) everywhere(model offer) []source {
	sources := []source{f.fromRegistry(model)}
	if model.hub.repository != "" {
		sources = append(sources, f.fromHub(model))
	}
	return sources
}

func (f fetcher) fromRegistry(model offer) source { return source{model, "Ollama's registry", f.pull} }

func (f fetcher) fromHub(model offer) source { return source{model, "Hugging Face", f.importFromHub} }

// download tries the sources in turn, asking before each, until one gives a
// model or the person says no.
func (f fetcher) download(ctx context.Context, sources ...source) (llm.Model, error) {
	var failed error
	for _, s := range sources {
		if failed != nil {
			f.say("%v.", failed)
		}
		if !f.confirm("Download %s from %s?", s.offer, s.place) {
			return llm.Model{}, fmt.Errorf("%w: pass --yes to have one downloaded, or run `ollama pull %s`", llm.ErrUnknownModel, sources[0].name)
		}
		f.say("Downloading %s from %s.", s.offer, s.place)
		err := s.get(ctx, s.offer)
		if err == nil {
			return f.client.Describe(ctx, s.name)
		}
		if ctx.Err() != nil {
			return llm.Model{}, ctx.Err()
		}
		failed = fmt.Errorf("%s could not be had from %s: %w", s.name, s.place, err)
	}
	return llm.Model{}, fmt.Errorf("%w; check the name and your connection, then run `ollama pull %s`", failed, sources[0].name)
}

func (f fetcher) pull(ctx context.Context, model offer) error {
	var largest int64
	return f.client.Install(ctx, func(client *api.Client) error {
		return untilSuccess(func(take func(api.ProgressResponse) error) error {
			return client.Pull(ctx, &api.PullRequest{Model: model.name}, take)
		}, func(p api.ProgressResponse) {
			// The weights dwarf the other layers, which would only make the bar jump.
			if largest = max(largest, p.Total); p.Total == largest && largest > 0 {
				f.progress(model.name, p.Completed, p.Total)
			}
		})
	})
}

// untilSuccess makes an error of a stream that ends before the server says that it is done.
func untilSuccess(stream func(take func(api.ProgressResponse) error) error, watch func(api.ProgressResponse)) error {
	status := ""
	err := stream(func(p api.ProgressResponse) error {
		status = p.Status
		watch(p)
		return nil
	})
	if err == nil && status != "success" {
		return errors.New("the server stopped half way")
	}
	return err
}
