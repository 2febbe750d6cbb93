package worktree

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// Uncommitted lists the work in the checkout that HEAD lacks. Untracked
// dependencies, secrets and leavings of tools are not work.
func (r *Repo) Uncommitted(ctx context.Context) ([]string, error) {
	paths, err := r.uncommitted(ctx)
	return r.fromProject(paths), err
}

// Snapshot gives a commit of HEAD with the uncommitted work, or HEAD if there
// is none. It changes no ref, index or file.
func (r *Repo) Snapshot(ctx context.Context) (commit string, err error) {
	head, err := r.find(ctx, "HEAD")
	if err != nil {
		return "", err
	}
	paths, err := r.uncommitted(ctx)
	if err != nil {
		return "", err
	}
	if commit, err = r.commitFromDisk(ctx, r.git, head, paths, "Include uncommitted work"); err != nil {
		return "", err
	}
	return cmp.Or(commit, head), nil
}

func (r *Repo) uncommitted(ctx context.Context) ([]string, error) {
	lines, err := r.git.list(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	if err != nil || len(lines) == 0 {
		return nil, err
	}
	included, err := r.included(ctx)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, line := range lines {
		name := line[len("XY "):]
		if strings.HasPrefix(line, "??") && (isJunk(name) || lang.IsSecret(name) || within(name, included)) {
			continue
		}
		paths = append(paths, name)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
