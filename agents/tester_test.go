package agents

import (
	"errors"
	"strings"
	"testing"
)

const areaTest = "func TestMeets(t *testing.T) {\n\tif got := Area(2, 3); got != 6 {\n\t\tt.Fatal(fmt.Sprint(got))\n\t}\n}\n"

var goOrder = TestOrder{Path: "meets_test.go", Name: "TestMeets", Header: "package shape\n\nimport \"testing\"\n", Opening: "func TestMeets(t *testing.T) {"}

func TestGoTestsAreMended(t *testing.T) {
	brief := areaBrief(t, "area.go", areaStub+"\nfunc Other() int { return 12345 }\n", "near.go", "package shape\n\nfunc RectangleArea() int { return 67890 }\n")
	for name, code := range map[string]string{
		"missing import":   areaTest,
		"another package":  "package main\nimport (\n\"fmt\"\n\"os\"\n\"testing\"\n)\n" + areaTest,
		"external package": "package shape_test\nimport \"example.com/shape\"\n" + strings.Replace(areaTest, "Area", "shape.Area", 1),
		"build tag":        "//go:build ignore\n\npackage shape\n" + areaTest,
		"renamed":          strings.Replace(areaTest, "TestMeets", "TestArea", 1),
		"a second test":    "func TestMore(t *testing.T) {}\n" + areaTest,
		"its own solution": areaCode + areaTest,
	} {
		seat, chat := seated(t, strong, "'''go\n"+code+"'''\nRun:\n'''sh\ngo test\n'''")
		file, err := team(t).WriteTest(t.Context(), seat, brief, goOrder)
		if err != nil || !strings.HasSuffix(file.Text, areaTest) || !strings.HasPrefix(file.Text, "package shape\n") {
			t.Errorf("%s: got %v\n%s", name, err, file.Text)
		}
		contains(t, file.Text, `"fmt"`)
		lacks(t, file.Text, `"os"`, "TestMore", "func Area", "example.com")
		contains(t, chat.lastPrompt(), "func Area(w, h int) int", "func Other() int", "Circles")
		lacks(t, chat.lastPrompt(), "secret body", "12345", "67890")
	}
}

func TestUnsoundTestsAreAskedForAgain(t *testing.T) {
	for code, problem := range map[string]string{
		"func helper() {}\n" + areaTest:               "could collide",
		"func TestMeets(t *testing.T) { Area(1, 2) }": "0 different assertions",
		"func TestMeets(t *testing.T) {":              "does not parse",
	} {
		seat, chat := seated(t, strong, "'''go\n"+code+"\n'''", areaTest)
		must(team(t).WriteTest(t.Context(), seat, areaBrief(t), goOrder))
		contains(t, chat.lastPrompt(), problem)
	}
}

func TestOtherLanguagesKeepHelpersAndMergeImports(t *testing.T) {
	for _, c := range []struct {
		order       TestOrder
		reply, want string
	}{
		{
			TestOrder{Path: "test_a.py", Name: "test_a", Header: "from a import one\n"},
			"import json\nfrom a import one, two\n\nN = 1\n\ndef test_other():\n    assert one() == N\n\ntest_other()\n",
			"from a import one\nimport json\nfrom a import two\n\n\nN = 1\n\n\ndef test_a():\n    assert one() == N\n",
		},
		{
			TestOrder{Path: "test_a.py", Name: "TestA::test_a", Header: "import unittest\n"},
			"class TestA(unittest.TestCase):\n    def test_a(self):\n        self.assertEqual(1, one())\n",
			"import unittest\n\n\nclass TestA(unittest.TestCase):\n    def test_a(self):\n        self.assertEqual(1, one())\n",
		},
		{
			TestOrder{Path: "a.test.js", Name: `says "one"`, Header: "import { one } from \"./a.js\";\n"},
			"import { one } from '../a';\nimport http from 'node:http';\ntest('it\\'s one', () => {\n  assert.equal(one(), 1);\n});\n",
			"import { one } from \"./a.js\";\nimport http from 'node:http';\n\ntest(\"says \\\"one\\\"\", () => {\n  assert.equal(one(), 1);\n});\n",
		},
	} {
		seat, _ := seated(t, strong, "'''\n"+c.reply+"'''")
		if file, err := team(t).WriteTest(t.Context(), seat, areaBrief(t), c.order); file.Text != c.want {
			t.Errorf("got %v\n%s\nwant\n%s", err, file.Text, c.want)
		}
	}
}

func TestATinyTesterNeedsSeveralAssertions(t *testing.T) {
	order := TestOrder{Path: "test_a.py", Name: "test_a", Opening: "def test_a():"}
	seat, chat := seated(t, tiny, strings.Repeat("\n    assert f(1) == 1", 3), "\n    assert f(1) == 1\n    assert f(2) == 4\n    assert f(3) == 9")
	if _, err := team(t).WriteTest(t.Context(), seat, areaBrief(t), order); !errors.Is(err, ErrUnusable) || len(chat.calls) != 1 {
		t.Errorf("got %v after %d calls", err, len(chat.calls))
	}
	contains(t, must(team(t).WriteTest(t.Context(), seat, areaBrief(t), order)).Text, "def test_a():", "f(3) == 9")
}

func TestUpdateChangesOnlyTheReleasedTests(t *testing.T) {
	before := "import unittest\n\n\nclass T(unittest.TestCase):\n    def test_a(self):\n        assert f() == 1\n\n    def test_b(self):\n        assert g() == 1\n"
	seat, _ := seated(t, strong, "'''python\ndef test_a(self):\n    assert f() == 2\n\ndef test_b(self):\n    pass\n'''")
	file := must(team(t).UpdateTests(t.Context(), seat, areaBrief(t, "test_x.py", before), "test_x.py", []string{"T::test_a"}))
	if want := strings.Replace(before, "f() == 1", "f() == 2", 1); file.Text != want {
		t.Errorf("got\n%s", file.Text)
	}
}

func TestAReplyMayImportWhatTheHeaderAlreadyBinds(t *testing.T) {
	order := TestOrder{Path: "slug.test.js", Name: "joins", Header: "import test from \"node:test\";\nimport * as underTest from \"./slug.js\";\n\nconst { slug } = underTest;\n"}
	reply := "'''js\nimport assert from \"node:assert\";\nimport { slug } from \"./slug.js\";\n\ntest(\"joins\", () => { assert.equal(slug(\"a b\"), \"a-b\"); });\n'''"
	file, err := readTest(Brief{Tree: tree()}, order, ticks(reply), 1)
	if err != nil {
		t.Fatal(err)
	}
	contains(t, file.Text, "node:assert", "const { slug } = underTest")
}
