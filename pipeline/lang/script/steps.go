package script

import (
	"path"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/cmdline"
)

// What the programs that a test script may start beside its tests are for.
var (
	linters      = []string{"eslint", "xo", "standard", "semistandard", "ts-standard", "biome", "oxlint", "jshint", "tslint", "prettier"}
	typeCheckers = []string{"tsd", "attw", "flow", "dtslint"}
	// services need the network, and say nothing of a change.
	services = []string{"aud", "snyk", "codecov", "coveralls"}
)

// stateful are the commands that change the shell for those after them.
var stateful = []string{"cd", "pushd", "export", "set", "unset", "source", "."}

// testGates gives a gate for each command of the test script, so that a linter
// which fails or cannot run hides no test.
func (m packageJSON) testGates() []evidence.Gate {
	if script := m.Scripts["test"]; script == "" || strings.Contains(script, "no test specified") || strings.Contains(script, "--watch") {
		return nil
	}
	if gates, ok := m.scriptGates("test", nil); ok {
		return gates
	}
	return []evidence.Gate{{Kind: evidence.Suite, Command: "npm test"}}
}

// scriptGates takes one of the package's scripts apart into commands, with those
// of its pre and post scripts and of the scripts that it calls. It fails where
// the commands depend on npm or on one another's shell.
func (m packageJSON) scriptGates(name string, callers []string) ([]evidence.Gate, bool) {
	if slices.Contains(callers, name) {
		return nil, false
	}
	callers = append(slices.Clip(callers), name)
	var gates []evidence.Gate
	for _, script := range []string{m.Scripts["pre"+name], m.Scripts[name], m.Scripts["post"+name]} {
		if strings.Contains(script, "npm_") || slices.ContainsFunc(cmdline.Parse(script), isStateful) {
			return nil, false
		}
		for _, command := range cmdline.Chain(script) {
			gates = append(gates, m.commandGates(command, callers)...)
		}
	}
	return gates, true
}

func isStateful(call cmdline.Invocation) bool { return slices.Contains(stateful, call.Words[0]) }

func (m packageJSON) commandGates(command string, callers []string) []evidence.Gate {
	call, _ := cmdline.Sole(command)
	called := m.calledScripts(call)
	if len(called) == 0 {
		if kind := gateKind(call, callers); kind != "" {
			return []evidence.Gate{{Kind: kind, Command: command}}
		}
		return nil
	}
	var gates []evidence.Gate
	for _, name := range called {
		inner, ok := m.scriptGates(name, callers)
		if !ok {
			inner = []evidence.Gate{{Kind: gateKind(cmdline.Invocation{}, append(slices.Clip(callers), name)), Command: "npm run " + cmdline.Quote(name)}}
		}
		gates = append(gates, inner...)
	}
	return gates
}

// calledScripts is empty unless the command does nothing but run the package's own scripts.
func (m packageJSON) calledScripts(call cmdline.Invocation) []string {
	words := slices.DeleteFunc(slices.Clone(call.Words), func(word string) bool { return word == "--silent" || word == "-s" })
	if len(words) < 2 || len(call.Settings) > 0 {
		return nil
	}
	names := words[1:]
	switch words[0] {
	case "run-s", "npm-run-all":
	case "npm", "yarn", "pnpm", "bun":
		if names[0] == "run" || names[0] == "run-script" {
			names = names[1:]
		} else if words[0] == "bun" || words[0] == "npm" && names[0] != "test" {
			return nil
		}
		if len(names) != 1 {
			return nil
		}
	default:
		return nil
	}
	if slices.ContainsFunc(names, func(name string) bool { return m.Scripts[name] == "" }) {
		return nil
	}
	return names
}

// gateKind goes by the program, else by the names of the scripts that led to it.
// It is empty for a command that no gate may run.
func gateKind(call cmdline.Invocation, callers []string) evidence.GateKind {
	tool := program(call)
	framework, _ := call.Program(frameworkOf)
	has := func(flags ...string) bool {
		return slices.ContainsFunc(call.Words, func(word string) bool { return slices.Contains(flags, word) })
	}
	switch {
	case framework != "":
		return evidence.Suite
	case slices.Contains(services, tool), has("audit") && (strings.Contains(tool, "npm") || tool == "yarn"), slices.Contains(linters, tool) && has("--fix", "--write"):
		return ""
	case slices.Contains(typeCheckers, tool), tool == "tsc" && has("--noEmit"):
		return evidence.TypeCheck
	case slices.Contains(linters, tool), slices.ContainsFunc(callers, func(name string) bool { return strings.Contains(name, "lint") }):
		return evidence.Lint
	default:
		return evidence.Suite
	}
}

func programOf(command string) string {
	call, _ := cmdline.Sole(command)
	return program(call)
}

func program(call cmdline.Invocation) string {
	for _, word := range call.Words {
		if word != "npx" && word != "cross-env" && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			return path.Base(word)
		}
	}
	return ""
}
