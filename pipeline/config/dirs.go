package config

import (
	"os"
	"os/user"
	"path/filepath"
	"strings"
)

// Dir holds the user's config.toml.
func Dir() string { return folder("XDG_CONFIG_HOME", ".config") }

// StateDir holds worktrees.
func StateDir() string { return folder("XDG_STATE_HOME", ".local/state") }

// CacheDir holds what can be made again.
func CacheDir() string { return folder("XDG_CACHE_HOME", ".cache") }

// DataDir holds the programs that assay installs.
func DataDir() string { return folder("XDG_DATA_HOME", ".local/share") }

// folder is the same on macOS, whose own places have a space in their paths
// that breaks many build scripts.
func folder(variable, usual string) string {
	if base := os.Getenv(variable); filepath.IsAbs(base) {
		return filepath.Join(base, "assay")
	}
	return filepath.Join(home(), usual, "assay")
}

// home is always absolute, so that the user's file is never looked for in a repository.
func home() string {
	if dir := os.Getenv("HOME"); filepath.IsAbs(dir) {
		return dir
	}
	if account, err := user.Current(); err == nil && filepath.IsAbs(account.HomeDir) {
		return account.HomeDir
	}
	return "/"
}

func expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(home(), path[1:])
	}
	return path
}

// canonical resolves the links in a path, where it exists.
func canonical(path string) string {
	path = filepath.Clean(expand(path))
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
