package worktree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// Capture commits on parent what a person has edited or committed here since
// the last Reset, each file as they left it. It gives "" if parent lacks none of
// that. The worktree is left alone, so a crash before the commit is recorded
// loses nothing.
func (w *Worktree) Capture(ctx context.Context, parent, message string) (commit string, err error) {
	paths, err := w.edits(ctx)
	if err != nil {
		return "", err
	}
	captured := map[string]digest{}
	for _, name := range paths {
		captured[name] = digestOnDisk(w.path(name))
	}
	if commit, err = w.repo.commitFromDisk(ctx, w.git(), parent, paths, message); err == nil {
		w.captured = captured
	}
	return commit, err
}

// Edited says whether a person has changed anything here since the last Reset. It errs towards yes.
func (w *Worktree) Edited(ctx context.Context) bool {
	if w.damaged {
		return true
	}
	paths, err := w.edits(ctx)
	return err != nil || len(paths) > 0
}

// edits lists the paths whose content the ledger does not explain.
func (w *Worktree) edits(ctx context.Context) ([]string, error) {
	if !w.ledger.Ready {
		return nil, nil
	}
	paths, err := w.differing(ctx, w.ledger.Commit)
	if err != nil {
		return nil, err
	}
	// A Reset that was cut short leaves each file old, new, missing or empty.
	var inFlight []string
	for _, target := range w.ledger.Moving {
		others, err := w.differing(ctx, target)
		if err != nil {
			return nil, err
		}
		paths = slices.DeleteFunc(paths, func(name string) bool { _, found := slices.BinarySearch(others, name); return !found })
		changes, err := w.repo.changes(ctx, w.ledger.Commit, target)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			inFlight = append(inFlight, change.Path)
		}
	}
	lease := w.leaseEnd()
	return slices.DeleteFunc(paths, func(name string) bool {
		content := digestOnDisk(w.path(name))
		moving := slices.Contains(inFlight, name) || len(w.ledger.Moving) > 0 && w.ledger.Own[name] != nil
		return w.ledger.owns(name, content) || w.changedBy(name, lease) || moving && (content == absent || content == digestOfText(""))
	}), nil
}

// differing lists, sorted, the paths at which the files differ from commit.
func (w *Worktree) differing(ctx context.Context, commit string) (paths []string, err error) {
	index := filepath.Join(w.admin(), "index")
	if w.gitUnused() && commit == w.ledger.Commit {
		return w.unindexed(ctx, w.git(), nil)
	}
	// Someone has used git here, so the index may hold anything. What it adds
	// counts even if the project ignores it.
	staged, err := w.git().list(ctx, "diff-index", "--cached", "-z", "--name-only", "--diff-filter=A", commit, "--")
	if err != nil {
		return nil, err
	}
	staged = slices.DeleteFunc(staged, func(name string) bool { return !exists(w.path(name)) })
	err = withSpareIndex(func(spare string) error {
		// A copy of the index spares git from reading every file.
		if err := copyFile(index, spare); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		g := w.git().withIndex(spare)
		if err := g.run(ctx, "read-tree", "--reset", commit); err != nil {
			return err
		}
		paths, err = w.unindexed(ctx, g, staged)
		return err
	})
	return paths, err
}

// unindexed lists how the files differ from g's index, without untracked junk and secrets.
func (w *Worktree) unindexed(ctx context.Context, g git, added []string) ([]string, error) {
	copies := w.spared()
	lines, err := g.list(ctx, append([]string{"ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard"}, excludes(copies)...)...)
	var paths []string
	for _, line := range lines {
		if name := line[len("? "):]; strings.HasPrefix(line, "?") {
			added = append(added, name)
		} else {
			paths = append(paths, name)
		}
	}
	for _, name := range added {
		if !isJunk(name) && !lang.IsSecret(name) && !within(name, copies) && !slices.Contains(w.ledger.Junk, name) && !isProgram(w.path(name)) {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// isProgram recognises what `go build` and its like leave: ELF and Mach-O files.
func isProgram(name string) bool {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	head := string(readHead(name, 4))
	return head == "\x7fELF" || head == "\xcf\xfa\xed\xfe"
}
