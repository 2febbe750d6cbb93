package rust

import (
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testrun"
	"assay/pipeline/lang/toolchain"
)

const cargoTest = "cargo test"

func (Rust) Observe(string) testrun.Observer { return testrun.Observer{Printed: &libtest{}} }

// Runner does not count a command that only builds or lists the tests.
func (Rust) Runner(call cmdline.Invocation) (framework string, at int) {
	framework, at = call.Program(func(words []string) string {
		if path.Base(words[0]) == "cargo" && len(words) > 1 && words[1] == "test" && !slices.Contains(words, "--no-run") && !slices.Contains(words, "--list") {
			return cargoTest
		}
		return ""
	})
	return framework, at + 1
}

// NamedTest reads a filter, which cargo matches anywhere in a test's name.
func (r Rust) NamedTest(_ toolchain.Project, call cmdline.Invocation) (toolchain.TestRef, bool) {
	framework, at := r.Runner(call)
	if framework == "" {
		return toolchain.TestRef{}, false
	}
	target, rest := cmdline.TakeOption(call.Words[at+1:], "--test")
	_, rest = cmdline.TakeOption(rest, "-p", "--package", "--features", "-F", "--bin", "--example", "--skip", "--test-threads", "--manifest-path", "--profile", "--target", "-j")
	filters := slices.DeleteFunc(rest, func(word string) bool { return strings.HasPrefix(word, "-") })
	if len(filters) != 1 || !spell.IsIdentifier(strings.ReplaceAll(filters[0], "::", "_")) {
		return toolchain.TestRef{}, false
	}
	ref := toolchain.TestRef{Name: filters[0], Pattern: filters[0]}
	if target != "" {
		ref.File = "tests/" + target + ".rs"
	}
	return ref, true
}

// Select builds only the test files that it needs, where each test is in one. Any other is found by the end of its name.
func (Rust) Select(p toolchain.Project, refs []toolchain.TestRef) string {
	words := []string{"--"}
	files := toolchain.FilesOf(refs)
	if len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return path.Dir(file) != "tests" }) {
		for _, file := range slices.Backward(files) {
			words = append([]string{"--test", spell.Stem(file)}, words...)
		}
		if !slices.ContainsFunc(refs, func(ref toolchain.TestRef) bool { return ref.Pattern != "" }) {
			words = append(words, "--exact")
		}
	}
	return p.Runner + " " + cmdline.Join(append(words, toolchain.Collect(refs, func(ref toolchain.TestRef) string { return ref.Name })...))
}

// NameIn takes from a test's name the path of the module that a file is, in the program that starts at suite.
func (Rust) NameIn(file, suite, name string) (string, bool) {
	if file == suite {
		return name, true
	}
	module, inside := toolchain.Below(path.Dir(suite), strings.TrimSuffix(strings.TrimSuffix(file, ".rs"), "/mod"))
	if !inside || path.Ext(suite) != ".rs" {
		return "", false
	}
	if own, found := strings.CutPrefix(name, strings.ReplaceAll(module, "/", "::")+"::"); found || !strings.HasSuffix(module, testsSuffix) {
		return own, found
	}
	// Such a file is a child of the module that it tests.
	_, own, found := strings.Cut("::"+name, "::"+moduleName(file)+"::")
	parent := strings.ReplaceAll(path.Dir(module), "/", "::")
	return own, found && (parent == "." || parent == "tests" || strings.HasPrefix(name, parent+"::"))
}
