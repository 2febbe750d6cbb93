package worktree

import (
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// submoduleIndex begins the name of a submodule's index, in its checkout's git folder.
const submoduleIndex = "index-"

// fillSubmodules gives each submodule of the repository at dir its files, from
// the objects of the user's own copy and with no network. They get no .git of
// their own, so nothing done in the checkout can reach that copy.
func fillSubmodules(ctx context.Context, c *checkout, g git, dir string, ignoredToo bool) (notes []string, err error) {
	if !exists(c.path(path.Join(dir, ".gitmodules"))) {
		return nil, nil
	}
	lines, err := g.list(ctx, "ls-files", "-z", "--stage")
	for _, line := range lines {
		about, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); fields[0] == modeSubmodule {
			more, err := fillSubmodule(ctx, c, path.Join(dir, name), fields[1], ignoredToo)
			if err != nil {
				return nil, fmt.Errorf("fill the submodule %s: %w", name, err)
			}
			notes = append(notes, more...)
		}
	}
	return notes, err
}

func fillSubmodule(ctx context.Context, c *checkout, dir, commit string, ignoredToo bool) (notes []string, err error) {
	g := gitAt(filepath.Join(c.repo.Root, dir, ".git"), c.path(dir)).withConfig("core.sparseCheckout=false")
	if info, err := os.Lstat(g.dir); err != nil || !info.IsDir() {
		return nil, nil //nolint:nilerr // It lies outside a sparse checkout.
	}
	if g.run(ctx, "cat-file", "-e", commit) != nil {
		notes = append(notes, fmt.Sprintf(
			"The submodule %s is empty, as the checkout lacks its commit. Run `git submodule update --init --recursive`.", dir))
		g, commit = gitAt(c.admin(), g.dir).withConfig("core.sparseCheckout=false"), c.repo.objects.emptyTree
	}
	g = g.holding(c.lock).withIndex(filepath.Join(c.admin(), submoduleIndex+url.PathEscape(dir)))
	if err := g.run(ctx, "read-tree", "--reset", "-u", commit); err != nil {
		return nil, err
	}
	if err := g.clean(ctx, ignoredToo, nil); err != nil {
		return nil, err
	}
	nested, err := fillSubmodules(ctx, c, g, dir, ignoredToo)
	return append(notes, nested...), err
}

// submodulesEdited says whether a submodule differs from how it was filled. It errs towards yes.
func submodulesEdited(ctx context.Context, c *checkout) bool {
	// The pattern is well formed.
	indexes, _ := fs.Glob(os.DirFS(c.admin()), submoduleIndex+"*")
	return slices.ContainsFunc(indexes, func(index string) bool {
		dir, err := url.PathUnescape(strings.TrimPrefix(index, submoduleIndex))
		if err != nil || !exists(c.path(dir)) {
			return err != nil
		}
		names, err := gitAt(c.admin(), c.path(dir)).withIndex(filepath.Join(c.admin(), index)).list(ctx, "ls-files", "-z", "--modified", "--others")
		return err != nil || slices.ContainsFunc(names, func(name string) bool { return !isJunk(strings.TrimSuffix(name, "/")) })
	})
}
