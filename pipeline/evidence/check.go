package evidence

import (
	"cmp"
	"slices"
	"strconv"

	"assay/specs"
)

// Origin says whose word a row rests on.
type Origin string

// The origins.
const (
	FromSpec   Origin = "spec"
	FromModel  Origin = "model"
	FromPerson Origin = "person"
)

// Kind is what a check runs.
type Kind string

// The kinds of check.
const (
	// Example is a test that code makes of the spec's examples.
	Example Kind = "example"
	// Written is a test of the tester's, and Named is one that the spec's Command names and runs.
	Written Kind = "written"
	Named   Kind = "named"
	// Command and Console are the spec's own.
	Command Kind = "command"
	Console Kind = "console"
	// Unusable has nothing to run. Nor has Unwritten, for which the tester was asked, and failed.
	Unusable  Kind = "unusable"
	Unwritten Kind = "unwritten"
)

// Check is one frozen way to prove a criterion. Its ID changes whenever its
// content does, so a result can never be credited to another check.
type Check struct {
	ID        string              `json:"id"`
	Criterion string              `json:"criterion"`
	Kind      Kind                `json:"kind"`
	Origin    Origin              `json:"origin"`
	Command   string              `json:"command,omitempty"`
	Console   []specs.ConsoleStep `json:"console,omitempty"`
	File      string              `json:"file,omitempty"`
	Test      string              `json:"test,omitempty"`
	// Target is the source file that an example calls into.
	Target string `json:"target,omitempty"`
	// Source is a test that the tester wrote, with the imports and helpers that it needs.
	Source string `json:"source,omitempty"`
	// Base is the result on the base's code, or nil when there is no base.
	Base *Result `json:"base,omitempty"`
	// Final is set once the tester may no longer write the test again.
	Final bool `json:"final,omitempty"`
	// Unusable says why there is nothing to run.
	Unusable string `json:"unusable,omitempty"`
}

// TestID is a test by its file, and by what its runner calls it.
type TestID struct{ File, Name string }

// Apart gives a test of its own to each check that shares one, so that one run tells their results apart.
func Apart(checks []Check) []Check {
	apart, count := slices.Clone(checks), map[TestID]int{}
	for i, check := range checks {
		test := TestID{check.File, check.Test}
		if count[test]++; count[test] > 1 && check.IsExample() {
			apart[i].Test += "_row" + strconv.Itoa(count[test])
		}
	}
	return apart
}

// IsExample reports whether code made the check's test from the spec's examples.
func (c Check) IsExample() bool { return c.Kind == Example }

// IsWritten reports whether the tester wrote the check's test.
func (c Check) IsWritten() bool { return c.Kind == Written || c.Kind == Named }

// HasTest reports whether assay puts a test in the project for the check: an example or a written one.
func (c Check) HasTest() bool { return c.IsExample() || c.IsWritten() }

// RunsByName reports whether assay has the project's runner select the check's
// test. Any other check is a command or a console session of the spec's.
func (c Check) RunsByName() bool { return c.Kind == Example || c.Kind == Written }

// IsUsable reports whether there is anything to run.
func (c Check) IsUsable() bool { return c.Kind != Unusable && c.Kind != Unwritten }

// Only lists the checks that keep accepts.
func Only(checks []Check, keep func(Check) bool) []Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return !keep(c) })
}

// Name is the shortest thing that tells a person which check this is.
func (c Check) Name() string {
	if c.Kind == Console {
		return c.Console[0].Command
	}
	return cmp.Or(c.Test, c.Command)
}

// WasRed reports whether the check was seen to fail on the base.
func (c Check) WasRed() bool { return c.Base != nil && c.isRed(*c.Base) }

// isRed counts a command that matches no test as failing. Being skipped shows nothing.
func (c Check) isRed(r Result) bool {
	return r.Outcome.Broken() || r.Outcome == NoTests && !c.RunsByName()
}

// Broken reports whether something ran, or tried to, and went wrong.
func (o Outcome) Broken() bool {
	return o == Failed || o == NoBuild || o == Unfinished || o == TimedOut || o == NoTool
}

// Trial is everything that was measured on one tree for one spec.
type Trial struct {
	Commit   string `json:"commit"`
	Tree     string `json:"tree"`
	SpecHash string `json:"spec_hash"`
	// Changed lists the paths that differ from the base, without assay's own tests.
	Changed []string `json:"changed"`
	// Checks holds results by check ID, and Stubs those of newly written tests
	// against code that gives a wrong constant answer.
	Checks Results `json:"checks"`
	Stubs  Results `json:"stubs,omitempty"`
	// OnBase holds the results of commands on the base's code with the tests that the implementer wrote.
	OnBase   Results      `json:"on_base,omitempty"`
	Gates    []GateResult `json:"gates"`
	Findings []Finding    `json:"findings,omitempty"`
	// Coverage is measured once nothing is wrong with the commit.
	Coverage Coverage `json:"coverage,omitempty"`
}

// LeftSuites reports whether the project's suites have yet to run on the commit.
func (t Trial) LeftSuites() bool {
	return slices.ContainsFunc(t.Findings, func(f Finding) bool { return f.Rule == RuleSuitesLeft })
}

// Beyond lists the changed files that a plan did not foresee.
func (t Trial) Beyond(plan specs.Plan) []string {
	planned := plan.Files()
	return slices.DeleteFunc(slices.Clone(t.Changed), func(f string) bool { return slices.Contains(planned, f) })
}

// onBase is a check's result on the base's code, with all the tests that it runs.
func (t Trial) onBase(check Check) Result {
	if result, ok := t.OnBase[check.ID]; ok || check.Base == nil {
		return result
	}
	return *check.Base
}

// RedUnasserted reports whether a check was red on the base with no test seen to
// fail, as when it did not build. A test that asserts nothing is red in that way too.
func (t Trial) RedUnasserted(check Check) bool {
	result := t.onBase(check)
	return check.isRed(result) && result.Count(Failed) == 0
}

// moved reports whether a check was red on the base, and was not since seen to pass on wrong code.
func (t Trial) moved(check Check) bool {
	return check.isRed(t.onBase(check)) && t.Stubs[check.ID].Outcome != Passed
}

// DecisionKind is what was decided.
type DecisionKind string

// The kinds of decision.
const (
	Block    DecisionKind = "block"
	Defer    DecisionKind = "defer"
	Amend    DecisionKind = "amend"
	EditSpec DecisionKind = "edit spec"
	EditTest DecisionKind = "edit test"
	DropTest DecisionKind = "drop test"
	Rewrite  DecisionKind = "rewrite test"
	Release  DecisionKind = "release test"
	Accept   DecisionKind = "accept"
	Waive    DecisionKind = "waive"
	Approve  DecisionKind = "approve"
)

// Decision records a choice that shaped a run.
type Decision struct {
	Kind DecisionKind `json:"kind"`
	// Subject is a criterion's or finding's ID, a test's name or a spec hash.
	Subject  string `json:"subject"`
	Why      string `json:"why"`
	ByPerson bool   `json:"by_person"`
	// Lapsed is set once the code or the spec that it was about has changed.
	Lapsed bool `json:"lapsed,omitempty"`
}
