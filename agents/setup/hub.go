package setup

import (
	"cmp"
	"context"
	"fmt"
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
	request := &api.CreateRequest{
		Model: model.name, Template: chatML, Quantize: model.hub.quantize,
		Files: map[string]string{}, Parameters: map[string]any{"stop": []string{"<|im_end|>"}},
	}
	for _, file := range model.hub.files {
		digest, err := f.transfer(ctx, download{url: hubURL(model.hub, file.name), path: filepath.Join(folder, file.name), sha256: file.sha256})
		if err != nil {
			return fmt.Errorf("%s: %w", file.name, err)
		}
		request.Files[file.name] = digest
	}
	f.say("Importing %s into Ollama.", model.name)
	err := f.client.Install(ctx, func(client *api.Client) error {
		return untilSuccess(func(take func(api.ProgressResponse) error) error {
			return client.Create(ctx, request, take)
		}, func(api.ProgressResponse) {})
	})
	if err != nil {
		return fmt.Errorf("this Ollama cannot import it (%w)", err)
	}
	return os.RemoveAll(folder)
}

// transfer downloads one file and hands it to the server, under the digest that it returns.
func (f fetcher) transfer(ctx context.Context, d download) (string, error) {
	d.progress = func(done, total int64) { f.progress(filepath.Base(d.path), done, total) }
	sum, err := d.run(ctx)
	if err != nil {
		return "", err
	}
	file, err := os.Open(d.path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	digest := "sha256:" + sum
	return digest, f.client.Install(ctx, func(client *api.Client) error { return client.CreateBlob(ctx, digest, file) })
}
