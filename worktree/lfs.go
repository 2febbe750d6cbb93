package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
)

const (
	// lfsBudget bounds the LFS content that one worktree is given.
	lfsBudget = 256 << 20
	// maxPointer is the size that an LFS pointer stays under.
	maxPointer = 1024
)

var lfsPointer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\Aversion https://git-lfs\S+\noid sha256:([0-9a-f]{64})\nsize (\d+)\n\z`)
})

// lfsFile is a pointer, and where its content would be in the local store.
type lfsFile struct {
	name, object string
	size         int64
	mode         os.FileMode
}

// expandLFS replaces the project's LFS pointers with the content that the
// repository already holds, smallest first, within lfsBudget. It downloads nothing.
func expandLFS(ctx context.Context, c *checkout) (notes []string, err error) {
	g, store := c.git(), filepath.Join(c.repo.GitDir, "lfs", "objects")
	if !exists(store) {
		return nil, nil
	}
	// With no filter, git would take expanded files for edits.
	if filter, err := g.lookup(ctx, "config", "--get-regexp", `^filter\.lfs\.(clean|process)$`); err != nil || filter == "" {
		return nil, err
	}
	names, err := g.list(ctx, "ls-files", "-z", "--", ":(attr:filter=lfs)"+c.repo.fromRoot("."))
	if err != nil {
		return nil, err
	}
	pointers, used := lfsPointers(c, store, names)
	var expanded []string
	for _, file := range pointers {
		if used+file.size > lfsBudget || !exists(file.object) {
			continue
		}
		err := c.replace(c.path(file.name), func(spare string) error {
			return errors.Join(copyFile(file.object, spare), os.Chmod(spare, file.mode))
		})
		if err != nil {
			return nil, fmt.Errorf("expand the LFS file %s: %w", file.name, err)
		}
		used, expanded = used+file.size, append(expanded, file.name)
	}
	if left := len(pointers) - len(expanded); left > 0 {
		notes = append(notes, fmt.Sprintf(
			"LFS files left as pointers: %d. They are not downloaded (run `git lfs pull`), or are past the limit of %d MB.", left, lfsBudget>>20))
	}
	if len(expanded) == 0 {
		return notes, nil
	}
	return notes, g.updateIndex(ctx, expanded)
}

// lfsPointers gives the files still to expand, smallest first, and the size of the rest.
func lfsPointers(c *checkout, store string, names []string) (pointers []lfsFile, used int64) {
	for _, name := range names {
		info, err := os.Lstat(c.path(name))
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		match := lfsPointer().FindStringSubmatch(string(readHead(c.path(name), maxPointer)))
		if match == nil {
			used += info.Size()
		} else if size, err := strconv.ParseInt(match[2], 10, 48); err == nil {
			id := match[1]
			pointers = append(pointers, lfsFile{name, filepath.Join(store, id[:2], id[2:4], id), size, info.Mode()})
		}
	}
	slices.SortStableFunc(pointers, func(a, b lfsFile) int { return cmp.Compare(a.size, b.size) })
	return pointers, used
}
