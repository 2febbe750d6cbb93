package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"assay/pipeline/lang"
)

// Rescue is a copy of a file that someone else changed in the worktree, made
// before assay replaced it. assay never removes one.
type Rescue struct{ Name, Copy string }

// Rescues gives those since the last call that a person should hear of.
func (w *Worktree) Rescues() []Rescue {
	rescues := w.rescues
	w.rescues = nil
	return rescues
}

// rescueAll comes before a Reset. That leaves a person's ignored files and new
// secrets where they are, so those are only entered in the ledger.
func (w *Worktree) rescueAll(ctx context.Context) error {
	// After a Reset that was cut short, only Capture can tell whose a file is.
	if !w.ledger.Ready || len(w.ledger.Moving) > 0 {
		return nil
	}
	found, err := w.strays(ctx)
	if err != nil || len(found) == 0 {
		return err
	}
	// Where a test has damaged the index nothing counts as ignored, which keeps more.
	ignored, _ := w.Ignored(ctx)
	spared := slices.Concat(ignored, w.spared())
	for _, s := range found {
		if s.byPerson && s.untracked && lang.IsSecret(s.name) {
			spared = append(spared, s.name)
		}
		i := slices.IndexFunc(spared, func(top string) bool { return within(s.name, []string{top}) })
		if i < 0 {
			err = w.rescue(s)
		} else if s.byPerson && !slices.Contains(w.ledger.Theirs, spared[i]) {
			w.ledger.Theirs = append(w.ledger.Theirs, spared[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rescueAt comes before anything else replaces what is at or under those paths.
func (w *Worktree) rescueAt(names ...string) error {
	// The last Reset has read this tree, so there is nothing to wait for.
	tree, err := w.repo.At("").Tree(context.Background(), w.ledger.Commit)
	if err != nil {
		return err
	}
	for _, s := range w.straysAt(tree, names) {
		if err := w.rescue(s); err != nil {
			return err
		}
	}
	return nil
}

// rescue keeps each content of a file once. What a command may have written is
// spoken of only if it is code, since set-up commands often rewrite a lock file.
func (w *Worktree) rescue(s stray) error {
	target, known := w.shelf(s.name, digestOnDisk(w.path(s.name)))
	if known {
		return nil
	}
	err := os.MkdirAll(filepath.Dir(target), 0o700)
	if err == nil {
		err = copyFile(w.path(s.name), target)
	}
	if err != nil {
		return fmt.Errorf("keep a copy of %s, which was changed in the worktree: %w", s.name, err)
	}
	if s.byPerson || lang.LanguageOf(s.name) != "" {
		w.rescues = append(w.rescues, Rescue{s.name, target})
	}
	return nil
}

// rescueCopy comes before a dependency is copied in again.
func (w *Worktree) rescueCopy(name string) error {
	if !w.ledger.Ready {
		return nil
	}
	if err := w.moveOutTheirs(func(theirs string) bool { return theirs == name }); err != nil {
		return err
	}
	return w.rescueAt(name)
}

// moveOutTheirs moves away the ignored paths of a person's that are about to be removed.
func (w *Worktree) moveOutTheirs(going func(name string) bool) error {
	for _, name := range w.present(w.ledger.Theirs) {
		if !going(name) {
			continue
		}
		target, _ := w.shelf(name, anything)
		err := os.MkdirAll(filepath.Dir(target), 0o700)
		if err == nil {
			err = os.Rename(w.path(name), target)
		}
		if err != nil {
			return fmt.Errorf("move %s out of the worktree: %w", name, err)
		}
		w.rescues, w.surveyed = append(w.rescues, Rescue{name, target}), survey{}
	}
	w.ledger.Theirs = slices.DeleteFunc(w.ledger.Theirs, going)
	return nil
}

// shelf finds where a content of a path is kept already, or else a free place for it.
func (w *Worktree) shelf(name string, content digest) (target string, known bool) {
	for version := 1; ; version++ {
		target = filepath.Join(filepath.Dir(w.Root), "kept", w.ledger.Owner, fmt.Sprint(version), name)
		if _, err := os.Lstat(target); err != nil && !errors.Is(err, syscall.ENOTDIR) {
			return target, false
		}
		if content != "" && digestOnDisk(target) == content {
			return target, true
		}
	}
}
