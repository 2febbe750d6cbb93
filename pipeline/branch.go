package pipeline

import (
	"context"
	"errors"
	"fmt"

	"assay/worktree"
)

// followBranch takes in a person's commits on the branch, and brings it up to date.
func (h *handover) followBranch(ctx context.Context) error {
	state := h.journal.State()
	if h.tipKnown || state.Branch == "" || state.Stop != nil {
		return nil
	}
	tip, err := h.repo.Branches().Tip(ctx, state.Branch)
	if err == nil && tip != "" && tip != state.Head {
		err = h.takeCommits(ctx, tip)
	}
	if err != nil {
		return err
	}
	h.tipKnown, h.tip = true, tip
	return h.moveBranch(ctx)
}

// moveBranch leaves a branch behind rather than move it under a person's feet, or over their commits.
func (h *handover) moveBranch(ctx context.Context) error {
	state := h.journal.State()
	if !h.tipKnown || h.tip == state.Head || h.tip == "" && state.Head == state.Start {
		return nil
	}
	err := h.repo.Branches().Set(context.WithoutCancel(ctx), state.Branch, h.tip, state.Head)
	switch {
	case err == nil:
		h.tip = state.Head
	case errors.Is(err, worktree.ErrMoved):
		h.tipKnown = false
	case errors.Is(err, worktree.ErrCheckedOut):
		if state.Merging == nil {
			return h.journal.notice(fmt.Sprintf("%s was checked out, so assay could not move it. Once you have switched away, `assay resume` brings it up to date.", state.Branch))
		}
	default:
		return err
	}
	return nil
}

// takeCommits makes an attempt of what the branch holds and the run lacks.
func (h *handover) takeCommits(ctx context.Context, tip string) error {
	fork, err := h.repo.History().MergeBase(ctx, tip, h.journal.State().Head)
	if err != nil || fork == tip {
		return err
	}
	joined, err := h.join(ctx, fork, tip)
	if err != nil {
		return err
	}
	return h.adopt(ctx, joined)
}
