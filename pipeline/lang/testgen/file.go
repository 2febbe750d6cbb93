// Package testgen holds what the languages share when they write tests.
package testgen

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

// File is a new test file for the code in target.
type File struct {
	Tree         fs.FS
	Target, Path string
	// Stem sets the file's names apart from those of every other file.
	Stem string
}

// Slot is the place for a test that the tester writes.
type Slot struct {
	toolchain.TestRef
	// Header is all that comes before the test: the package and imports, after
	// the present text of the file if a command names one that exists.
	Header string `json:"header"`
	// Opening is the test's first line.
	Opening string `json:"opening"`
}

// Importable reduces methods to their types, and drops what is no name.
func Importable(names []string) []string {
	var roots []string
	for _, name := range names {
		root, _, _ := strings.Cut(name, ".")
		roots = append(roots, root)
	}
	return spell.SortedSet(slices.DeleteFunc(roots, func(root string) bool { return !spell.IsIdentifier(root) }))
}

// Folder is where the project keeps the tests of target.
func Folder(p toolchain.Project, target string) string { return cmp.Or(p.TestDir, path.Dir(target)) }
