package script

import (
	"strings"
	"testing"
	"testing/fstest"

	"assay/pipeline/lang/toolchain"
)

func TestRunnerKeepsWhatLoadsTests(t *testing.T) {
	for script, want := range map[string]string{
		"eslint . && c8 mocha -r ts-node/register --reporter dot 'test/**'": "mocha -r ts-node/register",
		"TZ=UTC jest --coverage --config=unit.js":                           "TZ=UTC jest --config=unit.js",
		"node --import tsx --test src/*.test.ts":                            "node --import tsx --test",
		"node --experimental-vm-modules node_modules/jest/bin/jest.js":      "node --experimental-vm-modules node_modules/jest/bin/jest.js",
	} {
		if _, got := (packageJSON{Scripts: map[string]string{"test": script}}).runner(); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestTestScriptIsTakenApart(t *testing.T) {
	for _, c := range []struct{ manifest, file, text, gates, runner string }{
		{manifest: `{"test": "xo && c8 ava && tsd"}`, gates: "lint: xo; types: tsd; tests: ava", runner: "ava"},
		{manifest: `{"test": "c8 ava"}`, file: ".c8rc.json", text: `{"check-coverage": true}`, gates: "tests: c8 ava", runner: "ava"},
		{
			manifest: `{"pretest": "npm run -s lint", "lint": "eslint lib", "postlint": "house-rules", "test": "npm run only", "only": "nyc tape 't/*.js'", "posttest": "npx npm@10 audit"}`,
			file:     ".eslintrc", gates: "lint: eslint lib; lint: house-rules; tests: tape 't/*.js'", runner: "tape",
		},
		{manifest: `{"test": "run-s build unit fix", "build": "tsc", "unit": "mocha dist", "fix": "prettier --write ."}`, gates: "tests: tsc && mocha dist", runner: "mocha"},
		{manifest: `{"test": "tsc --noEmit && vitest --run"}`, file: "vitest.config.ts", text: "coverage: {}", gates: "types: tsc --noEmit; tests: vitest --run --coverage.enabled=false", runner: "vitest run --coverage.enabled=false"},
		{manifest: `{"test": "tap -c test"}, "devDependencies": {"tap": "^16.3.0"}`, gates: "tests: tap -c test --no-coverage", runner: "tap --no-coverage"},
		{manifest: `{"pretest": "make", "test": "a || b"}`, gates: "tests: make && (a || b)", runner: "node --test"},
		{manifest: `{"test": "cd web && xo && jest"}`, gates: "tests: npm test", runner: "jest"},
		{manifest: `{"test": "xo && npm run unit", "unit": "jest $npm_package_name"}`, gates: "lint: xo; tests: npm run unit", runner: "jest"},
		{manifest: `{"test": "npm run unit -- --bail", "unit": "jest"}`, gates: "tests: npm run unit -- --bail", runner: "jest"},
		{manifest: `{"test": "npm test"}`, gates: "tests: npm run test", runner: "node --test"},
	} {
		tree := fstest.MapFS{"package.json": {Data: []byte(`{"scripts": ` + c.manifest + "}")}, "node_modules/.bin/eslint": {}}
		if c.file != "" {
			tree[c.file] = &fstest.MapFile{Data: []byte(c.text)}
		}
		p := JavaScript().Detect(toolchain.Survey{Tree: tree, Hints: toolchain.Hints{Worktree: tree}})
		var gates []string
		for _, gate := range p.Gates {
			gates = append(gates, string(gate.Kind)+": "+gate.Command)
		}
		if got := strings.Join(gates, "; "); got != c.gates || p.Runner != c.runner {
			t.Errorf("%s: got %q and %q", c.manifest, got, p.Runner)
		}
	}
}
