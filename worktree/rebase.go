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
// leaves the worktree at it. base and onto may be "".
func (w *Worktree) Rebase(ctx context.Context, base, commit, onto, message string) (Rebased, error) {
	var result Rebased
	var err error
	if result.Commit, err = w.repo.Commit(ctx, NewCommit{Parent: base, From: commit, Message: message}); err != nil {
		return Rebased{}, err
	}
	if onto != base {
		tree, conflicts, err := w.pick(ctx, base, result.Commit, onto)
		if err != nil {
			return Rebased{}, err
		}
		result.Conflicts = w.repo.fromProject(conflicts)
		if result.Commit, err = w.repo.importCommit(ctx, NewCommit{Parent: onto, Message: message}, tree, ""); err != nil {
			return Rebased{}, err
		}
	}
	return result, w.Reset(ctx, result.Commit)
}

// pick merges the one commit after base into onto, and gives the tree.
func (w *Worktree) pick(ctx context.Context, base, commit, onto string) (tree string, conflicts []string, err error) {
	if onto == "" {
		if onto, err = w.repo.Commit(ctx, NewCommit{Message: "Start from nothing"}); err != nil {
			return "", nil, err
		}
	}
	if err := w.Reset(ctx, onto); err != nil {
		return "", nil, err
	}
	if err := w.claimChanges(ctx, base, commit, onto); err != nil {
		return "", nil, err
	}
	err = w.locked(ctx, func(g git) error {
		picked := g.withConfig("merge.conflictStyle=merge").run(ctx, "cherry-pick", "--no-commit", commit)
		if conflicts, err = g.list(ctx, "diff-files", "-z", "--name-only", "--diff-filter=U"); err != nil {
			return err
		}
		if conflicts = slices.Compact(conflicts); len(conflicts) > 0 {
			picked = g.updateIndex(ctx, conflicts)
		}
		if picked != nil {
			return picked
		}
		tree, err = g.line(ctx, "write-tree")
		return err
	})
	return tree, conflicts, err
}

// claimChanges enters every path that the merge may write, under the name that
// it has in commit and under the one that onto has given it.
func (w *Worktree) claimChanges(ctx context.Context, base, commit, onto string) error {
	ours, err := w.repo.changes(ctx, base, commit)
	if err != nil {
		return err
	}
	renames, err := w.repo.changes(ctx, base, onto, "--find-renames", "--diff-filter=R")
	if err != nil {
		return err
	}
	for _, change := range ours {
		w.ledger.claim(change.Path, anything)
	}
	for _, rename := range renames {
		if w.ledger.owns(rename.From, anything) {
			w.ledger.claim(rename.Path, anything)
		}
	}
	return w.save()
}
