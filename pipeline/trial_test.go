package pipeline

import (
	"testing"

	"assay/pipeline/evidence"
	"assay/pipeline/trial"
)

func TestAStepDoesNotFailForWhatIsLeftToLaterOnes(t *testing.T) {
	checks := []evidence.Check{{ID: "a", Criterion: "AC-001"}, {ID: "b", Criterion: "AC-002"}}
	results := evidence.Results{"a": {Outcome: evidence.Passed}, "b": {Outcome: evidence.Failed}}
	for _, c := range []struct {
		later, rule, note string
		failed            bool
	}{
		{"AC-002", evidence.RuleSuitesLeft, "1 of 2 checks pass, with 1 left to later steps", false},
		{"AC-002", evidence.RuleGate, "1 of 2 checks pass, with 1 left to later steps", true},
		{"AC-001", evidence.RuleSuitesLeft, "1 of 2 checks pass", true},
	} {
		found := evidence.Trial{Checks: results, Findings: []evidence.Finding{{Rule: c.rule, Severity: evidence.Error}}}
		if got := trialEvent(found, trial.Terms{Checks: checks, Later: []string{c.later}}).Ended; got.Failed != c.failed || got.Note != c.note {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
