package worktree

import (
	"context"
	"fmt"
	"strings"
)

// Tip gives a branch's commit, or "" if there is no such branch.
func (r *Repo) Tip(ctx context.Context, branch string) (string, error) {
	if branch == "" {
		return "", nil
	}
	return r.find(ctx, heads+branch)
}

// IsAncestor says whether one commit is in the history of another.
func (r *Repo) IsAncestor(ctx context.Context, commit, of string) (bool, error) {
	err := r.git.run(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, of)
	if exited(err, 1) {
		return false, nil
	}
	return err == nil, err
}

// MergeBase gives the commit at which two histories part, or "" if they share none.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	return r.git.lookup(ctx, "merge-base", "--end-of-options", a, b)
}

// WithTree finds, on the main line of tip and after since, a commit that has
// this tree. It gives "" if there is none.
func (r *Repo) WithTree(ctx context.Context, since, tip, tree string) (string, error) {
	out, err := r.git.output(ctx, "rev-list", "--first-parent", "--format=%T %H", tip, "^"+since, "--")
	for line := range strings.SplitSeq(out, "\n") {
		if commit, ok := strings.CutPrefix(line, tree+" "); ok {
			return commit, nil
		}
	}
	return "", err
}

// Subjects gives the subjects of the latest commits up to commit, newest first
// and without merges. The commit "" has none.
func (r *Repo) Subjects(ctx context.Context, commit string, most int) ([]string, error) {
	if commit == "" {
		return nil, nil
	}
	return r.git.list(ctx, "log", "-z", "--no-merges", "--no-show-signature", "--encoding=UTF-8", "--format=%s",
		fmt.Sprint("--max-count=", most), "--end-of-options", commit, "--")
}
