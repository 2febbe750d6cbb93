package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	heads = "refs/heads/"
	// abandonedAfter is how old a branch's lock file must be to count as left by a crash.
	abandonedAfter = 2 * time.Second
)

// Branches reads and moves a repository's branches.
type Branches struct{ repo *Repo }

// Branches gives the repository's branches.
func (r *Repo) Branches() Branches { return Branches{r} }

// Tip gives a branch's commit, or "" if there is no such branch.
func (b Branches) Tip(ctx context.Context, branch string) (string, error) {
	if branch == "" {
		return "", nil
	}
	return b.repo.find(ctx, heads+branch)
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
	return b.repo.exclusively(ctx, func(g git) error {
		dir, err := b.checkoutOf(ctx, name)
		if err != nil {
			return err
		}
		if dir != "" {
			if tip, err := b.repo.find(ctx, heads+name); err != nil || tip == commit {
				return err
			}
			return fmt.Errorf("change %s: %w in %s; switch to another branch there, then try again", name, ErrCheckedOut, dir)
		}
		args = append([]string{"update-ref"}, args...)
		err = g.run(ctx, args...)
		if said(err, "File exists") && removeAbandoned(ctx, filepath.Join(b.repo.GitDir, heads+name+".lock")) {
			return g.run(ctx, args...)
		}
		return err
	})
}

// removeAbandoned removes a lock file that has outlasted any live git's use of it.
func removeAbandoned(ctx context.Context, lock string) bool {
	before, err := os.Lstat(lock)
	if err != nil {
		return true
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(min(abandonedAfter, time.Until(before.ModTime().Add(abandonedAfter)))):
	}
	after, err := os.Lstat(lock)
	return err != nil || after.ModTime().Equal(before.ModTime()) && os.Remove(lock) == nil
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
// branch with no commit). Where the branch is checked out, the files follow, and
// uncommitted, untracked or ignored work in their way gives ErrWouldOverwrite.
func (b Branches) Advance(ctx context.Context, branch, from, to string) error {
	return b.repo.exclusively(ctx, func(g git) error {
		tip, err := b.repo.find(ctx, heads+branch)
		if err != nil || tip == to {
			return err
		}
		moved := fmt.Errorf("advance %s: %w; merge again", branch, ErrMoved)
		if tip != from {
			return moved
		}
		dir, err := b.checkoutOf(ctx, branch)
		if err != nil {
			return err
		}
		if dir == "" {
			err = g.run(ctx, "update-ref", "-m", "assay merge", "--end-of-options", heads+branch, to, from)
		} else {
			g.dir = dir
			err = b.fastForward(ctx, g, from, to)
		}
		if said(err, "but expected") || said(err, "Not possible to fast-forward") {
			return moved
		}
		return err
	})
}

func (b Branches) fastForward(ctx context.Context, g git, from, to string) error {
	blocked := func(cause string) error {
		return fmt.Errorf("update %s: %w (%s); commit it or move it aside, then merge again", g.dir, ErrWouldOverwrite, cause)
	}
	// Git would replace an ignored file on a branch that has no commit yet.
	if from == "" {
		added, err := b.repo.changes(ctx, from, to)
		if err != nil {
			return err
		}
		for _, change := range added {
			if exists(filepath.Join(g.dir, change.Path)) {
				return blocked(change.Path)
			}
		}
	}
	// An interrupt must not leave the user's checkout half way.
	err := g.run(context.WithoutCancel(ctx), "merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "--no-autostash",
		"--no-squash", "--no-verify-signatures", "--end-of-options", to)
	var refusal *gitError
	if errors.As(err, &refusal) && (said(err, "would be") || said(err, "would lose")) {
		return blocked(indented(refusal.said))
	}
	return err
}

// indented picks the paths out of git's complaint, which indents them by a tab.
func indented(complaint string) string {
	var paths []string
	for line := range strings.SplitSeq(complaint, "\n") {
		if name, ok := strings.CutPrefix(line, "\t"); ok {
			paths = append(paths, name)
		}
	}
	if len(paths) == 0 {
		return complaint
	}
	return strings.Join(paths, ", ")
}
