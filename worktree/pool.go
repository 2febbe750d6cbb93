package worktree

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The name of a checkout's folder says which kind it is.
const trialPrefix, personalPrefix = "trial-", "assay-"

// Pool is the checkouts that assay keeps of one repository, under StateDir.
type Pool struct {
	Repo     *Repo
	StateDir string
}

// Acquire holds a trial's checkout, at commit, until Release or the death of
// this process. It prefers the one that owner last used, whose dependencies it keeps.
func (p Pool) Acquire(ctx context.Context, owner, commit string) (*Trial, error) {
	commit, err := p.Repo.Resolve(ctx, commit)
	if err != nil {
		return nil, err
	}
	t := &Trial{}
	err = p.withCheckouts(ctx, func(g git, dir string, all []*checkout) (err error) {
		for _, anyOwner := range []bool{false, true} {
			for _, c := range all {
				if c.isTrial() && c.record.Ready && (anyOwner || c.record.Owner == owner) && c.tryHold() {
					t.checkout = c
					return nil
				}
			}
		}
		t.checkout, err = p.add(ctx, g, filepath.Join(dir, trialPrefix), owner, commit)
		return err
	})
	if err == nil {
		if err = t.prepare(ctx, owner, commit); err != nil {
			t.Release()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("prepare a worktree: %w", err)
	}
	return t, nil
}

// Find holds, until Release, the person's checkout of a run. It gives nil if there is none.
func (p Pool) Find(ctx context.Context, owner string) (*Personal, error) {
	var c *checkout
	err := p.withCheckouts(ctx, func(_ git, _ string, all []*checkout) error {
		if i := slices.IndexFunc(all, func(c *checkout) bool { return !c.isTrial() && c.record.Ready && c.record.Owner == owner }); i >= 0 {
			c = all[i]
		}
		return nil
	})
	if err != nil || c == nil {
		return nil, err
	}
	if c.lock, err = takeLock(ctx, c.Root+lockSuffix); err != nil {
		return nil, err
	}
	if !exists(c.admin()) {
		// It was removed during the wait.
		c.Release()
		return nil, nil
	}
	if err := undoTrial(ctx, Personal{c}); err != nil {
		c.Release()
		return nil, fmt.Errorf("open the worktree %s: %w", c.Root, err)
	}
	return &Personal{c}, nil
}

// Open is Find, but makes the checkout, at commit, if there is none.
func (p Pool) Open(ctx context.Context, owner, commit string) (*Personal, error) {
	if found, err := p.Find(ctx, owner); found != nil || err != nil {
		return found, err
	}
	var c *checkout
	err := p.withCheckouts(ctx, func(g git, dir string, _ []*checkout) (err error) {
		c, err = p.add(ctx, g, filepath.Join(dir, personalPrefix), owner, commit)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("make a worktree: %w", err)
	}
	if _, err = overwrite(ctx, c, commit, false); err == nil {
		c.record.Commit, c.record.Ready = commit, true
		err = c.save()
	}
	if err != nil {
		c.Release()
		return nil, fmt.Errorf("make a worktree: %w", err)
	}
	return &Personal{c}, nil
}

func (p Pool) at(root string) *checkout {
	return &checkout{Root: root, Dir: filepath.Join(root, p.Repo.Subdir), repo: p.Repo}
}

func (c *checkout) isTrial() bool { return isTrial(c.Root) }

func isTrial(dir string) bool { return strings.HasPrefix(filepath.Base(dir), trialPrefix) }

// tryHold takes the checkout if nobody has it.
func (c *checkout) tryHold() bool {
	noWait, cancel := context.WithCancel(context.Background())
	cancel()
	c.lock, _ = takeLock(noWait, c.Root+lockSuffix)
	return c.lock != nil
}

// withCheckouts gives do the pool's folder and checkouts, under the repository's
// lock. It first removes those that are half made or were deleted by hand.
func (p Pool) withCheckouts(ctx context.Context, do func(g git, dir string, all []*checkout) error) error {
	sum := sha256.Sum256([]byte(p.Repo.GitDir))
	dir, err := filepath.Abs(filepath.Join(p.StateDir, "worktrees", fmt.Sprintf("%x", sum[:6])))
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return err
	}
	return p.Repo.locks.exclusively(ctx, func(g git) error {
		var all []*checkout
		for _, root := range p.roots(dir) {
			c := p.at(root)
			readable := c.load() == nil
			if (!exists(root) || readable && !c.record.Ready) && c.tryHold() {
				err := c.destroy()
				if c.Release(); err != nil {
					return err
				}
				continue
			}
			if !readable || !exists(c.admin()) {
				// Its files may be someone's work, so it is listed but never used.
				c.record = record{}
			}
			all = append(all, c)
		}
		return do(g, dir, all)
	})
}

// roots lists the checkouts in dir, and those that git knows elsewhere because
// the repository has moved. Those of a repository that it is a copy of are left out.
func (p Pool) roots(dir string) (roots []string) {
	for _, prefix := range []string{trialPrefix, personalPrefix} {
		// The patterns are well formed.
		records, _ := fs.Glob(os.DirFS(dir), prefix+"*"+recordSuffix)
		for _, name := range records {
			roots = append(roots, filepath.Join(dir, strings.TrimSuffix(name, recordSuffix)))
		}
		pointers, _ := fs.Glob(os.DirFS(p.Repo.GitDir), "worktrees/"+prefix+"*/gitdir")
		for _, name := range pointers {
			c := p.at(filepath.Dir(readPath(filepath.Join(p.Repo.GitDir, name), "")))
			if filepath.Dir(c.Root) == dir || !exists(c.Root+recordSuffix) {
				continue
			}
			if link := linkedTo(c.Root); link == c.admin() || link != "" && !exists(link) && c.link() == nil {
				roots = append(roots, c.Root)
			}
		}
	}
	return roots
}

// add registers and holds an empty checkout. Filling it needs no lock on the repository.
func (p Pool) add(ctx context.Context, g git, prefix, owner, commit string) (c *checkout, err error) {
	c = p.at(prefix + strings.ToLower(rand.Text()[:8]))
	c.record.Owner = owner
	if err := c.save(); err != nil {
		return nil, err
	}
	if c.lock, err = takeLock(ctx, c.Root+lockSuffix); err == nil {
		err = g.run(ctx, "worktree", "add", "--quiet", "--no-checkout", "--detach", c.Root, commit)
	}
	// Git copies the user's sparse patterns. They are kept only in a partial
	// clone, where the files outside them would have to be downloaded.
	if patterns := filepath.Join(c.admin(), "info", "sparse-checkout"); err == nil && exists(patterns) {
		var promisors string
		promisors, err = g.lookup(ctx, "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`)
		if c.record.Sparse = promisors != ""; !c.record.Sparse {
			err = errors.Join(err, os.Remove(patterns))
		}
	}
	if err != nil {
		defer c.Release()
		return nil, errors.Join(err, c.destroy())
	}
	return c, nil
}
