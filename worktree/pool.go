package worktree

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const slotPrefix = "assay-"

// Slot is one worktree of the pool. Owner is "" when it is free to be reused.
type Slot struct {
	Root, Owner string
	Bytes       int64
	// Edited says that it holds a person's edits, or that this cannot be ruled out.
	Edited bool
}

// Acquire gives owner a worktree with a detached HEAD. One that owner already
// has is left as it is, apart from what a crash broke and dependencies that have
// changed in the checkout. Otherwise it is a free one or a new one, at commit.
func (r *Repo) Acquire(ctx context.Context, stateDir, owner, commit string) (*Worktree, error) {
	commit, err := r.hashOf(ctx, commit)
	if err != nil {
		return nil, err
	}
	if commit == "" || owner == "" {
		return nil, errors.New("make a worktree: it needs an owner and a commit")
	}
	var w *Worktree
	err = r.exclusively(ctx, func(g git) error {
		pool, slots, err := r.pool(stateDir)
		if err != nil {
			return err
		}
		if w, err = choose(ctx, slots, owner); err != nil || w != nil {
			return err
		}
		w = r.slot(filepath.Join(pool, slotPrefix+strings.ToLower(rand.Text()[:8])))
		return w.add(ctx, g, owner, commit)
	})
	if err == nil {
		err = w.locked(ctx, func(g git) error { return w.prepare(ctx, g, commit) })
	}
	if err != nil {
		return nil, fmt.Errorf("prepare a worktree: %w", err)
	}
	return w, nil
}

// pool lists this repository's worktrees, and drops those that are half made
// or were deleted by hand. The caller holds the repository's lock.
func (r *Repo) pool(stateDir string) (dir string, slots []*Worktree, err error) {
	sum := sha256.Sum256([]byte(r.GitDir))
	if dir, err = filepath.Abs(filepath.Join(stateDir, "worktrees", fmt.Sprintf("%x", sum[:6]))); err != nil {
		return "", nil, err
	}
	if err = os.MkdirAll(dir, 0o700); err != nil {
		return "", nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", nil, err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		name, isLedger := strings.CutSuffix(entry.Name(), ".json")
		if !isLedger || !strings.HasPrefix(name, slotPrefix) {
			continue
		}
		w := r.slot(filepath.Join(dir, name))
		unreadable := w.load() != nil
		switch {
		case !exists(w.Root) || !unreadable && !w.ledger.Added:
			err = errors.Join(err, w.destroy())
		case unreadable || !exists(w.admin()):
			// Its files may be someone's work, so it is listed but never used.
			w.ledger, w.damaged = ledger{}, true
			slots = append(slots, w)
		default:
			slots = append(slots, w)
		}
	}
	return dir, slots, err
}

func (r *Repo) slot(root string) *Worktree {
	return &Worktree{Root: root, Dir: filepath.Join(root, r.Subdir), repo: r}
}

// choose claims owner's worktree, or else a free one, or gives nil.
func choose(ctx context.Context, slots []*Worktree, owner string) (*Worktree, error) {
	if i := slices.IndexFunc(slots, func(w *Worktree) bool { return w.ledger.Owner == owner }); i >= 0 {
		slots[i].ledger.Released = false
		return slots[i], slots[i].save()
	}
	for _, w := range slots {
		if w.ledger.Released && !w.holdsWork(ctx) {
			w.ledger.Owner, w.ledger.Released, w.ledger.Ready, w.ledger.Junk, w.ledger.Theirs = owner, false, false, nil, nil
			return w, w.save()
		}
	}
	return nil, ctx.Err()
}

// add registers an empty worktree. Filling it needs no lock on the repository.
func (w *Worktree) add(ctx context.Context, g git, owner, commit string) error {
	w.ledger = ledger{Owner: owner}
	if err := w.save(); err != nil {
		return err
	}
	if err := g.run(ctx, "worktree", "add", "--quiet", "--no-checkout", "--detach", w.Root, commit); err != nil {
		return errors.Join(err, w.destroy())
	}
	// Git copies the checkout's sparse patterns. They are kept only in a partial
	// clone, where the files outside them would have to be downloaded.
	if patterns := filepath.Join(w.admin(), "info", "sparse-checkout"); exists(patterns) {
		promisors, err := g.lookup(ctx, "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`)
		if err != nil {
			return err
		}
		if w.ledger.Sparse = promisors != ""; !w.ledger.Sparse {
			if err := os.Remove(patterns); err != nil {
				return err
			}
		}
	}
	w.ledger.Added = true
	return w.save()
}

// destroy removes the ledger last, so that a crash leaves it to be tried again.
func (w *Worktree) destroy() error {
	for _, name := range []string{w.Root, w.admin(), w.spare(), w.leasePath(), w.lockPath(), w.ledgerPath()} {
		if err := removeAll(name); err != nil {
			return fmt.Errorf("remove a worktree: %w", err)
		}
	}
	return nil
}

// Release returns the worktree to the pool. While it holds a person's edits it
// is given to nobody but its owner.
func (w *Worktree) Release(ctx context.Context) error {
	return w.repo.exclusively(context.WithoutCancel(ctx), func(git) error {
		if w.ledger.Released {
			return nil
		}
		w.ledger.Released = true
		return w.save()
	})
}

// Worktrees lists the pool, with sizes.
func (r *Repo) Worktrees(ctx context.Context, stateDir string) ([]Slot, error) {
	var worktrees []*Worktree
	err := r.exclusively(ctx, func(git) (err error) {
		_, worktrees, err = r.pool(stateDir)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("list the worktrees: %w", err)
	}
	var slots []Slot
	for _, w := range worktrees {
		slot := Slot{Root: w.Root, Bytes: SizeOf(w.Root), Edited: w.holdsWork(ctx)}
		if slot.Edited || !w.ledger.Released {
			slot.Owner = w.ledger.Owner
		}
		slots = append(slots, slot)
	}
	return slots, ctx.Err()
}

// Remove deletes a worktree that Worktrees listed, edits and all, unless
// another owner has taken it since.
func (r *Repo) Remove(ctx context.Context, slot Slot) error {
	w := r.slot(slot.Root)
	if !strings.HasPrefix(filepath.Base(w.Root), slotPrefix) || !exists(w.ledgerPath()) {
		return fmt.Errorf("remove %s: it is not one of assay's worktrees", slot.Root)
	}
	err := r.exclusively(ctx, func(git) error {
		if w.load() == nil && exists(w.admin()) && !w.ledger.Released && w.ledger.Owner != slot.Owner {
			return fmt.Errorf("remove %s: run %s is using it now; try again later", slot.Root, w.ledger.Owner)
		}
		// Unregistered and without an owner, it can be deleted outside the lock.
		w.ledger = ledger{Added: true}
		return errors.Join(w.save(), removeAll(w.admin()))
	})
	if err != nil {
		return err
	}
	return w.destroy()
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
