package proc

import (
	"fmt"
	"os"
	"path/filepath"

	"assay/worktree/disk"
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

func removeScratch(dir string) { _ = disk.RemoveAll(dir) }
