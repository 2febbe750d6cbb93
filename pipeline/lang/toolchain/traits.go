// Package toolchain holds what the languages' folders and their callers say to
// each other of a project and its tests. It knows no language.
package toolchain

import (
	"strings"

	"assay/pipeline/lang/syntax"
)

// Traits are the plain facts about a language.
type Traits struct {
	Name syntax.Language
	// Family is the same for languages that share their tools.
	Family syntax.Language
	// Title is the name in a sentence.
	Title string
	// Aliases are its short names and chief programs, in lower case.
	Aliases    []string
	Extensions []string
	// Programs begin the commands that documentation may show only if a check ran them.
	Programs []string
	// Starts are patterns for the commands that only start a program, up to its name, and StartEnds for a word after it.
	Starts, StartEnds []string
	// Manifests are the files that mark the root of a project.
	Manifests []string
	// Dependencies and RunnerConfigs are patterns for the names of the files that
	// list dependencies, and that decide which tests and checks run.
	Dependencies, RunnerConfigs []string
	// Constructors are the methods that return nothing of their own.
	Constructors []string
	// Opening is a line that makes a file of any declarations, where one is needed.
	Opening string
	// Function is the keyword that declares one.
	Function string
	// Comment starts a comment that ends with its line.
	Comment string
	// Indented is set where indentation makes blocks.
	Indented bool
	// Interpreted is set where a file's statements run as it loads, so that a later definition replaces an earlier one.
	Interpreted bool
	// MethodsInside is set where a type's declaration holds its methods.
	MethodsInside bool
	// TestsAreCalls is set where a test is a call with a title, and no declaration.
	TestsAreCalls bool
	// DefaultExports is set where a module can be called under any name that its importer gives it.
	DefaultExports bool
	// FolderIsPackage is set where the files of a folder share their names and run as one suite.
	FolderIsPackage bool
}

// NewFile is a file to be written.
type NewFile struct{ Path, Text string }

// Readme is a new project's first page, with the commands that install and test it.
func Readme(name string, commands ...string) NewFile {
	return NewFile{Path: "README.md", Text: "# " + name + "\n\n## Development\n\n```sh\n" + strings.Join(commands, "\n") + "\n```\n"}
}

// Env is what a language adds to the environment of every command.
type Env struct {
	// Path are folders of programs, and Vars are NAME=value.
	Path, Vars []string
}
