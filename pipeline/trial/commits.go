package trial

import (
	"context"
	"io/fs"
	"slices"

	"assay/pipeline/rules"
	"assay/worktree"
	"assay/worktree/patch"
)

// Commits compares a repository's commits. Against an empty base, every file is
// new. It remembers its last answer, which a trial asks for many times.
type Commits struct {
	*worktree.Repo
	base, commit string
	paths        []rules.Path
}

// Paths lists how a commit differs from a base.
func (c *Commits) Paths(ctx context.Context, base, commit string) ([]rules.Path, error) {
	var paths []rules.Path
	switch {
	case base == commit:
		return nil, nil
	case base == "":
		tree, err := c.Tree(ctx, commit)
		if err != nil {
			return nil, err
		}
		for _, path := range tree.Paths() {
			paths = append(paths, rules.Path{Name: path, Added: true})
		}
		return paths, nil
	case c.base != base || c.commit != commit:
		changes, err := c.Changes(ctx, base, commit)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			paths = append(paths, rules.Path{Name: change.Path, From: change.From, Added: change.Added, Deleted: change.Deleted})
		}
		c.base, c.commit, c.paths = base, commit, paths
	}
	return slices.Clone(c.paths), nil
}

// Files reads the files of a kind that a commit adds to a base, or changes.
func (c *Commits) Files(ctx context.Context, base, commit string, kind func(path string) bool) ([]patch.File, error) {
	tree, err := c.Tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	changes, err := c.Paths(ctx, base, commit)
	var files []patch.File
	for _, change := range changes {
		if !kind(change.Name) {
			continue
		}
		if text, err := fs.ReadFile(tree, change.Name); err == nil {
			files = append(files, patch.File{Path: change.Name, Text: string(text)})
		}
	}
	return files, err
}

// Read gives a file of a commit, if there is a commit and it has the file.
func (c *Commits) Read(ctx context.Context, commit, path string) (string, bool) {
	if commit == "" {
		return "", false
	}
	tree, err := c.Tree(ctx, commit)
	if err != nil {
		return "", false
	}
	text, err := fs.ReadFile(tree, path)
	return string(text), err == nil
}

// Change is all that a layout adds to a base, as the validator sees it.
func (c *Commits) Change(ctx context.Context, base string, l Layout) (change rules.Change, err error) {
	head, err := c.Tree(ctx, l.Commit)
	if err != nil {
		return change, err
	}
	change.Head, change.Paths = patch.Overlay(head, l.Files), head.Paths()
	if base != "" {
		if change.Base, err = c.Tree(ctx, base); err != nil {
			return change, err
		}
	}
	change.Changed, err = c.Paths(ctx, base, l.Commit)
	for _, file := range l.Files {
		change.Changed = slices.DeleteFunc(change.Changed, func(p rules.Path) bool { return p.Name == file.Path })
		if old, existed := c.Read(ctx, base, file.Path); existed && (file.Delete || old != file.Text) || !existed && !file.Delete {
			change.Changed = append(change.Changed, rules.Path{Name: file.Path, Added: !existed, Deleted: file.Delete})
		}
	}
	return change, err
}
