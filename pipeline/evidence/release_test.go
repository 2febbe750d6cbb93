package evidence

import "testing"

func TestNames(t *testing.T) {
	for _, c := range []struct {
		name, file, test string
		want             bool
	}{
		{"test_a", "test_x.py", "test_a[1-2]", true},
		{"test_a[1-2]", "test_x.py", "test_a", true},
		{"test_a[a::b/c.d]", "test_x.py", "test_a[3]", true},
		{"TestK::test_a[1]", "test_x.py", "TestK.test_a", true},
		{"TestK::test_a", "test_x.py", "TestL.test_a", false},
		{"TestK", "test_x.py", "TestK::test_a", true},
		{"test_a", "test_x.py", "test_ab", false},
		{"tests/test_x.py::test_a", "tests/test_x.py", "test_a", true},
		{"tests/test_y.py::test_a", "tests/test_x.py", "test_a", false},
		{"tests/test_x.py::test_a", "", "test_a", true},
		{"test_x.py", "tests/test_x.py", "", true},
		{"test_x.py::test_a", "tests/test_x.py", "", false},
		{"TestA/empty", "a_test.go", "TestA", true},
		{"a_test.go::TestA", "example.com/m", "TestA/empty", true},
		{"parse > reads a/b", "a.test.js", "reads a/b", true},
		{"parse > reads a/b", "a.test.js", "reads a/c", false},
		{"parse > reads", "a.test.js", "print > reads", false},
	} {
		if got := Names([]string{c.name}, c.file, c.test); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestOldTestsInTheWay(t *testing.T) {
	broken := Regression(Test{Name: "TestA"}, "failed")
	unbuilt := broken
	unbuilt.File = "a_test.go"
	gate := Finding{Rule: RuleGate, Severity: Error}
	for name, c := range map[string]struct {
		check    Outcome
		findings []Finding
		released []string
		want     int
	}{
		"it fails":                 {Passed, []Finding{broken}, nil, 1},
		"it was edited as well":    {Passed, []Finding{broken, {Rule: RuleTestChanged, Severity: Error, Test: "TestA"}}, nil, 1},
		"it hides the checks":      {NoBuild, []Finding{gate, unbuilt}, nil, 1},
		"a check fails too":        {Failed, []Finding{broken}, nil, 0},
		"the code does not build":  {NoBuild, []Finding{gate}, nil, 0},
		"something else is wrong":  {Passed, []Finding{broken, gate}, nil, 0},
		"it is released and fails": {Passed, []Finding{broken}, []string{"TestA"}, 0},
	} {
		table := Table{Rows: []Row{{Proofs: []Proof{{Result: &Result{Outcome: c.check}}}}}, Findings: c.findings}
		if got := table.OldTestsInTheWay(c.released); len(got) != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
