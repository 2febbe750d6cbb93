package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/worktree/disk"
	"assay/worktree/patch"
)

// Trial is a checkout in which commits are built and tested. It is assay's
// alone, so whatever is found in it may be thrown away. It is not safe for concurrent use.
type Trial struct {
	*checkout
	// Notes say what it lacks, such as a submodule that the user has not fetched.
	Notes []string

	commit string
	// written holds the paths that Write has touched since the last Reset.
	written []string
	// since is the file system's time at the end of the last Reset.
	since int64
}

// prepare clears away all that the last holder left, apart from dependencies.
func (t *Trial) prepare(ctx context.Context, owner, commit string) error {
	for _, stale := range t.gitLocks() {
		if err := disk.RemoveAll(stale); err != nil {
			return err
		}
	}
	if err := t.Renew(ctx, commit); err != nil {
		return err
	}
	t.record.Owner, t.record.Ready = owner, true
	return t.save()
}

// Reset makes the checkout exactly commit, apart from dependencies and ignored files.
func (t *Trial) Reset(ctx context.Context, commit string) error {
	commit, err := t.repo.hashOf(ctx, commit)
	if err != nil {
		return err
	}
	if commit == "" {
		return errors.New("reset the worktree: no commit is named")
	}
	return t.reset(ctx, commit, false)
}

func (t *Trial) reset(ctx context.Context, commit string, ignoredToo bool) error {
	// Git would leave a written file that the project ignores.
	for _, name := range t.written {
		if t.checkParents(name) == nil && disk.RemoveAll(t.path(name)) != nil {
			disk.MakeWritable(t.Root)
			if err := disk.RemoveAll(t.path(name)); err != nil {
				return err
			}
		}
	}
	notes, err := overwrite(ctx, t.checkout, commit, ignoredToo)
	if err != nil && ctx.Err() == nil {
		// A test may have left a folder read-only, or the index damaged.
		disk.MakeWritable(t.Root)
		if err = disk.RemoveAll(filepath.Join(t.admin(), "index")); err == nil {
			notes, err = overwrite(ctx, t.checkout, commit, ignoredToo)
		}
	}
	if err != nil {
		return fmt.Errorf("reset the worktree %s: %w", t.Root, err)
	}
	t.Notes, t.commit, t.written = notes, commit, nil
	t.since, err = nextTick(t.Root + lockSuffix)
	return err
}

// Write puts files in the project folder until the next Reset. It never writes
// through a symbolic link, and gives modes as Commit does.
func (t *Trial) Write(files []patch.File) error {
	for _, step := range []func(string, patch.File) error{t.checkWritable, t.write} {
		for _, file := range files {
			if err := step(t.repo.fromRoot(file.Path), file); err != nil {
				return fmt.Errorf("write %q: %w", file.Path, err)
			}
		}
	}
	return nil
}

func (t *Trial) checkWritable(name string, file patch.File) error {
	if err := checkPath(file.Path); err != nil {
		return err
	}
	if info, err := os.Lstat(t.path(name)); err == nil && info.IsDir() {
		return errIsFolder
	}
	return t.checkParents(name)
}

func (t *Trial) write(name string, file patch.File) error {
	if t.written = append(t.written, name); file.Delete {
		return disk.RemoveAll(t.path(name))
	}
	mode := fs.FileMode(0o666)
	if info, err := os.Lstat(t.path(name)); err == nil && info.Mode().IsRegular() {
		mode = info.Mode().Perm()
	} else if isScript(file.Text) {
		mode = 0o777
	}
	return t.replace(t.path(name), func(spare string) error { return os.WriteFile(spare, []byte(file.Text), mode) })
}

// Modified lists the project's files that a command has changed since the last
// Reset. It goes by a time that no process can set back, because `git status`
// would miss a file that was changed for the tests and then put back.
func (t *Trial) Modified(ctx context.Context) ([]string, error) {
	tree, err := t.repo.Tree(ctx, t.commit)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(tree.Paths()), func(name string) bool {
		name = t.repo.fromRoot(name)
		changed, err := changeTime(t.path(name))
		return (err == nil && changed < t.since || err != nil && t.record.Sparse) && t.checkParents(name) == nil
	}), nil
}

// Ignored lists the topmost untracked paths that the project ignores, from the
// checkout's root and as Scrub takes them.
func (t *Trial) Ignored(ctx context.Context) ([]string, error) {
	names, err := t.git().list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, "/")
	}
	return names, err
}

// Scrub removes, right after a Reset, the ignored files that it spared, such as
// what an earlier commit built. Dependencies and keep stay.
func (t *Trial) Scrub(ctx context.Context, keep []string) error {
	if err := t.git().clean(ctx, true, slices.Concat(keep, t.record.copies())); err != nil {
		return err
	}
	return os.MkdirAll(t.Dir, 0o777)
}
