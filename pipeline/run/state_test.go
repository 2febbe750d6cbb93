package run

import (
	"reflect"
	"testing"

	"assay/specs"
)

func TestMergingOrDiscardingARunLeavesItsTableAlone(t *testing.T) {
	contract := specs.Contract{Hash: "h1", Criteria: []specs.Criterion{{ID: "AC-001", Priority: specs.Must}}}
	finished := Apply(State{}, Event{Revision: &Revision{Contract: contract}, Stop: &Stop{Kind: Finished}})
	for _, kind := range []StopKind{Merged, Discarded} {
		if table := Apply(finished, Event{Stop: &Stop{Kind: kind}}).Table(); !reflect.DeepEqual(table, finished.Table()) {
			t.Errorf("%s: got %+v", kind, table.Rows)
		}
	}
}
