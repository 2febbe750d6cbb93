package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Worktree is a linked worktree that one owner has to itself. It is not safe
// for concurrent use.
type Worktree struct {
	// Root is its top, and Dir the project folder in it.
	Root, Dir string
	// Fresh says that it is new to this owner, or that its dependencies were
	// copied anew, so the project's set-up command has yet to run in it.
	Fresh bool
	// Notes say what it lacks, such as a submodule that the checkout has not fetched.
	Notes []string
	// Leased is the owner's promise that every command runs under a Lease, which
	// spares a look at every file when none has run.
	Leased bool

	repo     *Repo
	ledger   ledger
	damaged  bool
	surveyed survey
	// replaced is what Undo puts back, oldest first.
	replaced []original
	// written is how Write and Undo left each path that they touched.
	written map[string]imprint
	// captured is what Capture has put in a commit, by path.
	captured map[string]digest
	rescues  []Rescue
}

// admin is git's own folder for this worktree.
func (w *Worktree) admin() string {
	return filepath.Join(w.repo.GitDir, "worktrees", filepath.Base(w.Root))
}

func (w *Worktree) lockPath() string { return w.Root + ".lock" }

func (w *Worktree) path(name string) string { return filepath.Join(w.Root, name) }

func (w *Worktree) git() git {
	return gitAt(w.admin(), w.Root).withConfig(fmt.Sprint("core.sparseCheckout=", w.ledger.Sparse))
}

// gitAt names the git directory, so that a .git file that a test has rewritten
// is never trusted. It leaves LFS files as pointers, which needs no network.
func gitAt(gitDir, root string) git {
	return git{dir: root, flags: []string{"--git-dir=" + gitDir, "--work-tree=" + root}}.
		withConfig("core.trustctime=true", "core.checkStat=default", "core.ignoreStat=false", "index.sparse=false").
		withEnv("GIT_LFS_SKIP_SMUDGE=1")
}

// locked waits for any git that a killed assay left at work here, then runs do.
func (w *Worktree) locked(ctx context.Context, do func(git) error) error {
	file, err := takeLock(ctx, w.lockPath())
	if err != nil {
		return err
	}
	defer dropLock(file)
	return do(w.git().holding(file))
}

// prepare finishes whatever an earlier Acquire or Reset left undone.
func (w *Worktree) prepare(ctx context.Context, g git, commit string) error {
	if err := w.removeStaleLocks(); err != nil {
		return err
	}
	w.Fresh = !w.ledger.Ready
	if w.Fresh {
		if err := w.reset(ctx, g, commit); err != nil {
			return err
		}
	} else if moving := w.ledger.Moving; len(moving) > 0 && !w.Edited(ctx) {
		if err := w.reset(ctx, g, moving[len(moving)-1]); err != nil {
			return err
		}
	}
	if err := w.provision(ctx); err != nil {
		return err
	}
	w.ledger.Ready = true
	return errors.Join(os.MkdirAll(w.Dir, 0o777), w.save())
}

func (w *Worktree) removeStaleLocks() error {
	for _, dir := range []string{w.admin(), filepath.Join(w.admin(), "reftable")} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !strings.HasSuffix(entry.Name(), ".lock") {
				continue
			}
			if err := removeAll(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}
