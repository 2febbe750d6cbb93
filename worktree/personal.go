package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assay/worktree/disk"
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
	looked, err := nextTick(p.Root + lockSuffix)
	if err != nil {
		return err
	}
	switch edits, err := p.Edits(ctx, "Edits"); {
	case err != nil:
		return err
	case edits != "":
		return ErrWouldOverwrite
	case commit == p.Base():
		return nil
	}
	changes, err := p.repo.changes(ctx, p.Base(), commit)
	if err != nil {
		return err
	}
	for _, change := range changes {
		info, err := os.Lstat(p.path(change.Path))
		if change.Added && err == nil && !info.IsDir() && p.checkParents(change.Path) == nil {
			return fmt.Errorf("%w (%s)", ErrWouldOverwrite, change.Path)
		}
	}
	if err := p.put(ctx, commit, changes, looked); err != nil {
		return err
	}
	return p.Accept(ctx, commit)
}

// put writes commit's files elsewhere and then moves them in. So a crash or a
// full disk leaves each one old or new, and none that would pass for an edit.
// It refuses if one has been saved since the time when the caller looked at it.
func (p Personal) put(ctx context.Context, commit string, changes []Change, looked int64) error {
	var incoming []string
	for _, change := range changes {
		if !change.Deleted {
			incoming = append(incoming, change.Path)
		}
	}
	spare := p.Root + spareSuffix
	err := withSpareIndex(func(index string) error {
		g := p.git().withIndex(index).withConfig("core.sparseCheckout=false")
		if err := errors.Join(disk.RemoveAll(spare), g.run(ctx, "read-tree", commit)); err != nil {
			return err
		}
		return g.withPaths(incoming).run(ctx, "checkout-index", "--prefix="+spare+"/", "-z", "--stdin")
	})
	for _, change := range changes {
		if saved, missing := changeTime(p.path(change.Path)); err == nil && missing == nil && saved >= looked {
			err = fmt.Errorf("%w (%s)", ErrWouldOverwrite, change.Path)
		}
	}
	for _, change := range changes {
		if err == nil && change.Deleted {
			err = p.deleteFile(change.Path)
		}
	}
	for _, name := range incoming {
		if err == nil {
			err = p.moveIn(filepath.Join(spare, name), name)
		}
	}
	return errors.Join(err, disk.RemoveAll(spare))
}

// deleteFile also removes the folders that are left empty, as git does.
func (p Personal) deleteFile(name string) error {
	if err := p.checkParents(name); err != nil {
		return err
	}
	if err := os.Remove(p.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := path.Dir(name); dir != "." && dir != p.repo.Subdir && os.Remove(p.path(dir)) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}

func (p Personal) moveIn(from, name string) error {
	if err := p.checkParents(name); err != nil {
		return err
	}
	// Only a submodule comes as a folder, and it keeps the files that it has.
	if info, err := os.Lstat(from); err == nil && info.IsDir() {
		return os.MkdirAll(p.path(name), 0o777)
	}
	if err := os.MkdirAll(filepath.Dir(p.path(name)), 0o777); err != nil {
		return err
	}
	return os.Rename(from, p.path(name))
}

// Provide copies in the dependencies that a trial's checkout has and this one lacks.
func (p Personal) Provide(ctx context.Context, from *Trial) error {
	names, err := needs(ctx, p.checkout, from.Root, from.record.copies(), p.Base())
	for _, name := range names {
		if err == nil && !exists(p.path(name)) {
			err = copyIn(ctx, p.checkout, from.Root, name)
		}
	}
	return err
}

// HoldsWork says whether removing the checkout would lose anything. It errs towards yes.
func (p Personal) HoldsWork(ctx context.Context) bool {
	edits, err := p.Edits(ctx, "Edits")
	return err != nil || edits != "" || p.HoldsUncommittable(ctx)
}

// HoldsUncommittable says whether the person has work here that Edits leaves out:
// an ignored file, a secret or a change in a submodule. It errs towards yes.
func (p Personal) HoldsUncommittable(ctx context.Context) bool {
	committable, err := p.changed(ctx)
	if err != nil {
		return true
	}
	var untouched []string
	for name, was := range p.record.Copies {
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
