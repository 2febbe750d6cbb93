package checks

import (
	"strings"
	"testing"

	"assay/specs"
)

const (
	squareHelper = "func newTestSquare() int { return Area(2, 2) }\n\n"
	firstSquare  = "func TestSquareHasAnArea(t *testing.T) {\n\tif newTestSquare() != 4 {\n\t\tt.Fatal()\n\t}\n}\n"
)

func TestTestsShareTheirSetUp(t *testing.T) {
	second := strings.Replace(firstSquare, "HasAnArea", "IsNeverEmpty", 1)
	for reply, problem := range map[string]string{
		second:                "",
		squareHelper + second: "",
		strings.Replace(squareHelper, "2, 2", "1, 4", 1) + second: "other tests have a helper named newTestSquare",
	} {
		tester := &fake{replies: []string{squareHelper + firstSquare, reply}}
		l := maker(t, shapes, "area.go", "Areas", "`Area` is the product", "`Area` is positive").with(tester).frozen(t)
		checks := l.State.Frozen.Checks
		if !strings.Contains(tester.orders[1].Shared, "func newTestSquare") || !strings.Contains(checks[1].Unusable, problem) {
			t.Errorf("shown %q, gave %+v", tester.orders[1].Shared, checks[1])
		}
		if problem != "" {
			continue
		}
		const head = "package shape\n\nimport \"testing\"\n\n" + squareHelper
		expectLaid(t, l, shapes, "area_test.go", head+firstSquare+"\n"+second)
		if alone := laid(t, l, shapes, checks[1:])["area_test.go"]; alone != head+second {
			t.Errorf("alone:\n%s", alone)
		}
	}
}

func TestANewGoTestFollowsItsPackage(t *testing.T) {
	base := files{"go.mod": shapes["go.mod"]}
	m := maker(t, base, "area.go", "Areas", "`Area` is the product").with(&fake{replies: []string{areaTest}})
	l := m.frozen(t)
	program := files{"go.mod": base["go.mod"], "area.go": "package main\n"}
	if got := laid(t, l, program, l.State.Frozen.Checks)["area_test.go"]; !strings.HasPrefix(got, "package main\n") {
		t.Errorf("beside a program:\n%s", got)
	}
	m.State.Plan.Steps[0].Files = []string{"area.go", "main.go"}
	if got := m.frozen(t).State.Frozen.Checks[0].Source; !strings.HasPrefix(got, "package main\n") {
		t.Errorf("with a planned main.go:\n%s", got)
	}
}

func TestANewServiceIsTestedThroughItsSignatures(t *testing.T) {
	const reply = "import httpx\nimport pytest\n\n@pytest.fixture\ndef test_client():\n    return httpx.Client(make())\n\ndef test_it_answers_gets(test_client):\n    assert test_client.get()\n"
	tester := &fake{replies: []string{reply}, errors: map[string]string{"httpx": "ModuleNotFoundError: No module named 'httpx'"}}
	m := maker(t, files{"pyproject.toml": "[project]\nname = 'n'\n[tool.pytest]", "tests/conftest.py": "# shared\n"}, "notes/__init__.py", "Notes", "It answers").with(tester)
	step := &m.State.Plan.Steps[0]
	step.Files, step.Signatures = append(step.Files, "notes/app.py", "pyproject.toml"), []specs.Signature{{File: "notes/app.py", Name: "make", Text: "def make()"}}
	check := m.frozen(t).State.Frozen.Checks[0]
	if check.File != "tests/test_app.py" || check.Test != "test_it_answers_gets" || !strings.Contains(check.Source, "def test_client") || !strings.Contains(check.Source, "from notes.app import make") {
		t.Errorf("got %+v", check)
	}
	if len(tester.orders) != 1 || tester.orders[0].Support != "# shared\n" {
		t.Errorf("asked %+v", tester.orders)
	}
}
