package worktree

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"time"
)

// maxJunk bounds the ledger's list of files that commands have made.
const maxJunk = 2000

// Modified lists the files of the commit, and those from Write, that something
// else has changed since, even if it put them back. It is for use right after
// commands have run: what it finds, untracked files included, is entered as
// theirs, so that Capture does not take it for a person's work.
func (w *Worktree) Modified(ctx context.Context) ([]string, error) {
	tree, err := w.repo.Tree(ctx, w.ledger.Commit)
	if err != nil {
		return nil, err
	}
	found := w.survey(w.repo.fromRoot("."), tree.top)
	for _, name := range found.untracked {
		w.noteJunk(name)
	}
	modified := slices.DeleteFunc(slices.Clone(found.touched), func(name string) bool { _, ours := w.written[name]; return ours })
	for name, left := range w.written {
		if left.content != "" && imprintOf(w.path(name)) != left {
			modified = append(modified, name)
		}
	}
	if err := w.rescueAt(modified...); err != nil {
		return nil, err
	}
	for _, name := range modified {
		w.ledger.claim(name, digestOnDisk(w.path(name)))
	}
	slices.Sort(modified)
	return w.repo.fromProject(modified), w.save()
}

// noteJunk enters the files at or under an untracked path that are new since the last Reset.
func (w *Worktree) noteJunk(name string) {
	changed, _ := changeTime(w.path(name))
	if changed < w.ledger.Since || isJunk(name) || within(name, w.copies()) || len(w.ledger.Junk) >= maxJunk {
		return
	}
	if info, err := os.Lstat(w.path(name)); err == nil && info.IsDir() {
		// A folder that cannot be read holds no junk that Capture could see.
		entries, _ := os.ReadDir(w.path(name))
		for _, entry := range entries {
			w.noteJunk(path.Join(name, entry.Name()))
		}
	} else if w.ledger.Own[name] == nil && !slices.Contains(w.ledger.Junk, name) {
		w.ledger.Junk = append(w.ledger.Junk, name)
	}
}

// nextTick waits for the file system's coarse clock to move on, and gives a
// time that is after every change so far and not after any change to come.
func (w *Worktree) nextTick() (int64, error) {
	var first int64
	for {
		now := time.Now()
		if err := os.Chtimes(w.lockPath(), now, now); err != nil {
			return 0, fmt.Errorf("read the file system's clock: %w", err)
		}
		tick, err := changeTime(w.lockPath())
		if err != nil || first != 0 && tick != first {
			return tick, err
		}
		first = tick
		time.Sleep(200 * time.Microsecond)
	}
}
