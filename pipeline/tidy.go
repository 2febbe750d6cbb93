package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"assay/pipeline/journal"
	"assay/pipeline/run"
	"assay/worktree"
)

// discard removes a run's branch and worktree. Its record stays, and names the
// commits that hold the work and the person's edits, which git keeps for a while.
func discard(ctx context.Context, pool worktree.Pool, journal record) error {
	state := journal.State()
	message := "Discarded."
	tip, err := pool.Repo.Branches().Tip(ctx, state.Branch)
	if err != nil {
		return err
	}
	personal, err := pool.Find(ctx, state.ID)
	if err != nil {
		return err
	}
	// An earlier discard may have been cut short after it deleted the branch.
	if tip == "" && state.Branch != "" && state.Head != state.Start {
		tip = state.Head
	}
	var edits string
	if personal != nil {
		defer personal.Release()
		if edits, err = personal.Edits(ctx, "Keep changes made by hand"); err != nil {
			return err
		}
	}
	if edits != "" && personal.Base() == cmp.Or(tip, personal.Base()) {
		message += fmt.Sprintf(" Until git prunes it, `git branch NAME %.12s` brings the work back, with your edits.", edits)
	} else if tip != "" {
		message += fmt.Sprintf(" Until git prunes it, `git branch NAME %.12s` brings the work back.", tip)
		if edits != "" {
			message += fmt.Sprintf(" Commit %.12s holds your edits.", edits)
		}
	}
	if tip != "" {
		if err := pool.Repo.Branches().Delete(ctx, state.Branch); err != nil {
			return err
		}
	}
	stays := personal != nil && personal.HoldsUncommittable(ctx)
	if stays {
		message += fmt.Sprintf(" %s stays, as it holds files of yours that no commit can, such as ignored ones.", personal.Root)
	}
	if err := journal.Record(run.Event{Stop: &run.Stop{Kind: run.Discarded, Message: message}}); err != nil || personal == nil || stays {
		return err
	}
	return personal.Remove(ctx)
}

// Leftover is something on the disk that `assay clean` looks at.
type Leftover struct {
	What  string `json:"what"`
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	// Keep says why it stays. It is empty for what can go.
	Keep   string `json:"keep,omitempty"`
	remove func() error
}

// Remove deletes a leftover that need not be kept.
func (l Leftover) Remove() error {
	if l.Keep != "" {
		return nil
	}
	return l.remove()
}

// Leftovers lists worktrees and records with their sizes. Unmerged work, a
// person's edits and whatever is in use are marked to be kept.
func (s *Service) Leftovers() ([]Leftover, error) {
	if s.repoErr != nil {
		return nil, s.repoErr
	}
	return cleaner{s.ctx, s.repo, s.store}.leftovers()
}

// cleaner tells what of a repository's runs can go, and removes it.
type cleaner struct {
	ctx   context.Context
	repo  *worktree.Repo
	store journal.Store
}

func (c cleaner) leftovers() ([]Leftover, error) {
	// Worktrees are listed first, so that the run which owns one is listed too.
	slots, err := poolOf(c.repo).List(c.ctx)
	if err != nil {
		return nil, err
	}
	summaries, err := c.store.List()
	if err != nil {
		return nil, err
	}
	var leftovers []Leftover
	keep, needsWorktree := map[string]string{}, map[string]bool{}
	for _, summary := range summaries {
		over := summary.Status == string(run.Merged) || summary.Status == string(run.Discarded) || summary.Branch == "" && summary.Status == string(run.Finished)
		if summary.Live {
			keep[summary.ID] = "running"
		} else if !over {
			keep[summary.ID] = "not merged"
		} else if summary.Status == string(run.Merged) {
			keep[summary.ID] = c.unmergedSince(summary.ID)
		}
		needsWorktree[summary.ID] = summary.Live || summary.NeedsYou
		dir := c.store.Dir(summary.ID)
		leftovers = append(leftovers, Leftover{What: "record of " + summary.ID, Path: dir, Bytes: worktree.SizeOf(dir), Keep: keep[summary.ID], remove: func() error { return c.forget(summary.ID) }})
	}
	for _, slot := range slots {
		why := ""
		if needsWorktree[slot.Owner] {
			why = keep[slot.Owner]
		}
		leftovers = append(leftovers, c.worktreeLeftover(slot, why))
	}
	return leftovers, nil
}

// unmergedSince says why a merged run's branch may be the only copy of its work, or gives "".
func (c cleaner) unmergedSince(id string) string {
	state, _, err := c.store.Follow(id).Read()
	own, ownErr := c.repo.Branches().Tip(c.ctx, state.Branch)
	tip, tipErr := c.repo.Branches().Tip(c.ctx, state.Target)
	if tip == "" && tipErr == nil {
		// The target may have been merged in its turn, and deleted.
		tip, _, tipErr = c.repo.Head(c.ctx)
	}
	held := own == ""
	if err = cmp.Or(err, ownErr, tipErr); err == nil && !held {
		held, err = c.repo.History().Holds(c.ctx, tip, state.Start, state.Delivery.Commit)
	}
	switch {
	case err != nil:
		return "its merge could not be checked: " + err.Error()
	case !held:
		return fmt.Sprintf("%s does not hold it as it was merged; delete the branch %s to let it go", state.Target, state.Branch)
	}
	return ""
}

func (c cleaner) worktreeLeftover(slot worktree.Slot, keep string) Leftover {
	leftover := Leftover{What: "spare worktree", Path: slot.Root, Bytes: slot.Bytes, Keep: keep, remove: func() error { return poolOf(c.repo).Remove(c.ctx, slot) }}
	if slot.Owner != "" {
		leftover.What = "worktree of " + slot.Owner
	} else if slot.Busy {
		leftover.What = "worktree for trials"
	}
	if slot.Busy {
		leftover.Keep = "running"
	}
	if slot.Edited {
		leftover.Keep = "it holds your edits"
	}
	return leftover
}

// forget removes a run's record, and its branch unless a person has committed on it or is using it.
func (c cleaner) forget(id string) error {
	state, _, err := c.store.Follow(id).Read()
	if err != nil {
		return err
	}
	tip, err := c.repo.Branches().Tip(c.ctx, state.Branch)
	ours := false
	if err == nil && tip != "" && state.Status() == string(run.Merged) {
		// The target may have changed while the person was asked.
		if why := c.unmergedSince(id); why != "" {
			return fmt.Errorf("remove %s: %s", id, why)
		}
		ours, err = c.repo.History().IsAncestor(c.ctx, tip, state.Head)
	}
	if ours {
		err = c.repo.Branches().Delete(c.ctx, state.Branch)
	}
	if err != nil && !errors.Is(err, worktree.ErrCheckedOut) {
		return err
	}
	return c.store.Forget(id)
}
