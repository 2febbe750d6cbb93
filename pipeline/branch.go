package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"assay/worktree"
	"assay/worktree/patch"
)

// branch is what a worker knows of its run's branch, which a person may commit
// on or check out at any time.
type branch struct {
	// known is set while tip is where the branch was last seen, and the run holds all of it.
	known bool
	tip   string
}

// followBranch takes in a person's commits on the branch, and brings it up to date.
func (w *worker) followBranch() error {
	state := w.state()
	if w.branch.known || state.Branch == "" || state.Stop != nil {
		return nil
	}
	tip, err := w.repo.Tip(w.ctx, state.Branch)
	if err == nil && tip != "" && tip != state.Head {
		err = w.takeInCommits(tip)
	}
	if err != nil {
		return err
	}
	w.branch = branch{known: true, tip: tip}
	return w.moveBranch()
}

// moveBranch leaves a branch behind rather than move it under a person's feet, or over their commits.
func (w *worker) moveBranch() error {
	state := w.state()
	if w.branch.tip == state.Head || w.branch.tip == "" && state.Head == state.Start {
		return nil
	}
	err := w.repo.SetBranch(context.WithoutCancel(w.ctx), state.Branch, w.branch.tip, state.Head)
	switch {
	case err == nil:
		w.branch.tip = state.Head
	case errors.Is(err, worktree.ErrMoved):
		w.branch.known = false
	case errors.Is(err, worktree.ErrCheckedOut):
		if state.Merging == nil {
			return w.journal.notice(fmt.Sprintf("%s was checked out, so assay could not move it. Once you have switched away, `assay resume` brings it up to date.", state.Branch))
		}
	default:
		return err
	}
	return nil
}

// takeInCommits makes an attempt of what the branch holds and the run lacks.
func (w *worker) takeInCommits(tip string) error {
	state := w.state()
	fork, err := w.repo.MergeBase(w.ctx, tip, state.Head)
	switch {
	case err != nil || fork == tip:
		return err
	case fork == state.Head:
		return w.adopt(tip)
	}
	message := w.message("Take in commits made by hand", nil)
	joined, err := w.checkout.Rebase(w.ctx, fork, tip, state.Head, message)
	if err != nil {
		return err
	}
	files, err := w.personsSide(tip, joined.Conflicts)
	if err != nil {
		return err
	}
	commit, err := w.repo.Commit(w.ctx, worktree.NewCommit{Parent: state.Head, Merged: tip, From: joined.Commit, Files: files, Message: message})
	if err != nil {
		return err
	}
	return w.adopt(commit)
}

// personsSide settles conflicts with the run in a person's favour. Where their
// commit predates a rebase that would undo the target's work, so the markers stay.
func (w *worker) personsSide(tip string, conflicts []string) ([]patch.File, error) {
	current, err := w.repo.IsAncestor(w.ctx, w.state().Start, tip)
	if err != nil || !current {
		return nil, err
	}
	tree, err := w.repo.Tree(w.ctx, tip)
	if err != nil {
		return nil, err
	}
	var files []patch.File
	for _, path := range conflicts {
		if text, err := fs.ReadFile(tree, path); err == nil {
			files = append(files, patch.File{Path: path, Text: string(text)})
		}
	}
	return files, nil
}
