package worktree

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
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

	repo    *Repo
	ledger  ledger
	damaged bool
	// replaced is what Undo puts back, oldest first.
	replaced []original
	// written is how Write and Undo left each path that they touched.
	written map[string]imprint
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

// Reset makes the worktree exactly commit, apart from dependencies and ignored
// files. It drops a person's edits too, so Capture comes first.
func (w *Worktree) Reset(ctx context.Context, commit string) error {
	commit, err := w.repo.hashOf(ctx, commit)
	if err != nil {
		return err
	}
	return w.locked(ctx, func(g git) error { return w.reset(ctx, g, commit) })
}

func (w *Worktree) reset(ctx context.Context, g git, commit string) error {
	// A commit that cannot be read must never enter the ledger.
	if commit == "" {
		return errors.New("reset the worktree: no commit is named")
	}
	_, err := w.repo.objects.rootOf(commit)
	if err != nil {
		return err
	}
	w.ledger.Moving = append(w.ledger.Moving, commit)
	if err := w.save(); err != nil {
		return err
	}
	if err := w.checkOut(ctx, g, commit); err != nil {
		// A test may have left a folder read-only, or the index damaged.
		makeWritable(w.Root)
		if ctx.Err() != nil || removeAll(filepath.Join(w.admin(), "index")) != nil {
			return err
		}
		if err := w.checkOut(ctx, g, commit); err != nil {
			return fmt.Errorf("reset the worktree %s: %w", w.Root, err)
		}
	}
	w.Notes = nil
	if err := errors.Join(w.fillSubmodules(ctx, g, ""), w.expandLFS(ctx, g), os.MkdirAll(w.Dir, 0o777)); err != nil {
		return err
	}
	if w.ledger.Since, err = w.nextTick(); err != nil {
		return err
	}
	w.ledger.Commit, w.ledger.Moving, w.ledger.Own = commit, nil, nil
	w.replaced, w.written = nil, nil
	return w.save()
}

func (w *Worktree) checkOut(ctx context.Context, g git, commit string) error {
	link, pointer := w.path(".git"), "gitdir: "+w.admin()+"\n"
	if digestOnDisk(link) != digestOfText(pointer) {
		if err := errors.Join(removeAll(link), w.replace(link, []byte(pointer), 0o666)); err != nil {
			return err
		}
	}
	// Git would leave a scratch file that the project ignores.
	for name := range w.ledger.Own {
		if w.checkParents(name) == nil {
			if err := removeAll(w.path(name)); err != nil {
				return err
			}
		}
	}
	// Unlike `git reset`, this moves no branch that a person has switched to.
	if err := g.run(ctx, "checkout", "--quiet", "--force", "--detach", commit, "--"); err != nil {
		return err
	}
	if err := w.widen(ctx, g, commit); err != nil {
		return err
	}
	return w.clean(ctx, g, w.copies())
}

// widen adds to a sparse worktree the files outside its patterns that commit
// has changed from the user's HEAD, so that checks see all the new work.
func (w *Worktree) widen(ctx context.Context, g git, commit string) error {
	if !w.ledger.Sparse {
		return nil
	}
	changes, err := w.repo.changes(ctx, "HEAD", commit, "--diff-filter=d")
	if err != nil {
		return err
	}
	var missing strings.Builder
	for _, change := range changes {
		if !exists(w.path(change.Path)) {
			missing.WriteString(change.Path + "\x00")
		}
	}
	return g.withInput(missing.String()).run(ctx, "checkout-index", "--ignore-skip-worktree-bits", "-z", "--stdin")
}

// clean removes untracked files but for dependencies and keep. Ignored files
// go only when the worktree changes hands.
func (w *Worktree) clean(ctx context.Context, g git, keep []string) error {
	args := append([]string{"clean", "--quiet", "-ffd"}, excludes(keep)...)
	if !w.ledger.Ready {
		args = append(args, "-x")
	}
	return g.run(ctx, args...)
}

func (w *Worktree) copies() []string { return slices.Sorted(maps.Keys(w.ledger.Copies)) }
