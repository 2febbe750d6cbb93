// Package evidence holds results, findings and reviews, and reconciles them
// with a contract's criteria. It is pure, and alone decides what is verified.
package evidence

import (
	"fmt"
	"slices"
	"time"
)

// Outcome is what became of a test, a check or a gate. Only Passed proves anything.
type Outcome string

// The outcomes.
const (
	Passed     Outcome = "passed"
	Failed     Outcome = "failed"
	Skipped    Outcome = "skipped"
	Unfinished Outcome = "unfinished"
	NoBuild    Outcome = "does not build"
	NoTests    Outcome = "matched no test"
	TimedOut   Outcome = "timed out"
	NoTool     Outcome = "tool missing"
	Flaky      Outcome = "flaky"
)

// Test is one test as its runner reported it.
type Test struct {
	// Suite is the package, module or file, and is the same in every worktree.
	Suite   string  `json:"suite,omitempty"`
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	// Message is the start of what a test that did not pass printed.
	Message string `json:"message,omitempty"`
}

// Key identifies a test from one commit to the next.
func (t Test) Key() string {
	if t.Suite == "" {
		return t.Name
	}
	return t.Suite + " " + t.Name
}

// Execution is one command that really ran.
type Execution struct {
	Command  string `json:"command"`
	ExitCode int    `json:"exit_code"`
	// Log is the path of the exact output, and Digest its SHA-256.
	Log    string `json:"log"`
	Digest string `json:"digest,omitempty"`
}

// Result is the outcome of a check or a gate, with the commands that gave it.
type Result struct {
	Outcome Outcome     `json:"outcome"`
	Ran     []Execution `json:"ran,omitempty"`
	Tests   []Test      `json:"tests,omitempty"`
	// Detail is an excerpt of the output that shows why it did not pass.
	Detail string `json:"detail,omitempty"`
	// Sandbox names the setting to change when confinement seems to be the cause.
	Sandbox string `json:"sandbox,omitempty"`
}

// Count gives the number of tests with one of these outcomes.
func (r Result) Count(outcomes ...Outcome) int {
	return len(slices.DeleteFunc(slices.Clone(r.Tests), func(t Test) bool { return !slices.Contains(outcomes, t.Outcome) }))
}

// Summary is the outcome in words. One file that does not load, beside tests that pass, is no failed build.
func (r Result) Summary() string {
	if passed := r.Count(Passed); r.Outcome == NoBuild && passed > 0 {
		return fmt.Sprintf("some tests do not load, beside %d passing", passed)
	}
	return string(r.Outcome)
}

// GateKind is the job of a gate.
type GateKind string

// The kinds of gate.
const (
	Build     GateKind = "build"
	TypeCheck GateKind = "types"
	Lint      GateKind = "lint"
	Suite     GateKind = "tests"
)

// Gate is one of the project's own commands, which a change must not make worse.
type Gate struct {
	Kind    GateKind `json:"kind"`
	Command string   `json:"command"`
}

// GateResult is a gate as it ran on one tree.
type GateResult struct {
	Gate
	Result Result `json:"result"`
	// Unbuilt are the files or packages, each as a Suite, whose tests did not build or load.
	Unbuilt []Test `json:"unbuilt,omitempty"`
	// Dead is set for a suite that should have run tests, and ran none or did not reach their end. Nothing can be compared with it.
	Dead bool `json:"dead,omitempty"`
	// Complaints are the lines of a failed build, type check or linter, without
	// their positions, so that old ones can be told from new.
	Complaints []string `json:"complaints,omitempty"`
}

// AnyFails reports whether a gate is broken or dead.
func AnyFails(gates []GateResult) bool {
	return slices.ContainsFunc(gates, func(g GateResult) bool { return g.Dead || g.Result.Outcome.Broken() })
}

// Baseline is the base, and its gates before any change.
type Baseline struct {
	// Commit is empty when there is no base.
	Commit string       `json:"commit"`
	Gates  []GateResult `json:"gates"`
	// Slowest is the longest that a gate took, from which time limits follow.
	Slowest time.Duration `json:"slowest"`
	// Reused is set when an earlier run measured it, and Doubted once it is to be measured again.
	Reused  bool `json:"reused,omitempty"`
	Doubted bool `json:"-"`
	// Rewrites lists the tracked files that the gates change by themselves.
	Rewrites []string `json:"rewrites,omitempty"`
}

// Passing holds the keys of the tests that passed on the base.
func (b Baseline) Passing() map[string]bool {
	passing := map[string]bool{}
	for _, gate := range b.Gates {
		for _, test := range gate.Result.Tests {
			passing[test.Key()] = test.Outcome == Passed
		}
	}
	return passing
}
