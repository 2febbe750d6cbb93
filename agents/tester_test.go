package agents

import (
	"errors"
	"strings"
	"testing"

	"assay/agents/locate"
)

// counting accepts code with enough lines that assert.
func counting(code string, least int) (Test, error) {
	if strings.Count(code, "assert") < least {
		return Test{}, errors.New("it asserts too little")
	}
	return Test{Name: "test", Source: code}, nil
}

func TestTheTesterSeesDocumentationAndNoBody(t *testing.T) {
	brief := areaBrief(t, "area.go", strings.Replace(areaStub, "func Area", "// Area is in square metres.\nfunc Area", 1)+"\nfunc Other() int { return 12345 }\n")
	order := TestOrder{Path: "area_test.go", Places: []locate.Place{{File: "area.go", Name: "Area"}}, Nearest: "func TestNear(t *testing.T) {}", Read: counting,
		Previous: "func TestOld(t *testing.T) {}", Problem: "undefined: square"}
	seat, chat := seated(t, strong, "'''go\nnothing()\n'''", "'''go\nassert()\n'''\nRun:\n'''\ngo test\n'''")
	contains(t, must(team(t).WriteTest(t.Context(), seat, brief, order)).Source, "assert()")
	contains(t, chat.lastPrompt(), "func Area(w, h int) int", "Area is in square metres.", "func Other() int", "Circles", "TestNear", "TestOld", "undefined: square", "asserts too little")
	lacks(t, chat.lastPrompt(), "secret body", "12345")
}

func TestATinyTesterNeedsSeveralAssertions(t *testing.T) {
	order := TestOrder{Path: "test_a.py", Opening: "def test_a():", Read: counting}
	seat, chat := seated(t, toy, "\n    assert f(1) == 1", "\n    assert f(1) == 1\n    assert f(2) == 4\n    assert f(3) == 9")
	if _, err := team(t).WriteTest(t.Context(), seat, areaBrief(t), order); !errors.Is(err, ErrUnusable) || len(chat.calls) != 1 {
		t.Errorf("got %v after %d calls", err, len(chat.calls))
	}
	contains(t, must(team(t).WriteTest(t.Context(), seat, areaBrief(t), order)).Source, "def test_a():", "f(3) == 9")
}

func TestTheTesterUpdatesOneTest(t *testing.T) {
	order := UpdateOrder{Path: "test_a.py", Name: "test_a", Fragment: "def test_a():\n    assert f() == 1\n", Read: counting}
	seat, chat := seated(t, strong, "'''python\ndef test_a():\n    assert f() == 2\n'''")
	contains(t, must(team(t).UpdateTest(t.Context(), seat, areaBrief(t), order)).Source, "f() == 2")
	contains(t, chat.lastPrompt(), "f() == 1", "under the same name")
}

func TestAWeakTestersUpdateEndsWithItsFence(t *testing.T) {
	seat, chat := seated(t, weak, "def test_a():\n    assert f() == 2")
	order := UpdateOrder{Path: "test_a.py", Name: "test_a", Fragment: "def test_a():\n    assert f() == 1\n", Read: counting}
	contains(t, must(team(t).UpdateTest(t.Context(), seat, areaBrief(t), order)).Source, "f() == 2")
	contains(t, chat.calls[0].Prefill+strings.Join(chat.calls[0].Stop, ""), "```python\n\n```")
}

func TestAWeakTestersReplyIsBegunAndItIsShownLittleToCopy(t *testing.T) {
	order := TestOrder{Path: "test_a.py", Opening: "def test_a():", Read: counting, Previous: "def test_old(): pass", Problem: "NameError: g",
		Nearest: "def test_near():\n" + strings.Repeat("    step()\n", 60) + "    last()\n"}
	seat, chat := seated(t, weak, "    assert f(1) == 1")
	contains(t, must(team(t).WriteTest(t.Context(), seat, areaBrief(t), order)).Source, "def test_a():\n    assert f(1) == 1")
	contains(t, chat.lastPrompt(), "test_near", "NameError: g")
	lacks(t, chat.lastPrompt(), "last()", "test_old")
}
