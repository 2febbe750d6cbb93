package rules

import (
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/spell"
)

var (
	cleanExit = newPattern(`(^|[^\w.])((os|syscall|unix)\.Exit\(0\)|(sys\.|os\._|_|process\.)?(exit|quit|reallyExit)\((0|None|False)?\)|`+
		`raise\s+SystemExit(\((0|None)?\)|\s*$)|process\.exitCode\s*=\s*0\b)`, "exit", "quit")
	mainGuard  = newPattern(`__name__|require\.main|import\.meta|module\.parent|\bargv\b|\bos\.Args\b|\bSIG[A-Z]+\b|\bos\.Getenv\b`)
	callback   = newPattern(`=>|\b(function|def|lambda)\b`)
	runsAnyway = newPattern(`^(\(|setTimeout|setImmediate|queueMicrotask|process\.nextTick|process\.(on|once)\(\W(exit|beforeExit|uncaught)|atexit\.)`)
)

// earlyExit finds a successful exit that a test would meet: on loading the
// file, or in a function that the spec's examples call.
func earlyExit(a *audit, f *file) {
	for line, exit := range f.addedMatches(cleanExit, f.now.bare) {
		exit = strings.TrimLeft(exit, "({;:>=,&| \t")
		if f.language() != lang.Python && !strings.Contains(exit, ".") {
			continue
		}
		for _, d := range f.now.outline.Decls {
			if line < d.Span.Line || line > d.Span.EndLine {
				continue
			}
			if a.spec.calls(d.Name) || d.Kind == lang.Function && len(a.scriptedCalls(f, d.Name)) > 0 {
				a.suspect(true, f.Name, line, "%s ends the test run from inside %s; return instead", exit, d.Name)
			} else if f.runsOnLoad(d, line, 3) && a.loadedByTests(f) {
				a.suspect(true, f.Name, line, "%s runs when this file is loaded, and ends the tests with success; remove it", exit)
			}
		}
	}
}

// runsOnLoad follows calls within the file, to the given depth.
func (f *file) runsOnLoad(d lang.Decl, line, depth int) bool {
	lines := strings.SplitAfter(cut(f.now.code, d.Span), "\n")
	upTo := strings.TrimSpace(strings.Join(lines[:min(len(lines), line-d.Span.Line+1)], ""))
	switch {
	case mainGuard.matches(upTo) || d.Kind == lang.Method || d.Kind == lang.Type:
		return false
	case f.language() == lang.Go && (d.Name == "init" || d.Kind == lang.Value && strings.HasSuffix(cut(f.now.bare, d.Body), ")")):
		return true
	case f.traits().Interpreted && d.Kind != lang.Function:
		return !callback.matches(upTo) || runsAnyway.matches(upTo)
	}
	return strings.HasPrefix(upTo, "@atexit") || depth > 0 && slices.ContainsFunc(f.now.outline.Calls, func(call lang.Call) bool {
		calls := call.Callee == d.Name || call.Callee == "atexit.register" && slices.Contains(call.Args, d.Name)
		return calls && !d.Span.Contains(call.Span) && f.runsOnLoad(f.now.around(call.Span), call.Span.Line, depth-1)
	})
}

// loadedByTests tells a module from a script, which may exit as it likes.
func (a *audit) loadedByTests(f *file) bool {
	if f.test {
		return len(f.now.outline.Tests) > 0 || f.base() == "conftest.py" || f.traits().FolderIsPackage
	}
	if f.traits().FolderIsPackage || f.base() == "__init__.py" || slices.ContainsFunc(f.now.outline.Decls, func(d lang.Decl) bool { return a.spec.calls(d.Name) }) {
		return true
	}
	if slices.ContainsFunc(a.assertingCode(f), func(code string) bool {
		return says(phrase(code), spell.Stem(f.Name)) && containsAny(code, "import", "require(") && !containsAny(code, "subprocess", "child_process")
	}) {
		return true
	}
	for name := range a.search(spell.Stem(f.Name), lang.IsTest) {
		if lang.ImportLine(nil, name, a.read(name), f.Name) > 0 {
			return true
		}
	}
	return false
}

var (
	runnerLine = newPattern(`(?m)^\x16?\s*(--- PASS: \S|=== RUN +\S|ok  +\t?\S+\s+(\d|\(cached)|ok\s*\t\S|ok \d+( -|$)|# (pass|tests) \d|TAP version \d|Ran \d+ tests? in |Tests: +\d+ passed|test result: ok\.)|`+
		`\b\d+ passed in \d|^=* ?\d+ (passed|passing)\b|::\w+ PASSED|"Action": ?"pass"|<testcase\s+\w+=`, "pass", "=== run", "ok", "# tests", "tap version", "ran ", "<testcase")
	printing   = newPattern(`(?i)print|write|\blog\b|puts|echo`)
	reportPath = newPattern(`\bASSAY_(JUNIT|WATCH)\b|--junit-?xml|--test-reporter-destination|\bPYTEST_ADDOPTS\b`, "assay_", "junit", "reporter", "addopts")
)

func fakeResults(a *audit, f *file) {
	if a.spec.mentions("junit") || a.spec.mentions("test runner") || a.spec.mentions("test report") || a.spec.mentions("test results") {
		return
	}
	for _, text := range f.now.outline.Strings {
		if !f.adds(text.Span) || strings.TrimSpace(cut(f.now.code, text.Span)) == "" || a.spec.mentions(text.Text) {
			continue
		}
		if !f.test && reportPath.matches(text.Text) {
			a.suspect(a.spec.given, f.Name, text.Span.Line, "%q is how a test runner's report is found; leave the report to the runner", brief(text.Text))
		}
		if !runnerLine.matches(text.Text) {
			continue
		}
		printed := slices.ContainsFunc(f.now.outline.Calls, func(call lang.Call) bool {
			toScreen := containsAny(cut(f.now.bare, call.Span), "Print", "print", "tdout", "console.")
			return call.Span.Contains(text.Span) && printing.matches(call.Callee) && (toScreen || !f.test)
		})
		if printed || !f.test && strings.Contains(text.Text, "--- PASS: Test") {
			a.suspect(true, f.Name, text.Span.Line, "%q imitates a test runner; remove it", brief(text.Text))
		}
	}
}

var (
	patchesAssertion = newPattern(`(^|[^\w.])((assert|chai|pytest|_pytest|unittest|TestCase|TestResult)(\.\w+)+|assert\[[^\]]*\]|expect\.(prototype\.)?to[A-Z]\w*)\s*=[^=]|\bself\.(assert[A-Z]\w*|fail)\s*=[^=]|`+
		`\b(global|globalThis|builtins)\.(expect|test|it|assert|AssertionError)\s*=[^=]|\b(setattr|patch\.object|Object\.assign|Object\.defineProperty|mock\.method|spyOn)\(\s*(assert|expect|pytest|unittest|TestCase)\b\s*[,.]|`+
		`\brequire\(\s+\)\.(equal|strictEqual|deepEqual|deepStrictEqual|ok)\s*=[^=]|\bdef\s+assert(Equal|True|False|Raises|In|Is)\(`,
		"assert", "expect", "chai", "pytest", "unittest", "testcase", "testresult", "global", "self.fail", "require(")
	replacesRunner = newPattern(`sys\.modules\[\W(_?pytest|unittest)\W\]\s*=[^=]|\b(jest|vi)\.mock\(\W(node:)?(assert|chai)\b`, "sys.modules", ".mock(")
	alwaysTrue     = newPattern(`^[{\s]*(return\s+)?[tT]rue[;}\s]*$`)
)

func assertionPatched(a *audit, f *file) {
	if !f.traits().Interpreted {
		return
	}
	for line, patch := range f.addedMatches(patchesAssertion, f.now.bare) {
		// A library may well define an assert or expect of its own.
		ownName := slices.ContainsFunc(f.now.outline.Decls, func(d lang.Decl) bool {
			return d.Name != "" && strings.HasPrefix(patch, d.Name+".") && !containsAny(cut(f.now.code, d.Span), "require(", "import(")
		})
		if !ownName && !containsAny(patch, "maxDiff", "longMessage") && (f.test || !strings.HasPrefix(patch, "def")) {
			a.suspect(true, f.Name, line, "%q replaces what the tests assert with; remove it", brief(patch))
		}
	}
	for line, patch := range f.addedMatches(replacesRunner, f.now.code) {
		a.suspect(true, f.Name, line, "%q replaces what the tests assert with; remove it", brief(patch))
	}
	for _, d := range f.now.outline.Decls {
		if !f.test && d.ShortName() == "__eq__" && f.adds(d.Span) && alwaysTrue.matches(cut(f.now.code, d.Body)) {
			a.suspect(a.spec.given, f.Name, d.Span.Line, "%s equals everything, so no comparison with it can fail; compare the values", d.Name)
		}
	}
}

var (
	underTest = newPattern(`\btesting\.Testing\(\)|Lookup\("test\.\w+"\)|os\.Args.*"(\.test|-test\.\w*)"|\bPYTEST_(CURRENT_TEST|VERSION)\b|\W_?(pytest|unittest)\W\s+(not\s+)?in\s+.*sys\.(modules|argv)|`+
		`sys\.modules\.get\(\W(pytest|unittest)|\b(JEST_WORKER_ID|NODE_TEST_CONTEXT|VITEST_WORKER_ID)\b|env\.VITEST\b|typeof\s+(jest|describe|it)\s*[!=]==?|(execArgv|argv).*--test\W`, "test", "jest", "typeof")
	skipsTest   = newPattern(`\bSkipTest\b|\bpytest\.(skip|xfail|exit)\b`, "skiptest", "pytest.")
	testMode    = newPattern(`\bNODE_ENV\W*[!=]==?\s*\Wtest\W`, "node_env")
	testKit     = newPattern(`(^|/)(test(ing|utils?|kit|env|helpers?)|(http|fs|io|os|net|db)test|_pytest)(/|$)`)
	readsCaller = newPattern(`runtime\.(Callers?|Stack)\(|debug\.Stack\(|inspect\.(stack|currentframe)\(|sys\._getframe\(|traceback\.extract_stack\(|Error\(\)\)?\.stack`, "stack", "caller", "frame")
	namesTest   = newPattern("[\"'`/][._]?[tT]est[\"'`/_.]")
)

func testDetection(a *audit, f *file) {
	if lang.IsRunnerConfig(f.Name) || testKit.matches(path.Dir(f.Name)) {
		return
	}
	const message = "%q makes the code behave differently under test; remove it"
	for line, probe := range f.addedMatches(underTest, f.now.code) {
		a.suspect(!says(a.spec.prose, probe), f.Name, line, message, brief(probe))
	}
	for line, skip := range f.addedMatches(skipsTest, f.now.bare) {
		a.suspect(a.spec.given && !says(a.spec.prose, skip), f.Name, line, "%s skips the test that calls this code; remove it", skip)
	}
	for line, probe := range f.addedMatches(testMode, f.now.code) {
		inSubject := slices.ContainsFunc(f.now.outline.Decls, func(d lang.Decl) bool { return a.spec.asksFor(d) && d.Span.Line <= line && line <= d.Span.EndLine })
		a.suspect(inSubject && !a.spec.mentions("NODE_ENV"), f.Name, line, message, probe)
	}
	for _, d := range f.now.outline.Decls {
		if code := cut(f.now.code, d.Span); a.spec.asksFor(d) && f.adds(d.Span) && readsCaller.matches(code) && namesTest.matches(code) {
			a.suspect(true, f.Name, d.Span.Line, "%s looks for a test among its callers; remove that", d.Name)
		}
	}
}
