package script

import (
	"embed"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testrun"
	"assay/pipeline/lang/toolchain"
)

const (
	nodeTest = "node:test"
	jest     = "jest"
	vitest   = "vitest"
	mocha    = "mocha"
)

//go:embed hooks
var hooks embed.FS

func (Script) Observe(string) testrun.Observer {
	return testrun.Observer{
		Hooks: hooks,
		Shims: map[string]string{"node": "node.sh"},
		Start: `export NODE_OPTIONS="--require \"$ASSAY_WATCH/node/preload.cjs\"${NODE_OPTIONS:+ $NODE_OPTIONS}"`,
	}
}

func (Script) Runner(call cmdline.Invocation) (framework string, at int) {
	return call.Program(frameworkOf)
}

// frameworkOf names the runner that the first of the words starts.
func frameworkOf(words []string) string {
	name := path.Base(words[0])
	if strings.Contains(words[0], "node_modules/") {
		name = spell.Stem(name)
	}
	switch {
	case (name == "node" || name == "tsx") && slices.ContainsFunc(words, isNodeTestFlag):
		return nodeTest
	case spell.OneOf(name, jest, vitest, mocha):
		return name
	}
	return ""
}

func (l Script) Again(p toolchain.Project, refs []toolchain.TestRef) string {
	if !toolchain.AllIn(refs, extensions) {
		return ""
	}
	return l.Select(p, refs)
}

func (Script) Skip(cmdline.Invocation, []toolchain.TestRef) string { return "" }

func (Script) NamedTest(p toolchain.Project, call cmdline.Invocation) (toolchain.TestRef, bool) {
	framework, at := call.Program(frameworkOf)
	if len(call.Words) > 2 && call.Words[0] == "npm" && call.Words[1] == "test" && spell.OneOf(p.Framework, nodeTest, jest, vitest, mocha) {
		framework, at = p.Framework, 1
	}
	if framework == "" {
		return toolchain.TestRef{}, false
	}
	args := call.Words[at+1:]
	flags := []string{"-t", "--testNamePattern", "--test-name-pattern"}
	if framework == mocha {
		flags = []string{"-g", "--grep"}
	}
	pattern, rest := cmdline.TakeOption(args, flags...)
	name, ok := toolchain.LiteralOf(pattern)
	files := slices.DeleteFunc(rest, func(arg string) bool { return !isTest(arg) })
	if !ok || len(files) > 1 {
		return toolchain.TestRef{}, false
	}
	ref := toolchain.TestRef{Name: name, Pattern: pattern}
	if len(files) == 1 && !strings.Contains(files[0], "*") {
		ref.File = path.Clean(files[0])
	}
	return ref, true
}

func (Script) Select(p toolchain.Project, refs []toolchain.TestRef) string {
	patterns := toolchain.Collect(refs, func(ref toolchain.TestRef) string {
		if ref.Pattern != "" {
			return ref.Pattern
		}
		parts := strings.Split(ref.Name, toolchain.Nesting)
		if p.Framework == nodeTest {
			// Node runs a nested test only by way of its outermost parent.
			return "^" + regexp.QuoteMeta(parts[0]) + "$"
		}
		return regexp.QuoteMeta(parts[len(parts)-1]) + "$"
	})
	flag := map[string]string{nodeTest: "--test-name-pattern=", jest: "--testNamePattern=", vitest: "--testNamePattern=", mocha: "--grep="}[p.Framework]
	runner, files := p.Runner, toolchain.FilesOf(refs)
	if runner == "node --test" && len(files) == 1 {
		// One file runs in node's own process, in half the time.
		runner = "node"
	}
	return runner + " " + cmdline.Join(append([]string{flag + strings.Join(patterns, "|")}, files...))
}

func isNodeTestFlag(word string) bool {
	return word == "--test" || strings.HasPrefix(word, "--test-name-pattern")
}
