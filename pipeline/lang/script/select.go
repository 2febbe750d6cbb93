package script

import (
	"embed"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testrun"
	"assay/pipeline/lang/toolchain"
)

const (
	nodeTest = "node:test"
	bunTest  = "bun:test"
	jest     = "jest"
	vitest   = "vitest"
	mocha    = "mocha"
	ava      = "ava"
	tape     = "tape"
	tap      = "tap"
)

// packaged are the runners that are a package and a program of that name.
var packaged = []string{vitest, jest, mocha, ava, tape, tap}

// filters are the options with which each runner selects tests by a pattern. The first is the one that assay uses.
var filters = map[string][]string{
	nodeTest: {"--test-name-pattern"},
	bunTest:  {"--test-name-pattern", "-t"},
	jest:     {"--testNamePattern", "-t"},
	vitest:   {"--testNamePattern", "-t"},
	mocha:    {"--grep", "-g"},
	ava:      {"--match", "-m"},
}

//go:embed hooks
var hooks embed.FS

func (Script) Observe(string) testrun.Observer {
	return testrun.Observer{
		Hooks: hooks,
		Shims: map[string]string{"node": "node.sh", "bun": "bun.sh"},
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
	case name == "bun" && len(words) > 1 && words[1] == "test":
		return bunTest
	case slices.Contains(packaged, name):
		return name
	}
	return ""
}

func (Script) NamedTest(p toolchain.Project, call cmdline.Invocation) (toolchain.TestRef, bool) {
	framework, at := call.Program(frameworkOf)
	if len(call.Words) > 2 && call.Words[0] == "npm" && call.Words[1] == "test" && filters[p.Framework] != nil {
		framework, at = p.Framework, 1
	}
	if framework == "" {
		return toolchain.TestRef{}, false
	}
	pattern, rest := cmdline.TakeOption(call.Words[at+1:], filters[framework]...)
	name, ok := toolchain.LiteralOf(pattern)
	if framework == ava {
		name, pattern, ok = pattern, "", pattern != "" && titlePattern(pattern) == pattern && !strings.Contains(pattern, "*")
	}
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

// Select runs whole files with tape, which cannot select a test.
func (Script) Select(p toolchain.Project, refs []toolchain.TestRef) string {
	runner, files := p.Runner, toolchain.FilesOf(refs)
	var options []string
	switch p.Framework {
	case tape:
		if i := slices.IndexFunc(p.Gates, func(g evidence.Gate) bool { return g.Kind == evidence.Suite }); i >= 0 && len(files) == 0 {
			return p.Gates[i].Command
		}
	case ava:
		options = toolchain.Collect(refs, func(ref toolchain.TestRef) string { return "--match=" + titlePattern(ref.Name) })
	case tap:
		options = []string{"--grep=/" + namePattern(tap, refs) + "/"}
	default:
		options = []string{filters[p.Framework][0] + "=" + namePattern(p.Framework, refs)}
	}
	if runner == "node --test" && len(files) == 1 {
		// One file runs in node's own process, in half the time.
		runner = "node"
	}
	return runner + " " + cmdline.Join(append(options, files...))
}

func namePattern(framework string, refs []toolchain.TestRef) string {
	return strings.Join(toolchain.Collect(refs, func(ref toolchain.TestRef) string {
		if ref.Pattern != "" {
			return ref.Pattern
		}
		parts := strings.Split(ref.Name, toolchain.Nesting)
		if framework == nodeTest || framework == tap {
			// These run a nested test only by way of its outermost parent.
			return "^" + regexp.QuoteMeta(parts[0]) + "$"
		}
		return regexp.QuoteMeta(parts[len(parts)-1]) + "$"
	}), "|")
}

// titlePattern matches a title in ava, whose patterns negate with ! and escape with a backslash.
func titlePattern(title string) string {
	return strings.NewReplacer("!", "*", `\`, "*").Replace(title)
}

func isNodeTestFlag(word string) bool {
	return word == "--test" || strings.HasPrefix(word, "--test-name-pattern")
}
