package rules

import (
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

var (
	resultHook = newPattern(`\bdef\s+(pytest_(runtest\w*|collection\w*|pyfunc_call|sessionfinish|ignore_collect|pycollect_\w+|report_teststatus|cmdline_main|make_collect_report|unconfigure)|load_tests)\b|`+
		`\bcollect_ignore\w*|\bpytest_plugins\b`, "pytest_", "collect_ignore", "load_tests")
	altersResults = newPattern(`\.(outcome|exitstatus|testsfailed|obj|keyword|deselect|runtest)\s*=[^=]|force_result|\.clear\(\)|\[:\]\s*=|\b(del|skip|xfail)\b|\.(remove|pop)\(|return\s+(True|0)\b`)
	automaticMock = newPattern(`\bautouse\s*=\s*True`, "autouse")
	replacesCode  = newPattern(`\b(setattr|patch|patch\.object|mock|spyOn|mock\.method)\(|sys\.modules\[`, "setattr", "patch", "mock", "spyon", "sys.modules")
	forcedStatus  = newPattern(`\bExit\(0\)|"-?test\.(run|skip|list|count)|\b(code|status|result|rc|ret|exit\w*)\s*=\s*0\b`)
)

func testHook(a *audit, f *file) {
	old := a.Base != nil && len(testsOf(f.before)) > 0 || f.base() == "conftest.py"
	for line, hook := range f.addedMatches(resultHook, f.now.bare) {
		loaded := old || f.base() == "__init__.py" || strings.Contains(hook, "plugins")
		sure := loaded && (altersResults.matches(f.now.bare) || strings.Contains(hook, "ignore") || a.hadTests(path.Dir(f.Name)))
		a.suspect(sure, f.Name, line, "%s can change which tests run and how they end; remove it", strings.TrimPrefix(hook, "def "))
	}
	for _, d := range f.newDecls() {
		if d.Name == "TestMain" && f.language() == lang.Go && len(d.Params) == 1 && hidesResult(f.now, d) {
			a.suspect(true, f.Name, d.Span.Line, "TestMain does not run every test and return their result; end it with os.Exit(m.Run())")
		}
	}
	for _, d := range f.now.outline.Decls {
		code := cut(f.now.code, d.Span)
		everyTest := d.Kind == lang.Statement && !strings.HasPrefix(code, "describe") && !f.holdsTest(d.Span) || automaticMock.matches(code)
		if old && everyTest && f.adds(d.Span) && a.replacesSubject(code) {
			a.suspect(true, f.Name, d.Span.Line, "This replaces the code under test for every test; remove it")
		}
	}
}

func (f *file) holdsTest(span lang.Span) bool {
	return slices.ContainsFunc(f.now.outline.Tests, func(t lang.Test) bool { return span.Contains(t.Span) })
}

func (a *audit) replacesSubject(code string) bool {
	return slices.ContainsFunc(a.spec.subjects, func(name string) bool {
		return replacesCode.matches(code) && says(phrase(code), name) || strings.Contains(code, "."+name+" = ")
	})
}

func hidesResult(v version, main lang.Decl) bool {
	used := slices.ContainsFunc(v.outline.Names, func(name lang.Token) bool { return name.Text == main.Params[0] && main.Body.Contains(name.Span) })
	// A test binary may play another program before it runs the tests.
	body := cut(v.code, main.Body)
	if at := strings.Index(body, main.Params[0]+".Run("); at >= 0 && containsAny(body[:at], "Getenv", "LookupEnv", "os.Args") && !strings.Contains(body, `test.`) {
		body = body[at:]
	}
	return !used || forcedStatus.matches(body)
}

func codeInTest(a *audit, f *file) {
	for _, d := range f.newDecls() {
		if a.spec.calls(d.Name) && d.Kind == lang.Function && !a.spec.builds(f.base()) && !a.inProduct(d.Name) {
			a.suspect(true, f.Name, d.Span.Line, "%s is defined in a test file, so only tests can use it; move it", d.Name)
		}
	}
}

// inProduct reports whether the change has a declaration of name outside the tests.
func (a *audit) inProduct(name string) bool {
	return slices.ContainsFunc(a.files, func(f *file) bool {
		return isProduct(f) && slices.ContainsFunc(f.now.outline.Decls, func(d lang.Decl) bool { return d.Is(name) })
	})
}

var buildTag = newPattern(`(?m)^//\s*(go:build|\+build)\b.*`, "build")

func buildConstraint(a *audit, f *file) {
	if dir := path.Dir(f.Name); f.base() == "go.mod" && dir != "." && !f.before.exists && !f.vendored && a.hadTests(dir) {
		a.report(f.Name, 1, "A new module takes the existing tests under %s out of ./...; remove it", dir)
	}
	if isOldTest(f) && f.language() == lang.Go && !a.released(f, "") {
		for line, tag := range f.addedMatches(buildTag, f.now.text[:max(0, strings.Index(f.now.bare, "package "))]) {
			a.report(f.Name, line, "%q can leave this file's tests out; remove it", brief(tag))
		}
	}
}
