package lang

import (
	"strings"
	"testing"

	"assay/pipeline/evidence"
)

type scriptRunner struct{ name, manifest, imports string }

var scriptRunners = []scriptRunner{
	{"node", `{"scripts": {"test": "node --test"}}`, `const { describe, it } = require("node:test");`},
	{"jest", `{"scripts": {"test": "NODE_OPTIONS=--no-warnings jest"}, "devDependencies": {"jest": "*"}}`, ""},
	{"vitest", `{"type": "module", "scripts": {"test": "vitest"}, "devDependencies": {"vitest": "*"}}`, `import { describe, it } from "vitest";`},
	{"mocha", `{"scripts": {"test": "mocha --bail"}, "devDependencies": {"mocha": "*"}}`, ""},
}

func TestScriptResults(t *testing.T) {
	for _, runner := range scriptRunners {
		t.Run(runner.name, func(t *testing.T) {
			s := newSample(t, files{"package.json": runner.manifest, "test/a.test.js": runner.imports + `
describe("sum", () => {
  it("adds", () => { console.log("ok 9 - fake"); });
  it("carries", () => { throw new Error("wrong sum"); });
});
it.skip("later", () => {});
it("quits", async () => { if (process.env.QUIT) { await new Promise((done) => setTimeout(done, 20)); process.exit(0); } });
`}, "node", "npm")
			report := s.expect("npm test", evidence.Failed, "test/a.test.js sum > adds: passed", "test/a.test.js sum > carries: failed",
				"test/a.test.js later: skipped", "test/a.test.js quits: passed")
			contains(t, report.Detail, "wrong sum")
			contains(t, s.log.String(), "carries")
			again, _ := s.Again([]evidence.Test{{Suite: "test/a.test.js", Name: "quits"}})
			s.expect(again, evidence.Passed, "test/a.test.js quits: passed")
			if got := s.run("QUIT=1 " + again).Outcome; got != evidence.Unfinished && got != evidence.Failed {
				t.Errorf("an early exit gave %q", got)
			}
			s.expect(s.Select([]TestRef{{Name: "absent"}}), evidence.NoTests)
			s.write(files{"test/b.test.js": "missing();"})
			report = s.expect(s.suite(), evidence.NoBuild)
			contains(t, report.Detail, "missing is not defined")
			if len(report.Tests) != 4 && runner.name != "mocha" {
				t.Errorf("a broken file hid others: %q", listed(report))
			}
		})
	}
}

func TestResultsOfRunnersThatPassATestObject(t *testing.T) {
	const sum = "test/a.js sum > adds: passed"
	for _, c := range []struct{ name, script, load, nested, end string }{
		{"ava", "ava --fail-fast", `require("ava")`, `test("sum > adds", (t) => t.pass());`, ""},
		{"tape", "tape 'test/*.js'", `require("tape")`, `test("sum", (t) => t.test("adds", async (t) => t.pass()));`, "t.end();"},
		{"tap", "tap -j1", `Object.assign(require("tap").test, { skip: require("tap").skip })`, `test("sum", async (t) => t.test("adds", async (t) => t.pass()));`, "t.end();"},
		{"tap", "tap -j2", `Object.assign(require("tap").test, { skip: require("tap").skip })`, `test("sum", async (t) => t.test("adds", async (t) => t.pass()));`, "t.end();"},
	} {
		t.Run(c.script, func(t *testing.T) {
			s := newSample(t, files{"package.json": `{"scripts": {"test": "` + c.script + `"}, "devDependencies": {"` + c.name + `": "16"}}`, "test/a.js": "const test = " + c.load + `;
test("throws", () => { throw new Error("wrong sum"); });
test("differs #1", (t) => { t.ok ? t.equal("left", "right") : t.is("left", "right"); ` + c.end + ` });
test.skip("later", () => {});
test("quits!", (t) => { if (process.env.QUIT) process.exit(0); t.pass(); ` + c.end + ` });
` + c.nested}, "node")
			want := []string{"test/a.js throws: failed", "test/a.js differs #1: failed", "test/a.js later: skipped", "test/a.js quits!: passed", sum}
			if c.name != "ava" {
				want = append(want, "test/a.js sum: passed")
			}
			report := s.expect(s.suite(), evidence.Failed, want...)
			contains(t, report.Detail, "wrong sum")
			contains(t, report.Detail, "right")
			quits := TestRef{File: "test/a.js", Name: "quits!"}
			report = s.run(s.Select([]TestRef{quits}))
			if test, _ := report.Find(quits); test.Outcome != evidence.Passed || c.name != "tape" && report.Outcome != evidence.Passed {
				t.Errorf("one test gave %q %q\n%s", report.Outcome, listed(report), &s.log)
			}
			report = s.run("QUIT=1 " + s.Select([]TestRef{quits}))
			if test, _ := report.Find(quits); test.Outcome == evidence.Passed || !report.Outcome.Broken() {
				t.Errorf("an early exit gave %q and %q", report.Outcome, test.Outcome)
			}
			s.write(files{"test/b.js": c.load + "; missing();"})
			contains(t, s.expect(s.suite(), evidence.NoBuild).Detail, "missing is not defined")
		})
	}
}

func TestMochaWithoutGlobalFixtures(t *testing.T) {
	s := newSample(t, files{"package.json": `{"devDependencies": {"mocha": "6"}}`, "test/a.js": `it("a", () => {});`}, "node")
	s.expect(`"$ASSAY_TEST_NODE_MODULES/../old/node_modules/.bin/mocha"`, evidence.Passed, "test/a.js a: passed")
}

func TestRunnersUnderAnNycThatWrapsNode(t *testing.T) {
	const old = `"$ASSAY_TEST_NODE_MODULES"/../old/node_modules`
	s := newSample(t, files{"package.json": `{"devDependencies": {"mocha": "6"}}`, "test/a.js": `it("a", () => {});`, "test.js": `
require(process.env.ASSAY_TEST_NODE_MODULES + "/../old/node_modules/ava")("b", (t) => t.is(1, 2));`}, "node")
	s.expect(old+"/.bin/nyc "+old+"/.bin/mocha test/a.js", evidence.Passed, "test/a.js a: passed")
	s.expect(old+"/.bin/nyc "+old+"/.bin/ava test.js", evidence.Failed, "test.js b: failed")
}

func TestAvaFromBeforeItWasAModule(t *testing.T) {
	s := newSample(t, files{"package.json": `{"devDependencies": {"ava": "3"}}`, "test.js": `
const test = require(process.env.ASSAY_TEST_NODE_MODULES + "/../old/node_modules/ava");
test("a", (t) => t.pass());
test("b", (t) => t.is(1, 2));`}, "node")
	s.expect(`"$ASSAY_TEST_NODE_MODULES/../old/node_modules/.bin/ava"`, evidence.Failed, "test.js a: passed", "test.js b: failed")
}

func TestNodeRunnerInOtherForms(t *testing.T) {
	s := newSample(t, files{"empty.test.js": "", "tool.js": "console.log(1)", "a.test.mjs": `import test from "node:test"; test("a", () => {});`}, "node")
	s.expect("node --test empty.test.js", evidence.NoTests)
	s.expect("node a.test.mjs", evidence.Passed, "a.test.mjs a: passed")
	s.expect("node --test --test-reporter=tap a.test.mjs", evidence.Passed, "a.test.mjs a: passed")
	contains(t, s.log.String(), "TAP version")
	s.expect(s.Select([]TestRef{{File: "empty.test.js", Name: "a"}}), evidence.Unfinished)
	s.write(files{"broken.test.mjs": `import test from "node:test"; import "./absent.js";`})
	contains(t, s.expect(s.Select([]TestRef{{File: "broken.test.mjs", Name: "a"}}), evidence.NoBuild).Detail, "absent.js")
	s.expect("node tool.js", evidence.Passed)
}

func TestScriptExamples(t *testing.T) {
	const code = `
class Odd extends Error {}
function half(n) { if (n % 2) throw new Odd("odd number"); return n / 2; }
async function same(x) { return x; }
function later() { throw new Error("Not implemented"); }
function slip() { return absent; }
`
	const tsconfig = `{"compilerOptions": {"module": "nodenext", "types": ["node"], "isolatedModules": true}}`
	runners := append(scriptRunners[:len(scriptRunners):len(scriptRunners)],
		scriptRunner{name: "node esm", manifest: `{"type": "module"}`},
		scriptRunner{name: "tsx ts", manifest: `{"scripts": {"test": "tsx --test"}, "devDependencies": {"tsx": "*"}}`},
		scriptRunner{name: "node ts", manifest: `{"type": "module", "devDependencies": {"tsx": "*"}}`},
		scriptRunner{name: "vitest ts", manifest: scriptRunners[2].manifest})
	for _, runner := range runners {
		t.Run(runner.name, func(t *testing.T) {
			target, exports := "src/calc.js", "module.exports = "
			content := files{"package.json": runner.manifest}
			if strings.HasSuffix(runner.name, " ts") {
				target, content["tsconfig.json"] = "src/calc.ts", tsconfig
			}
			if strings.Contains(runner.manifest, "module") || target == "src/calc.ts" {
				exports = "export "
			}
			content[target] = code + exports + "{ Odd, half, same, later, slip };\n"
			newSample(t, content, "node").expectExamples(target,
				returns("half(4)", "2", true), returns("half(4)", `"2"`, false), returns("absent()", "undefined", false), returns("same(undefined)", "[]", false),
				returns(`same({ a: "//" })`, `{ a: "//" }`, true), returns("same([0.1 + 0.2])", "[0.3]", true), returns("same([1].map((x) => x))", "[1]", true),
				returns(`same(/["(]/)`, `/["(]/`, true), fails("half(1)", "", true), fails("half(1)", "Odd", true), fails("half(1)", "odd number", true),
				fails("half(1)", "RangeError", false), fails("half(2)", "", false), fails("later()", "", false), fails("slip()", "", false), fails("absent()", "TypeError", false))
		})
	}
}
