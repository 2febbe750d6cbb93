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
// files. What a person has changed, and Capture has not taken, becomes a Rescue.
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
	if err == nil {
		err = w.rescueAll(ctx)
	}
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
	w.ledger.Commit, w.ledger.Moving, w.ledger.Own, w.ledger.Idle = commit, nil, nil, nil
	w.ledger.Junk, w.ledger.Theirs = w.present(w.ledger.Junk), w.present(w.ledger.Theirs)
	w.replaced, w.written, w.captured = nil, nil, nil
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
		if exists(w.path(name)) && !within(name, slices.Concat(w.surveyed.touched, w.surveyed.untracked)) {
			w.surveyed = survey{}
		}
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
	return g.clean(ctx, !w.ledger.Ready, w.spared(), nil)
}

// mend is a checkout that shows git only the paths which differ. It reports
// false where that will not do, and may then have done a part.
func (w *Worktree) mend(ctx context.Context, g git, commit string) bool {
	from := w.ledger.Commit
	if len(w.ledger.Moving) > 1 {
		return false
	}
	found, ok := w.surveyAll(ctx)
	if !ok {
		return false
	}
	var err error
	if len(found.touched) > 0 {
		err = g.withInput(strings.Join(found.touched, "\x00")).run(ctx, "checkout-index", "--force", "--index", "-z", "--stdin")
	}
	if err == nil && commit != from {
		if err = g.run(ctx, "read-tree", "-m", "-u", from, commit); err == nil {
			err = g.run(ctx, "update-ref", "--no-deref", "HEAD", commit)
		}
	}
	if err == nil && len(found.untracked) > 0 {
		err = g.clean(ctx, !w.ledger.Ready, w.spared(), found.untracked)
	}
	w.surveyed = survey{dir: ".", at: time.Now(), untracked: w.present(found.untracked)}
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

// clean removes untracked files, at those paths or with none everywhere, but for dependencies and keep.
func (g git) clean(ctx context.Context, ignoredToo bool, keep, paths []string) error {
	args := append([]string{"clean", "--quiet", "-ffd"}, excludes(keep)...)
	if ignoredToo {
		args = append(args, "-x")
	}
	return g.withEnv("GIT_LITERAL_PATHSPECS=1").run(ctx, slices.Concat(args, []string{"--"}, paths)...)
}

func (w *Worktree) copies() []string { return slices.Sorted(maps.Keys(w.ledger.Copies)) }

// spared lists the untracked paths that outlast a Reset, whatever the commit ignores.
func (w *Worktree) spared() []string { return slices.Concat(w.copies(), w.ledger.Theirs) }

// Ignored lists the topmost untracked paths that the project ignores, from the
// worktree's root and as Scrub takes them.
func (w *Worktree) Ignored(ctx context.Context) ([]string, error) {
	if found, ok := w.surveyAll(ctx); ok && len(found.untracked) == 0 {
		return nil, nil
	}
	names, err := w.git().list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, "/")
	}
	return names, err
}

// Scrub removes, right after a Reset, the ignored files that it spared, such as
// what an earlier commit built. Dependencies and keep stay.
func (w *Worktree) Scrub(ctx context.Context, keep []string) error {
	keep = slices.Concat(keep, w.copies())
	if err := w.moveOutTheirs(func(name string) bool { return !within(name, keep) }); err != nil {
		return err
	}
	found, ok := w.surveyAll(ctx)
	var paths []string
	if ok {
		paths = slices.DeleteFunc(slices.Clone(found.untracked), func(name string) bool { return within(name, keep) })
		if len(paths) == 0 {
			return nil
		}
	}
	return w.locked(ctx, func(g git) error {
		if err := g.clean(ctx, true, keep, paths); err != nil {
			return err
		}
		w.surveyed.untracked = w.present(w.surveyed.untracked)
		return os.MkdirAll(w.Dir, 0o777)
	})
}
