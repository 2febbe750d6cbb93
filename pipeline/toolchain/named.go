package toolchain

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/worktree/syntax"
)

// TestRef names a test. File is empty when it may be in any file.
type TestRef struct {
	File string `json:"file,omitempty"`
	Name string `json:"name"`
	// Pattern is a command's filter, which may match more tests than Name.
	Pattern string `json:"pattern,omitempty"`
	// Package is the folder of the Go package that a command names.
	Package string `json:"package,omitempty"`
}

// NamedTest finds the one test that a command selects by name. Other options of
// the command, such as -race, are no part of the answer.
func (p Project) NamedTest(command string) (TestRef, bool) {
	call, ok := soleInvocation(command)
	if !ok {
		return TestRef{}, false
	}
	framework, at := call.runner()
	args := call.words[at+1:]
	if len(call.words) > 2 && call.words[0] == "npm" && call.words[1] == "test" {
		framework, args = p.Framework, call.words[2:]
	}
	switch framework {
	case goTest:
		return namedGoTest(args)
	case pytest:
		return namedPytest(args)
	case unittest:
		return namedUnittest(args)
	case nodeTest, jest, vitest, mocha:
		return namedScriptTest(framework, args)
	default:
		return TestRef{}, false
	}
}

// NamedFile finds the one test file that a command gives to the project's runner.
func (p Project) NamedFile(command string) (string, bool) {
	call, ok := soleInvocation(command)
	if !ok {
		return "", false
	}
	framework, _ := call.runner()
	files := slices.DeleteFunc(slices.Clone(call.words), func(word string) bool {
		return !p.speaks(word) || !syntax.IsTest(word) || strings.ContainsAny(word, "*?[=") || !fs.ValidPath(path.Clean(word))
	})
	if len(files) != 1 || framework == "" && call.words[0] != "npm" {
		return "", false
	}
	return path.Clean(files[0]), true
}

func namedGoTest(args []string) (TestRef, bool) {
	pattern, rest := takeOption(args, "-run", "--run", "-test.run")
	name, ok := literalOf(pattern)
	if !ok || !strings.HasPrefix(name, "Test") || name == "Test" || !isIdentifier(name) {
		return TestRef{}, false
	}
	ref := TestRef{Name: name, Pattern: pattern, Package: "."}
	packages := slices.DeleteFunc(rest, func(arg string) bool { return !strings.ContainsAny(arg, "./") || strings.HasPrefix(arg, "-") })
	switch {
	case len(packages) == 0:
	case len(packages) == 1 && strings.HasPrefix(packages[0], ".") && !strings.Contains(packages[0], ".."):
		ref.Package = path.Clean(packages[0])
	case len(packages) == 1 && packages[0] == "./...":
		ref.Package = ""
	case len(packages) == 1 && strings.HasPrefix(packages[0], "./") && strings.Count(packages[0], "..") == 1:
		ref.Package = path.Clean(packages[0])
	default:
		return TestRef{}, false
	}
	return ref, true
}

func namedPytest(args []string) (TestRef, bool) {
	keyword, rest := takeOption(args, "-k")
	files := slices.DeleteFunc(rest, func(arg string) bool { return !strings.Contains(arg, ".py") || strings.HasPrefix(arg, "-") })
	if len(files) > 1 {
		return TestRef{}, false
	}
	var ref TestRef
	if len(files) == 1 {
		ref.File, ref.Name, _ = strings.Cut(files[0], "::")
		ref.File = path.Clean(ref.File)
	}
	if keyword != "" {
		if ref.Name != "" || !strings.HasPrefix(keyword, "test") || !isIdentifier(keyword) {
			return TestRef{}, false
		}
		ref.Name, ref.Pattern = keyword, keyword
	}
	return ref, ref.Name != ""
}

func namedUnittest(args []string) (TestRef, bool) {
	names := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if len(names) != 1 {
		return TestRef{}, false
	}
	parts := strings.Split(names[0], ".")
	class := len(parts) - 2
	if class < 1 || !strings.HasPrefix(parts[class+1], "test") || !startsUpper(parts[class]) {
		return TestRef{}, false
	}
	return TestRef{File: path.Join(parts[:class]...) + ".py", Name: strings.Join(parts[class:], "::")}, true
}

func namedScriptTest(framework string, args []string) (TestRef, bool) {
	flags := []string{"-t", "--testNamePattern", "--test-name-pattern"}
	if framework == mocha {
		flags = []string{"-g", "--grep"}
	}
	pattern, rest := takeOption(args, flags...)
	name, ok := literalOf(pattern)
	files := slices.DeleteFunc(rest, func(arg string) bool { return syntax.LanguageOf(arg) == "" || !syntax.IsTest(arg) })
	if !ok || len(files) > 1 {
		return TestRef{}, false
	}
	ref := TestRef{Name: name, Pattern: pattern}
	if len(files) == 1 && !strings.Contains(files[0], "*") {
		ref.File = path.Clean(files[0])
	}
	return ref, true
}

// takeOption returns the value of an option that is given exactly once, and the
// other arguments.
func takeOption(args []string, flags ...string) (value string, rest []string) {
	given := 0
	for i := 0; i < len(args); i++ {
		flag, joined, hasValue := strings.Cut(args[i], "=")
		switch {
		case !slices.Contains(flags, flag):
			rest = append(rest, args[i])
		case hasValue:
			value, given = joined, given+1
		case i+1 < len(args):
			i++
			value, given = args[i], given+1
		}
	}
	if given != 1 {
		return "", rest
	}
	return value, rest
}

// literalOf is the text that a pattern matches, if but for anchors it is plain.
func literalOf(pattern string) (string, bool) {
	compiled, err := regexp.Compile(strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "$"))
	if err != nil {
		return "", false
	}
	text, whole := compiled.LiteralPrefix()
	return text, whole && text != ""
}
