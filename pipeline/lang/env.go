package lang

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/jvm"
	"assay/pipeline/lang/toolchain"
)

// compiled is a language whose compiler keeps a cache, and runs none of a project's code.
type compiled interface {
	// Readable lists the folders that Env leads to outside dir and cache.
	Readable(p toolchain.Project) []string
	// Compile is the command that Project.Compile gives.
	Compile(command string) string
}

// Env is the environment for every command in the worktree folder dir. It puts
// that folder's code and tools first, and keeps what tools cache under cache.
func (p Project) Env(dir, cache string) []string {
	var folders []string
	// Runners neither watch files nor write new snapshots under CI.
	env := append([]string{"CI=true"}, jvm.Env(dir, cache)...)
	for _, language := range toolchains() {
		part := p.partOf(string(language.Traits().Name))
		own := language.Env(part.Project, filepath.Join(dir, part.Dir), cache)
		folders, env = append(folders, own.Path...), slices.Concat(env, own.Vars, part.Vars)
		// A member of a workspace also has the programs of its root.
		for _, outer := range slices.Backward(p.Parts) {
			if outer.kind == part.kind && outer.Dir != part.Dir && encloses(outer.Dir, part.Dir) {
				folders = append(folders, language.Env(outer.Project, filepath.Join(dir, outer.Dir), cache).Path...)
			}
		}
	}
	return append(env, "PATH="+strings.Join(append(folders, os.Getenv("PATH")), ":"))
}

// Readable lists the folders that Env leads to outside dir and cache. The
// sandbox finds the toolchains themselves.
func (p Project) Readable() []string {
	var folders []string
	for _, language := range toolchains() {
		if c, ok := language.(compiled); ok {
			folders = append(folders, c.Readable(p.partOf(string(language.Traits().Name)).Project)...)
		}
	}
	return folders
}

// Interpreters lists the folders of programs in the user's own checkout dir. The copies of those programs link to the same installations.
func (p Project) Interpreters(dir string) (folders []string) {
	for _, part := range p.Parts {
		if language, found := Named(part.Language); found {
			folders = append(folders, language.Env(part.Project, filepath.Join(dir, part.Dir), "").Path...)
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return filepath.Base(folder) != "bin" })
}

// FetchSettings lists the user's files that set-up needs and no check may read.
func FetchSettings() []string { return jvm.Settings() }

// Compile fills the compiler's cache for a command, and runs none of the
// project's code, so it cannot hang. It is empty where nothing is compiled.
func (p Project) Compile(command string) string {
	dir, _ := p.place(command)
	for _, part := range p.Parts {
		language, _ := Named(part.Language)
		if c, ok := language.(compiled); ok && part.Dir == dir && c.Compile(command) != "" {
			return cmdline.Within(dir, c.Compile(command))
		}
	}
	return ""
}
