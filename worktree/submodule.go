package worktree

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// fillSubmodules gives each submodule of the repository at dir its files, from
// the objects of the user's own copy and with no network. They get no .git of
// their own, so nothing done in the worktree can reach that copy.
func (w *Worktree) fillSubmodules(ctx context.Context, g git, dir string) error {
	if !exists(w.path(path.Join(dir, ".gitmodules"))) {
		return nil
	}
	lines, err := g.list(ctx, "ls-files", "-z", "--stage")
	if err != nil {
		return err
	}
	for _, line := range lines {
		about, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); fields[0] == modeSubmodule {
			if err := w.fillSubmodule(ctx, g.held, path.Join(dir, name), fields[1]); err != nil {
				return fmt.Errorf("fill the submodule %s: %w", name, err)
			}
		}
	}
	return nil
}

func (w *Worktree) fillSubmodule(ctx context.Context, held *os.File, dir, commit string) error {
	g := gitAt(filepath.Join(w.repo.Root, dir, ".git"), w.path(dir)).holding(held).withConfig("core.sparseCheckout=false")
	if info, err := os.Lstat(g.dir); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // It lies outside a sparse checkout.
	}
	index := filepath.Join(w.admin(), "index-"+url.PathEscape(dir))
	if g.run(ctx, "cat-file", "-e", commit) != nil {
		w.Notes = append(w.Notes, fmt.Sprintf(
			"The submodule %s is empty, as the checkout lacks its commit. Run `git submodule update --init --recursive`.", dir))
		if err := ctx.Err(); err != nil {
			return err
		}
		commit = w.repo.objects.emptyTree
		if !exists(index) {
			return nil
		}
		g = gitAt(w.admin(), g.dir).holding(held)
	}
	g = g.withIndex(index)
	if err := g.run(ctx, "read-tree", "--reset", "-u", commit); err != nil {
		return err
	}
	if err := g.clean(ctx, !w.ledger.Ready, nil, nil); err != nil {
		return err
	}
	return w.fillSubmodules(ctx, g, dir)
}
