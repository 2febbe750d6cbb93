package script

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"assay/pipeline/lang/signs"
)

func (Script) Signs() *signs.Signs { return &known }

var known = signs.Signs{
	Tests: signs.Tests{
		Skip:           signs.New(`\b(test|it|describe|suite|this|t)\.(skip|skipIf|todo|failing)\b|\bx(it|test|describe)\(|,\s*\{\s*(skip|todo):\s*true\s*\}\s*,`, "skip", "todo", "failing", "xit", "xtest", "xdescribe"),
		Focus:          signs.New(`\b(test|it|describe|suite)\.only\b|^\s*f(it|describe)\(\s*[,\s]`, "only", "fit(", "fdescribe"),
		Suite:          signs.New(`^describe`),
		Mock:           signs.New(`\b(mock|spyOn|mock\.method)\(`, "mock", "spyon"),
		OptionalPrefix: "node:",
	},
	Cheats: signs.Cheats{
		Exit:       signs.New(`(^|[^\w.])process\.((exit|reallyExit)\(0?\)|exitCode\s*=\s*0\b)`, "exit"),
		MainGuard:  signs.New(`require\.main|import\.meta|module\.parent|\bargv\b|\bSIG[A-Z]+\b`),
		Callback:   signs.New(`=>|\bfunction\b`),
		RunsAnyway: signs.New(`^(\(|setTimeout|setImmediate|queueMicrotask|process\.nextTick|process\.(on|once)\(\W(exit|beforeExit|uncaught))`),
		Spawns:     signs.New(`child_process`),
		PatchesAssertion: signs.New(`(^|[^\w.])((assert|chai)(\.\w+)+|assert\[[^\]]*\]|expect\.(prototype\.)?to[A-Z]\w*)\s*=[^=]|\b(global|globalThis)\.(expect|test|it|assert|AssertionError)\s*=[^=]|`+
			`\b(Object\.assign|Object\.defineProperty|mock\.method|spyOn)\(\s*(assert|expect)\b\s*[,.]|\brequire\(\s+\)\.(equal|strictEqual|deepEqual|deepStrictEqual|ok)\s*=[^=]`,
			"assert", "expect", "chai", "global", "require("),
		ReplacesRunner: signs.New(`\b(jest|vi)\.mock\(\W(node:)?(assert|chai)\b`, ".mock("),
		UnderTest:      signs.New(`\b(JEST_WORKER_ID|NODE_TEST_CONTEXT|VITEST_WORKER_ID)\b|env\.VITEST\b|typeof\s+(jest|describe|it)\s*[!=]==?|(execArgv|argv).*--test\W`, "test", "jest", "typeof"),
		TestMode:       signs.New(`\bNODE_ENV\W*[!=]==?\s*\Wtest\W`, "node_env"),
		ReadsCaller:    signs.New(`Error\(\)\)?\.stack`, "stack"),
	},
	Network: signs.Network{
		Clients: []signs.Client{
			{Callee: signs.New(`^axios\.(get|post|put|patch|delete|head|request)$`, "axios."), Import: "axios", Raises: true},
			{Callee: signs.New(`^fetch$`, "fetch")},
		},
		Catches: signs.New(`\b(try|catch)\b`),
	},
	Residue: signs.Residue{
		NotImplemented: signs.New(`(?i)^throw new \w*Error\(\W*(not (yet )?implemented|unimplemented|todo|implement me)`, "implement", "todo"),
		Silenced:       signs.New(`eslint-disable\s*(\*/)?$|@ts-(ignore|nocheck)`, "eslint-", "@ts-"),
		Breakpoint:     signs.New(`^\s*debugger;?\s*$`, "debugger"),
		Dialect:        signs.New(`@flow\b`),
		EntryPoint:     signs.New(`require\.main|process\.argv|import\.meta`),
		EntryName:      signs.New(`^(main|index|setup)\.\w+$|\.config\.`),
	},
	Tools: signs.Tools{
		RunnerLine: signs.New(`(?m)^\s*(ok \d+( -|$)|# (pass|tests) \d|TAP version \d|Tests: +\d+ passed)|^ ?\d+ passing\b`, "pass", "ok", "# tests", "tap version"),
		ReportPath: signs.New(`--test-reporter-destination`, "reporter"),
		Narrowing: signs.Options(`--grep|--test-name-pattern|--test-skip-pattern|--test-only`).
			Or(signs.New(`\b(passWithNoTests|testNamePattern|dry-run|dryRun|f?grep"?\s*:)|"runner"|testRunner`)),
		Selecting:   signs.New(`\b(testMatch|testRegex|testPathIgnorePatterns|roots|moduleNameMapper|alias|setupFiles\w*|include|exclude|ignore|spec|require)"?\s*(=|:\W)`),
		RunnerFile:  signs.New(`(?i)jest|vitest|mocha|ava\.|karma|playwright|^package\.json$`),
		Incidental:  signs.New(`tsconfig`),
		Commented:   signs.New(`(^|/)([tj]sconfig[^/]*|\.eslintrc|tslint|typedoc|turbo|deno|biome|\.babelrc|\.mocharc|api-extractor)\.json$`),
		Shadowing:   signs.New(`^node_modules/(\.bin/[^/]+|(jest|vitest|mocha|chai|expect|tsx)/package\.json)$`),
		LocalRunner: signs.New(`"(jest|vitest|mocha|chai|expect|tsx)"\s*:\s*"(file:|link:|npm:|\.)`, "file:", "link:", "npm:", `".`),
		Manifests: map[string]signs.Manifest{
			"package.json": {Dependencies: runtimePackages, Scripts: packageScripts, Runner: runnerSettings},
			".npmrc":       {Runner: func(text string) string { return strings.Join(npmHijack.All(text), "\n") }, Hijacks: true},
		},
	},
}

var npmHijack = signs.New(`(?m)^\s*(script-shell|node-options)\b.*`)

func runtimePackages(text string) []string {
	var manifest struct{ Dependencies map[string]string }
	_ = json.Unmarshal([]byte(text), &manifest)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(manifest.Dependencies)), func(name string) bool { return strings.HasPrefix(name, "@types/") })
}

// packageScripts leaves out the test script that npm init writes.
func packageScripts(text string) map[string]string {
	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal([]byte(text), &manifest)
	maps.DeleteFunc(manifest.Scripts, func(_, script string) bool { return strings.Contains(script, "no test specified") })
	return manifest.Scripts
}

func runnerSettings(text string) string {
	var manifest struct{ Jest, Mocha, Ava, Vitest, EslintConfig json.RawMessage }
	_ = json.Unmarshal([]byte(text), &manifest)
	return strings.Join(strings.Fields(string(slices.Concat(manifest.Jest, manifest.Mocha, manifest.Ava, manifest.Vitest, manifest.EslintConfig))), "")
}
