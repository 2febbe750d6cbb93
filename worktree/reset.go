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
	"time"
)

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
		w.surveyed = survey{}
		if w.checkParents(name) == nil {
			if err := removeAll(w.path(name)); err != nil {
				return err
			}
		}
	}
	if w.mend(ctx, g, commit) {
		return nil
	}
	w.surveyed = survey{}
	// Unlike `git reset`, this moves no branch that a person has switched to.
	if err := g.run(ctx, "checkout", "--quiet", "--force", "--detach", commit, "--"); err != nil {
		return err
	}
	if err := w.widen(ctx, g, commit); err != nil {
		return err
	}
	return w.clean(ctx, g, w.copies())
}

// mostMended bounds the paths that mend passes to git.
const mostMended = 200

// mend is a checkout that shows git only the paths which differ. It reports
// false where that will not do, and may then have done a part.
func (w *Worktree) mend(ctx context.Context, g git, commit string) bool {
	from := w.ledger.Commit
	if from == "" || len(w.ledger.Moving) > 1 || w.ledger.Sparse || !w.gitUnused() {
		return false
	}
	tree, err := w.repo.At("").Tree(ctx, from)
	if err != nil {
		return false
	}
	found := w.survey(".", tree.top)
	if found.partial || len(found.touched)+len(found.untracked) > mostMended {
		return false
	}
	if len(found.touched) > 0 {
		err = g.withInput(strings.Join(found.touched, "\x00")).run(ctx, "checkout-index", "--force", "--index", "-z", "--stdin")
	}
	if err == nil && commit != from {
		if err = g.run(ctx, "read-tree", "-m", "-u", from, commit); err == nil {
			err = g.run(ctx, "update-ref", "--no-deref", "HEAD", commit)
		}
	}
	if err == nil && len(found.untracked) > 0 {
		err = w.clean(ctx, g.withEnv("GIT_LITERAL_PATHSPECS=1"), w.copies(), found.untracked...)
	}
	w.surveyed = survey{dir: ".", at: time.Now(), untracked: slices.DeleteFunc(found.untracked, func(name string) bool { return !exists(w.path(name)) })}
	return err == nil
}

// gitUnused says whether the index and HEAD are as the last Reset left them.
func (w *Worktree) gitUnused() bool {
	return !slices.ContainsFunc([]string{"index", "HEAD", "reftable"}, func(name string) bool {
		changed, err := changeTime(filepath.Join(w.admin(), name))
		return err == nil && changed >= w.ledger.Since || err != nil && name != "reftable"
	})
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

// clean removes untracked files, at those paths or everywhere, but for
// dependencies and keep. Ignored files go only when the worktree changes hands.
func (w *Worktree) clean(ctx context.Context, g git, keep []string, paths ...string) error {
	args := append([]string{"clean", "--quiet", "-ffd"}, excludes(keep)...)
	if !w.ledger.Ready {
		args = append(args, "-x")
	}
	return g.run(ctx, slices.Concat(args, []string{"--"}, paths)...)
}

func (w *Worktree) copies() []string { return slices.Sorted(maps.Keys(w.ledger.Copies)) }
