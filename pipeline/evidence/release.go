package evidence

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// The rules under which a change to an old test is reported.
const (
	RuleTestChanged    = "test-changed"
	RuleTestRemoved    = "test-removed"
	RuleSupportChanged = "test-support-changed"
)

// Releasable reports whether releasing one test would answer a finding.
func (f Finding) Releasable() bool {
	return f.Test != "" && (f.Rule == RuleRegression || f.Rule == RuleTestChanged || f.Rule == RuleTestRemoved)
}

// Names reports whether one of a person's names means a test, which may be given
// as a runner reports it or as its file declares it. A name may be a file, a
// class or a suite, and one case of a test stands for the whole test. The file
// may be empty or a package when it is not known; with no test, only a name for the whole file counts.
func Names(names []string, file, test string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		where, rest, _ := strings.Cut(name, "::")
		if file != "" && (where == file || where == path.Base(file)) {
			return rest == "" || test != "" && overlap(nameParts(rest), nameParts(test))
		}
		if rest != "" && path.Ext(where) != "" && !strings.Contains(where, "[") {
			if path.Ext(file) == path.Ext(where) {
				return false
			}
			name = rest
		}
		return test != "" && overlap(nameParts(name), nameParts(test))
	})
}

// overlap reports whether a name is the start of a test's, or either is the end of the other.
func overlap(name, test []string) bool {
	n := min(len(name), len(test))
	return slices.Equal(name[len(name)-n:], test[len(test)-n:]) || len(name) == n && slices.Equal(name, test[:n])
}

// DeclaredName drops the file, class, suite, subtest and parameters from a test's name.
func DeclaredName(test string) string {
	parts := nameParts(test)
	return parts[len(parts)-1]
}

var (
	caseOfTest = regexp.MustCompile(`(?s)^((?:Test|Example|Fuzz)\w*)/.*|^([\w./:-]+)\[.*\]$`)
	methodName = regexp.MustCompile(`^(\w+\.)+test\w*$`)
)

// nameParts splits a test's name from the outermost suite to the test itself.
func nameParts(name string) []string {
	name = caseOfTest.ReplaceAllString(name, "$1$2")
	if methodName.MatchString(name) {
		return strings.Split(name, ".")
	}
	return strings.Split(strings.ReplaceAll(name, " > ", "::"), "::")
}

// OldTestsInTheWay lists the old tests that alone stand between a table and a
// PASS, unless one of them is released already. Where old tests no longer build,
// the checks and gates that they keep from building say nothing yet.
func (t Table) OldTestsInTheWay(released []string) []string {
	errs := t.Errors()
	unbuilt := slices.ContainsFunc(errs, func(f Finding) bool { return f.Rule == RuleRegression && f.File != "" })
	for _, row := range t.Rows {
		hidden := unbuilt && row.every(func(o Outcome) bool { return o == Passed || o == NoBuild })
		if row.Status != Deferred && !row.ChecksPass() && !hidden {
			return nil
		}
	}
	var tests []string
	for _, f := range errs {
		switch {
		case unbuilt && f.Rule == RuleGate:
		case !f.Releasable() || Names(released, f.File, f.Test):
			return nil
		case !slices.Contains(tests, f.Test):
			tests = append(tests, f.Test)
		}
	}
	return tests
}
