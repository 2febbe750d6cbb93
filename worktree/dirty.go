package worktree

import (
	"cmp"
	"context"
	"slices"
	"strings"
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
	head, err := r.git.commitOf(ctx, "HEAD")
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
	paths, untracked, err := r.git.status(ctx)
	if err != nil || len(paths)+len(untracked) == 0 {
		return nil, err
	}
	provided, err := included(ctx, r)
	paths = append(paths, slices.DeleteFunc(untracked, func(name string) bool { return !isWork(name, provided) })...)
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// status lists the paths at which the index or the files differ from HEAD.
func (g git) status(ctx context.Context) (tracked, untracked []string, err error) {
	lines, err := g.list(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	for _, line := range lines {
		if name := line[len("XY "):]; strings.HasPrefix(line, "??") {
			untracked = append(untracked, name)
		} else {
			tracked = append(tracked, name)
		}
	}
	return tracked, untracked, err
}
