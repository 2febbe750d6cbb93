package trial

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/rules"
	"assay/worktree/patch"
)

// judgeTestEdits asks of each edit to an old test, or to what old tests rely on,
// whether the base's version still passes on the new code. If so the edit is a
// note. The change's base must have the spec's renames carried into it.
func (t trial) judgeTestEdits(findings []evidence.Finding, change rules.Change, m measurement) error {
	isEdit := func(f evidence.Finding) bool {
		return f.Severity == evidence.Error && (f.Rule == evidence.RuleTestChanged || f.Rule == evidence.RuleSupportChanged)
	}
	if !slices.ContainsFunc(findings, isEdit) {
		return nil
	}
	old, err := t.runOldTests(change, m.commit)
	if err != nil {
		return err
	}
	for i, f := range findings {
		if !isEdit(f) {
			continue
		}
		concerned := t.allOldTests(old, m)
		if f.Rule == evidence.RuleTestChanged {
			concerned = old.versionsOf(lang.TestRef{File: f.File, Name: f.Test}, len(concerned) > 0)
		}
		t.judgeEdit(&findings[i], concerned, m)
	}
	return nil
}

// judgeEdit makes a finding a note if the old versions of the tests that it concerns
// pass. One that passes neither on the base nor now proves nothing, in either version.
func (t trial) judgeEdit(f *evidence.Finding, concerned []evidence.Test, m measurement) {
	before, now := testsByKey(t.Base.Gates), testsByKey(m.gates.results)
	idle := func(test evidence.Test) bool { return test.Outcome != "" && test.Outcome != evidence.Passed }
	fate := ""
	for _, test := range concerned {
		switch {
		case test.Outcome == evidence.Passed:
			fate = "as it was on the base, it still passes"
		case idle(before[test.Key()]) && idle(now[test.Key()]):
			fate = cmp.Or(fate, "it passes neither on the base nor here")
		default:
			f.Detail = fmt.Sprintf("The base's version of %s, on the new code: %s\n%s", test.Name, test.Outcome, test.Message)
			return
		}
	}
	if what, _, _ := strings.Cut(f.Message, "; restore"); fate != "" {
		f.Severity, f.Taints, f.Message = evidence.Note, false, what+"; "+fate
	}
}

// runOldTests runs the suites on a commit's code, with the base's tests and no others.
func (t trial) runOldTests(change rules.Change, commit string) (gateRun, error) {
	changed, err := t.Commits.Paths(t.ctx, t.Base.Commit, commit)
	if err != nil {
		return gateRun{}, err
	}
	old := Layout{Commit: commit}
	for _, p := range changed {
		for _, name := range []string{p.Name, p.From} {
			if name != "" && lang.IsTest(name) {
				text, err := fs.ReadFile(change.Base, name)
				old.Files = append(old.Files, patch.File{Path: name, Text: string(text), Delete: err != nil})
			}
		}
		if code, exists := t.Commits.Read(t.ctx, commit, p.Name); exists {
			before, _ := fs.ReadFile(change.Base, cmp.Or(p.From, p.Name))
			if text := lang.WithInlineTests(p.Name, code, string(before)); text != code {
				old.Files = append(old.Files, patch.File{Path: p.Name, Text: text})
			}
		}
	}
	t.Checkout.soil()
	if err := t.Checkout.lay(t.ctx, old); err != nil {
		return gateRun{}, err
	}
	defer t.Checkout.soil()
	gates := slices.DeleteFunc(slices.Clone(t.Project.Gates), func(g evidence.Gate) bool { return !isSuite(g) && g.Kind != evidence.Build })
	return t.runner(t.ctx, "old tests", trialFloor).runGates(gates)
}

// versionsOf lists what the suites reported for each case of a test, as its file
// declares it. If widely, a test whose title is computed stands for all of its
// file, and one that results do not place in a file stands for all of its name.
func (g gateRun) versionsOf(ref lang.TestRef, widely bool) []evidence.Test {
	ref.Name = evidence.DeclaredName(ref.Name)
	var named, beside []evidence.Test
	for _, suite := range g.suites {
		if test, ok := suite.report.Find(ref); ok && test.Outcome == evidence.NoBuild {
			return []evidence.Test{test}
		}
		for _, test := range suite.Tests {
			alone := suite.report
			alone.Tests, alone.Broken = []evidence.Test{test}, nil
			if _, ok := alone.Find(ref); ok {
				named = append(named, test)
			} else if lang.SignsOf(ref.File).ByName && evidence.Names([]string{ref.Name}, "", strings.Split(test.Name, "(")[0]) ||
				lang.TraitsOf(ref.File).TestsAreCalls && test.Suite == ref.File {
				beside = append(beside, test)
			}
		}
	}
	if named == nil && widely {
		return beside
	}
	return named
}

// allOldTests lists, as they fared in their old form, the unreleased tests of the
// base that pass now. It lists none if a check runs a test that the suites do
// not, since nothing then shows that the edit leaves that one alone.
func (t trial) allOldTests(old gateRun, m measurement) []evidence.Test {
	now, then := testsByKey(m.gates.results), testsByKey(old.results)
	for _, result := range m.found {
		if slices.ContainsFunc(result.Tests, func(test evidence.Test) bool { return now[test.Key()].Outcome == "" }) {
			return nil
		}
	}
	var tests []evidence.Test
	for _, gate := range t.Base.Gates {
		for _, test := range gate.Result.Tests {
			if now[test.Key()].Outcome == evidence.Passed && !evidence.Names(t.terms.Released, test.Suite, test.Name) {
				test.Outcome, test.Message = cmp.Or(then[test.Key()].Outcome, evidence.NoTests), then[test.Key()].Message
				tests = append(tests, test)
			}
		}
	}
	return tests
}

func testsByKey(gates []evidence.GateResult) map[string]evidence.Test {
	tests := map[string]evidence.Test{}
	for _, gate := range gates {
		for _, test := range gate.Result.Tests {
			tests[test.Key()] = test
		}
	}
	return tests
}

var position = regexp.MustCompile(`(?m)^(?:\./)?(\S+\.\w+):(\d+):\d+:`)

// unbuiltOldTests names the old tests in which a build fails, as it does where
// they call what has a new signature. It names none if the build fails anywhere else too.
func unbuiltOldTests(change rules.Change, gates []evidence.GateResult) []evidence.Finding {
	var findings []evidence.Finding
	for _, gate := range gates {
		for _, suite := range gate.Unbuilt {
			for _, at := range position.FindAllStringSubmatch(suite.Message, -1) {
				file := path.Clean(at[1])
				line, _ := strconv.Atoi(at[2])
				test, ok := testAt(change.Head, file, line)
				if !ok || change.Base == nil || TestFileOf(change.Base, []string{file}, test) == "" {
					return nil
				}
				finding := evidence.Regression(evidence.Test{Name: test}, "no longer builds")
				if finding.File = file; !slices.Contains(findings, finding) {
					findings = append(findings, finding)
				}
			}
		}
	}
	return findings
}

func testAt(tree fs.FS, file string, line int) (string, bool) {
	text, _ := fs.ReadFile(tree, file)
	outline, err := lang.Parse(file, text)
	if err != nil {
		return "", false
	}
	i := slices.IndexFunc(outline.Tests, func(t lang.Test) bool { return t.Span.Line <= line && line <= t.Span.EndLine })
	if i < 0 {
		return "", false
	}
	return outline.Tests[i].Name, true
}
