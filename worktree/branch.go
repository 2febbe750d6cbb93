package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

const heads = "refs/heads/"

// Branches reads and moves a repository's branches.
type Branches struct{ repo *Repo }

// Branches gives the repository's branches.
func (r *Repo) Branches() Branches { return Branches{r} }

// Tip gives a branch's commit, or "" if there is no such branch.
func (b Branches) Tip(ctx context.Context, branch string) (string, error) {
	if branch == "" {
		return "", nil
	}
	return b.repo.git.commitOf(ctx, heads+branch)
}

// Set moves one of assay's own branches from one commit ("" for a new
// branch) to another. It gives ErrMoved if someone else has moved it, and
// ErrCheckedOut rather than move it under a person's feet.
func (b Branches) Set(ctx context.Context, name, from, to string) error {
	err := b.change(ctx, name, to, "-m", "assay", "--end-of-options", heads+name, to, from)
	if said(err, "but expected") || said(err, "reference already exists") || said(err, "unable to resolve reference") {
		return fmt.Errorf("change %s: %w", name, ErrMoved)
	}
	return err
}

// Delete removes one of assay's own branches, if it exists and is not checked out.
func (b Branches) Delete(ctx context.Context, name string) error {
	return b.change(ctx, name, "", "-d", heads+name)
}

func (b Branches) change(ctx context.Context, name, commit string, args ...string) error {
	return b.repo.locks.exclusively(ctx, func(g git) error {
		dir, err := b.checkoutOf(ctx, name)
		if err != nil {
			return err
		}
		if dir != "" {
			if tip, err := b.repo.git.commitOf(ctx, heads+name); err != nil || tip == commit {
				return err
			}
			return fmt.Errorf("change %s: %w in %s; switch to another branch there, then try again", name, ErrCheckedOut, dir)
		}
		if err := b.CheckIdle(ctx, name); err != nil {
			return fmt.Errorf("%w: %w", ErrCheckedOut, err)
		}
		removeAbandoned(ctx, filepath.Join(b.repo.GitDir, heads+name+".lock"))
		return b.repo.locks.runLocking(ctx, g, append([]string{"update-ref"}, args...)...)
	})
}

// checkoutOf gives the folder in which branch is checked out, or "".
func (b Branches) checkoutOf(ctx context.Context, branch string) (string, error) {
	out, err := b.repo.git.output(ctx, "worktree", "list", "--porcelain")
	for record := range strings.SplitSeq(out, "\n\n") {
		if !strings.Contains(record+"\n", "\nbranch "+heads+branch+"\n") || strings.Contains(record, "\nprunable") {
			continue
		}
		first, _, _ := strings.Cut(record, "\n")
		// For a submodule, or a separate git directory, git names that directory.
		if dir := strings.TrimPrefix(first, "worktree "); dir != b.repo.GitDir {
			return dir, nil
		}
		return b.repo.Root, nil
	}
	return "", err
}

// Advance moves branch to the commit to, only if it is still at from ("" for a
// branch with no commit) and CheckIdle agrees. Where the branch is checked out, the files
// follow, and uncommitted, untracked or ignored work in their way gives ErrWouldOverwrite.
// The branch moves last, so after a crash Advance can be called again.
func (b Branches) Advance(ctx context.Context, branch, from, to string) error {
	return b.repo.locks.exclusively(ctx, func(g git) error {
		tip, err := b.repo.git.commitOf(ctx, heads+branch)
		if err != nil || tip == to {
			return err
		}
		moved := fmt.Errorf("advance %s: %w; merge again", branch, ErrMoved)
		if tip != from {
			return moved
		}
		dir, err := b.checkoutOf(ctx, branch)
		if err = cmp.Or(err, b.CheckIdle(ctx, branch)); err != nil {
			return err
		}
		move := func() error {
			return b.repo.locks.runLocking(ctx, g, "update-ref", "-m", "assay merge", "--end-of-options", heads+branch, to, from)
		}
		if dir == "" {
			err = move()
		} else {
			g.dir = dir
			err = b.withFiles(ctx, g, b.repo.objects.orEmpty(from), to, move)
		}
		switch {
		case said(err, "but expected"):
			return moved
		case errors.Is(err, ErrWouldOverwrite):
			return fmt.Errorf("update %s: %w; commit it or move it aside, then merge again", dir, err)
		case err != nil:
			return fmt.Errorf("advance %s: %w. The branch has not moved: mend that cause, such as a full disk, then run `assay resume`", branch, err)
		}
		return nil
	})
}

// withFiles brings the files and the index of the user's checkout from one commit to another, and then calls move.
func (b Branches) withFiles(ctx context.Context, g git, from, to string, move func() error) error {
	// Unlike `git merge`, this never writes a file in place, where a full disk would cut it short.
	files := shared{b.repo, g, filepath.Join(g.dir, ".assay-merge")}
	index := func(args ...string) error {
		return b.repo.locks.runLocking(ctx, g, append([]string{"read-tree", "-m", "-i"}, args...)...)
	}
	if err := index("--dry-run", from, to); said(err, "would be") || said(err, "resolve your current index") {
		return fmt.Errorf("%w (in the index: %w)", ErrWouldOverwrite, err)
	} else if err != nil {
		return err
	}
	if err := files.update(ctx, from, to); err != nil {
		return err
	}
	err := index(from, to)
	if err == nil {
		err = move()
	}
	if err != nil && !said(err, "but expected") {
		// What cannot be put back is whole, and no obstacle to the next try.
		_, _ = index(to, from), files.update(ctx, to, from)
	}
	// This only spares the user's next command some reading.
	_ = b.repo.locks.runLocking(ctx, g, "update-index", "-q", "--refresh")
	return err
}
