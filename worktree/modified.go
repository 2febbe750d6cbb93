package worktree

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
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
	modified := w.scan(tree.top)
	for name, left := range w.written {
		if left.content != "" && imprintOf(w.path(name)) != left {
			modified = append(modified, name)
		}
	}
	for _, name := range modified {
		w.ledger.claim(name, digestOnDisk(w.path(name)))
	}
	slices.Sort(modified)
	return w.repo.fromProject(modified), w.save()
}

// scan gives the tracked files that have changed, going by a time that no
// process can set back, and enters the junk in the folders that have.
func (w *Worktree) scan(top *folder) (modified []string) {
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	var visit func(dir string, f *folder)
	visit = func(dir string, f *folder) {
		var found []string
		for _, e := range f.entries {
			name := path.Join(dir, e.name)
			if e.sub == nil {
				if _, ours := w.written[name]; !ours && e.mode != modeSubmodule && w.touched(name) {
					found = append(found, name)
				}
			} else if !group.TryGo(func() error { visit(name, e.sub); return nil }) {
				visit(name, e.sub)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		modified = append(modified, found...)
		if w.touched(dir) {
			w.noteJunk(dir, f)
		}
	}
	visit(w.repo.fromRoot("."), top)
	// No visit gives an error.
	_ = group.Wait()
	return modified
}

func (w *Worktree) touched(name string) bool {
	changed, err := changeTime(w.Root + "/" + name)
	if err != nil {
		return !w.ledger.Sparse
	}
	return changed >= w.ledger.Since
}

// noteJunk enters what is in dir and not in its folder of the commit.
func (w *Worktree) noteJunk(dir string, tracked *folder) {
	// A folder that is gone holds no junk.
	entries, _ := os.ReadDir(w.path(dir))
	copies := w.copies()
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		_, known := tracked.child(entry.Name())
		switch {
		case known || name == ".git" || isJunk(name) || within(name, copies) || len(w.ledger.Junk) >= maxJunk:
		case entry.Type() == fs.ModeDir:
			w.noteJunk(name, &folder{})
		case w.ledger.Own[name] == nil && !slices.Contains(w.ledger.Junk, name):
			w.ledger.Junk = append(w.ledger.Junk, name)
		}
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
