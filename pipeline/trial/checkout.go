package trial

import (
	"context"

	"assay/worktree"
	"assay/worktree/patch"
)

// Layout is a commit, and files to write over it.
type Layout struct {
	Commit string
	Files  []patch.File
}

// contents is what a checkout is known to hold.
type contents int

const (
	// unknown is after a command that may have left something behind.
	unknown contents = iota
	justTheCommit
	commitAndFiles
)

// Checkout is the folder in which commands run. It spares the resets and builds that would change nothing.
type Checkout struct {
	tree   *worktree.Trial
	holds  contents
	commit string
	built  bool

	// provided lists the ignored files that a set-up put there.
	provided  []string
	installed installation
}

// NewCheckout assumes nothing of what a worktree holds.
func NewCheckout(tree *worktree.Trial) *Checkout { return &Checkout{tree: tree} }

// Dir is the project's folder in the checkout.
func (c *Checkout) Dir() string { return c.tree.Dir }

// Root is the checkout's top.
func (c *Checkout) Root() string { return c.tree.Root }

// Reset makes the checkout exactly a commit.
func (c *Checkout) Reset(ctx context.Context, commit string) error {
	if c.holds == justTheCommit && c.commit == commit {
		return nil
	}
	c.holds, c.built = unknown, false
	if err := c.tree.Reset(ctx, commit); err != nil {
		return err
	}
	c.holds, c.commit = justTheCommit, commit
	return nil
}

// Scrub checks a commit out without the ignored files that commands have made,
// so that nothing passes on what was built from other code.
func (c *Checkout) Scrub(ctx context.Context, commit string) error {
	c.soil()
	if err := c.Reset(ctx, commit); err != nil {
		return err
	}
	return c.tree.Scrub(ctx, c.provided)
}

// Rebase makes the change from one commit to another again on a third.
func (c *Checkout) Rebase(ctx context.Context, from, to, onto, message string) (worktree.Rebased, error) {
	c.soil()
	return c.tree.Rebase(ctx, from, to, onto, message)
}

// soil notes that a command may have left something behind.
func (c *Checkout) soil() { c.holds = unknown }

func (c *Checkout) soiled() bool { return c.holds == unknown }

// keepIgnored spares the ignored files that are there now from every later scrub.
func (c *Checkout) keepIgnored(ctx context.Context) (err error) {
	c.provided, err = c.tree.Ignored(ctx)
	return err
}

// lay makes the checkout hold a layout.
func (c *Checkout) lay(ctx context.Context, l Layout) error {
	c.soil()
	if err := c.Reset(ctx, l.Commit); err != nil {
		return err
	}
	c.holds, c.built = commitAndFiles, false
	return c.tree.Write(l.Files)
}

// rewritten lists the tracked files that commands changed since the last reset.
func (c *Checkout) rewritten(ctx context.Context) ([]string, error) {
	paths, err := c.tree.Modified(ctx)
	if len(paths) > 0 {
		c.soil()
	}
	return paths, err
}
