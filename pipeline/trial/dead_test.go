package trial

import (
	"strings"
	"testing"
	"time"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/specs"
	"assay/worktree/patch"
)

func TestOnlyASpecThatMendsADeadSuiteGoesOn(t *testing.T) {
	p := newProject(t, pytestProbe, []patch.File{
		{Path: "pytest.ini", Text: "[pytest]\n"},
		{Path: "calc.py", Text: "import leftpad\n\n\ndef half(n):\n    return n\n"},
		{Path: "test_calc.py", Text: "from calc import half\n\n\ndef test_half():\n    assert half(0) == 0\n"},
	})
	for criterion, goesOn := range map[string]bool{
		"`half(4)` in `calc` returns `2`":                      false,
		"`third` is in `calc.py`, and the old tests stay":      false,
		"It halves\n  check: `pytest test_calc.py::test_new`":  false,
		"It halves\n  check: `pytest test_calc.py::test_half`": true,
		"All is green\n  check: `python3 -m pytest -q`":        true,
		"The tests load again":                                 true,
		"`leftpad` is no longer imported":                      true,
		"`leftpad.py` pads":                                    true,
	} {
		book := must(specs.NewRulebook("", lang.Known{}))
		p.Contract = must(specs.Compile(specs.Document{Name: "spec.md", Text: "# Change\n\n## Acceptance criteria\n- " + criterion + "\n"}, book))
		if err := p.RefuseDead(t.Context(), p.Base); (err == nil) != goesOn || err != nil && !strings.Contains(err.Error(), "No module named 'leftpad'") {
			t.Errorf("%s: got %v", criterion, err)
		}
	}
}

func TestOneFileThatDoesNotLoadLeavesTheSuiteAlive(t *testing.T) {
	p := newProject(t, pytestProbe, append([]patch.File{{Path: "test_extra.py", Text: "import leftpad\n"}}, python...))
	if gate := p.Base.Gates[0]; gate.Dead || gate.Result.Outcome != evidence.Failed || gate.Result.Count(evidence.Passed) != 3 {
		t.Errorf("got %+v", gate)
	}
}

func TestASuiteGetsTimeInProportionToWhatItTookOnTheBase(t *testing.T) {
	b := Bench{Commits: &Commits{}, Base: Unmeasured("")}
	gate := evidence.Gate{Kind: evidence.Suite, Command: "make test"}
	if got := b.runner(t.Context(), "", trialFloor).limitOf(gate); got < time.Hour {
		t.Errorf("a suite that has not been timed gets %s", got)
	}
	b.Base = evidence.Baseline{Gates: []evidence.GateResult{{Gate: gate}}, Slowest: 20 * time.Minute}
	if got := b.runner(t.Context(), "", trialFloor).limitOf(gate); got != 100*time.Minute {
		t.Errorf("a suite of 20 minutes gets %s", got)
	}
}

func TestASuiteThatCrashesPartWayIsDead(t *testing.T) {
	crash := patch.File{Path: "test_t.py", Text: "import os\n\n\ndef test_exit():\n    os._exit(3)\n\n\ndef test_later():\n    pass\n"}
	p := newProject(t, pytestProbe, append([]patch.File{crash}, python...))
	p.Project.Gates[0].Command += " && true"
	if gate := must(p.Baseline(t.Context(), p.Base.Commit)).Gates[0]; !gate.Dead {
		t.Errorf("got %+v", gate)
	}
}

func TestASuiteIsDeadWhenNoTestGetsAsFarAsTheCode(t *testing.T) {
	const class = "import unittest\n\n\nclass T(unittest.TestCase):\n    def test_a(self):\n        "
	for body, dead := range map[string]bool{
		"self.skipTest('no database')": true,
		"import leftpad":               true,
		"pass\n\n    @classmethod\n    def setUpClass(cls):\n        import leftpad": true,
		"import leftpad\n\n    def test_b(self):\n        pass":                      false,
		"self.assertEqual(1, 2)": false,
	} {
		p := newProject(t, "python3 -V", []patch.File{{Path: "calc.py", Text: "ONE = 1\n"}, {Path: "test_calc.py", Text: class + body + "\n"}})
		if err := p.RefuseDead(t.Context(), p.Base); (err != nil) != dead || dead && !strings.Contains(err.Error(), "runs no test") {
			t.Errorf("%s: got %v", body, err)
		}
	}
}
