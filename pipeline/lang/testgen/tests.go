package testgen

import (
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/toolchain"
)

// Tests writes tests in a language. One that lacks it is checked by the spec's commands alone.
type Tests interface {
	// Path is where a new test file of that name, in snake case, goes for the code in target.
	Path(p toolchain.Project, target, name string) string
	// Name is what the runner calls a test of a file.
	Name(file *syntax.File, test syntax.Test) string
	// Head is what a file has before its first declaration, without comments.
	Head(source Source) string
	// Gap stands between two declarations at the top level.
	Gap() string
	// Writer writes the tests of a site.
	Writer(site Site) Writer
}
