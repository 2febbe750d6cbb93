package lang

import (
	"slices"

	"assay/pipeline/lang/jvm"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

// fetcher is a toolchain that can get the dependencies which a change adds.
type fetcher interface {
	Fetch(c toolchain.Change, f *toolchain.Fetch)
}

// Fetch says how to get what a change adds to its manifests, while none of its code runs.
func Fetch(c toolchain.Change) (f toolchain.Fetch) {
	c.Paths = slices.DeleteFunc(slices.Clone(c.Paths), isSample)
	for _, language := range toolchains() {
		if language, ok := language.(fetcher); ok {
			language.Fetch(c, &f)
		}
	}
	jvm.Fetch(c, &f)
	return f
}

// isSample reports whether a manifest would be a test's input, and no project's.
func isSample(file string) bool {
	return spell.Under(file, "testdata", "fixtures", "__fixtures__", "node_modules", "vendor")
}
