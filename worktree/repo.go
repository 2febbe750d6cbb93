// Package worktree is the only package that changes a repository. It reads
// commits, makes commits and branches, and keeps a pool of linked worktrees: a
// Trial to build and test in, which is assay's alone, and a Personal for a person to edit.
//
// It runs no hook: it only makes the user's ready for the sandbox. It must not change the
// user's checkout, index, stash or configuration, except for the fast-forward that Advance is asked for.
// Paths that cross its API are relative to the project folder.
package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"assay/worktree/patch"
)

// The errors that callers tell apart.
var (
	ErrNoGit          = errors.New("git is not installed; install git 2.31 or later")
	ErrNoRepository   = errors.New("not in a git repository")
	ErrMoved          = errors.New("the branch has moved")
	ErrWouldOverwrite = errors.New("uncommitted work is in the way")
	ErrCheckedOut     = errors.New("the branch is checked out")
	ErrUnfinished     = errors.New("in the middle of a")
	ErrNotSigned      = errors.New("the commit could not be signed")
)

// Repo is a repository, seen from one folder of one checkout. It is safe for
// concurrent use.
type Repo struct {
	// Root is the top of the checkout, and GitDir the git directory that all
	// its worktrees share. Subdir is the project folder under Root, or "".
	Root, GitDir, Subdir string

	git     git
	objects *store
	filters func() []string
	author  func() identity
	locks   locks
}

// Open finds the repository that holds dir, which becomes the project folder.
func Open(ctx context.Context, dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		_, err = os.Stat(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoRepository, err)
	}
	out, err := git{dir: dir}.line(ctx, "rev-parse", "--path-format=absolute",
		"--show-toplevel", "--git-common-dir", "--show-object-format", "--show-prefix")
	if said(err, "not a git repository") || said(err, "must be run in a work tree") {
		return nil, fmt.Errorf("%s is %w; run `git init` there, or name a checkout with -C", dir, ErrNoRepository)
	}
	if err != nil {
		return nil, err
	}
	fields := strings.Split(out, "\n")
	if len(fields) != 4 {
		return nil, fmt.Errorf("open %s: git's answer is not understood; install git 2.31 or later", dir)
	}
	r := &Repo{Root: fields[0], GitDir: fields[1], Subdir: strings.TrimSuffix(fields[3], "/"), git: git{dir: fields[0]}}
	r.filters = sync.OnceValue(func() []string { return usersFilters(r.git) })
	r.author = sync.OnceValue(func() identity { return authorOf(context.WithoutCancel(ctx), r.git) })
	r.locks = locks{r.GitDir, r.git}
	r.objects = newStore(r.git, r.GitDir, fields[2])
	return r, nil
}

// At is the same repository with another project folder.
func (r *Repo) At(subdir string) *Repo {
	if subdir == r.Subdir {
		return r
	}
	other := *r
	other.Subdir = subdir
	return &other
}

// Create makes a repository in dir whose main branch has one commit of files.
func Create(ctx context.Context, dir string, files []patch.File) (*Repo, error) {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return nil, fmt.Errorf("create a repository: %s already holds one; choose another folder", dir)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("create a repository: %w", err)
	}
	if err := (git{dir: dir}).run(ctx, "init", "--quiet", "--template=", "--initial-branch=main"); err != nil {
		return nil, err
	}
	r, err := Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	commit, err := r.Commit(ctx, NewCommit{Files: files, Message: "Start the project"})
	if err != nil {
		return nil, err
	}
	return r, r.Branches().Advance(ctx, "main", "", commit)
}

// Dir is the project folder in the user's checkout.
func (r *Repo) Dir() string { return filepath.Join(r.Root, r.Subdir) }

// fromRoot turns a path in the project folder into one in the repository.
func (r *Repo) fromRoot(name string) string { return path.Join(r.Subdir, name) }

// fromProject is the reverse of fromRoot. A path elsewhere begins with "../".
func (r *Repo) fromProject(names []string) []string {
	var relative []string
	for _, name := range names {
		// Rel cannot fail on two absolute paths.
		name, _ = filepath.Rel("/"+r.Subdir, "/"+name)
		relative = append(relative, name)
	}
	return relative
}

// Head gives the checkout's commit, which is "" before the first one, and its
// branch, which is "" when HEAD is detached.
func (r *Repo) Head(ctx context.Context) (commit, branch string, err error) {
	if commit, err = r.git.commitOf(ctx, "HEAD"); err != nil {
		return "", "", err
	}
	ref, err := r.git.lookup(ctx, "symbolic-ref", "--quiet", "HEAD")
	return commit, strings.TrimPrefix(ref, heads), err
}

// Resolve gives the commit that rev names.
func (r *Repo) Resolve(ctx context.Context, rev string) (string, error) {
	commit, err := r.git.commitOf(ctx, rev)
	if err == nil && commit == "" {
		err = fmt.Errorf("%q names no commit in this repository; see `git log --all --oneline`", rev)
	}
	return commit, err
}

// commitOf gives "" if rev names no commit.
func (g git) commitOf(ctx context.Context, rev string) (string, error) {
	return g.lookup(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
}
