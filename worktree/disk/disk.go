// Package disk removes what commands leave behind. It follows no link.
package disk

import (
	"io/fs"
	"os"
	"path/filepath"
)

// RemoveAll also removes read-only folders, such as Go's module cache has.
func RemoveAll(name string) error {
	if os.RemoveAll(name) == nil {
		return nil
	}
	MakeWritable(name)
	return os.RemoveAll(name)
}

// MakeWritable does what it can for the folders under dir; the step that needed it reports what is left.
func MakeWritable(dir string) {
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o755)
		}
		return nil
	})
}
