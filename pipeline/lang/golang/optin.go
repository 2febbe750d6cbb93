package golang

import (
	"go/build"
	"io"
	"io/fs"
	"path"
)

// IsOptIn reports whether a file needs a build tag, or another system.
func (Go) IsOptIn(tree fs.FS, file string) bool {
	plain := build.Default
	plain.OpenFile = func(name string) (io.ReadCloser, error) { return tree.Open(name) }
	built, err := plain.MatchFile(path.Split(file))
	return err == nil && !built
}
