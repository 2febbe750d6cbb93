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

// shared is a work tree in which a person may be saving: the user's own, or a run's Personal.
type shared struct {
	repo *Repo
	// git works in it, and spare is a path of assay's on the same file system.
	git   git
	spare string
}

func (s shared) path(name string) string { return filepath.Join(s.git.dir, name) }

// update brings the files that differ between two commits to the second, and leaves
// the index alone. It gives ErrWouldOverwrite if that would lose what neither commit holds.
// After a crash or a full disk each file is whole, old or new, and update can be called again.
func (s shared) update(ctx context.Context, from, to string) error {
	changes, err := s.repo.changes(ctx, from, to)
	if err != nil {
		return err
	}
	return withSpareIndex(func(index string) error {
		looked, err := nextTick(filepath.Dir(index))
		if err != nil {
			return err
		}
		theirs, err := s.inTheWay(ctx, index, from, to, changes)
		if len(theirs) > 0 {
			return fmt.Errorf("%w (%s)", ErrWouldOverwrite, strings.Join(theirs, ", "))
		}
		if err != nil {
			return err
		}
		return s.put(ctx, to, changes, looked)
	})
}

// inTheWay lists the files that changes would replace, and that are as neither commit has them.
func (s shared) inTheWay(ctx context.Context, index, from, to string, changes []Change) (theirs []string, err error) {
	var present []string
	known := map[string]bool{}
	for _, change := range changes {
		known[change.Path] = true
	}
	for _, change := range changes {
		for _, name := range s.occupants(change) {
			if known[name] {
				present = append(present, name)
			} else if !change.Deleted {
				theirs = append(theirs, name)
			}
		}
	}
	g := s.git.withIndex(index).withConfig("core.sparseCheckout=false")
	if err := g.run(ctx, "read-tree", s.repo.objects.orEmpty(from)); err != nil {
		return nil, err
	}
	if err := g.withPaths(present).run(ctx, "update-index", "--add", "--replace", "--info-only", "-z", "--stdin"); err != nil {
		return nil, err
	}
	differs := map[string]int{}
	for _, commit := range []string{from, to} {
		names, err := g.list(ctx, "diff-index", "--cached", "--diff-filter=d", "--name-only", "-z", s.repo.objects.orEmpty(commit), "--")
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if differs[name]++; differs[name] == 2 {
				theirs = append(theirs, name)
			}
		}
	}
	slices.Sort(theirs)
	return slices.Compact(theirs), nil
}

// occupants lists the files at a changed path, under it, or in the place of one of its folders.
func (s shared) occupants(change Change) (names []string) {
	if dir := fileAbove(s.git.dir, change.Path); dir != "" {
		return []string{dir}
	}
	_ = filepath.WalkDir(s.path(change.Path), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && change.submodule {
			return fs.SkipDir
		}
		if !entry.IsDir() {
			names = append(names, change.Path+strings.TrimPrefix(name, s.path(change.Path)))
		}
		return nil
	})
	return names
}

// put writes commit's files aside and then moves them in, which takes no space.
// It refuses if one has been saved since the time when the caller looked at it.
func (s shared) put(ctx context.Context, commit string, changes []Change, looked int64) (err error) {
	defer func() { err = errors.Join(err, disk.RemoveAll(s.spare)) }()
	var incoming, outgoing []string
	for _, change := range changes {
		if change.Deleted {
			outgoing = append(outgoing, change.Path)
		} else {
			incoming = append(incoming, change.Path)
		}
	}
	files := filepath.Join(s.spare, "files")
	if err := errors.Join(disk.RemoveAll(s.spare), os.MkdirAll(files, 0o777), os.WriteFile(filepath.Join(s.spare, ".gitignore"), []byte("*\n"), 0o666)); err != nil {
		return err
	}
	// This index also keeps room for the one that the caller writes next.
	g := s.git.withIndex(filepath.Join(s.spare, "index")).withConfig("core.sparseCheckout=false")
	if err := g.run(ctx, "read-tree", s.repo.objects.orEmpty(commit)); err != nil {
		return err
	}
	if err := g.withPaths(incoming).run(ctx, "checkout-index", "--prefix="+files+"/", "-z", "--stdin"); err != nil {
		return err
	}
	for _, change := range changes {
		if saved, err := changeTime(s.path(change.Path)); err == nil && saved >= looked {
			return fmt.Errorf("%w (%s)", ErrWouldOverwrite, change.Path)
		}
	}
	for _, name := range outgoing {
		err = errors.Join(err, s.deleteFile(name))
	}
	for _, name := range incoming {
		if err == nil {
			err = s.moveIn(filepath.Join(files, name), name)
		}
	}
	return err
}

// deleteFile also removes the folders that are left empty, as git does. A submodule keeps its files.
func (s shared) deleteFile(name string) error {
	info, missing := os.Lstat(s.path(name))
	if missing == nil && fileAbove(s.git.dir, name) == "" {
		if err := os.Remove(s.path(name)); err != nil && !info.IsDir() {
			return err
		}
		for dir := path.Dir(name); dir != "." && dir != s.repo.Subdir && os.Remove(s.path(dir)) == nil; {
			dir = path.Dir(dir)
		}
	}
	return nil
}

func (s shared) moveIn(from, name string) error {
	if dir := fileAbove(s.git.dir, name); dir != "" {
		return fmt.Errorf("%w (%s)", ErrWouldOverwrite, dir)
	}
	// Only a submodule comes as a folder, and it keeps the files that it has.
	if info, err := os.Lstat(from); err == nil && info.IsDir() {
		return os.MkdirAll(s.path(name), 0o777)
	}
	if info, err := os.Lstat(s.path(name)); err == nil && info.IsDir() && os.Remove(s.path(name)) != nil {
		return fmt.Errorf("%w (%s)", ErrWouldOverwrite, name)
	}
	if err := os.MkdirAll(filepath.Dir(s.path(name)), 0o777); err != nil {
		return err
	}
	return os.Rename(from, s.path(name))
}

// fileAbove names the link or file that stands in the place of one of a path's folders, or gives "".
func fileAbove(root, name string) (topmost string) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(root, dir)); err == nil && !info.IsDir() {
			topmost = dir
		}
	}
	return topmost
}
