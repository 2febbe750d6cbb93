package evidence

import (
	"fmt"
	"slices"
	"strings"
)

// The rules under which gates are reported.
const (
	RuleRegression = "regression"
	RuleGate       = "gate"
)

// Excuses are what a comparison of gates must not blame on a change.
type Excuses struct {
	// Checked holds the keys of tests that a criterion's own row answers for.
	Checked map[string]bool
	// Released names old tests that may disappear.
	Released []string
	// Renamed gives a test's name after the renames that the spec asks for. It may be nil.
	Renamed func(name string) string
	// Own lists the files that assay wrote, whose style is not the change's fault.
	Own []string
}

// CompareGates finds every way in which the gates are worse than on the base.
// With no base, every failure counts.
func CompareGates(base, head []GateResult, excuses Excuses) []Finding {
	var findings []Finding
	for _, after := range head {
		before := GateResult{Result: Result{Outcome: Passed}}
		if i := slices.IndexFunc(base, func(g GateResult) bool { return g.Gate == after.Gate }); i >= 0 {
			before = base[i]
		}
		if after.Kind == Suite {
			findings = append(findings, compareSuites(before, after, excuses)...)
		} else if worse(before, after, excuses.Own) {
			findings = append(findings, gateFinding(after))
		}
	}
	return findings
}

// Regression blames a change for what became of a test.
func Regression(test Test, fate string) Finding {
	return Finding{Rule: RuleRegression, Severity: Error, Taints: true, Test: test.Name, Message: test.Key() + " " + fate, Detail: test.Message}
}

func gateFinding(g GateResult) Finding {
	message := fmt.Sprintf("`%s` is worse than on the base: %s", g.Command, g.Result.Outcome)
	return Finding{Rule: RuleGate, Severity: Error, Taints: true, Message: strings.TrimSpace(message + ". " + g.Result.Sandbox), Detail: g.Result.Detail}
}

func worse(before, after GateResult, own []string) bool {
	if !after.Result.Outcome.Broken() {
		return false
	}
	if len(after.Complaints) == 0 {
		return !before.Result.Outcome.Broken()
	}
	known := map[string]int{}
	for _, complaint := range before.Complaints {
		known[complaint]++
	}
	for _, complaint := range after.Complaints {
		if slices.ContainsFunc(own, func(path string) bool { return strings.Contains(complaint, path) }) {
			continue
		}
		if known[complaint]--; known[complaint] < 0 {
			return true
		}
	}
	return false
}

func compareSuites(before, after GateResult, excuses Excuses) []Finding {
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
	if after.Result.Outcome == TimedOut && before.Result.Outcome != TimedOut {
		return []Finding{{Rule: RuleGate, Severity: Error, Taints: true,
			Message: fmt.Sprintf("`%s` timed out. If it is only slow, raise `timeout` in the configuration.", after.Command)}}
	}
	broke := after.Result.Outcome.Broken() && !explained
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
		if len(names) == count && gate.Result.Outcome.Broken() {
			names = append(names, fmt.Sprintf("`%s`: %s", gate.Command, gate.Result.Outcome))
		}
	}
	return names
}
