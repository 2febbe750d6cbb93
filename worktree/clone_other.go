//go:build !darwin

package worktree

import "io/fs"

func cloneFile(from, to string, mode fs.FileMode) error { return copyBytes(from, to, mode) }
