package golang

import (
	"io/fs"
	"path"
	"strings"

	"golang.org/x/mod/modfile"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/toolchain"
)

// Fetch takes the change's own lists, since the go command runs nothing that they name. A
// module comes from a proxy only, so that a made-up path cannot choose a host to be asked.
func (Go) Fetch(c toolchain.Change, f *toolchain.Fetch) {
	for _, file := range c.Named("go.mod", "go.sum", "go.work", "go.work.sum") {
		if toolchain.Exists(c.Head, file) {
			f.Lay(file, toolchain.ReadText(c.Head, file))
		}
	}
	for _, file := range c.Named("go.mod") {
		dir, required := path.Dir(file), requirements(c.Head, file)
		sums := path.Join(dir, "go.sum")
		if !toolchain.Exists(c.Head, file) || toolchain.Exists(c.Head, path.Join(dir, "vendor/modules.txt")) {
			continue
		}
		command := `export GOPROXY="${GOPROXY%[,|]direct}" && go mod download`
		for _, name := range toolchain.Gained(requirements(c.Base, file), required) {
			f.Added = append(f.Added, name+" "+required[name])
			// A model cannot write checksums, and seldom lists what a module needs in turn.
			if version := required[name]; !strings.Contains(version, "=>") && !strings.Contains(toolchain.ReadText(c.Head, sums), name+" "+version) {
				command += " && go get -- " + cmdline.Quote(name+"/...@"+version)
				f.Locks = append(f.Locks, file, sums)
			}
		}
		f.Commands = append(f.Commands, cmdline.Within(dir, command))
	}
}

// requirements gives each module's version, and what replaces it.
func requirements(tree fs.FS, file string) map[string]string {
	versions := map[string]string{}
	manifest, err := modfile.Parse(file, []byte(toolchain.ReadText(tree, file)), nil)
	if err != nil {
		return nil
	}
	for _, required := range manifest.Require {
		versions[required.Mod.Path] = required.Mod.Version
	}
	for _, replaced := range manifest.Replace {
		versions[replaced.Old.Path] += " => " + replaced.New.String()
	}
	return versions
}
