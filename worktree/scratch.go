package worktree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"assay/worktree/patch"
)

// original is what stood at a path before Write.
type original struct {
	name string
	// content is a file's bytes, or a link's target.
	content string
	mode    fs.FileMode
	missing bool
}

// imprint is how assay left a path.
type imprint struct {
	content digest
	changed int64
}

// Write puts files in the project folder without git, until Undo or Reset. It
// never writes through a symbolic link, and gives modes as Commit does.
func (w *Worktree) Write(files []patch.File) error {
	for _, file := range files {
		name := w.repo.fromRoot(file.Path)
		if err := checkPath(file.Path); err != nil {
			return fmt.Errorf("write %q: %w", file.Path, err)
		}
		if err := w.checkParents(name); err != nil {
			return fmt.Errorf("write %q: %w", file.Path, err)
		}
		if info, err := os.Lstat(w.path(name)); err == nil && info.IsDir() {
			return fmt.Errorf("write %q: %w", file.Path, errIsFolder)
		}
	}
	for _, file := range files {
		content := digestOfText(file.Text)
		if file.Delete {
			content = absent
		}
		w.ledger.claim(w.repo.fromRoot(file.Path), content)
	}
	if err := w.save(); err != nil {
		return err
	}
	for _, file := range files {
		if err := w.write(file); err != nil {
			return fmt.Errorf("write %q: %w", file.Path, err)
		}
	}
	return nil
}

func (w *Worktree) write(file patch.File) error {
	before, err := w.originalAt(w.repo.fromRoot(file.Path))
	if err != nil {
		return err
	}
	after := original{name: before.name, content: file.Text, mode: before.mode, missing: file.Delete}
	if before.missing || !before.mode.IsRegular() {
		if after.mode = 0o666; isScript(file.Text) {
			after.mode = 0o777
		}
	}
	if err := w.makeFolders(path.Dir(before.name)); err != nil {
		return err
	}
	w.replaced = append(w.replaced, before)
	return w.put(after)
}

// makeFolders notes each folder that it makes, so that Undo removes it.
func (w *Worktree) makeFolders(dir string) error {
	if exists(w.path(dir)) {
		return nil
	}
	if err := w.makeFolders(path.Dir(dir)); err != nil {
		return err
	}
	w.replaced = append(w.replaced, original{name: dir, mode: fs.ModeDir, missing: true})
	return os.Mkdir(w.path(dir), 0o777)
}

// Undo puts back all that Write has replaced since the last Undo or Reset.
func (w *Worktree) Undo() error {
	for _, before := range slices.Backward(w.replaced) {
		if err := w.put(before); err != nil {
			return fmt.Errorf("put back %q: %w", before.name, err)
		}
	}
	w.replaced = nil
	return nil
}

func (w *Worktree) originalAt(name string) (original, error) {
	info, err := os.Lstat(w.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return original{name: name, missing: true}, nil
	}
	if err != nil {
		return original{}, err
	}
	before := original{name: name, mode: info.Mode()}
	if !info.Mode().IsRegular() {
		before.content, err = os.Readlink(w.path(name))
		return before, err
	}
	data, err := os.ReadFile(w.path(name))
	before.content = string(data)
	return before, err
}

func (w *Worktree) put(o original) error {
	if err := w.checkParents(o.name); err != nil {
		return err
	}
	if err := w.rescueAt(o.name); err != nil {
		return err
	}
	w.surveyed = survey{}
	target := w.path(o.name)
	var err error
	switch {
	case o.missing:
		err = removeAll(target)
	case o.mode&fs.ModeSymlink != 0:
		err = errors.Join(removeAll(target), os.Symlink(o.content, target))
	default:
		err = errors.Join(os.MkdirAll(filepath.Dir(target), 0o777), w.replace(target, []byte(o.content), o.mode.Perm()))
	}
	if w.written == nil {
		w.written = map[string]imprint{}
	}
	w.written[o.name] = imprintOf(target)
	return err
}

func imprintOf(name string) imprint {
	changed, _ := changeTime(name)
	return imprint{digestOnDisk(name), changed}
}

// checkParents refuses a path that leads through a link or a file.
func (w *Worktree) checkParents(name string) error {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(w.path(dir)); err == nil && !info.IsDir() {
			return fmt.Errorf("%s %w", dir, errNotFolder)
		}
	}
	return nil
}
