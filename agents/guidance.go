package agents

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

const (
	conventionsFile = "AGENTS.md"
	templatesDir    = ".assay/templates"
)

// guidance is the team's way of writing code.
type guidance struct {
	conventions string
	templates   []template
}

type template struct{ path, text string }

// loadGuidance follows no symbolic link, which could put a file from outside the project in a prompt.
func loadGuidance(project fs.FS) (guidance, error) {
	var g guidance
	if info, err := fs.Lstat(project, conventionsFile); err == nil && info.Mode().IsRegular() {
		text, err := fs.ReadFile(project, conventionsFile)
		if err != nil {
			return guidance{}, fmt.Errorf("read %s: %w", conventionsFile, err)
		}
		g.conventions = strings.TrimSpace(string(text))
	}
	if info, err := fs.Lstat(project, templatesDir); err != nil || !info.IsDir() {
		return g, nil //nolint:nilerr // Templates are optional.
	}
	err := fs.WalkDir(project, templatesDir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || lang.IsSecret(file) {
			return err
		}
		text, err := fs.ReadFile(project, file)
		g.templates = append(g.templates, template{file, string(text)})
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return guidance{}, fmt.Errorf("read %s: %w", templatesDir, err)
	}
	return g, nil
}

// render gives the conventions, and the templates of the same type as one of the files.
func (g guidance) render(files []string, room int) string {
	var shown []piece
	for _, t := range g.templates {
		kind := path.Ext(strings.TrimSuffix(strings.TrimSuffix(t.path, ".tmpl"), ".txt"))
		if slices.ContainsFunc(files, func(file string) bool { return path.Ext(file) == kind }) {
			shown = append(shown, piece{t.path, "The team's template " + path.Base(t.path) + "; follow its shape where it applies:\n" + fence("", t.text)})
		}
	}
	if g.conventions == "" {
		return pack(shown, room)
	}
	share := room
	if len(shown) > 0 {
		share /= 2
	}
	conventions := "The team's conventions:\n" + clip(g.conventions, share)
	return paragraphs(conventions, pack(shown, room-len(conventions)))
}
