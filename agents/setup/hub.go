package setup

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/ollama/ollama/api"
)

// chatML is the chat template of every model in the catalogue that the hub
// has. It leaves a last assistant turn open, so that a reply can be begun.
const chatML = `{{- $last := "" }}{{ range .Messages }}{{ if $last }}<|im_end|>
{{ end }}<|im_start|>{{ .Role }}
{{ .Content }}{{ $last = .Role }}{{ end }}{{ if ne $last "assistant" }}<|im_end|>
<|im_start|>assistant
{{ end }}`

func hubURL(m hubModel, file string) string {
	endpoint := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	return strings.Join([]string{endpoint, m.repository, "resolve", m.revision, file}, "/")
}

// importFromHub keeps the downloaded files until the server has the model, so
// that a second try goes on where the first stopped.
func (f fetcher) importFromHub(ctx context.Context, model offer) error {
	folder := filepath.Join(f.DataDir, "downloads", filepath.Base(model.hub.repository))
	if err := makeFolder(folder); err != nil {
		return err
	}
	lock := flock.New(folder + ".lock")
	if _, err := lock.TryLockContext(ctx, startPoll); err != nil {
		return err
	}
	defer lock.Close()
	if _, err := f.client.Describe(ctx, model.name); err == nil {
		return nil
	}
	weights, digest, err := f.fetchWeights(ctx, model.hub, folder)
	if err != nil {
		return err
	}
	defer weights.Close()
	f.say("Importing %s into Ollama.", model.name)
	request := &api.CreateRequest{
		Model: model.name, Template: chatML,
		Files: map[string]string{"model.gguf": digest}, Parameters: map[string]any{"stop": []string{"<|im_end|>"}},
	}
	err = f.client.Install(ctx, func(client *api.Client) error {
		if err := client.CreateBlob(ctx, digest, weights); err != nil {
			return err
		}
		return untilSuccess(func(take func(api.ProgressResponse) error) error {
			return client.Create(ctx, request, take)
		}, func(api.ProgressResponse) {})
	})
	if err != nil {
		return fmt.Errorf("this Ollama cannot import it (%w)", err)
	}
	return os.RemoveAll(folder)
}

// fetchWeights downloads a model's files into a folder, and gives them as GGUF, with its digest.
func (f fetcher) fetchWeights(ctx context.Context, m hubModel, folder string) (weights io.ReadCloser, digest string, err error) {
	for _, file := range m.files {
		d := download{url: hubURL(m, file.name), path: filepath.Join(folder, file.name), sha256: file.sha256}
		d.progress = func(done, total int64) { f.progress(file.name, done, total) }
		if digest, err = d.run(ctx); err != nil {
			return nil, "", fmt.Errorf("%s: %w", file.name, err)
		}
	}
	if m.convert == nil {
		weights, err = os.Open(filepath.Join(folder, m.files[0].name))
		return weights, "sha256:" + digest, err
	}
	converted, err := m.convert(folder)
	return io.NopCloser(bytes.NewReader(converted)), fmt.Sprintf("sha256:%x", sha256.Sum256(converted)), err
}
