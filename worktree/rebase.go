package worktree

import (
	"context"
	"slices"
)

// Rebased is the result of a Rebase. With Conflicts, Commit holds their markers.
type Rebased struct {
	Commit    string
	Conflicts []string
}

// Rebase puts the changes from base to commit on onto, as one commit, and
// leaves the checkout at it. base and onto may be "".
func (t *Trial) Rebase(ctx context.Context, base, commit, onto, message string) (Rebased, error) {
	var result Rebased
	var err error
	if result.Commit, err = t.repo.Commit(ctx, NewCommit{Parent: base, From: commit, Message: message}); err != nil {
		return Rebased{}, err
	}
	if onto != base {
		tree, conflicts, err := t.pick(ctx, result.Commit, onto)
		if err != nil {
			return Rebased{}, err
		}
		result.Conflicts = t.repo.fromProject(conflicts)
		if result.Commit, err = t.repo.importCommit(ctx, NewCommit{Parent: onto, Message: message}, tree, ""); err != nil {
			return Rebased{}, err
		}
	}
	return result, t.Reset(ctx, result.Commit)
}

// pick merges the one commit after base into onto, and gives the tree.
func (t *Trial) pick(ctx context.Context, commit, onto string) (tree string, conflicts []string, err error) {
	if onto == "" {
		if onto, err = t.repo.Commit(ctx, NewCommit{Message: "Start from nothing"}); err != nil {
			return "", nil, err
		}
	}
	if err := t.Reset(ctx, onto); err != nil {
		return "", nil, err
	}
	g := t.git()
	picked := g.withConfig("merge.conflictStyle=merge").run(ctx, "cherry-pick", "--no-commit", commit)
	if conflicts, err = g.list(ctx, "diff-files", "-z", "--name-only", "--diff-filter=U"); err != nil {
		return "", nil, err
	}
	if conflicts = slices.Compact(conflicts); len(conflicts) > 0 {
		picked = g.updateIndex(ctx, conflicts)
	}
	if picked != nil {
		return "", nil, picked
	}
	tree, err = g.line(ctx, "write-tree")
	return tree, conflicts, err
}
