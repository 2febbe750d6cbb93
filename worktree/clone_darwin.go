package worktree

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// cloneFile copies the bytes only where APFS cannot clone, as across volumes.
func cloneFile(from, to string, mode fs.FileMode) error {
	if unix.Clonefile(from, to, 0) == nil {
		return nil
	}
	return copyBytes(from, to, mode)
}
