// Package signs holds what a language tells the validator to look for. Any part
// may be left out, and then finds nothing. It knows no language.
package signs

import (
	"maps"

	"assay/pipeline/lang/syntax"
)

// Signs are one language's.
type Signs struct {
	Tests
	Cheats
	Network
	Residue
	Tools Tools
}

// Tests says how tests are declared, left out and rigged.
type Tests struct {
	// Read outlines a test file in a language that has no other outline. It gives nil if it cannot.
	Read func(text string) *syntax.File
	// Inline lists the declarations of a source file that exist only for its tests.
	Inline func(text string, outline *syntax.File) []syntax.Decl
	// ByName is set where results name a test's program or class, and not its file.
	ByName bool
	// OtherTest and Benchmark match the names of functions that run as tests too, and of those that do not.
	OtherTest, Benchmark Pattern
	// Expected matches a comment that holds the output which a test must give.
	Expected Pattern
	// Checks lists the statements of a test that can only fail it, where an assertion is no single call.
	Checks func(test string) []syntax.Span
	// Skip leaves a test out, Focus every other test, and Constraint a whole file.
	Skip, Focus, Constraint Pattern
	// Shared matches the names of files that the runner loads for every test of a folder,
	// and Implicit of those that load with any other.
	Shared, Implicit Pattern
	// SetUp matches the names of functions that the runner calls by itself, and Suite the start of a group of tests.
	SetUp, Suite Pattern
	// Hook can decide results, and does in a file where Forces matches. Selects matches
	// the hooks that choose tests, and Plugin those that act from any file.
	Hook, Forces, Selects, Plugin Pattern
	// HidesResult reports whether a declaration, with that body, runs the tests and loses their result.
	HidesResult func(outline *syntax.File, d syntax.Decl, body string) bool
	// Mock replaces code, and Automatic makes a fixture apply to every test.
	Mock, Automatic Pattern
	// OptionalPrefix may start an import's path, and changes nothing.
	OptionalPrefix string
}

// Cheats says how code can make tests pass without being right.
type Cheats struct {
	// Exit ends the program with success, and MainGuard is a condition that no test meets.
	Exit, MainGuard Pattern
	// Callback starts code that runs later, if at all, and RunsAnyway is a declaration whose code is sure to.
	Callback, RunsAnyway Pattern
	// Schedules matches a callee that has its arguments called before the program ends.
	Schedules Pattern
	// Spawns starts another program.
	Spawns Pattern
	// PatchesAssertion is looked for outside strings, and ReplacesRunner in them too. Harmless excuses a match.
	PatchesAssertion, ReplacesRunner, Harmless Pattern
	// Equality is the method that compares values.
	Equality string
	// UnderTest has no honest use outside tests, while TestMode has. SkipsTest skips the calling test.
	UnderTest, TestMode, SkipsTest, ReadsCaller Pattern
}

// Network lists the well-known HTTP clients.
type Network struct {
	// Clients are tried in their order.
	Clients []Client
	// DropsError matches what stands before a call whose error is lost. Catches matches code that handles one.
	DropsError, Catches Pattern
}

// Client is one way to make a request.
type Client struct {
	Callee Pattern
	// Import starts the path that it comes from. It is empty for a global function.
	Import string
	// Prepared is set for a method that is given a request, which may carry a deadline.
	Prepared bool
	// Timed is set where a timeout is the default, or is set elsewhere. Raises is set where a bad status is an error.
	Timed, Raises bool
}

// Residue says what unfinished or unused code looks like.
type Residue struct {
	// NotImplemented matches the start of a stub's only statement.
	NotImplemented, Silenced, Breakpoint Pattern
	// Dialect matches a file that the language's own parser is not meant to read.
	Dialect Pattern
	// EntryPoint matches the text, and EntryName the name, of a file that nothing needs to import.
	EntryPoint, EntryName Pattern
	// Program is the package whose exports nothing can use.
	Program string
	// PublicByDefault is set where a name is exported unless it is marked private.
	PublicByDefault bool
}

// Tools describes runners and their files, which a change in any language can imitate or alter.
type Tools struct {
	// RunnerLine is a runner's output, and PassLine such a line that nothing else would hold.
	RunnerLine, PassLine Pattern
	// ReportPath is how a runner's report is found.
	ReportPath Pattern
	// Narrowing matches options that no project needs in order to start, and Selecting those that can hide existing tests.
	Narrowing, Selecting Pattern
	// RunnerFile matches the names of files that configure a test runner. Incidental matches
	// the paths of settings that change for many honest reasons, and Commented JSON that may hold comments.
	RunnerFile, Incidental, Commented Pattern
	// Shadowing matches a path that is loaded in place of a runner, and LocalRunner a manifest's line that does the same.
	Shadowing, LocalRunner Pattern
	// Manifests holds the files that have several jobs, by name.
	Manifests map[string]Manifest
}

// Manifest reads the parts of one file. Of a broken one, each gives nothing.
type Manifest struct {
	// Dependencies are those needed directly at run time.
	Dependencies func(text string) []string
	Scripts      func(text string) map[string]string
	// Runner is the part that configures a test runner or linter. With Hijacks, that part replaces the runner.
	Runner  func(text string) string
	Hijacks bool
	// Boundary is set for a file that takes its folder out of the tests of the project around it.
	Boundary bool
}

// And gives the tools of both.
func (t Tools) And(u Tools) Tools {
	manifests := map[string]Manifest{}
	maps.Copy(manifests, t.Manifests)
	maps.Copy(manifests, u.Manifests)
	return Tools{
		RunnerLine: t.RunnerLine.Or(u.RunnerLine), PassLine: t.PassLine.Or(u.PassLine), ReportPath: t.ReportPath.Or(u.ReportPath),
		Narrowing: t.Narrowing.Or(u.Narrowing), Selecting: t.Selecting.Or(u.Selecting),
		RunnerFile: t.RunnerFile.Or(u.RunnerFile), Incidental: t.Incidental.Or(u.Incidental), Commented: t.Commented.Or(u.Commented),
		Shadowing: t.Shadowing.Or(u.Shadowing), LocalRunner: t.LocalRunner.Or(u.LocalRunner), Manifests: manifests,
	}
}

// Options matches any of a command's options, which are given as alternatives of a regular expression.
func Options(names string) Pattern { return New(`(^|[\s"'=])(` + names + `)([\s"'=]|$)`) }
