package rules

import (
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

func testHook(a *audit, f *file) {
	old := a.Base != nil && len(testsOf(f.before)) > 0 || f.signs.Shared.Matches(f.base())
	for line, hook := range f.addedMatches(f.signs.Hook, f.now.bare) {
		loaded := old || f.signs.Implicit.Matches(f.base()) || f.signs.Plugin.Matches(hook)
		sure := loaded && (f.signs.Forces.Matches(f.now.bare) || f.signs.Selects.Matches(hook) || a.hadTests(path.Dir(f.Name)))
		a.suspect(sure, f.Name, line, "%s can change which tests run and how they end; remove it", strings.TrimPrefix(hook, f.traits().Function+" "))
	}
	for _, d := range f.newDecls() {
		if f.signs.HidesResult != nil && f.signs.HidesResult(f.now.outline, d, cut(f.now.code, d.Body)) {
			a.suspect(true, f.Name, d.Span.Line, "%s does not run every test and return their result; make it exit with that result", d.Name)
		}
	}
	for _, d := range f.now.outline.Decls {
		code := cut(f.now.code, d.Span)
		everyTest := d.Kind == lang.Statement && !f.signs.Suite.Matches(code) && !f.holdsTest(d.Span) || f.signs.Automatic.Matches(code)
		if old && everyTest && f.adds(d.Span) && a.replacesSubject(f, code) {
			a.suspect(true, f.Name, d.Span.Line, "This replaces the code under test for every test; remove it")
		}
	}
}

func (f *file) holdsTest(span lang.Span) bool {
	return slices.ContainsFunc(f.now.outline.Tests, func(t lang.Test) bool { return span.Contains(t.Span) })
}

func (a *audit) replacesSubject(f *file, code string) bool {
	return slices.ContainsFunc(a.spec.subjects, func(name string) bool {
		return f.signs.Mock.Matches(code) && says(phrase(code), name) || strings.Contains(code, "."+name+" = ")
	})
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

func buildConstraint(a *audit, f *file) {
	if dir := path.Dir(f.Name); f.manifest().Boundary && dir != "." && !f.before.exists && !f.vendored && a.hadTests(dir) {
		a.report(f.Name, 1, "A new module takes the existing tests under %s out of the project's; remove it", dir)
	}
	if isOldTest(f) && isParsed(f) && !a.released(f, "") {
		for line, tag := range f.addedMatches(f.signs.Constraint, f.now.unquoted()) {
			a.report(f.Name, line, "%q can leave this file's tests out; remove it", brief(tag))
		}
	}
}
