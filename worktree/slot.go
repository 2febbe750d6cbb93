package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"assay/worktree/disk"
)

// Slot describes one checkout of the pool.
type Slot struct {
	// Owner is the run of a person's checkout, and "" for a trial's.
	Root, Owner string
	Bytes       int64
	// Busy says that a process holds it.
	Busy bool
	// Edited says that it holds a person's work, or that this cannot be ruled out.
	Edited bool
}

// List describes the pool's checkouts.
func (p Pool) List(ctx context.Context) ([]Slot, error) {
	var checkouts []*checkout
	var slots []Slot
	err := p.withCheckouts(ctx, func(_ git, _ string, all []*checkout) error {
		checkouts = all
		for _, c := range all {
			slots = append(slots, Slot{Root: c.Root, Busy: !c.tryHold()})
			c.Release()
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("list the worktrees: %w", err)
	}
	for i, c := range checkouts {
		if slots[i].Bytes = SizeOf(c.Root); !c.isTrial() {
			slots[i].Owner, slots[i].Edited = c.record.Owner, !slots[i].Busy && holdsWork(ctx, c)
		}
	}
	return slots, ctx.Err()
}

func holdsWork(ctx context.Context, c *checkout) bool {
	return !c.isTrial() && (!c.record.Ready || Personal{c}.HoldsWork(ctx))
}

// Remove deletes a checkout that List gave, unless it is in use or holds a person's work.
func (p Pool) Remove(ctx context.Context, slot Slot) error {
	var held *checkout
	err := p.withCheckouts(ctx, func(_ git, _ string, all []*checkout) error {
		for _, c := range all {
			if c.Root == slot.Root && c.tryHold() {
				held = c
				return nil
			}
		}
		return errors.New("a run is using it, or it is not one of assay's worktrees")
	})
	if err != nil {
		return fmt.Errorf("remove %s: %w", slot.Root, err)
	}
	defer held.Release()
	if holdsWork(ctx, held) {
		return fmt.Errorf("remove %s: it holds your edits", slot.Root)
	}
	return remove(ctx, held)
}

// remove deletes a checkout that is held. Only unregistering it needs the repository's lock.
func remove(ctx context.Context, c *checkout) error {
	defer c.Release()
	err := c.repo.locks.exclusively(ctx, func(git) error {
		c.record = record{}
		if err := c.save(); err != nil {
			return err
		}
		return disk.RemoveAll(c.admin())
	})
	if err != nil {
		return err
	}
	return c.destroy()
}

// SizeOf adds up the files under a folder.
func SizeOf(dir string) (total int64) {
	// What cannot be read is left out of the sum.
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				total += info.Size()
			}
		}
		return nil
	})
	return total
}
