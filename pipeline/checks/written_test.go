package checks

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/worktree/patch"
)

const areaTest = "func TestAreaIsTheProduct(t *testing.T) {\n\tif got := Area(2, 3); got != 6 {\n\t\tt.Fatal(fmt.Sprint(got))\n\t}\n}\n"

var shapes = files{"go.mod": "module example.com/shape\n\ngo 1.22\n", "area.go": "package shape\n\nfunc Area(w, h int) int { return 0 }\n"}

func written(t *testing.T, tester *fake) evidence.Check {
	t.Helper()
	return maker(t, shapes, "area.go", "Areas", "`Area` is the product").with(tester).frozen(t).State.Frozen.Checks[0]
}

func TestGoTestsAreMended(t *testing.T) {
	for name, code := range map[string]string{
		"missing import":   areaTest,
		"another package":  "package main\nimport (\n\"fmt\"\n\"os\"\n\"testing\"\n)\n" + areaTest,
		"external package": "package shape_test\nimport \"example.com/shape\"\n" + strings.Replace(areaTest, " Area(", " shape.Area(", 1),
		"build tag":        "//go:build ignore\n\npackage shape\n" + areaTest,
		"a second test":    areaTest + "func TestMore(t *testing.T) {}\n",
		"its own solution": shapes["area.go"] + areaTest,
	} {
		check := written(t, &fake{replies: []string{code}})
		if want := "package shape\n\nimport (\n\t\"fmt\"\n\t\"testing\"\n)\n\n" + areaTest; check.Source != want || check.File != "area_test.go" {
			t.Errorf("%s: got %+v", name, check)
		}
	}
}

func TestANameThatSaysNothingIsReplaced(t *testing.T) {
	for _, name := range []string{"TestIt", "TestAreaMeetsAC001", "TestAreaDescribeBehaviourHere"} {
		if check := written(t, &fake{replies: []string{strings.Replace(areaTest, "TestAreaIsTheProduct", name, 1)}}); check.Test != "TestAreaProduct" || strings.Contains(check.Source, name) {
			t.Errorf("%s: got %+v", name, check)
		}
	}
}

func TestUnsoundTestsAreRefused(t *testing.T) {
	for code, problem := range map[string]string{
		"func six() int { return 6 }\n" + strings.Replace(areaTest, "6", "six()", 1): "could collide",
		"func TestArea(t *testing.T) { Area(1, 2) }":                                 "0 different assertions",
		"func TestArea(t *testing.T) {":                                              "does not parse",
	} {
		if check := written(t, &fake{replies: []string{code}}); !strings.Contains(check.Unusable, problem) {
			t.Errorf("got %+v, want %q", check, problem)
		}
	}
}

func TestTheTesterSeesItsOwnErrorsAlone(t *testing.T) {
	for output, calls := range map[string]int{"NameError: name 'slip' is not defined": 2, "ImportError: cannot import name 'third'": 1, "assert 3 == 1": 1} {
		tester := &fake{replies: []string{"def test_it():\n    assert slip(3) == 1\n", "def test_it():\n    assert third(3) == 1\n"}, errors: map[string]string{"slip": output}}
		check := maker(t, halves, "calc.py", "Thirds", "`third` divides by three").with(tester).frozen(t).State.Frozen.Checks[0]
		last := tester.orders[len(tester.orders)-1]
		if len(tester.orders) != calls || strings.Contains(last.Problem, output) != (calls == 2) || check.Final || check.Base == nil {
			t.Errorf("%s: %d calls, told %q, gave %+v", output, len(tester.orders), last.Problem, check)
		}
		if last.Nearest != halves["test_calc.py"] {
			t.Errorf("the nearest test is %q", last.Nearest)
		}
	}
}

func TestReleasedTestsAreUpdatedOneByOne(t *testing.T) {
	const before = "import json\nimport unittest\n\n\nclass T(unittest.TestCase):\n    def test_a(self):\n        assert f() == json.loads('1')\n\n" +
		"    def test_b(self):\n        assert g() == 1\n\n    def test_c(self):\n        assert h() == 1\n"
	base := files{"calc.py": "", "test_calc.py": before}
	m := maker(t, base, "calc.py", "Doubles", "It doubles\n  check: `true`")
	m.State.Decisions = []evidence.Decision{{Kind: evidence.Release, Subject: "T::test_a[x-1]"}, {Kind: evidence.Release, Subject: "test_calc.py::T::test_b"}}
	tester := &fake{replies: []string{"import math\ndef test_a(self):\n    assert f() == math.pi\n\ndef test_c(self):\n    pass\n", "    def test_b(self):\n        assert g() == 1\n"}}
	l := m.with(tester).frozen(t)
	expectLaid(t, l, base, "test_calc.py", strings.NewReplacer("json.loads('1')", "math.pi", "import json", "import math").Replace(before))
	if got := len(l.State.Frozen.Updated); got != 2 {
		t.Errorf("%d tests were updated, want 2", got)
	}
}

func TestACommitSaysWhichTestIsACriterions(t *testing.T) {
	start := maker(t, halves, "calc.py", "Halves", "`half(4)` returns `2`", "`half` rounds down")
	l := start.with(&fake{replies: []string{"def test_it():\n    assert half(3) == 1\n"}}).frozen(t)
	made, contract := l.State.Frozen.Checks, l.State.Contract
	commit, mark := laid(t, l, halves, made), markOf(contract, contract.Criteria[1], evidence.FromModel)
	trailers := strings.Split(strings.ReplaceAll(Trailers(contract, made), TrailerKey+": ", ""), "\n")
	for name, c := range map[string]struct {
		trailers []string
		comment  string
		checks   int
	}{
		"trailers":    {trailers, "", 2},
		"a comment":   {nil, "# assay: the tester wrote \"" + made[1].Test + "\" for " + mark + ".\n", 2},
		"nothing":     {nil, "", 1},
		"an old test": {[]string{"test_calc.py: test_old [" + mark + "]"}, "", 1},
	} {
		m := start
		m.Home = commit.tree()
		m.Judged = Commit{Trailers: c.trailers, Tests: []patch.File{{Path: "test_calc.py", Text: commit["test_calc.py"] + c.comment}}}
		judged := m.frozen(t)
		checks := judged.State.Frozen.Checks
		if len(checks) != c.checks || c.checks == 2 && checks[1].Source != made[1].Source {
			t.Errorf("%s: got %+v", name, checks)
		}
		if got := laid(t, judged, commit, checks)["test_calc.py"]; name == "trailers" && got != commit["test_calc.py"] {
			t.Errorf("verifying changes the file:\n%s", got)
		}
	}
}

func TestEditsOfAPerson(t *testing.T) {
	m := maker(t, halves, "calc.py", "Halves", "`half(4)` returns `2`", "`half` rounds down")
	l := m.with(&fake{replies: []string{"def test_it():\n    assert half(3) == 1\n"}}).frozen(t)
	before := laid(t, l, halves, l.State.Frozen.Checks)
	for _, c := range []struct {
		old, new string
		kind     run.CommandKind
		undone   int
	}{{"half(3) == 1", "half(5) == 2", run.EditTest, 0}, {"test_half_rounds_down", "test_mine", run.DropTest, 0}, {"half(4)", "half(5)", "", 1}, {"old() == 1", "old()", "", 0}} {
		after := files{"test_calc.py": strings.Replace(before["test_calc.py"], c.old, c.new, 1)}
		edits, undone := Edits(l.State.Frozen.Checks, before.tree(), after.tree())
		if append(edits, run.Command{})[0].Kind != c.kind || len(undone) != c.undone {
			t.Errorf("%+v: got %+v, %v", c, edits, undone)
		}
	}
}

func TestARewrittenTestLeavesNoImportBehind(t *testing.T) {
	layer := maker(t, shapes, "area.go", "Areas", "`Area` is the product").with(&fake{replies: []string{areaTest}}).frozen(t)
	check := layer.State.Frozen.Checks[0]
	first, err := layer.Lay(layer.Home, []evidence.Check{check})
	if err != nil {
		t.Fatal(err)
	}
	check.Source = strings.NewReplacer("\t\"fmt\"\n", "", "fmt.Sprint(got)", "got").Replace(check.Source)
	second, err := layer.Lay(patch.Overlay(layer.Home, first), []evidence.Check{check})
	if err != nil || len(second) != 1 || strings.Contains(second[0].Text, "fmt") {
		t.Errorf("got %+v, %v", second, err)
	}
}

func TestATestGoesWhereThePlannerWouldPutIt(t *testing.T) {
	old := "package shape\n\nimport \"testing\"\n\nfunc Test%s(t *testing.T) { Area(1, 1) }\n"
	base := files{"area_test.go": fmt.Sprintf(old, "Area"), "regress_test.go": fmt.Sprintf(old, "Zero")}
	maps.Copy(base, shapes)
	m := maker(t, base, "area.go", "Areas", "`Area` is the product").with(&fake{replies: []string{areaTest}})
	m.State.Plan.Tests = []string{"regress_test.go"}
	if got := m.frozen(t).State.Frozen.Checks[0].File; got != "regress_test.go" {
		t.Errorf("got %s", got)
	}
}
