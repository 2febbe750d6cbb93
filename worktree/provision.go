package worktree

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// includeFile names, as a .gitignore would, untracked files that worktrees need.
const includeFile = ".worktreeinclude"

// copied is the state of a dependency when it was copied, in the checkout and
// in the worktree. Both are "" while the copy is under way.
type copied struct {
	Source digest `json:"source"`
	Copy   digest `json:"copy"`
}

// provision copies in what the project needs and git does not hold. An owner
// keeps its changes to a copy until the original changes; the next owner does not get them.
func (w *Worktree) provision(ctx context.Context) error {
	wanted, err := w.needs(ctx)
	if err != nil {
		return err
	}
	if w.ledger.Copies == nil {
		w.ledger.Copies = map[string]copied{}
	}
	for _, name := range w.copies() {
		if w.ledger.Ready || slices.Contains(wanted, name) {
			continue
		}
		if err := w.dropCopy(ctx, name); err != nil {
			return err
		}
	}
	for _, name := range wanted {
		source := fingerprint(filepath.Join(w.repo.Root, name))
		was := w.ledger.Copies[name]
		if was.Source == source && exists(w.path(name)) && (w.ledger.Ready || was.Copy == fingerprint(w.path(name))) {
			continue
		}
		if err := w.rescueCopy(name); err != nil {
			return err
		}
		if err := w.copyIn(ctx, name); err != nil {
			return fmt.Errorf("copy %s from the checkout: %w", name, err)
		}
		w.ledger.Copies[name] = copied{Source: source, Copy: fingerprint(w.path(name))}
		w.Fresh = true
	}
	return nil
}

func (w *Worktree) dropCopy(ctx context.Context, name string) error {
	tracked, err := w.tracked(ctx, []string{name})
	if err == nil && len(tracked) == 0 && w.checkParents(name) == nil {
		err = removeAll(w.path(name))
	}
	delete(w.ledger.Copies, name)
	return err
}

// needs lists the paths to copy: none holds another, or anything that is tracked.
func (w *Worktree) needs(ctx context.Context) ([]string, error) {
	names, err := w.repo.included(ctx)
	if err != nil {
		return nil, err
	}
	tree, err := w.repo.Tree(ctx, w.ledger.Commit)
	if err != nil {
		return nil, err
	}
	for _, dir := range w.repo.packageFolders(tree) {
		for _, marker := range []string{"node_modules/.", ".venv/pyvenv.cfg", "venv/pyvenv.cfg"} {
			if exists(filepath.Join(w.repo.Root, dir) + "/" + marker) {
				names = append(names, path.Join(dir, path.Dir(marker)))
			}
		}
	}
	tracked, err := w.tracked(ctx, names)
	slices.Sort(names)
	var wanted []string
	for _, name := range names {
		holdsTracked := slices.ContainsFunc(tracked, func(file string) bool { return within(file, []string{name}) })
		if !holdsTracked && !within(name, wanted) && w.checkParents(name) == nil {
			wanted = append(wanted, name)
		}
	}
	return wanted, err
}

// tracked lists the worktree's tracked files at or under those paths.
func (w *Worktree) tracked(ctx context.Context, names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	return w.git().withEnv("GIT_LITERAL_PATHSPECS=1").list(ctx, append([]string{"ls-files", "-z", "--"}, names...)...)
}

// upwards lists the project folder and the folders above it, up to the root.
func (r *Repo) upwards() []string {
	dirs := []string{r.fromRoot(".")}
	for dir := dirs[0]; dir != "."; dirs = append(dirs, dir) {
		dir = path.Dir(dir)
	}
	return dirs
}

// packageFolders lists where dependencies may be installed: at and above the
// project folder, and beside each manifest in it.
func (r *Repo) packageFolders(tree *Tree) []string {
	dirs := r.upwards()
	tree.top.walk("", func(prefix string, e entry) {
		if e.name == "package.json" || e.name == "pyproject.toml" {
			dirs = append(dirs, r.fromRoot(prefix+"."))
		}
	})
	return dirs
}

// included lists the untracked files and folders that .worktreeinclude names.
func (r *Repo) included(ctx context.Context) ([]string, error) {
	if !slices.ContainsFunc(r.upwards(), func(dir string) bool { return exists(filepath.Join(r.Root, dir, includeFile)) }) {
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
func fingerprint(top string) digest {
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
	return digest(fmt.Sprintf("%x", sum.Sum(nil)))
}

func isCache(name string) bool {
	return slices.Contains([]string{"__pycache__", ".cache", ".vite", ".vite-temp"}, name)
}

// copyIn enters the path in the ledger first, so that no part of it is ever captured.
func (w *Worktree) copyIn(ctx context.Context, name string) error {
	w.ledger.Copies[name], w.surveyed = copied{}, survey{}
	if err := w.save(); err != nil {
		return err
	}
	source, err := filepath.EvalSymlinks(filepath.Join(w.repo.Root, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	target := w.path(name)
	if err := errors.Join(err, removeAll(target), os.MkdirAll(filepath.Dir(target), 0o777)); err != nil {
		return err
	}
	return newRelocation(w.repo.Root, w.Root, name, source).copyAll(ctx)
}
