package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/worktree"
	"assay/worktree/patch"
)

// handover keeps a run in step with the two things that it shares with a
// person, who may change either at any time: its branch and its worktree.
type handover struct {
	repo     *worktree.Repo
	journal  record
	checkout *trial.Checkout
	// personal is nil for a run that only verifies.
	personal *worktree.Personal
	message  func(subject string) string

	// tipKnown is set while tip is where the branch was last seen, and the run holds all of it.
	tipKnown bool
	tip      string
}

// takeEdits makes an attempt of what the person has changed in their worktree.
func (h *handover) takeEdits(ctx context.Context) error {
	if h.personal == nil {
		return nil
	}
	edits, err := h.personal.Edits(ctx, h.message("Keep changes made by hand"))
	if err != nil || edits == "" {
		return err
	}
	joined, err := h.join(ctx, h.personal.Base(), edits)
	if err != nil {
		return err
	}
	// After a crash between the two steps below, the run has these edits already.
	news, err := h.repo.At("").Changes(ctx, h.journal.State().Head, joined)
	if err == nil && len(news) > 0 {
		err = h.adopt(ctx, joined)
	}
	if err != nil {
		return err
	}
	return h.personal.Accept(ctx, edits)
}

// leave brings the person's worktree to the run's last commit, with a trial's
// dependencies, or removes it if the run is merged and it holds nothing of theirs.
func (h *handover) leave(ctx context.Context, dependencies *worktree.Trial) error {
	if h.personal == nil {
		return nil
	}
	defer h.personal.Release()
	state := h.journal.State()
	merged := state.Status() == string(run.Merged)
	if merged && !h.personal.HoldsWork(ctx) {
		return h.personal.Remove(ctx)
	}
	err := h.personal.Update(ctx, state.Head)
	if errors.Is(err, worktree.ErrWouldOverwrite) {
		next := "`assay resume` takes in all that git does not ignore."
		if merged {
			next = "It is not merged."
		}
		err = h.journal.notice(fmt.Sprintf("The run left %s as it was: %v. %s", h.personal.Dir, err, next))
	}
	if err != nil || state.DoneWithWorktree() {
		return err
	}
	return h.personal.Provide(ctx, dependencies)
}

// join gives a commit on the run's head that holds a person's work from base to tip.
func (h *handover) join(ctx context.Context, base, tip string) (string, error) {
	state := h.journal.State()
	if base == state.Head {
		return tip, nil
	}
	message := h.message("Take in commits made by hand")
	joined, err := h.checkout.Rebase(ctx, base, tip, state.Head, message)
	if err != nil {
		return "", err
	}
	files, err := personsSide(ctx, h.repo, state.Start, tip, joined.Conflicts)
	if err != nil {
		return "", err
	}
	return h.repo.Commit(ctx, worktree.NewCommit{Parent: state.Head, Merged: tip, From: joined.Commit, Files: files, Message: message})
}

// personsSide settles conflicts with the run in a person's favour. Where their
// commit predates a rebase that would undo the target's work, so the markers stay.
func personsSide(ctx context.Context, repo *worktree.Repo, start, tip string, conflicts []string) ([]patch.File, error) {
	current, err := repo.History().IsAncestor(ctx, start, tip)
	if err != nil || !current {
		return nil, err
	}
	tree, err := repo.Tree(ctx, tip)
	if err != nil {
		return nil, err
	}
	var files []patch.File
	for _, path := range conflicts {
		if text, err := fs.ReadFile(tree, path); err == nil && patch.CheckWritable(tree, path) == nil {
			files = append(files, patch.File{Path: path, Text: string(text)})
		}
	}
	return files, nil
}
