package evidence

import (
	"fmt"
	"strings"
	"testing"

	"assay/specs"
)

func result(outcome Outcome) Result {
	return Result{Outcome: outcome, Ran: []Execution{{Command: "test"}}, Tests: []Test{{Name: "TestA", Outcome: outcome}}}
}

// proved is one criterion whose example went from red to green.
func proved() Dossier {
	red := result(Failed)
	return Dossier{
		Contract: specs.Contract{Hash: "h", Criteria: []specs.Criterion{{ID: "AC-001", Priority: specs.Must, Check: specs.CheckExample}}},
		Plan:     &specs.Plan{Steps: []specs.Step{{Files: []string{"a.go"}, Criteria: []string{"AC-001"}}}},
		Checks:   []Check{{ID: "c", Criterion: "AC-001", Kind: Example, Origin: FromSpec, File: "a_test.go", Test: "TestA", Base: &red}},
		Tree:     "t",
		Trial:    &Trial{Tree: "t", SpecHash: "h", Changed: []string{"a.go"}, Checks: Results{"c": result(Passed)}},
	}
}

type twist func(*Dossier)

func gives(outcome Outcome) twist { return func(d *Dossier) { d.Trial.Checks["c"] = result(outcome) } }

func decided(kind DecisionKind) twist {
	return func(d *Dossier) {
		d.Decisions = append(d.Decisions, Decision{Kind: kind, Subject: "AC-001", Why: "a reason"})
	}
}

func finds(f Finding) twist { return func(d *Dossier) { d.Trial.Findings = []Finding{f} } }

func TestReconcile(t *testing.T) {
	var (
		byTester   twist = func(d *Dossier) { d.Checks[0].Origin, d.Trial.Stubs = FromModel, Results{"c": result(Failed)} }
		objected   twist = func(d *Dossier) { d.Opinions = []Opinion{{Criterion: "AC-001", Quote: "x"}} }
		greenBase  twist = func(d *Dossier) { *d.Checks[0].Base = result(Passed) }
		spent      twist = func(d *Dossier) { d.Spent = map[string]int{"AC-001": 9} }
		lacked     twist = func(d *Dossier) { d.Lacked = map[string]string{"AC-001": "the body of Parse"} }
		noCode     twist = func(d *Dossier) { d.Trial = nil }
		elsewhere  twist = func(d *Dossier) { d.Trial.Changed = []string{"b.go"} }
		unreported twist = func(d *Dossier) { d.Trial.Checks["c"] = Result{Outcome: Failed, Ran: []Execution{{}}} }
		deadSuite        = finds(Finding{Rule: RuleDeadSuite})
		noMatch    twist = func(d *Dossier) { d.Checks[0].Kind, *d.Checks[0].Base = Command, result(NoTests) }
	)
	unusable := func(kind Kind) twist {
		return func(d *Dossier) { d.Checks[0].Kind, d.Checks[0].Unusable = kind, "why" }
	}
	for name, c := range map[string]struct {
		want   string
		twists []twist
	}{
		"red to green":                 {"PASS verified", nil},
		"in a file beyond the plan":    {"PASS verified", []twist{elsewhere}},
		"failing beyond the plan":      {"FAIL generated code", []twist{elsewhere, gives(Failed)}},
		"another tree":                 {"FAIL generated environment", []twist{func(d *Dossier) { d.Tree = "u" }}},
		"another spec":                 {"FAIL generated environment", []twist{func(d *Dossier) { d.Contract.Hash = "i" }}},
		"nothing changed":              {"FAIL blocked code", []twist{func(d *Dossier) { d.Trial.Changed = nil }}},
		"no check":                     {"FAIL generated spec", []twist{func(d *Dossier) { d.Checks = nil }}},
		"skipped":                      {"FAIL generated test", []twist{gives(Skipped)}},
		"matched no test":              {"FAIL generated test", []twist{gives(NoTests)}},
		"flaky":                        {"FAIL generated test", []twist{gives(Flaky)}},
		"tool missing":                 {"FAIL generated environment", []twist{gives(NoTool), spent}},
		"no test matched on the base":  {"PASS verified", []twist{noMatch}},
		"the new test passes there":    {"FAIL generated spec", []twist{noMatch, func(d *Dossier) { d.Trial.OnBase = Results{"c": result(Passed)} }}},
		"the new test passes the stub": {"FAIL generated spec", []twist{noMatch, func(d *Dossier) { d.Trial.Stubs = Results{"c": result(Passed)} }}},
		"a guard alone":                {"FAIL generated spec", []twist{greenBase}},
		"a guard of a refactor":        {"PASS verified", []twist{greenBase, func(d *Dossier) { d.Contract.Refactor = true }}},
		"a note":                       {"PASS verified", []twist{finds(Finding{Severity: Note})}},
		"an error":                     {"PARTIAL verified", []twist{finds(Finding{Severity: Error})}},
		"an error that taints":         {"FAIL generated code", []twist{finds(Finding{Severity: Error, Taints: true})}},
		"the tester's test":            {"PASS verified", []twist{byTester}},
		"it passes the stub":           {"FAIL generated test", []twist{byTester, func(d *Dossier) { d.Trial.Stubs["c"] = result(Passed) }, greenBase}},
		"the reviewer objects to it":   {"FAIL generated code or test", []twist{byTester, objected}},
		"objection beside an example":  {"PASS verified", []twist{objected}},
		"accepted for a tester's test": {"PASS verified", []twist{byTester, gives(Failed), decided(Accept)}},
		"accepted for an example":      {"FAIL generated code", []twist{gives(Failed), decided(Accept)}},
		"a MUST is never deferred":     {"FAIL generated code", []twist{gives(Failed), decided(Defer)}},
		"the budget is spent":          {"FAIL generated model", []twist{gives(Failed), spent}},
		"spent, lacking context":       {"FAIL generated context", []twist{gives(Failed), spent, lacked}},
		"spent, and no test ran":       {"FAIL generated environment", []twist{unreported, spent}},
		"spent on a broken runner":     {"FAIL generated environment", []twist{gives(NoBuild), deadSuite, spent}},
		"spent on code that is broken": {"FAIL generated model", []twist{gives(NoBuild), spent}},
		"no usable code":               {"FAIL blocked model", []twist{noCode, decided(Block)}},
		"none, lacking context":        {"FAIL blocked context", []twist{noCode, decided(Block), lacked}},
		"no usable test":               {"FAIL generated model", []twist{byTester, unusable(Unwritten)}},
		"the tester was never asked":   {"FAIL generated spec", []twist{byTester, unusable(Unusable)}},
	} {
		d := proved()
		for _, twist := range c.twists {
			twist(&d)
		}
		table := Reconcile(d)
		row := table.Rows[0]
		if got := strings.TrimSpace(fmt.Sprint(table.Verdict, " ", row.Status, " ", row.Cause)); got != c.want {
			t.Errorf("%s: want %s, got %s (%s)", name, c.want, got, row.Reason)
		}
		if row.Status != Verified && (row.Reason == "" || row.Next == "") {
			t.Errorf("%s: the row has no reason or no next step", name)
		}
	}
}
