package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

// Each stored run was approved, failed a round, passed, and was merged after a
// rebase. A new version adds a file; the old ones never change.
func TestARunOfEachVersionOpensWhole(t *testing.T) {
	for version := 1; version <= run.Version; version++ {
		data, err := os.ReadFile(fmt.Sprintf("testdata/v%d.jsonl", version))
		check(t, err)
		strict := json.NewDecoder(bytes.NewReader(data))
		for strict.DisallowUnknownFields(); strict.More(); {
			check(t, strict.Decode(&run.Event{}))
		}

		s := In(t.TempDir())
		check(t, os.MkdirAll(s.Dir("1"), 0o700))
		check(t, os.WriteFile(filepath.Join(s.Dir("1"), eventsFile), data, 0o600))
		state, _, err := s.Follow("1").Read()
		check(t, err)
		table := state.Table()
		got := fmt.Sprintln(state.ID, state.Status(), table.Verdict, table.Verified(), state.Work[0].Rounds, state.Usage().Calls, len(state.Decided(evidence.Approve)), table.Rows[1].Origin, table.Rows[1].Proofs[0].Check.Kind)
		if want := "1-double merged PASS [AC-001 AC-002 AC-003] 2 6 1 model written\n"; got != want {
			t.Errorf("version %d: got %swant %s", version, got, want)
		}
	}
}
