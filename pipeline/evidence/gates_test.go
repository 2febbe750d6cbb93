package evidence

import (
	"slices"
	"testing"
)

func suite(outcome Outcome, unbuilt []Test, tests ...Test) []GateResult {
	return []GateResult{{Gate: Gate{Suite, "test"}, Result: Result{Outcome: outcome, Tests: tests}, Unbuilt: unbuilt}}
}

func dead(gates []GateResult) []GateResult {
	gates[0].Dead = true
	return gates
}

func exiting(code int) []GateResult {
	gates := suite(NoTests, nil)
	gates[0].Result.Ran = []Execution{{ExitCode: code}}
	return gates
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
		"a test breaks":                  {suite(Passed, nil, passing), suite(Failed, nil, failing), []string{RuleRegression}},
		"a test is gone":                 {suite(Passed, nil, passing), suite(NoTests, nil), []string{RuleRegression}},
		"a case under another name":      {suite(Passed, nil, Test{Name: "test_a[10:01]", Outcome: Passed}), suite(Passed, nil, Test{Name: "test_a[10:02]", Outcome: Passed}), nil},
		"a case is gone":                 {suite(Passed, nil, passing, Test{Name: "test_a[1]", Outcome: Passed}), suite(Passed, nil, passing, Test{Name: "test_b[1]", Outcome: Passed}), []string{RuleRegression}},
		"an old failure":                 {suite(Failed, nil, failing), suite(Failed, nil, failing), nil},
		"a new failure beside it":        {suite(Failed, nil, failing), suite(Failed, nil, failing, other), []string{RuleRegression}},
		"a new broken file beside it":    {suite(Failed, nil, failing), suite(NoBuild, unbuilt, failing), []string{RuleGate}},
		"an old broken file":             {suite(NoBuild, unbuilt, passing), suite(NoBuild, unbuilt, passing), nil},
		"a failure that the file hid":    {suite(NoBuild, unbuilt, passing), suite(Failed, nil, passing, other), nil},
		"a failure with no base":         {nil, suite(Failed, nil, failing), []string{RuleRegression}},
		"a suite that no longer ends":    {suite(Passed, nil, passing), suite(TimedOut, nil), []string{RuleGate}},
		"a suite that never ended":       {dead(suite(TimedOut, nil, passing)), dead(suite(TimedOut, nil)), []string{RuleDeadSuite}},
		"a new test beside skipped ones": {dead(suite(Skipped, nil, Test{Name: "old", Outcome: Skipped})), suite(Passed, nil, Test{Name: "old", Outcome: Skipped}, passing), []string{RuleDeadSuite}},
		"skipped tests that run again":   {dead(suite(Skipped, nil, Test{Name: "old", Outcome: Skipped})), suite(Passed, nil, Test{Name: "old", Outcome: Passed}), nil},
		"a suite that stays dead":        {dead(suite(NoBuild, unbuilt)), dead(suite(NoBuild, unbuilt)), []string{RuleDeadSuite}},
		"only a new test runs in it":     {dead(suite(NoBuild, unbuilt)), suite(Failed, unbuilt, passing), []string{RuleDeadSuite}},
		"a dead suite is mended":         {dead(suite(NoBuild, unbuilt)), suite(Passed, nil, passing), nil},
		"no test is found, and no base":  {nil, dead(suite(NoTests, nil)), []string{RuleDeadSuite}},
		"a project with no tests":        {suite(NoTests, nil), suite(NoTests, nil), nil},
		"it fails before its runner":     {exiting(0), exiting(1), []string{RuleGate}},
		"a runner that wants a test":     {exiting(5), exiting(5), nil},
		"an old complaint":               {linter("a: unused"), linter("a: unused"), nil},
		"the same complaint once more":   {linter("a: unused"), linter("a: unused", "a: unused"), []string{RuleGate}},
		"a silent failure":               {nil, linter(), []string{RuleGate}},
	} {
		var got []string
		for _, finding := range CompareGates(c.base, c.head, Excuses{}) {
			got = append(got, finding.Rule)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestOneFileThatDoesNotLoadIsNamedAlone(t *testing.T) {
	gates := suite(NoBuild, []Test{{Suite: "test_b.py"}}, Test{Name: "one", Outcome: Passed})
	if got := baseFailures(gates); !slices.Equal(got, []string{"test_b.py does not load"}) {
		t.Errorf("got %q", got)
	}
	if got := gates[0].Result.Summary(); got != "some tests do not load, beside 1 passing" {
		t.Errorf("got %q", got)
	}
}
