package lang

import (
	"os"
	"strings"
)

// Env is the environment for every command in the worktree folder dir. It puts
// that folder's code and tools first, and keeps what tools cache under cache.
func (p Project) Env(dir, cache string) []string {
	var folders []string
	// Runners neither watch files nor write new snapshots under CI.
	env := []string{"CI=true"}
	for _, language := range toolchains() {
		own := language.Env(p.facts(), dir, cache)
		folders, env = append(folders, own.Path...), append(env, own.Vars...)
	}
	return append(env, "PATH="+strings.Join(append(folders, os.Getenv("PATH")), ":"))
}

// Readable lists the folders that Env leads to outside dir and cache. The
// sandbox finds the toolchains themselves.
func (p Project) Readable() []string {
	var folders []string
	for _, language := range toolchains() {
		folders = append(folders, language.Readable(p.facts())...)
	}
	return folders
}

// Compile fills the compiler's cache for a command, and runs none of the
// project's code, so it cannot hang. It is empty where nothing is compiled.
func (p Project) Compile(command string) string {
	if language, found := Named(p.Language); found {
		return language.Compile(command)
	}
	return ""
}
