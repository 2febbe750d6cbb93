package golang

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

const goTest = "go test"

// Runner does not count a command that only builds or lists the tests.
func (Go) Runner(call cmdline.Invocation) (framework string, at int) {
	framework, at = call.Program(func(words []string) string {
		runsNone := slices.ContainsFunc(words, func(word string) bool { return word == "-c" || strings.HasPrefix(word, "-list") })
		if path.Base(words[0]) == "go" && len(words) > 1 && words[1] == "test" && !runsNone {
			return goTest
		}
		return ""
	})
	return framework, at + 1
}

func (Go) Select(p toolchain.Project, refs []toolchain.TestRef) string {
	return p.Runner + " -run " + cmdline.Quote(goFilter(refs)) + " " + cmdline.Join(toolchain.Collect(refs, goPackageOf))
}

func (g Go) Skip(call cmdline.Invocation, refs []toolchain.TestRef) string {
	framework, _ := g.Runner(call)
	if framework == "" || slices.ContainsFunc(call.Words, func(word string) bool { return word == "-args" || strings.HasPrefix(word, "-skip") }) {
		return ""
	}
	return "-skip " + cmdline.Quote(goFilter(refs))
}

func (g Go) NamedTest(_ toolchain.Project, call cmdline.Invocation) (toolchain.TestRef, bool) {
	framework, at := g.Runner(call)
	if framework == "" {
		return toolchain.TestRef{}, false
	}
	pattern, rest := cmdline.TakeOption(call.Words[at+1:], "-run", "--run", "-test.run")
	name, ok := toolchain.LiteralOf(pattern)
	if !ok || !strings.HasPrefix(name, "Test") || name == "Test" || !spell.IsIdentifier(name) {
		return toolchain.TestRef{}, false
	}
	ref := toolchain.TestRef{Name: name, Pattern: pattern, Package: "."}
	packages := slices.DeleteFunc(rest, func(arg string) bool { return !strings.ContainsAny(arg, "./") || strings.HasPrefix(arg, "-") })
	if len(packages) == 0 {
		return ref, true
	}
	if len(packages) > 1 || !strings.HasPrefix(packages[0], ".") || strings.Contains(strings.TrimSuffix(packages[0], "/..."), "..") {
		return toolchain.TestRef{}, false
	}
	ref.Package = strings.TrimPrefix(path.Clean(packages[0]), "...")
	return ref, true
}

func goPackageOf(ref toolchain.TestRef) string {
	dir := ref.Package
	if ref.File != "" {
		dir = path.Dir(ref.File)
	}
	switch dir {
	case "", "...":
		return "./..."
	case ".":
		return "."
	default:
		return "./" + dir
	}
}

func goFilter(refs []toolchain.TestRef) string {
	if !slices.ContainsFunc(refs, func(ref toolchain.TestRef) bool { return ref.Pattern != "" }) {
		return "^(" + strings.Join(toolchain.Collect(refs, topLevel), "|") + ")$"
	}
	return strings.Join(toolchain.Collect(refs, func(ref toolchain.TestRef) string {
		if ref.Pattern != "" {
			return ref.Pattern
		}
		return "^" + topLevel(ref) + "$"
	}), "|")
}

func topLevel(ref toolchain.TestRef) string {
	name, _, _ := strings.Cut(ref.Name, "/")
	return regexp.QuoteMeta(name)
}
