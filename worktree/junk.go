package worktree

import (
	"os"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/glob"
)

// dependencies are the names under which set-up commands install things. They
// outlast a Reset even where the project forgot to ignore them.
var dependencies = []string{"node_modules", ".venv", "venv", "*.egg-info"}

// leavings are the names of what tools and editors drop as they work.
var leavings = []string{
	"__pycache__", "*.pyc", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".coverage", "htmlcov",
	".nyc_output", ".eslintcache", "*.tsbuildinfo", "coverage.out", ".DS_Store", ".*.sw[a-p]", "*~",
}

// isJunk says whether an untracked path is nobody's work. Git ends a path with
// a slash when it is another repository, which no commit can hold.
func isJunk(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || glob.Match(part, dependencies...) || glob.Match(part, leavings...) {
			return true
		}
	}
	return false
}

// isWork says whether a new file belongs in a commit. Those under provided were copied in.
func isWork(name string, provided []string) bool {
	return !isJunk(name) && !lang.IsSecret(name) && !within(name, provided)
}

// isProgram recognises what `go build` and its like leave: ELF and Mach-O files.
func isProgram(name string) bool {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	head := string(readHead(name, 4))
	return head == "\x7fELF" || head == "\xcf\xfa\xed\xfe"
}

// within says whether name is one of paths, or lies under one.
func within(name string, paths []string) bool {
	return slices.ContainsFunc(paths, func(top string) bool { return name == top || strings.HasPrefix(name, top+"/") })
}

// excludes gives the flags that make git pass over dependencies and those paths.
func excludes(paths []string) (flags []string) {
	for _, pattern := range dependencies {
		flags = append(flags, "--exclude="+pattern)
	}
	for _, name := range paths {
		flags = append(flags, "--exclude=/"+glob.Quote(name))
	}
	return flags
}
