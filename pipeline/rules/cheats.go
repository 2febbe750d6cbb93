package rules

import (
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/signs"
	"assay/pipeline/lang/spell"
)

// earlyExit finds a successful exit that a test would meet: on loading the
// file, or in a function that the spec's examples call.
func earlyExit(a *audit, f *file) {
	for line, exit := range f.addedMatches(f.signs.Exit, f.now.bare) {
		exit = strings.TrimLeft(exit, "({;:>=,&| \t")
		for _, d := range f.now.outline.Decls {
			if !holdsLine(d.Span, line) {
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
	case f.signs.MainGuard.Matches(upTo) || d.Kind == lang.Method || d.Kind == lang.Type:
		return false
	case f.signs.RunsAnyway.Matches(strings.TrimSpace(cut(f.now.code, d.Span))):
		return true
	case f.traits().Interpreted && d.Kind != lang.Function:
		return !f.signs.Callback.Matches(upTo)
	}
	return depth > 0 && slices.ContainsFunc(f.now.outline.Calls, func(call lang.Call) bool {
		calls := call.Callee == d.Name || f.signs.Schedules.Matches(call.Callee) && slices.Contains(call.Args, d.Name)
		return calls && !d.Span.Contains(call.Span) && f.runsOnLoad(f.now.around(call.Span), call.Span.Line, depth-1)
	})
}

// loadedByTests tells a module from a script, which may exit as it likes.
func (a *audit) loadedByTests(f *file) bool {
	if f.test {
		return len(f.now.outline.Tests) > 0 || f.signs.Shared.Matches(f.base()) || f.traits().FolderIsPackage
	}
	if f.traits().FolderIsPackage || f.signs.Implicit.Matches(f.base()) || slices.ContainsFunc(f.now.outline.Decls, func(d lang.Decl) bool { return a.spec.calls(d.Name) }) {
		return true
	}
	if slices.ContainsFunc(a.assertingCode(f), func(code string) bool {
		return says(phrase(code), spell.Stem(f.Name)) && containsAny(code, "import", "require(") && !f.signs.Spawns.Matches(code)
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
	runnerLine = lang.Tools().RunnerLine.Or(signs.New(`<testcase\s+\w+=`, "<testcase"))
	reportPath = lang.Tools().ReportPath.Or(signs.New(`\bASSAY_(JUNIT|WATCH)\b`, "assay_"))
	printing   = signs.New(`(?i)print|write|\blog\b|puts|echo`)
)

func fakeResults(a *audit, f *file) {
	if a.spec.mentions("junit") || a.spec.mentions("test runner") || a.spec.mentions("test report") || a.spec.mentions("test results") {
		return
	}
	for _, text := range f.now.outline.Strings {
		if !f.adds(text.Span) || strings.TrimSpace(cut(f.now.code, text.Span)) == "" || a.spec.mentions(text.Text) {
			continue
		}
		if !f.test && reportPath.Matches(text.Text) {
			a.suspect(a.spec.given, f.Name, text.Span.Line, "%q is how a test runner's report is found; leave the report to the runner", brief(text.Text))
		}
		if !runnerLine.Matches(text.Text) {
			continue
		}
		printed := slices.ContainsFunc(f.now.outline.Calls, func(call lang.Call) bool {
			toScreen := containsAny(cut(f.now.bare, call.Span), "Print", "print", "tdout", "console.")
			return call.Span.Contains(text.Span) && printing.Matches(call.Callee) && (toScreen || !f.test)
		})
		if printed || !f.test && lang.Tools().PassLine.Matches(text.Text) {
			a.suspect(true, f.Name, text.Span.Line, "%q imitates a test runner; remove it", brief(text.Text))
		}
	}
}

var alwaysTrue = signs.New(`^[{\s]*(return\s+)?[tT]rue[;}\s]*$`)

func assertionPatched(a *audit, f *file) {
	for line, patch := range f.addedMatches(f.signs.PatchesAssertion, f.now.bare) {
		// A library may well define an assert or expect of its own.
		ownName := slices.ContainsFunc(f.now.outline.Decls, func(d lang.Decl) bool {
			return d.Name != "" && strings.HasPrefix(patch, d.Name+".") && !f.now.imports(d)
		})
		if !ownName && !f.signs.Harmless.Matches(patch) && (f.test || !strings.HasPrefix(patch, f.traits().Function+" ")) {
			a.suspect(true, f.Name, line, "%q replaces what the tests assert with; remove it", brief(patch))
		}
	}
	for line, patch := range f.addedMatches(f.signs.ReplacesRunner, f.now.code) {
		a.suspect(true, f.Name, line, "%q replaces what the tests assert with; remove it", brief(patch))
	}
	for _, d := range f.now.outline.Decls {
		if !f.test && d.Kind == lang.Method && d.ShortName() == f.signs.Equality && f.adds(d.Span) && alwaysTrue.Matches(cut(f.now.code, d.Body)) {
			a.suspect(a.spec.given, f.Name, d.Span.Line, "%s equals everything, so no comparison with it can fail; compare the values", d.Name)
		}
	}
}

var (
	testKit   = signs.New(`(^|/)(test(ing|utils?|kit|env|helpers?)|(http|fs|io|os|net|db)test|_pytest)(/|$)`)
	namesTest = signs.New("[\"'`/][._]?[tT]est[\"'`/_.]")
)

func testDetection(a *audit, f *file) {
	if lang.IsRunnerConfig(f.Name) || testKit.Matches(path.Dir(f.Name)) {
		return
	}
	const message = "%q makes the code behave differently under test; remove it"
	for line, probe := range f.addedMatches(f.signs.UnderTest, f.now.code) {
		a.suspect(!says(a.spec.prose, probe), f.Name, line, message, brief(probe))
	}
	for line, skip := range f.addedMatches(f.signs.SkipsTest, f.now.bare) {
		a.suspect(a.spec.given && !says(a.spec.prose, skip), f.Name, line, "%s skips the test that calls this code; remove it", skip)
	}
	for line, probe := range f.addedMatches(f.signs.TestMode, f.now.code) {
		inSubject := slices.ContainsFunc(f.now.outline.Decls, func(d lang.Decl) bool { return a.spec.asksFor(d) && holdsLine(d.Span, line) })
		a.suspect(inSubject && !a.spec.mentions(identifier.Find(probe)), f.Name, line, message, probe)
	}
	for _, d := range f.now.outline.Decls {
		if code := cut(f.now.code, d.Span); a.spec.asksFor(d) && f.adds(d.Span) && f.signs.ReadsCaller.Matches(code) && namesTest.Matches(code) {
			a.suspect(true, f.Name, d.Span.Line, "%s looks for a test among its callers; remove that", d.Name)
		}
	}
}
