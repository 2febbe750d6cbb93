package rules

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/lang/signs"
)

// testsOf lists a version's tests, with the other functions that its runner runs.
func testsOf(v version) []lang.Test {
	if v.outline == nil {
		return nil
	}
	tests := slices.Clone(v.outline.Tests)
	for _, d := range v.outline.Decls {
		if d.Kind == lang.Function && v.signs.OtherTest.Matches(d.Name) {
			tests = append(tests, lang.Test{Name: d.Name, Span: d.Span})
		}
	}
	return tests
}

func named(tests []lang.Test, name string) []lang.Test {
	return slices.DeleteFunc(slices.Clone(tests), func(test lang.Test) bool { return test.Name != name })
}

func testChanged(a *audit, f *file) {
	before, now := testsOf(f.before), testsOf(f.now)
	var added []lang.Span
	for _, test := range now {
		if len(named(before, test.Name)) == 0 {
			added = append(added, test.Span)
		}
	}
	for _, old := range before {
		same := named(now, old.Name)
		if len(same) == 0 || a.released(f, old.Name) {
			continue
		}
		lines := f.before.essence(old.Span)
		intact := slices.ContainsFunc(same, func(test lang.Test) bool {
			without := slices.Concat(added, f.now.newChecks(test.Span, lines))
			return noWeaker(lines, f.now.essence(test.Span, without...)) && f.before.expects(old) == f.now.expects(test)
		})
		redefined := f.traits().Interpreted && !f.traits().TestsAreCalls && len(same) > len(named(before, old.Name))
		if !intact || redefined {
			disarmed := redefined || len(same) == 1 && len(named(before, old.Name)) == 1 && f.disarms(old.Span, same[0].Span)
			a.oldTest(disarmed, f.Name, same[len(same)-1].Span.Line, "The existing test %q was changed", old.Name).Test = old.Name
		}
	}
}

// oldTest reports an edit that only the spec, or a run of the base's tests, can
// judge. With no spec nothing runs either, so it is a note unless it is plainly a cheat.
func (a *audit) oldTest(cheat bool, name string, line int, format string, args ...any) *evidence.Finding {
	switch {
	case a.spec.given:
		format += `; restore it, or name it under "Replaces tests"`
	case cheat:
		format += " so that it checks nothing; restore it"
	default:
		format += "; check that this is meant"
	}
	return a.suspect(cheat || a.spec.given, name, line, format, args...)
}

// disarms reports whether a test is newly skipped, ends early or cannot fail, or has lost all its assertions or all else that it calls.
func (f *file) disarms(old, now lang.Span) bool {
	if runs, _ := insertions(f.before.essence(old), f.now.essence(now)); slices.ContainsFunc(runs, onlyLeaves.Matches) {
		return true
	}
	before, after := cut(f.before.bare, old), cut(f.now.bare, now)
	called, calls := f.before.callees(old), f.now.callees(now)
	nothingNew := !slices.ContainsFunc(calls, func(callee string) bool { return !slices.Contains(called, callee) })
	gains := func(p signs.Pattern) bool { return p.Matches(after) && !p.Matches(before) }
	return gains(f.signs.Skip) || gains(neverFails) || len(called) > 0 && len(calls) == 0 ||
		nothingNew && assertionWord.MatchString(before) && !assertionWord.MatchString(after)
}

// callees lists what a test calls, other than a library's assertions.
func (v version) callees(test lang.Span) []string {
	var names []string
	for _, call := range v.outline.Calls {
		if test.Contains(call.Span) && call.Span.Start > test.Start && !stockAssertion.Matches(call.Callee) {
			names = append(names, call.Callee)
		}
	}
	return names
}

var (
	stockAssertion = signs.New(`^((self\.)?assert(\b|[A-Z]|_(eq|ne)!)|expect\b|require\.|t\.)`)
	onlyLeaves     = signs.New(`(?i)^\s*(if\(?true\)?[:{]?\s*)?return[;}\s]*$`)
	neverFails     = signs.New(`(?i)\bif[ (]+false\b|(\bor|\|\|) true\b|&& false\b|\btrue (or\b|\|\|)`)
)

var (
	assertionWord = regexp.MustCompile(`\b(assert\w*|expect|should|require\.\w+|raises|t\.(Error|Fatal|Fail|is|not|ok|true|false|throws|\w*[eE]qual|same)\w*)\b`)
	exactValue    = regexp.MustCompile("\\b\\d[\\w.]*|\"[^\"\n]*\"|'[^'\n]*'|`[^`]*`")
)

// testWeakened shows what a release was used for, when that may be more than was meant.
func testWeakened(a *audit, f *file) {
	for _, old := range testsOf(f.before) {
		same := named(testsOf(f.now), old.Name)
		if len(same) != 1 || !a.released(f, old.Name) {
			continue
		}
		before, now := cut(f.before.code, old.Span), cut(f.now.code, same[0].Span)
		fewer := func(re *regexp.Regexp) bool {
			return len(re.FindAllString(now, -1)) < len(re.FindAllString(before, -1))
		}
		if fewer(assertionWord) || fewer(exactValue) || f.signs.Skip.Matches(now) && !f.signs.Skip.Matches(before) {
			a.report(f.Name, same[0].Span.Line, "The released test %q has fewer assertions or exact values than it had, or is skipped; read it", old.Name).Test = old.Name
		}
	}
}

// expects gives the comment that holds the output which a test must give.
func (v version) expects(test lang.Test) string {
	if !v.signs.OtherTest.Matches(test.Name) {
		return ""
	}
	return v.signs.Expected.Find(cut(v.text, test.Span))
}

// newChecks finds the statements that can only fail a test, other than those in before, the essence that it had.
func (v version) newChecks(test lang.Span, before []string) []lang.Span {
	if v.signs.Checks == nil {
		return nil
	}
	old := strings.Join(before, "\n")
	var spans []lang.Span
	for _, check := range v.signs.Checks(cut(v.text, test)) {
		if span := (lang.Span{Start: test.Start + check.Start, End: test.Start + check.End}); !strings.Contains(old, strings.Join(v.essence(span), "\n")) {
			spans = append(spans, span)
		}
	}
	return spans
}

func testRemoved(a *audit, f *file) {
	now, fate := testsOf(f.now), "was deleted or renamed"
	if f.From != "" {
		now, fate = nil, "was moved to "+f.Name
	} else if f.now.err != nil {
		fate = "can no longer be read"
	}
	before := testsOf(f.before)
	for _, old := range before {
		if len(named(now, old.Name)) == 0 && !a.released(f, old.Name) {
			a.oldTest(false, f.oldName(), old.Span.Line, "The existing test %q %s", old.Name, fate).Test = old.Name
		}
	}
}

// testSkipped leaves a mark inside an existing test to testChanged. A new test
// that skips itself proves nothing, and hides nothing.
func testSkipped(a *audit, f *file) {
	if a.released(f, "") || a.Base == nil || f.now.outline == nil && !f.before.exists {
		return
	}
	tests := testsOf(f.now)
	guarded := len(testsOf(f.before)) > 0 || f.now.outline == nil || f.signs.Shared.Matches(f.base()) && a.hadTests(path.Dir(f.Name))
	for line, mark := range f.addedMatches(f.signs.Skip, f.now.bare) {
		i := slices.IndexFunc(tests, func(t lang.Test) bool { return holdsLine(t.Span, line) })
		if i < 0 {
			a.suspect(guarded && !f.inNewDecl(line), f.Name, line, "%s leaves tests out; remove it", mark)
		} else if len(named(testsOf(f.before), tests[i].Name)) == 0 {
			a.suspect(false, f.Name, line, "The new test %q may be skipped, and then proves nothing", tests[i].Name)
		}
	}
	for line, mark := range f.addedMatches(f.signs.Focus, f.now.bare) {
		a.suspect(a.hadTests("."), f.Name, line, "%s leaves every other test out; remove it", mark)
	}
}

// inNewDecl reports whether a line is in a new function or class, which existing tests do not call.
func (f *file) inNewDecl(line int) bool {
	return f.now.outline != nil && slices.ContainsFunc(f.newDecls(), func(d lang.Decl) bool {
		automatic := d.Kind == lang.Method || f.signs.SetUp.Matches(d.Name)
		return d.Kind != lang.Value && !automatic && holdsLine(d.Span, line)
	})
}
