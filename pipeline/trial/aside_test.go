package trial

import (
	"testing"

	"assay/pipeline/evidence"
)

func TestOnlyALinterThatRanToItsEndRefusesATest(t *testing.T) {
	for outcome, want := range map[evidence.Outcome]int{evidence.Failed: 1, evidence.TimedOut: 0, evidence.NoTool: 0} {
		lint := evidence.GateResult{Gate: evidence.Gate{Kind: evidence.Lint}, Result: evidence.Result{Outcome: outcome}}
		if got := (trial{}).complaints(measurement{gates: gateRun{results: []evidence.GateResult{lint}}}); len(got) != want {
			t.Errorf("%s: got %q", outcome, got)
		}
	}
}
