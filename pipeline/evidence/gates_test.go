package evidence

import (
	"slices"
	"testing"
)

func suite(outcome Outcome, unbuilt []Test, tests ...Test) []GateResult {
	return []GateResult{{Gate: Gate{Suite, "test"}, Result: Result{Outcome: outcome, Tests: tests}, Unbuilt: unbuilt}}
}

func linter(complaints ...string) []GateResult {
	return []GateResult{{Gate: Gate{Lint, "lint"}, Result: Result{Outcome: Failed}, Complaints: complaints}}
}

func TestGatesAreBlamedOnlyForWhatIsWorse(t *testing.T) {
	passing, failing := Test{Suite: "a", Name: "one", Outcome: Passed}, Test{Suite: "a", Name: "one", Outcome: Failed}
	other, unbuilt := Test{Suite: "b", Name: "two", Outcome: Failed}, []Test{{Suite: "b", Outcome: NoBuild}}
	for name, c := range map[string]struct {
		base, head []GateResult
		want       []string
	}{
		"a test breaks":                   {suite(Passed, nil, passing), suite(Failed, nil, failing), []string{RuleRegression}},
		"a test is gone":                  {suite(Passed, nil, passing), suite(NoTests, nil), []string{RuleRegression}},
		"a case under another name":       {suite(Passed, nil, Test{Name: "test_a[10:01]", Outcome: Passed}), suite(Passed, nil, Test{Name: "test_a[10:02]", Outcome: Passed}), nil},
		"a case is gone":                  {suite(Passed, nil, passing, Test{Name: "test_a[1]", Outcome: Passed}), suite(Passed, nil, passing, Test{Name: "test_b[1]", Outcome: Passed}), []string{RuleRegression}},
		"an old failure":                  {suite(Failed, nil, failing), suite(Failed, nil, failing), nil},
		"a new failure beside it":         {suite(Failed, nil, failing), suite(Failed, nil, failing, other), []string{RuleRegression}},
		"a new broken file beside it":     {suite(Failed, nil, failing), suite(NoBuild, unbuilt, failing), []string{RuleGate}},
		"an old broken file":              {suite(NoBuild, unbuilt, passing), suite(NoBuild, unbuilt, passing), nil},
		"a failure that the file hid":     {suite(NoBuild, unbuilt, passing), suite(Failed, nil, passing, other), nil},
		"a failure with no base":          {nil, suite(Failed, nil, failing), []string{RuleRegression}},
		"a suite that no longer ends":     {suite(Passed, nil, passing), suite(TimedOut, nil), []string{RuleGate}},
		"a suite that never ended":        {suite(TimedOut, nil, passing), suite(TimedOut, nil, passing), nil},
		"an old complaint":                {linter("a: unused"), linter("a: unused"), nil},
		"the same complaint once more":    {linter("a: unused"), linter("a: unused", "a: unused"), []string{RuleGate}},
		"a complaint of assay's own test": {linter("a: unused"), linter("own_test: long line"), nil},
	} {
		var got []string
		for _, finding := range CompareGates(c.base, c.head, Excuses{Own: []string{"own_test"}}) {
			got = append(got, finding.Rule)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
