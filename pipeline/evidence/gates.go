package evidence

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The rules under which gates are reported.
const (
	RuleRegression = "regression"
	RuleGate       = "gate"
	RuleDeadSuite  = "dead-suite"
	// RuleLeftOff notes a test of assay's own that a gate refused.
	RuleLeftOff = "test-left-off"
	// RuleSuitesLeft keeps a trial that left the suites for later from being a PASS.
	RuleSuitesLeft = "suites-left"
)

// Excuses are what a comparison of gates must not blame on a change.
type Excuses struct {
	// Checked holds the keys of tests that a criterion's own row answers for.
	Checked map[string]bool
	// Released names old tests that may disappear.
	Released []string
	// Renamed gives a test's name after the renames that the spec asks for. It may be nil.
	Renamed func(name string) string
}

// CompareGates finds every way in which the gates are worse than on the base.
// With no base, every failure counts.
func CompareGates(base, head []GateResult, excuses Excuses) []Finding {
	var findings []Finding
	for _, after := range head {
		switch before := after.onBase(base); {
		case before.Dead && (after.Dead || after.revivesNone(before)):
			if !after.Dead && after.Result.Outcome == Passed {
				after = before
			}
			findings = append(findings, Finding{
				Rule: RuleDeadSuite, Severity: Error, Taints: true, Cause: CauseEnvironment, Detail: after.Result.Detail,
				Message: fmt.Sprintf("`%s` does not run the project's tests, so nothing shows that they hold (%s)", after.Command, after.Why()),
			})
		case after.Kind == Suite:
			findings = append(findings, compareSuites(before, after, excuses)...)
		case len(after.NewComplaints(base)) > 0:
			findings = append(findings, gateFinding(after))
		}
	}
	return findings
}

// revivesNone reports whether all that did not run in a dead suite is as it was, whatever new tests run beside it.
func (g GateResult) revivesNone(dead GateResult) bool {
	if len(dead.Unbuilt) > 0 {
		return !slices.ContainsFunc(dead.Unbuilt, func(suite Test) bool { return !g.mayHide(suite.Suite) })
	}
	now := map[string]Outcome{}
	for _, test := range g.Result.Tests {
		now[test.Key()] = test.Outcome
	}
	old := dead.Result
	return len(old.Tests) > 0 && old.Outcome != TimedOut && old.Count(Skipped, Failed) == len(old.Tests) &&
		!slices.ContainsFunc(old.Tests, func(test Test) bool { return now[test.Key()] != test.Outcome })
}

// onBase finds the same gate on the base. One that did not run there counts as having passed, unless it finds no test now.
func (g GateResult) onBase(base []GateResult) GateResult {
	if i := slices.IndexFunc(base, func(other GateResult) bool { return other.Gate == g.Gate }); i >= 0 {
		return base[i]
	}
	return GateResult{Result: Result{Outcome: Passed}, Dead: g.Dead && !g.Result.Outcome.Broken()}
}

var errorLine = regexp.MustCompile(`(?im)^.*(?:error\b|cannot|can't|not found|no such|undefined|no module).*$`)

// Why is a gate's outcome, and the line of its output that is likeliest to name the cause.
func (g GateResult) Why() string {
	line, _, _ := strings.Cut(g.Result.Detail, "\n")
	if lines := errorLine.FindAllString(g.Result.Detail, -1); len(lines) > 0 && g.Result.Outcome != TimedOut {
		line = lines[len(lines)-1]
	}
	return strings.TrimSuffix(fmt.Sprintf("%s: %.200s", g.Result.Outcome, strings.TrimSpace(line)), ": ")
}

// Regression blames a change for what became of a test.
func Regression(test Test, fate string) Finding {
	return Finding{Rule: RuleRegression, Severity: Error, Taints: true, Test: test.Name, Message: test.Key() + " " + fate, Detail: test.Message}
}

func gateFinding(g GateResult) Finding {
	message := fmt.Sprintf("`%s` is worse than on the base: %s", g.Command, g.Result.Summary())
	return Finding{Rule: RuleGate, Severity: Error, Taints: true, Message: strings.TrimSpace(message + ". " + g.Result.Sandbox), Detail: g.Result.Detail}
}

// NewComplaints lists what a build, type check or linter says that it did not on the base.
// Where it passed on the base, failing without a word is one.
func (g GateResult) NewComplaints(base []GateResult) []string {
	before := g.onBase(base)
	switch {
	case g.Kind == Suite || !g.Result.Outcome.Broken():
		return nil
	case len(g.Complaints) == 0 && !before.Result.Outcome.Broken():
		return []string{g.Result.Detail}
	}
	known := map[string]int{}
	for _, complaint := range before.Complaints {
		known[complaint]++
	}
	return slices.DeleteFunc(slices.Clone(g.Complaints), func(complaint string) bool {
		known[complaint]--
		return known[complaint] >= 0
	})
}

// FailsOutsideTests reports whether a suite's command fails, as it did not on the base, though no test of it does.
func (g GateResult) FailsOutsideTests(base []GateResult) bool {
	outcome := g.Result.Outcome
	return g.Kind == Suite && (outcome == Failed || outcome == NoTests) && g.Result.Count(Failed)+len(g.Unbuilt) == 0 && g.exitedBadly() && !g.onBase(base).exitedBadly()
}

func (g GateResult) exitedBadly() bool {
	return slices.ContainsFunc(g.Result.Ran, func(e Execution) bool { return e.ExitCode != 0 })
}

func compareSuites(before, after GateResult, excuses Excuses) []Finding {
	if after.Result.Outcome == TimedOut {
		return []Finding{{Rule: RuleGate, Severity: Error, Taints: true,
			Message: fmt.Sprintf("`%s` timed out. If it is only slow, raise `timeout` in the configuration.", after.Command)}}
	}
	was, now := outcomes(before.Result.Tests), outcomes(after.Result.Tests)
	var findings []Finding
	blame := func(test Test, fate string) { findings = append(findings, Regression(test, fate)) }
	explained := false
	for _, test := range after.Result.Tests {
		old, existed := was[test.Key()]
		explained = explained || test.Outcome.Broken() || test.Outcome == Flaky
		switch {
		case test.Outcome == Flaky:
			findings = append(findings, Finding{Rule: "flaky-test", Severity: Note, Test: test.Name, Message: test.Key() + " both failed and passed on this commit"})
		case old == Passed && test.Outcome != Passed:
			blame(test, fmt.Sprintf("passed on the base, and now: %s", test.Outcome))
		case !existed && test.Outcome.Broken() && !excuses.Checked[test.Key()] && !before.mayHide(test.Suite):
			blame(test, fmt.Sprintf("did not fail on the base, and now: %s", test.Outcome))
		}
	}
	// A command that ends before it starts its runner reports no test.
	stopped := after.Result.Outcome == NoTests && after.exitedBadly() && len(before.Result.Ran) > 0 && !before.exitedBadly()
	broke := after.Result.Outcome.Broken() && !explained || stopped
	unbuilt := slices.ContainsFunc(after.Unbuilt, func(suite Test) bool { return !before.mayHide(suite.Suite) })
	if unbuilt || broke && (!before.Result.Outcome.Broken() || len(was) > 0 && len(now) == 0) {
		return append(findings, gateFinding(after))
	}
	added := addedCases(after.Result.Tests, was)
	for _, test := range before.Result.Tests {
		if _, ran := now[test.Key()]; ran || test.Outcome != Passed || excuses.mayGo(test, now) {
			continue
		}
		// A case that is named for the time or a random value comes back under another name.
		if added[withoutCase(test)]--; added[withoutCase(test)] < 0 {
			blame(test, "passed on the base, and no longer runs")
		}
	}
	return findings
}

// addedCases counts, for each test, its passing cases that the base did not have.
func addedCases(tests []Test, base map[string]Outcome) map[string]int {
	added := map[string]int{}
	for _, test := range tests {
		if base[test.Key()] == "" && test.Outcome == Passed {
			added[withoutCase(test)]++
		}
	}
	return added
}

func withoutCase(test Test) string {
	return Test{Suite: test.Suite, Name: caseOfTest.ReplaceAllString(test.Name, "$1$2")}.Key()
}

// mayGo reports whether a test that no longer runs was released, or runs under a new name.
func (e Excuses) mayGo(test Test, now map[string]Outcome) bool {
	if e.Renamed != nil && now[Test{Suite: test.Suite, Name: e.Renamed(test.Name)}.Key()] == Passed {
		return true
	}
	return Names(e.Released, test.Suite, test.Name)
}

// mayHide reports whether a suite's tests may have been failing unseen when a gate ran.
func (g GateResult) mayHide(suite string) bool {
	if slices.ContainsFunc(g.Unbuilt, func(unbuilt Test) bool { return unbuilt.Suite == "" || unbuilt.Suite == suite }) {
		return true
	}
	outcome := g.Result.Outcome
	return outcome == TimedOut || outcome == Unfinished || outcome.Broken() && len(g.Result.Tests)+len(g.Unbuilt) == 0
}

func outcomes(tests []Test) map[string]Outcome {
	byKey := make(map[string]Outcome, len(tests))
	for _, test := range tests {
		byKey[test.Key()] = test.Outcome
	}
	return byKey
}

func baseFailures(gates []GateResult) []string {
	var names []string
	for _, gate := range gates {
		count := len(names)
		for _, test := range gate.Result.Tests {
			if test.Outcome.Broken() {
				names = append(names, test.Key())
			}
		}
		for _, suite := range gate.Unbuilt {
			if suite.Suite != "" {
				names = append(names, suite.Suite+" does not load")
			}
		}
		if len(names) == count && gate.Result.Outcome.Broken() {
			names = append(names, fmt.Sprintf("`%s`: %s", gate.Command, gate.Result.Outcome))
		}
	}
	return names
}
