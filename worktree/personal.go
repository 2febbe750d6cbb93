package worktree

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Personal is the checkout in which a person sees and edits a run's files. assay
// runs no command in it and never resets it, so every change there is theirs.
type Personal struct{ *checkout }

// Base is the commit from which the person's edits are measured.
func (p Personal) Base() string { return p.record.Commit }

// Edits makes a commit on Base of the files as the person has left them,
// committed or not, or gives "" if they equal Base. It changes nothing here.
func (p Personal) Edits(ctx context.Context, message string) (string, error) {
	paths, err := p.changed(ctx)
	if err != nil {
		return "", err
	}
	return p.repo.commitFromDisk(ctx, p.git(), p.Base(), paths, message)
}

// changed lists the paths that may differ from Base, without the new ones that no commit should hold.
func (p Personal) changed(ctx context.Context) ([]string, error) {
	paths, untracked, err := p.git().status(ctx)
	if err != nil {
		return nil, err
	}
	committed, err := p.git().list(ctx, "diff-tree", "-r", "-z", "--name-only", p.Base(), "HEAD", "--")
	if paths = slices.Concat(paths, untracked, committed); err != nil || len(paths) == 0 {
		return nil, err
	}
	base, err := p.repo.At("").Tree(ctx, p.Base())
	if err != nil {
		return nil, err
	}
	provided := slices.Concat(p.record.copies(), p.record.Junk)
	return slices.DeleteFunc(paths, func(name string) bool {
		return !base.tracks(name) && (!isWork(name, provided) || isProgram(p.path(name)))
	}), nil
}

// Accept makes commit the Base, once the run holds what Edits put in it. It changes no file.
func (p Personal) Accept(ctx context.Context, commit string) error {
	removeAbandoned(ctx, p.gitLocks()...)
	if err := p.git().run(ctx, "read-tree", "--reset", commit); err != nil {
		return err
	}
	// This moves no branch that the person has switched to.
	if err := p.git().run(ctx, "update-ref", "--no-deref", "-m", "assay", "HEAD", commit); err != nil {
		return err
	}
	p.record.Commit = commit
	return p.save()
}

// Update brings the files to commit. It gives ErrWouldOverwrite instead if
// there are edits, or an ignored file is in the way.
func (p Personal) Update(ctx context.Context, commit string) error {
	switch edits, err := p.Edits(ctx, "Edits"); {
	case err != nil:
		return err
	case edits != "":
		return ErrWouldOverwrite
	case commit == p.Base():
		return nil
	}
	if err := p.shared().update(ctx, p.Base(), commit); err != nil {
		return err
	}
	return p.Accept(ctx, commit)
}

func (p Personal) shared() shared { return shared{p.repo, p.git(), p.Root + spareSuffix} }

// Provide copies in the dependencies that a trial's checkout has and this one lacks.
func (p Personal) Provide(ctx context.Context, from *Trial) error {
	names, err := needs(ctx, p.checkout, from.Root, from.record.copies(), p.Base())
	for _, name := range names {
		if err == nil && !exists(p.path(name)) {
			err = p.provide(ctx, from.Root, name)
		}
	}
	return err
}

func (p Personal) provide(ctx context.Context, from, name string) (err error) {
	if err := copyIn(ctx, p.checkout, from, name); err != nil {
		return err
	}
	if p.record.Provided == nil {
		p.record.Provided = map[string]int64{}
	}
	p.record.Provided[name], err = nextTick(p.Root + lockSuffix)
	return errors.Join(err, p.save())
}

// editedSince says whether a file under top, but for tools' caches, was written at that time or later. Time 0 is unknown.
func editedSince(top string, since int64) (edited bool) {
	_ = filepath.WalkDir(top, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && isCache(entry.Name()) || since == 0 || edited {
			return fs.SkipDir
		}
		info, err := entry.Info()
		edited = err == nil && info.Mode().IsRegular() && info.ModTime().UnixNano() >= since
		return nil
	})
	return edited
}

// HoldsWork says whether removing the checkout would lose anything. It errs towards yes.
func (p Personal) HoldsWork(ctx context.Context) bool {
	edits, err := p.Edits(ctx, "Edits")
	return err != nil || edits != "" || p.HoldsUncommittable(ctx)
}

// HoldsUncommittable says whether the person has work here that Edits leaves out:
// an ignored file, a secret, or a change in a dependency or a submodule. It errs towards yes.
func (p Personal) HoldsUncommittable(ctx context.Context) bool {
	committable, err := p.changed(ctx)
	if err != nil {
		return true
	}
	var untouched []string
	for name, was := range p.record.Copies {
		if was.Copy != "" && editedSince(p.path(name), p.record.Provided[name]) {
			return true
		}
		if was.Copy == fingerprint(p.path(name)) {
			untouched = append(untouched, name)
		}
	}
	var others []string
	// The person's index may hold a secret, which Base does not.
	err = withSpareIndex(func(index string) (err error) {
		g := p.git().withIndex(index)
		if err = g.run(ctx, "read-tree", p.Base()); err == nil {
			others, err = g.list(ctx, append([]string{"ls-files", "-z", "--others"}, excludes(untouched)...)...)
		}
		return err
	})
	theirs := func(name string) bool {
		return !slices.Contains(committable, name) && !isJunk(strings.TrimSuffix(name, "/")) && !isProgram(p.path(name))
	}
	return err != nil || slices.ContainsFunc(others, theirs) || submodulesEdited(ctx, p.checkout)
}

// Remove deletes the checkout, whatever it holds.
func (p Personal) Remove(ctx context.Context) error { return remove(ctx, p.checkout) }
