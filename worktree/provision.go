package worktree

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assay/worktree/disk"
)

// includeFile names, as a .gitignore would, untracked files that worktrees need.
const includeFile = ".worktreeinclude"

// copied holds the fingerprints of a dependency when it was copied: of the
// original and of the copy. Both are "" while the copy is under way.
type copied struct {
	Source string `json:"source"`
	Copy   string `json:"copy"`
}

func (r record) copies() []string { return slices.Sorted(maps.Keys(r.Copies)) }

// sealFile has, as its time of change, the last moment at which all of a trial's untracked files were trusted.
const sealFile = asideSuffix + "/seal"

// Renew makes the checkout exactly commit, with only such dependencies as no command has changed since they were sealed.
func (t *Trial) Renew(ctx context.Context, commit string) error {
	if err := t.reset(ctx, commit, true); err != nil {
		return err
	}
	return provision(ctx, t.checkout, commit)
}

// Seal vouches for the dependencies that are installed now.
func (t *Trial) Seal() error { return seal(t.checkout) }

func seal(c *checkout) error {
	if err := errors.Join(os.MkdirAll(c.Root+asideSuffix, 0o700), os.WriteFile(c.Root+sealFile, nil, 0o600)); err != nil {
		return err
	}
	_, err := nextTick(c.Root + sealFile)
	return err
}

// dropChanged removes what a reset has spared, where a command has written in it since the seal.
func dropChanged(ctx context.Context, c *checkout) error {
	spared, err := c.git().list(ctx, "ls-files", "-z", "--others", "--directory", "--no-empty-directory")
	sealed, _ := changeTime(c.Root + sealFile)
	for _, name := range spared {
		top := c.path(name)
		err = errors.Join(err, filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
			if changed, _ := changeTime(file); err == nil && (entry.IsDir() || changed < sealed) {
				return nil
			}
			if err == nil && slices.ContainsFunc(strings.Split(strings.TrimPrefix(file, top), "/"), isCache) {
				return disk.RemoveAll(file)
			}
			return cmp.Or(disk.RemoveAll(top), filepath.SkipAll)
		}))
	}
	return err
}

// provision copies into a trial's checkout, just after a reset, what the project needs and git does not hold.
func provision(ctx context.Context, c *checkout, commit string) error {
	if err := dropChanged(ctx, c); err != nil {
		return err
	}
	names, err := included(ctx, c.repo)
	if err != nil {
		return err
	}
	wanted, err := needs(ctx, c, c.repo.Root, names, commit)
	if err != nil {
		return err
	}
	for _, name := range c.record.copies() {
		if slices.Contains(wanted, name) {
			continue
		}
		delete(c.record.Copies, name)
		if free, err := isFree(ctx, c, commit, name); err != nil {
			return err
		} else if free {
			if err := disk.RemoveAll(c.path(name)); err != nil {
				return err
			}
		}
	}
	for _, name := range wanted {
		was := c.record.Copies[name]
		if was.Source == fingerprint(filepath.Join(c.repo.Root, name)) && exists(c.path(name)) && was.Copy == fingerprint(c.path(name)) {
			continue
		}
		if err := errors.Join(disk.RemoveAll(c.path(name)), copyIn(ctx, c, c.repo.Root, name)); err != nil {
			return err
		}
	}
	return seal(c)
}

// needs adds to names the dependencies that are installed under the folder from,
// and lists those that c can take. None holds another.
func needs(ctx context.Context, c *checkout, from string, names []string, commit string) (wanted []string, err error) {
	tree, err := c.repo.Tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	for _, dir := range packageFolders(c.repo, tree) {
		for _, marker := range []string{"node_modules/.", ".venv/pyvenv.cfg", "venv/pyvenv.cfg"} {
			if exists(filepath.Join(from, dir) + "/" + marker) {
				names = append(names, path.Join(dir, path.Dir(marker)))
			}
		}
	}
	slices.Sort(names)
	for _, name := range names {
		if free, err := isFree(ctx, c, commit, name); err != nil {
			return nil, err
		} else if free && !within(name, wanted) {
			wanted = append(wanted, name)
		}
	}
	return wanted, nil
}

// isFree says whether a copy may stand at a path: commit has nothing there, and no link leads to it.
func isFree(ctx context.Context, c *checkout, commit, name string) (bool, error) {
	tree, err := c.repo.At("").Tree(ctx, commit)
	if err != nil {
		return false, err
	}
	return !tree.tracks(name) && c.checkParents(name) == nil, nil
}

// upwards lists the project folder and the folders above it, up to the root.
func upwards(r *Repo) []string {
	dirs := []string{r.fromRoot(".")}
	for dir := dirs[0]; dir != "."; dirs = append(dirs, dir) {
		dir = path.Dir(dir)
	}
	return dirs
}

// packageFolders lists where dependencies may be installed: at and above the
// project folder, and beside each manifest in it.
func packageFolders(r *Repo, tree *Tree) []string {
	dirs := upwards(r)
	for _, name := range tree.Paths() {
		if base := path.Base(name); base == "package.json" || base == "pyproject.toml" {
			dirs = append(dirs, r.fromRoot(path.Dir(name)))
		}
	}
	return dirs
}

// included lists the untracked files and folders that .worktreeinclude names.
func included(ctx context.Context, r *Repo) ([]string, error) {
	if !slices.ContainsFunc(upwards(r), func(dir string) bool { return exists(filepath.Join(r.Root, dir, includeFile)) }) {
		return nil, nil
	}
	names, err := r.git.list(ctx, "ls-files", "-z", "--others", "--ignored", "--directory", "--exclude-per-directory="+includeFile)
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, "/")
	}
	return names, err
}

// fingerprint sums names, sizes and times. In an installed environment it stops
// at the depth where each package's manifest lies, and passes over caches.
func fingerprint(top string) string {
	depth := map[string]int{"node_modules": 2, ".venv": 4, "venv": 4}[filepath.Base(top)]
	if real, err := filepath.EvalSymlinks(top); err == nil {
		top = real
	}
	sum := sha256.New()
	// What cannot be read is left out here, and reported by the copy.
	_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
		inside := strings.TrimPrefix(name, top)
		if err == nil && entry.IsDir() && inside != "" && isCache(entry.Name()) {
			return filepath.SkipDir
		}
		if err == nil {
			if info, err := entry.Info(); err == nil && !info.IsDir() {
				fmt.Fprint(sum, info.Size(), info.ModTime().UnixNano())
			}
		}
		fmt.Fprintln(sum, inside)
		if err == nil && entry.IsDir() && depth > 0 && strings.Count(inside, "/") >= depth {
			return filepath.SkipDir
		}
		return nil
	})
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func isCache(name string) bool {
	return slices.Contains([]string{"__pycache__", ".cache", ".vite", ".vite-temp"}, name)
}

// copyIn copies a path from the folder from. It enters the path in the record
// first, so that the copy is never taken for a person's edit.
func copyIn(ctx context.Context, c *checkout, from, name string) error {
	source, err := filepath.EvalSymlinks(filepath.Join(from, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if c.record.Copies == nil {
		c.record.Copies = map[string]copied{}
	}
	c.record.Copies[name] = copied{}
	if err = errors.Join(err, c.save()); err == nil {
		err = c.replace(c.path(name), func(spare string) error { return newRelocation(from, c.Root, name, source).copyTo(ctx, spare) })
	}
	if err != nil {
		return fmt.Errorf("copy %s from %s: %w", name, from, err)
	}
	c.record.Copies[name] = copied{Source: fingerprint(filepath.Join(from, name)), Copy: fingerprint(c.path(name))}
	return c.save()
}
