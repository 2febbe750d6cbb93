package worktree

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"assay/worktree/disk"
)

// checkout is a linked worktree of the pool. One process at a time holds it.
type checkout struct {
	// Root is its top, and Dir the project folder in it.
	Root, Dir string

	repo   *Repo
	record record
	// lock is shared with each git that works here, so the next holder also
	// waits for one that a killed assay left running.
	lock *os.File
}

// record lies beside a checkout, where the project's commands cannot write.
type record struct {
	// Owner is the run that a person's checkout belongs to, or that last used a trial's.
	Owner string `json:"owner"`
	// Ready is unset while the checkout is being made or removed, when it holds nobody's work.
	Ready bool `json:"ready,omitempty"`
	// Sparse is set where it keeps the sparse patterns of the user's checkout.
	Sparse bool `json:"sparse,omitempty"`
	// Commit is what a person's edits are measured from.
	Commit string            `json:"commit,omitempty"`
	Copies map[string]copied `json:"copies,omitempty"`
	// Provided holds the time at which a person was given each copy.
	Provided map[string]int64 `json:"provided,omitempty"`
	sharedUse
}

func (c *checkout) path(name string) string { return filepath.Join(c.Root, name) }

// admin is git's own folder for this checkout.
func (c *checkout) admin() string {
	return filepath.Join(c.repo.GitDir, "worktrees", filepath.Base(c.Root))
}

// The suffixes of what lies beside a checkout. At spareSuffix things are made whole before they are moved into place.
const recordSuffix, lockSuffix, spareSuffix = ".json", ".lock", ".new"

func (c *checkout) git() git {
	return gitAt(c.admin(), c.Root).withConfig(fmt.Sprint("core.sparseCheckout=", c.record.Sparse)).withConfig(c.repo.filters()...).holding(c.lock)
}

// gitAt names the git directory, so that a .git file that a test has rewritten
// is never trusted. It leaves LFS files as pointers, which needs no network.
func gitAt(gitDir, root string) git {
	return git{dir: root, flags: []string{"--git-dir=" + gitDir, "--work-tree=" + root}}.
		withConfig("core.trustctime=true", "core.checkStat=default", "core.ignoreStat=false", "index.sparse=false").
		withEnv("GIT_LFS_SKIP_SMUDGE=1")
}

func (c *checkout) load() error {
	data, err := os.ReadFile(c.Root + recordSuffix)
	if err != nil {
		return err
	}
	c.record = record{}
	return json.Unmarshal(data, &c.record)
}

func (c *checkout) save() error {
	data, err := json.Marshal(c.record)
	if err == nil {
		err = c.replace(c.Root+recordSuffix, func(spare string) error { return os.WriteFile(spare, data, 0o600) })
	}
	if err != nil {
		return fmt.Errorf("record the state of the worktree: %w", err)
	}
	return nil
}

// replace puts at name the whole of what create makes, or nothing. It replaces a link, never its target.
func (c *checkout) replace(name string, create func(spare string) error) error {
	spare := c.Root + spareSuffix
	if err := errors.Join(disk.RemoveAll(spare), os.MkdirAll(filepath.Dir(name), 0o777)); err != nil {
		return err
	}
	if err := create(spare); err != nil {
		return err
	}
	return os.Rename(spare, name)
}

// Release lets another process have the checkout.
func (c *checkout) Release() {
	if c.lock != nil {
		dropLock(c.lock)
		c.lock = nil
	}
}

// destroy removes the record last, so that a crash leaves it to be tried again.
func (c *checkout) destroy() error {
	for _, name := range []string{c.Root, c.admin(), c.Root + spareSuffix, c.Root + asideSuffix, c.Root + leaseSuffix, c.Root + lockSuffix, c.Root + recordSuffix} {
		if err := disk.RemoveAll(name); err != nil {
			return fmt.Errorf("remove a worktree: %w", err)
		}
	}
	return nil
}

// link makes the checkout's .git file lead to this repository.
func (c *checkout) link() error {
	if linkedTo(c.Root) == c.admin() {
		return nil
	}
	if err := disk.RemoveAll(c.path(".git")); err != nil {
		return err
	}
	return os.WriteFile(c.path(".git"), []byte("gitdir: "+c.admin()+"\n"), 0o666)
}

func linkedTo(root string) string { return readPath(filepath.Join(root, ".git"), "gitdir: ") }

// readPath reads one of git's files that hold a path, which may be relative to the file.
func readPath(file, prefix string) string {
	const longest = 4096
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	name := strings.TrimSuffix(strings.TrimPrefix(string(readHead(file, longest)), prefix), "\n")
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(file), name)
}

// checkParents refuses a path that leads through a link or a file.
func (c *checkout) checkParents(name string) error {
	if dir := fileAbove(c.Root, name); dir != "" {
		return fmt.Errorf("%s is not a folder", dir)
	}
	return nil
}

// overwrite makes the files exactly commit, apart from dependencies and, unless
// ignoredToo, ignored files. The notes say what the checkout lacks.
func overwrite(ctx context.Context, c *checkout, commit string, ignoredToo bool) (notes []string, err error) {
	g := c.git()
	if err := errors.Join(c.link(), c.shareKeys()); err != nil {
		return nil, err
	}
	// Unlike `git reset`, this moves no branch that a test has switched to.
	if err := g.run(ctx, "checkout", "--quiet", "--force", "--detach", commit, "--"); err != nil {
		return nil, err
	}
	if err := errors.Join(widen(ctx, c, commit), g.clean(ctx, ignoredToo, c.record.copies())); err != nil {
		return nil, err
	}
	if notes, err = fillSubmodules(ctx, c, g, "", ignoredToo); err != nil {
		return nil, err
	}
	unexpanded, err := expandLFS(ctx, c)
	return append(notes, unexpanded...), errors.Join(err, os.MkdirAll(c.Dir, 0o777))
}

// widen adds to a sparse checkout the files outside its patterns that commit
// has changed from the user's HEAD, so that checks see all the new work.
func widen(ctx context.Context, c *checkout, commit string) error {
	if !c.record.Sparse {
		return nil
	}
	changes, err := c.repo.changes(ctx, "HEAD", commit, "--diff-filter=d")
	if err != nil {
		return err
	}
	var missing []string
	for _, change := range changes {
		if !exists(c.path(change.Path)) {
			missing = append(missing, change.Path)
		}
	}
	return c.git().withPaths(missing).run(ctx, "checkout-index", "--ignore-skip-worktree-bits", "-z", "--stdin")
}

// clean removes untracked files, but for dependencies and keep.
func (g git) clean(ctx context.Context, ignoredToo bool, keep []string) error {
	args := append([]string{"clean", "--quiet", "-ffd"}, excludes(keep)...)
	if ignoredToo {
		args = append(args, "-x")
	}
	return g.run(ctx, args...)
}
