// Package demo holds the sample repositories of `assay demo`, and a recording
// of a real model's run on one. It runs nothing.
package demo

import (
	"context"
	"embed"
	"encoding/json"
	"os"
	"path/filepath"

	"golang.org/x/tools/txtar"

	"assay/agents/llm"
	"assay/worktree"
	"assay/worktree/patch"
)

//go:embed *.txtar recording.json
var files embed.FS

// Sample is a small repository with a spec to build.
type Sample string

// The samples. OneFunction is for a model too small for the other.
const (
	AcrossFiles Sample = "across-files.txtar"
	OneFunction Sample = "one-function.txtar"
)

// Spec is the spec's path in every sample.
const Spec = "docs/spec.md"

// Create makes the sample in a new folder under parent, and returns that folder.
func (s Sample) Create(ctx context.Context, parent string) (string, error) {
	data, err := files.ReadFile(string(s))
	if err != nil {
		return "", err
	}
	var tree []patch.File
	for _, file := range txtar.Parse(data).Files {
		tree = append(tree, patch.File{Path: file.Name, Text: string(file.Data)})
	}
	parent = filepath.Join(parent, "demos")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, "")
	if err == nil {
		_, err = worktree.Create(ctx, dir, tree)
	}
	return dir, err
}

// Recording is what a real model replied in a run of OneFunction.
func Recording() (*llm.Recording, error) {
	data, err := files.ReadFile("recording.json")
	if err != nil {
		return nil, err
	}
	var recording llm.Recording
	return &recording, json.Unmarshal(data, &recording)
}
