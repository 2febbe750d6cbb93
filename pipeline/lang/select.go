package lang

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/testrun"
	"assay/pipeline/lang/toolchain"
)

// runnerSupport starts a language's test runners and reads what they report.
type runnerSupport interface {
	// Runner names the test framework that a command starts, if any, and the
	// index of the word after which the runner's own arguments follow.
	Runner(call cmdline.Invocation) (framework string, at int)
	// NamedTest finds the one test that a command selects by name.
	NamedTest(p toolchain.Project, call cmdline.Invocation) (TestRef, bool)
	// Select is the command that runs just those tests.
	Select(p toolchain.Project, refs []TestRef) string
	// Observe prepares to read one run, whose hooks are in the folder dir.
	Observe(dir string) testrun.Observer
}

// skipper is a language whose runner can leave tests out.
type skipper interface {
	// Skip is the option that leaves those tests out of a command, or "".
	Skip(call cmdline.Invocation, refs []TestRef) string
}

// maxCommand stays under the longest argument that Linux passes to a shell.
const maxCommand = 100_000

// NamedTest finds the one test that a command selects by name. Other options of
// the command, such as -race, are no part of the answer.
func (p Project) NamedTest(command string) (TestRef, bool) {
	p.dir, command = p.place(command)
	call, ok := cmdline.Sole(command)
	if !ok {
		return TestRef{}, false
	}
	for _, language := range toolchains() {
		ref, named := language.NamedTest(p.partOf(string(language.Traits().Name)).Project, call)
		if ref.File != "" {
			ref.File = path.Join(p.dir, ref.File)
		}
		if ref.Package != "" || language.Traits().FolderIsPackage && p.dir != "." {
			ref.Package = path.Join(p.dir, cmp.Or(ref.Package, "..."))
		}
		if named {
			return ref, true
		}
	}
	return TestRef{}, false
}

// NamedFile finds the one test file that a command gives to the project's runner.
func (p Project) NamedFile(command string) (string, bool) {
	dir, command := p.place(command)
	call, ok := cmdline.Sole(command)
	if !ok {
		return "", false
	}
	framework, _ := runner(call)
	files := slices.DeleteFunc(slices.Clone(call.Words), func(word string) bool {
		return !p.Parts.speaks(path.Join(dir, word)) || !IsTest(word) || strings.ContainsAny(word, "*?[=") || !fs.ValidPath(path.Clean(word))
	})
	if len(files) != 1 || framework == "" && call.Words[0] != "npm" {
		return "", false
	}
	return path.Join(dir, files[0]), true
}

func runner(call cmdline.Invocation) (framework string, at int) {
	for _, language := range toolchains() {
		if framework, at := language.Runner(call); framework != "" {
			return framework, at
		}
	}
	return "", 0
}

// runsTests reports whether the line plainly starts a known runner on tests.
func runsTests(line string) bool {
	return slices.ContainsFunc(cmdline.Parse(line), func(call cmdline.Invocation) bool {
		framework, at := runner(call)
		return framework != "" && !slices.ContainsFunc(call.Words[at:], func(word string) bool { return word == "--version" || word == "--help" })
	})
}

// Select is the command that runs just those tests, which ByPart has put
// together. It is empty for a project with no known runner.
func (p Project) Select(refs []TestRef) string {
	if len(refs) == 0 {
		return ""
	}
	part, own := p.Parts.home(refs[0]), slices.Clone(refs)
	language, found := Named(part.Language)
	if !found {
		return ""
	}
	for i, ref := range refs {
		own[i].File, own[i].Package = part.inside(ref.File), part.inside(ref.Package)
	}
	return cmdline.Within(part.Dir, language.Select(part.Project, own))
}

// Again is the command that runs those reported tests once more.
func (p Project) Again(tests []evidence.Test) (string, bool) {
	var refs []TestRef
	for _, test := range tests {
		if dir := p.Parts.folderOf(test.Suite); dir != "" {
			refs = append(refs, TestRef{Package: dir, Name: test.Name})
		} else if p.Parts.speaks(test.Suite) {
			refs = append(refs, TestRef{File: test.Suite, Name: test.Name})
		}
	}
	if len(refs) == 0 || len(refs) < len(tests) {
		return "", false
	}
	command := p.Select(refs)
	return command, command != "" && len(command) < maxCommand
}

// Rest is the command for the tests that a crash kept from running. Give it the
// first command and every test seen so far. Only some runners have one.
func (p Project) Rest(command string, seen []evidence.Test) (string, bool) {
	_, there := p.place(command)
	call, ok := cmdline.Sole(there)
	if !ok || len(seen) == 0 {
		return "", false
	}
	var refs []TestRef
	for _, test := range seen {
		refs = append(refs, TestRef{Name: test.Name})
	}
	for _, language := range toolchains() {
		if s, can := language.(skipper); can && s.Skip(call, refs) != "" {
			rest := strings.TrimSpace(command) + " " + s.Skip(call, refs)
			return rest, len(rest) < maxCommand
		}
	}
	return "", false
}
