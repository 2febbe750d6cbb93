package trial

import (
	"slices"

	"assay/pipeline/evidence"
)

// findFlaky gives a second run to tests that passed on the base and now fail,
// and compares each check with the same test in the suite. What both passes and
// fails is flaky, which neither blames the change nor proves anything.
func (r runner) findFlaky(m *measurement, checks []evidence.Check, passedOnBase map[string]bool) error {
	r.label = "again"
	seen := map[string]evidence.Outcome{}
	for _, gate := range m.gates.results {
		if err := r.rerunRegressions(gate, passedOnBase); err != nil {
			return err
		}
		for _, test := range gate.Result.Tests {
			seen[test.Key()] = test.Outcome
		}
	}
	for _, check := range checks {
		result := m.found[check.ID]
		flaky := slices.ContainsFunc(result.Tests, func(test evidence.Test) bool {
			other := seen[test.Key()]
			return other == evidence.Flaky || other == evidence.Failed && test.Outcome == evidence.Passed || other == evidence.Passed && test.Outcome == evidence.Failed
		})
		if flaky {
			result.Outcome = evidence.Flaky
			m.found[check.ID] = result
		}
	}
	return nil
}

// rerunRegressions marks as flaky, in place, each newly failing test that passes when the gate's tests run again.
func (r runner) rerunRegressions(gate evidence.GateResult, passedOnBase map[string]bool) error {
	tests := gate.Result.Tests
	failing := slices.DeleteFunc(slices.Clone(tests), func(test evidence.Test) bool { return test.Outcome != evidence.Failed || !passedOnBase[test.Key()] })
	command, ok := r.project.Again(failing)
	if len(failing) == 0 || !ok {
		return nil
	}
	alone, err := r.execute(command)
	if err != nil || !slices.ContainsFunc(alone.Tests, func(test evidence.Test) bool { return test.Outcome == evidence.Passed }) {
		return err
	}
	// A test that passes only alone was broken by what runs before it, so the whole suite decides.
	whole, err := r.runSuite(gate.Command)
	for _, again := range whole.Tests {
		if i := slices.IndexFunc(tests, func(test evidence.Test) bool { return test.Key() == again.Key() }); i >= 0 && again.Outcome == evidence.Passed && tests[i].Outcome == evidence.Failed {
			tests[i].Outcome = evidence.Flaky
		}
	}
	return err
}
