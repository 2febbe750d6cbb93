package rust

import (
	"cmp"
	"io/fs"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"assay/pipeline/lang/toolchain"
)

type testTarget struct {
	Name, Path string
	Features   []string `toml:"required-features"`
	Test       *bool
}

// IsOptIn reports whether the manifest turns a file's tests off, or has them need a feature.
func (Rust) IsOptIn(tree fs.FS, file string) bool {
	var manifest struct{ Test []testTarget }
	// A manifest that cannot be read turns nothing off.
	_ = toml.Unmarshal([]byte(toolchain.ReadText(tree, "Cargo.toml")), &manifest)
	return slices.ContainsFunc(manifest.Test, func(t testTarget) bool {
		return cmp.Or(t.Path, "tests/"+t.Name+".rs") == file && (len(t.Features) > 0 || t.Test != nil && !*t.Test)
	})
}
