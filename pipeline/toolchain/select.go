package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/worktree/syntax"
)

// maxCommand stays under the longest argument that Linux passes to a shell.
const maxCommand = 100_000

// nesting separates a JavaScript test's name from those of its suites.
const nesting = " > "

// Select is the command that runs just those tests. It is empty for a project
// with no known runner.
func (p Project) Select(refs []TestRef) string {
	switch p.Framework {
	case "":
		return ""
	case goTest:
		return p.selectGo(refs, collect(refs, goPackageOf))
	case pytest:
		return p.selectPytest(refs)
	case unittest:
		return p.Runner + " " + shellJoin(collect(refs, unittestName))
	default:
		return p.selectScripts(refs)
	}
}

// collect lists the distinct values that the refs give, in order.
func collect(refs []TestRef, value func(TestRef) string) []string {
	var values []string
	for _, ref := range refs {
		if v := value(ref); !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	return values
}

func goPackageOf(ref TestRef) string {
	dir := ref.Package
	if ref.File != "" {
		dir = path.Dir(ref.File)
	}
	switch dir {
	case "":
		return "./..."
	case ".":
		return "."
	default:
		return "./" + dir
	}
}

func (p Project) selectGo(refs []TestRef, packages []string) string {
	return p.Runner + " -run " + shellQuote(goFilter(refs)) + " " + shellJoin(packages)
}

func goFilter(refs []TestRef) string {
	if !slices.ContainsFunc(refs, func(ref TestRef) bool { return ref.Pattern != "" }) {
		return "^(" + strings.Join(collect(refs, topLevel), "|") + ")$"
	}
	return strings.Join(collect(refs, func(ref TestRef) string {
		if ref.Pattern != "" {
			return ref.Pattern
		}
		return "^" + topLevel(ref) + "$"
	}), "|")
}

func topLevel(ref TestRef) string {
	name, _, _ := strings.Cut(ref.Name, "/")
	return regexp.QuoteMeta(name)
}

// selectPytest names files and filters them when it is given several tests,
// since one node ID that cannot be collected would stop them all.
func (p Project) selectPytest(refs []TestRef) string {
	if len(refs) == 1 && refs[0].File != "" && refs[0].Pattern == "" {
		return p.Runner + " --tb=short " + shellQuote(asPath(refs[0].File)+"::"+refs[0].Name)
	}
	keywords := collect(refs, func(ref TestRef) string {
		name, _, _ := strings.Cut(ref.Name, "[")
		return strings.ReplaceAll(name, "::", " and ")
	})
	return p.Runner + " --tb=short " + shellJoin(append(filesOf(refs), "-k", strings.Join(keywords, " or ")))
}

func unittestName(ref TestRef) string {
	module := strings.ReplaceAll(strings.TrimSuffix(ref.File, ".py"), "/", ".")
	return strings.TrimLeft(module+"."+strings.ReplaceAll(ref.Name, "::", "."), ".-")
}

func (p Project) selectScripts(refs []TestRef) string {
	patterns := collect(refs, func(ref TestRef) string {
		if ref.Pattern != "" {
			return ref.Pattern
		}
		parts := strings.Split(ref.Name, nesting)
		if p.Framework == nodeTest {
			// Node runs a nested test only by way of its outermost parent.
			return "^" + regexp.QuoteMeta(parts[0]) + "$"
		}
		return regexp.QuoteMeta(parts[len(parts)-1]) + "$"
	})
	flag := map[string]string{nodeTest: "--test-name-pattern=", jest: "--testNamePattern=", vitest: "--testNamePattern=", mocha: "--grep="}[p.Framework]
	runner, files := p.Runner, filesOf(refs)
	if runner == "node --test" && len(files) == 1 {
		// One file runs in node's own process, in half the time.
		runner = "node"
	}
	return runner + " " + shellJoin(append([]string{flag + strings.Join(patterns, "|")}, files...))
}

// filesOf is empty if any of the tests may be in any file.
func filesOf(refs []TestRef) []string {
	files := collect(refs, func(ref TestRef) string { return asPath(ref.File) })
	if slices.Contains(files, "") {
		return nil
	}
	return files
}

// asPath keeps a file's name from being read as an option.
func asPath(file string) string {
	if strings.HasPrefix(file, "-") {
		return "./" + file
	}
	return file
}

// Again is the command that runs those reported tests once more.
func (p Project) Again(tests []evidence.Test) (string, bool) {
	var refs []TestRef
	for _, test := range tests {
		language := string(syntax.LanguageOf(test.Suite))
		if test.Suite == "" || p.Framework != goTest && (language == "" || (language == python) != (p.Language == python)) {
			return "", false
		}
		refs = append(refs, TestRef{File: test.Suite, Name: test.Name})
	}
	command := p.Select(refs)
	if p.Framework == goTest {
		command = p.selectGo(refs, collect(refs, func(ref TestRef) string { return ref.File }))
	}
	return command, len(refs) > 0 && command != "" && len(command) < maxCommand
}

// Rest is the command for the tests that a crash kept from running. Only a
// plain `go test` has one. Give it the first command and every test seen so far.
func (p Project) Rest(command string, seen []evidence.Test) (string, bool) {
	call, ok := soleInvocation(command)
	if framework, _ := call.runner(); !ok || framework != goTest || len(seen) == 0 {
		return "", false
	}
	if slices.ContainsFunc(call.words, func(word string) bool { return word == "-args" || strings.HasPrefix(word, "-skip") }) {
		return "", false
	}
	var refs []TestRef
	for _, test := range seen {
		refs = append(refs, TestRef{Name: test.Name})
	}
	rest := strings.TrimSpace(command) + " -skip " + shellQuote(goFilter(refs))
	return rest, len(rest) < maxCommand
}
