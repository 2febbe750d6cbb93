package worktree

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

const (
	// mostWalked bounds the look into one untracked folder, which may be a compiler's output.
	mostWalked = 5000
	// largestDoubtful bounds a file that is kept although a command may have written it.
	largestDoubtful = 1 << 20
)

// stray is a file with content that neither assay wrote nor any commit holds.
type stray struct {
	name string
	// byPerson is set when it changed while no command ran. Otherwise nobody can tell.
	byPerson  bool
	untracked bool
}

// strays lists those of the whole worktree, submodules included.
func (w *Worktree) strays(ctx context.Context) ([]stray, error) {
	tree, err := w.repo.At("").Tree(ctx, w.ledger.Commit)
	if err != nil {
		return nil, err
	}
	found := w.survey(".", tree.top)
	names := slices.Concat(found.touched, found.untracked)
	if exists(w.path(".gitmodules")) {
		tree.top.walk("", func(prefix string, e entry) {
			if e.mode == modeSubmodule {
				names = append(names, prefix+e.name)
			}
		})
	}
	return w.straysAt(tree, names), nil
}

// straysAt looks at and under paths. tree is the whole of the last Reset's commit.
func (w *Worktree) straysAt(tree *Tree, names []string) (all []stray) {
	for _, top := range names {
		if copy, copied := w.ledger.Copies[top]; isJunk(top) && !tree.tracks(top) || copied && copy.Copy == fingerprint(w.path(top)) {
			continue
		}
		left := mostWalked
		if tree.tracks(top) {
			left = -1
		}
		// What cannot be read cannot be copied either.
		_ = filepath.WalkDir(w.path(top), func(at string, entry fs.DirEntry, err error) error {
			name := strings.TrimPrefix(at, w.Root+"/")
			switch left--; {
			case left == 0:
				return filepath.SkipAll
			case err == nil && entry.IsDir() && isJunk(name):
				return filepath.SkipDir
			case err == nil && entry.Type().IsRegular():
				if found, ok := w.strayAt(tree, name); ok {
					all = append(all, found)
				}
			}
			return nil
		})
	}
	return all
}

func (w *Worktree) strayAt(tree *Tree, name string) (stray, bool) {
	changed, err := changeTime(w.path(name))
	if err != nil || changed < w.ledger.Since {
		return stray{}, false
	}
	found := stray{name, w.idleAt(changed), !tree.tracks(name)}
	written := lang.LanguageOf(name) != "" || lang.IsDoc(name) || w.ledger.Own[name] != nil
	if found.untracked && (isJunk(name) || !found.byPerson && !written || isProgram(w.path(name))) || !found.byPerson && SizeOf(w.path(name)) > largestDoubtful {
		return stray{}, false
	}
	now := imprintOf(w.path(name))
	if w.written[name] == now || w.ledger.owns(name, now.content) || w.captured[name] == now.content {
		return stray{}, false
	}
	committed, err := fs.ReadFile(tree, name)
	return found, err != nil || digestOfText(string(committed)) != now.content
}

// tracks says whether the commit has anything at a path.
func (t *Tree) tracks(name string) bool {
	_, found := t.top.lookup(name)
	return found
}

// holdsWork says whether emptying the worktree would lose anything of a person's,
// ignored files and submodules included. It errs towards yes.
func (w *Worktree) holdsWork(ctx context.Context) bool {
	if edited := w.Edited(ctx); edited || !w.ledger.Ready {
		return edited
	}
	if len(w.present(w.ledger.Theirs)) > 0 {
		return true
	}
	if len(w.ledger.Moving) > 0 {
		return false
	}
	found, err := w.strays(ctx)
	return err != nil || slices.ContainsFunc(found, func(s stray) bool { return s.byPerson })
}
