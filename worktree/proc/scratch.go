package proc

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// scratchHome is the folder of a scratch folder that stands in for the home.
const scratchHome = ".home"

// newScratch makes one command's temporary folder.
func newScratch() (string, error) {
	dir, err := os.MkdirTemp("", "assay-")
	if err == nil {
		err = os.Mkdir(filepath.Join(dir, scratchHome), 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("make a temporary folder (set TMPDIR to a writable one): %w", err)
	}
	return dir, nil
}

// removeScratch also removes read-only folders, which Go's module cache is made of.
func removeScratch(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}
