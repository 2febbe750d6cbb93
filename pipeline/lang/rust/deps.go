package rust

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/toolchain"
)

// Fetch takes the change's own manifests, since cargo fetch builds nothing. It needs
// the files of a crate's targets to exist, so new ones are there, but empty.
func (Rust) Fetch(c toolchain.Change, f *toolchain.Fetch) {
	var roots []string
	refused := len(f.Refused)
	for _, file := range c.Named("Cargo.toml", "Cargo.lock") {
		manifest := path.Join(path.Dir(file), "Cargo.toml")
		if !toolchain.Exists(c.Head, manifest) {
			continue
		}
		roots = append(roots, cmp.Or(toolchain.Upwards(path.Dir(file), func(dir string) bool {
			return strings.Contains(toolchain.ReadText(c.Head, path.Join(dir, "Cargo.toml")), "[workspace")
		}), path.Dir(file)))
		if file != manifest {
			f.LayLock(c, file, "registry+https://github.com sparse+https://index.crates.io")
			continue
		}
		f.Lay(file, toolchain.ReadText(c.Head, file))
		wanted := dependencies(c.Head, file)
		for _, name := range toolchain.Gained(dependencies(c.Base, file), wanted) {
			if shown := strings.TrimSpace(name); strings.Contains(name, " from ") {
				f.Refused = append(f.Refused, shown)
			} else {
				f.Added = append(f.Added, shown)
			}
		}
	}
	if len(roots) == 0 || len(f.Refused) > refused {
		return
	}
	for _, file := range c.Named("*.rs") {
		if !toolchain.Exists(c.Base, file) {
			f.Lay(file, "")
		}
	}
	for _, root := range slices.Compact(slices.Sorted(slices.Values(roots))) {
		f.Commands = append(f.Commands, cmdline.Within(root, "cargo fetch"))
		if lock := path.Join(root, "Cargo.lock"); toolchain.Exists(c.Head, lock) {
			f.Locks = append(f.Locks, lock)
		}
	}
}

// dependencies has a key for each dependency in any table: its name, its version or folder, and " from " any other source.
func dependencies(tree fs.FS, file string) map[string]string {
	var manifest map[string]any
	_ = toml.Unmarshal([]byte(toolchain.ReadText(tree, file)), &manifest) // Cargo says what is wrong with it.
	found := map[string]string{}
	var walk func(table map[string]any, lists bool)
	walk = func(table map[string]any, lists bool) {
		for key, value := range table {
			inner, _ := value.(map[string]any)
			text := func(key string) string { s, _ := inner[key].(string); return s }
			switch source := text("git") + text("registry-index"); {
			case source != "":
				found[key+" from "+source] = ""
			case lists && inner == nil:
				found[fmt.Sprint(key, " ", value)] = ""
			case lists:
				found[cmp.Or(text("package"), key)+" "+cmp.Or(text("path"), text("version"))] = ""
			case key != "metadata":
				walk(inner, strings.HasSuffix(key, "dependencies"))
			}
		}
	}
	walk(manifest, false)
	return found
}
