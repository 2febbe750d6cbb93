package toolchain

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/specs"
)

// Hints is what is known of a project beside its files.
type Hints struct {
	// Language and Files are the spec's. They decide between several languages.
	Language string
	Files    []string
	// Changed are the files that are known to change, or are planned to.
	Changed []string
	// Everything counts every project as affected.
	Everything bool
	// Installed reports whether a program is on the PATH. Nil means that all are.
	Installed func(tool string) bool
	// Worktree shows what git does not, such as node_modules and .venv.
	Worktree fs.FS
}

// Project is a detected toolchain. Language is empty for any other project.
type Project struct {
	// Dir is its folder in the repository, and is filled in by the caller.
	Dir string
	// Name is what other projects call it. A folder inside a project of the same family is a project only if it has one.
	Name string
	// HasTests need be set only for tests that are in no test file.
	HasTests bool
	// Vars are NAME=value for each of its commands.
	Vars []string
	// Limits are sentences that say what cannot work.
	Limits []string

	Language  string
	Framework string
	// Setup fetches dependencies, and is the only command that needs the network.
	Setup string
	// Build follows Setup, with no network.
	Build string
	Gates []evidence.Gate
	// Missing lists the programs without which nothing can be checked.
	Missing []string
	// Runner starts the test runner, before any selection of tests.
	Runner string
	// Module is the Go module's path.
	Module string
	// Workspace leads from Dir to the root of the Rust workspace, whose members share what they build.
	Workspace string
	// Roots are the folders that Python imports from, before any other.
	Roots []string
	// Requires names, in snake case, the packages and folders that it depends on. Those that are in the repository join Roots.
	Requires []string
	// TestDir is where tests are kept. Empty means beside the code.
	TestDir string
	// TestMark is .test or .spec, as in the project's JavaScript test files.
	TestMark string

	// Expected are the functions that are yet to be written.
	Expected []specs.Signature
}

// Survey is a project's files while they are being looked over. All its paths are relative to Dir.
type Survey struct {
	Hints
	Tree  fs.FS
	Paths []string
	// Tests are the test files of the family that is being asked, without those of the projects inside.
	Tests []string
	// Dir is the project's folder in the repository.
	Dir string
	// Outer is the nearest project of the same family around this one, if there is one.
	Outer *Survey
}

// Sub is the survey of a folder.
func (s Survey) Sub(dir string) Survey {
	inside := func(files []string) (kept []string) {
		for _, file := range files {
			if below, ok := Below(dir, file); ok {
				kept = append(kept, below)
			}
		}
		return kept
	}
	s.Dir, s.Paths, s.Tests, s.Files, s.Changed = path.Join(s.Dir, dir), inside(s.Paths), inside(s.Tests), inside(s.Files), inside(s.Changed)
	if s.Tree = SubTree(s.Tree, dir); s.Worktree != nil {
		s.Worktree = SubTree(s.Worktree, dir)
	}
	return s
}

// SubTree is a folder of a tree, or the tree itself for a name that is no clean path.
func SubTree(tree fs.FS, dir string) fs.FS {
	if sub, err := fs.Sub(tree, dir); err == nil {
		return sub
	}
	return tree
}

// Below gives a name relative to the folder dir, if it is that folder or is in it.
func Below(dir, name string) (string, bool) {
	if dir == "." {
		return name, true
	}
	if name == dir {
		return ".", true
	}
	if len(name) > len(dir) && name[len(dir)] == '/' && strings.HasPrefix(name, dir) {
		return name[len(dir)+1:], true
	}
	return "", false
}

// Has reports whether any of the patterns matches a tracked file.
func (s Survey) Has(patterns ...string) bool { return matchesAny(s.Tree, patterns) }

// Provided reports whether any of the patterns matches a file in the worktree.
func (s Survey) Provided(patterns ...string) bool {
	return s.Worktree != nil && matchesAny(s.Worktree, patterns)
}

// Installed reports whether a program is on the PATH.
func (s Survey) Installed(tool string) bool {
	return s.Hints.Installed == nil || s.Hints.Installed(tool)
}

// Missing lists those of the programs that are not installed.
func (s Survey) Missing(tools ...string) []string {
	var absent []string
	for _, tool := range tools {
		if !s.Installed(tool) {
			absent = append(absent, tool)
		}
	}
	return absent
}

// TestDir is the folder that most tests are in, unless they sit beside the code.
func TestDir(tests []string) string {
	counts, best := map[string]int{}, ""
	for _, file := range tests {
		dir := path.Dir(file)
		if !slices.ContainsFunc(strings.Split(dir, "/"), isTestFolder) || strings.Contains(dir, "fixtures") {
			dir = ""
		}
		if counts[dir]++; counts[dir] > counts[best] {
			best = dir
		}
	}
	return best
}

func isTestFolder(name string) bool {
	return slices.Contains([]string{"test", "tests", "testing", "spec", "__tests__"}, name)
}

// AddGate adds a gate after the others.
func (p *Project) AddGate(kind evidence.GateKind, command string) {
	p.Gates = append(p.Gates, evidence.Gate{Kind: kind, Command: command})
}

func matchesAny(tree fs.FS, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := fs.Glob(tree, pattern)
		return len(matches) > 0
	})
}

// Exists reports whether the tree has a file or folder of that name.
func Exists(tree fs.FS, name string) bool {
	_, err := fs.Stat(tree, name)
	return err == nil
}

// ReadText is empty for a file that cannot be read.
func ReadText(tree fs.FS, name string) string {
	data, _ := fs.ReadFile(tree, name)
	return string(data)
}
