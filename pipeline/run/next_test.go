package run

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"assay/pipeline/evidence"
	"assay/specs"
)

func resultOf(outcome evidence.Outcome) evidence.Result {
	return evidence.Result{Outcome: outcome, Ran: []evidence.Execution{{}}, Tests: []evidence.Test{{Outcome: outcome}}}
}

// tried is an attempt that changed one file, and its trial.
func tried(by Author, commit, file string, outcome evidence.Outcome) []Event {
	trial := evidence.Trial{Commit: commit, Tree: commit, SpecHash: "h", Changed: []string{file}, Checks: evidence.Results{"c": resultOf(outcome)}}
	events := []Event{{Attempt: &Attempt{Commit: commit, By: by}}, {Trial: &trial}}
	if by == ByImplementer {
		events[0].Round = &Round{Candidates: 1}
	}
	return events
}

// inStep puts an attempt in a step of the plan, and gives its trial a finding.
func inStep(step int, rule string, events []Event) []Event {
	events[0].Round.Step, events[0].Attempt.Step = step, step
	events[1].Trial.Findings = []evidence.Finding{{Rule: rule, Severity: evidence.Error, Taints: rule == evidence.RuleRegression}}
	return events
}

func TestSuitesThatWereLeftRunBeforeTheEnd(t *testing.T) {
	red := resultOf(evidence.Failed)
	step := specs.Step{Files: []string{"a.go"}, Criteria: []string{"AC-001"}}
	var s State
	apply := func(events ...Event) {
		for _, event := range events {
			s = Apply(s, event)
		}
	}
	expect := func(want Stage, verdict evidence.Verdict) {
		t.Helper()
		if got, _ := Next(s); got.Stage != want || s.Table().Verdict != verdict {
			t.Fatalf("want %s at %s, got %+v at %s", want, verdict, got, s.Table().Verdict)
		}
	}
	apply(Event{
		Started: &Origin{}, Revision: &Revision{Contract: specs.Contract{Hash: "h", Criteria: []specs.Criterion{{ID: "AC-001", Priority: specs.Must, Check: specs.CheckExample}}}},
		Baseline: &evidence.Baseline{Commit: "base"}, Plan: &specs.Plan{Steps: []specs.Step{{Files: []string{"b.go"}}, step}},
		Frozen: &Frozen{Checks: []evidence.Check{{ID: "c", Criterion: "AC-001", Origin: evidence.FromSpec, Base: &red}}},
	})
	apply(inStep(0, evidence.RuleSuitesLeft, tried(ByImplementer, "first", "b.go", evidence.Passed))...)
	expect(StageTest, evidence.Partial)
	early := s

	apply(tried(ByAssay, "first", "b.go", evidence.Passed)[1])
	expect(StageReview, evidence.Pass)

	s = early
	apply(Event{Stop: &Stop{Kind: Interrupted}}, Event{Command: &Command{Kind: Merge}}, Event{Rebased: &Rebased{}})
	expect(StageTest, evidence.Partial)

	s = early
	apply(inStep(1, evidence.RuleRegression, tried(ByImplementer, "second", "b.go", evidence.Passed))...)
	if expect(StageImplement, evidence.Fail); s.Best.Commit != "second" {
		t.Errorf("an attempt that no suite saw outranks one that did: %+v", s.Best)
	}
}

func TestNext(t *testing.T) {
	red := resultOf(evidence.Failed)
	contract := specs.Contract{Hash: "h", Criteria: []specs.Criterion{{ID: "AC-001", Priority: specs.Must, Check: specs.CheckExample}}}
	revised := contract
	revised.Hash = "i"
	open := specs.Contract{Hash: "h", Criteria: append(contract.Criteria, specs.Criterion{ID: "AC-002", Priority: specs.Must, Blocked: "an open question"})}
	told := func(kind CommandKind) []Event { return []Event{{Command: &Command{Kind: kind}}} }
	stories := map[string][]Event{
		"start":      {{Started: &Origin{}, Revision: &Revision{Contract: contract}}},
		"open":       {{Started: &Origin{}, Revision: &Revision{Contract: open}}},
		"gated":      {{Started: &Origin{Gated: true}, Revision: &Revision{Contract: contract}}},
		"verify":     {{Started: &Origin{Verify: "v"}, Revision: &Revision{Contract: contract}}},
		"base":       {{Baseline: &evidence.Baseline{Commit: "base"}}},
		"plan":       {{Plan: &specs.Plan{Steps: []specs.Step{{Files: []string{"a.go"}, Criteria: []string{"AC-001"}}}}}},
		"checks":     {{Frozen: &Frozen{Checks: []evidence.Check{{ID: "c", Criterion: "AC-001", Origin: evidence.FromSpec, Base: &red}}}}},
		"attempt":    tried(ByImplementer, "a", "a.go", evidence.Passed)[:1],
		"pass":       tried(ByImplementer, "p", "a.go", evidence.Passed),
		"elsewhere":  tried(ByImplementer, "e", "b.go", evidence.Passed),
		"fail":       tried(ByImplementer, "f", "a.go", evidence.Failed),
		"junk":       {{Round: &Round{Candidates: 1, Problem: "no code"}}},
		"person":     tried(ByPerson, "m", "a.go", evidence.Passed),
		"again":      tried(ByAssay, "p2", "a.go", evidence.Passed),
		"review":     {{Review: &Review{}}},
		"document":   {{Began: &StageRun{Action: Action{Stage: StageDocument}}}, {Ended: &Ending{}}},
		"revise":     {{Revision: &Revision{Contract: revised}}},
		"stop":       {{Stop: &Stop{Kind: Finished}}},
		"rebased":    {{Rebased: &Rebased{}}},
		"moved":      {{Rebased: &Rebased{Onto: "new"}}},
		"redone":     {{Began: &StageRun{Action: Action{Stage: StageRebase}}}, {Call: &Call{}}, {Rebased: &Rebased{}}},
		"edit":       tried(ByPerson, "m", "a.go", evidence.Passed)[:1],
		"sick":       {{Baseline: &evidence.Baseline{Commit: "base", Gates: []evidence.GateResult{{Result: red}}}}},
		"reused":     {{Baseline: &evidence.Baseline{Commit: "base", Reused: true}}},
		"gate-fails": {{Attempt: &Attempt{Commit: "g", By: ByImplementer}}, {Trial: &evidence.Trial{Gates: []evidence.GateResult{{Result: red}}}}},
		"recheck":    told(Recheck),
		"retry":      told(Retry), "approve": told(Approve), "merge": told(Merge),
	}
	stories["ready"] = slices.Concat(stories["start"], stories["base"], stories["plan"], stories["checks"])
	for story, want := range map[string]string{
		"start":                             "baseline",
		"start base":                        "plan",
		"start base plan":                   "checks",
		"ready":                             "implement 1",
		"open base plan checks pass review": "document",
		"open base plan checks pass review document": "reconcile",
		"ready attempt":                                                   "test",
		"ready junk":                                                      "implement 2",
		"ready junk junk junk":                                            "reconcile",
		"ready fail":                                                      "implement 2",
		"ready fail fail fail":                                            "review 3",
		"ready fail fail fail review":                                     "reconcile",
		"ready fail fail fail review stop":                                "stopped",
		"ready fail fail fail review stop retry":                          "implement 4",
		"ready fail fail fail review person":                              "review 3",
		"ready pass":                                                      "review 1",
		"ready elsewhere":                                                 "review 1",
		"ready pass again":                                                "review 1",
		"ready pass review":                                               "document",
		"ready pass review again":                                         "document",
		"ready pass review document":                                      "reconcile",
		"ready pass review document person":                               "review 1",
		"ready pass review document revise":                               "plan",
		"ready pass review document plan checks again":                    "review",
		"ready pass review document stop merge":                           "rebase",
		"ready pass review document stop merge rebased":                   "merge",
		"ready pass review document stop merge moved":                     "baseline",
		"ready pass review document stop merge redone again":              "review 1",
		"ready pass review document stop merge edit rebased again":        "review 1",
		"ready pass review document stop merge edit rebased again review": "merge",
		"ready pass stop merge rebased again":                             "review 1",
		"ready fail checks again":                                         "review 1",
		"ready pass review document stop recheck":                         "checks",
		"ready pass review document stop recheck checks":                  "test",
		"ready pass review document stop recheck checks again":            "reconcile",
		"start sick plan checks pass stop recheck":                        "baseline",
		"start sick plan checks pass stop recheck base":                   "checks",
		"start reused plan checks pass":                                   "review 1",
		"start reused plan checks gate-fails":                             "baseline",
		"start reused plan checks gate-fails base":                        "test",
		"gated base plan checks":                                          "reconcile",
		"gated base plan checks stop approve":                             "implement 1",
		"verify base":                                                     "checks",
		"verify base checks":                                              "test",
		"verify base checks again":                                        "reconcile",
	} {
		var s State
		for word := range strings.FieldsSeq(story) {
			for _, event := range stories[word] {
				s = Apply(s, event)
			}
		}
		got := "stopped"
		if action, more := Next(s); more {
			got = strings.TrimSuffix(fmt.Sprint(action.Stage, " ", action.Round), " 0")
		}
		if got != want {
			t.Errorf("%s: want %s, got %s", story, want, got)
		}
	}
}
