package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/rules"
	"assay/pipeline/trial"
	"assay/worktree"
)

// RunRules runs the validator alone on the working folder: on what it adds to a
// base or, when paths are given, on the whole of those files and folders.
func (s *Service) RunRules(base string, paths []string) ([]evidence.Finding, error) {
	if len(paths) > 0 || s.repoErr != nil {
		change, err := wholeFiles(s.ctx, s.compiler.repo, s.Dir, paths)
		if err != nil {
			return nil, err
		}
		return rules.Check(change, s.Config.Rules), nil
	}
	head, _, err := s.repo.Head(s.ctx)
	if err != nil {
		return nil, err
	}
	if base != "" {
		if base, err = s.repo.Resolve(s.ctx, base); err != nil {
			return nil, InputError{err}
		}
	} else if base, err = s.repo.History().ForkPoint(s.ctx); err != nil {
		return nil, err
	}
	now, err := s.repo.Snapshot(s.ctx)
	if err != nil || now == "" {
		return nil, err
	}
	change, err := (&trial.Commits{Repo: s.repo}).Change(s.ctx, cmp.Or(base, head), trial.Layout{Commit: now})
	if err == nil && len(change.Changed) == 0 && base == "" {
		s.Say("nothing differs from a base, so every file is checked")
		change, err = (&trial.Commits{Repo: s.repo}).Change(s.ctx, "", trial.Layout{Commit: now})
	}
	if err != nil {
		return nil, err
	}
	return rules.Check(change, s.Config.Rules), nil
}

// wholeFiles is a change that adds those files and folders of dir, or all of them. repo is nil outside a repository.
func wholeFiles(ctx context.Context, repo *worktree.Repo, dir string, paths []string) (rules.Change, error) {
	change := rules.Change{Head: os.DirFS(dir)}
	if repo != nil {
		now, err := repo.Snapshot(ctx)
		if err == nil {
			change, err = (&trial.Commits{Repo: repo}).Change(ctx, "", trial.Layout{Commit: now})
		}
		if err != nil {
			return change, err
		}
	} else if err := fs.WalkDir(change.Head, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			change.Paths, change.Changed = append(change.Paths, path), append(change.Changed, rules.Path{Name: path, Added: true})
		}
		return err
	}); err != nil {
		return change, err
	}
	all := change.Changed
	if len(paths) > 0 {
		change.Changed = nil
	}
	for _, path := range paths {
		if filepath.IsAbs(path) {
			path, _ = filepath.Rel(dir, path)
		}
		path = filepath.ToSlash(filepath.Clean(path))
		under := func(p rules.Path) bool { return path == "." || p.Name == path || strings.HasPrefix(p.Name, path+"/") }
		if !slices.ContainsFunc(all, under) {
			return change, InputError{fmt.Errorf("check %s: it is not a file or folder of this project, or git ignores it", path)}
		}
		for _, p := range all {
			if under(p) && (len(paths) == 1 || !slices.Contains(change.Changed, p)) {
				change.Changed = append(change.Changed, p)
			}
		}
	}
	return change, nil
}
