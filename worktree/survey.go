package worktree

import (
	"context"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

// survey is how the files differ from the last Reset, going by a time that no
// process can set back. It is several times cheaper than asking git.
type survey struct {
	// touched lists tracked files. untracked lists the topmost paths that the
	// commit lacks, ignored or not.
	touched, untracked []string
	// partial is set if a tracked folder could not be read.
	partial bool
	// dir is the folder that was looked at, and at is when.
	dir string
	at  time.Time
}

// surveyLasts is how long a survey holds while no command runs. It spans two
// steps of assay's, and is too short for a person's edit to be missed.
const surveyLasts = 150 * time.Millisecond

// mostNamed bounds the paths that are named to git one by one.
const mostNamed = 200

// surveyAll covers the whole worktree. It reports false where only git can tell what differs.
func (w *Worktree) surveyAll(ctx context.Context) (survey, bool) {
	if w.ledger.Commit == "" || w.ledger.Sparse || !w.gitUnused() {
		return survey{}, false
	}
	tree, err := w.repo.At("").Tree(ctx, w.ledger.Commit)
	if err != nil {
		return survey{}, false
	}
	found := w.survey(".", tree.top)
	return found, !found.partial && len(found.touched)+len(found.untracked) <= mostNamed
}

func (w *Worktree) present(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !exists(w.path(name)) })
}

// survey looks at the folder dir, which the commit has as top.
func (w *Worktree) survey(dir string, top *folder) (all survey) {
	if last := w.surveyed; w.Leased && last.dir == dir && time.Since(last.at) < surveyLasts {
		return last
	}
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	var visit func(prefix string, f *folder)
	visit = func(prefix string, f *folder) {
		for _, e := range f.entries {
			if e.sub != nil && !group.TryGo(func() error { visit(prefix+e.name+"/", e.sub); return nil }) {
				visit(prefix+e.name+"/", e.sub)
			}
		}
		found := w.surveyFolder(prefix, f)
		mu.Lock()
		defer mu.Unlock()
		all.touched, all.untracked = append(all.touched, found.touched...), append(all.untracked, found.untracked...)
		all.partial = all.partial || found.partial
	}
	if dir == "." {
		visit("", top)
	} else {
		visit(dir+"/", top)
	}
	// No visit gives an error.
	_ = group.Wait()
	all.dir, all.at = dir, time.Now()
	w.surveyed = all
	return all
}

func (w *Worktree) surveyFolder(prefix string, f *folder) (found survey) {
	fd, err := unix.Open(w.path(prefix), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err == nil {
		dir := os.NewFile(uintptr(fd), prefix)
		defer dir.Close()
		var names []string
		names, err = dir.Readdirnames(-1)
		for _, name := range names {
			if _, tracked := f.child(name); !tracked && prefix+name != ".git" {
				found.untracked = append(found.untracked, prefix+name)
			}
		}
	}
	found.partial = err != nil
	var stat unix.Stat_t
	for _, e := range f.entries {
		if e.sub != nil || e.mode == modeSubmodule {
			continue
		}
		gone := unix.Fstatat(fd, e.name, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil
		if gone && !w.ledger.Sparse || !gone && stat.Ctim.Nano() >= w.ledger.Since {
			found.touched = append(found.touched, prefix+e.name)
		}
	}
	return found
}
