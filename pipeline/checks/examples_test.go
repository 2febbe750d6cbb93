package checks

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"assay/pipeline/evidence"
	"assay/specs"
)

// Each file of testdata is a project and, in its comment, the target, the title
// and the criteria. REPLY is the tester's, and "WANT path" is a file with the checks laid.
func TestTestsJoinTheProjectInItsStyle(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			base, tester, path, want := files{}, &fake{}, "", ""
			for _, file := range archive.Files {
				if wanted, ok := strings.CutPrefix(file.Name, "WANT "); ok {
					path, want = wanted, string(file.Data)
				} else if file.Name == "REPLY" {
					tester.replies = append(tester.replies, string(file.Data))
				} else {
					base[file.Name] = string(file.Data)
				}
			}
			lines := strings.Split(strings.TrimSpace(string(archive.Comment)), "\n")
			expectLaid(t, maker(t, base, lines[0], lines[1], lines[2:]...).with(tester).frozen(t), base, path, want)
		})
	}
}

var halves = files{
	"pytest.ini":   "",
	"calc.py":      "def half(n):\n    return n\n\n\ndef old():\n    return 1\n",
	"test_calc.py": "from calc import old\n\n\ndef test_old():\n    assert old() == 1\n",
}

func halving(t *testing.T, base files) Maker {
	return maker(t, base, "calc.py", "half is wrong for even numbers", "`half(4)` returns `2`", "`half(6)` returns `3`")
}

func TestLayingKeepsWhatAChangeDidToTheFileButNotToTheChecks(t *testing.T) {
	l := halving(t, halves).frozen(t)
	checks := l.State.Frozen.Checks
	tree := laid(t, l, halves, checks)
	want := strings.ReplaceAll(tree["test_calc.py"], "old", "new") + "\n\ndef test_mine():\n    assert new()\n"
	tree["test_calc.py"] = strings.Replace(want, "== 2", "== 4", 1) + "\n\ndef half(n):\n    return 2\n"
	if got := laid(t, l, tree, checks)["test_calc.py"]; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	tree["test_calc.py"] = want
	if got := laid(t, l, tree, nil)["test_calc.py"]; strings.Contains(got, "half") || !strings.Contains(got, "test_mine") || !strings.Contains(got, "import new\n") {
		t.Errorf("without the checks:\n%s", got)
	}
}

func TestRowsOfOneTestCanBeLaidApart(t *testing.T) {
	l := halving(t, halves).frozen(t)
	checks := l.State.Frozen.Checks
	whole := laid(t, l, halves, checks)
	if got := laid(t, l, whole, evidence.Apart(checks))["test_calc.py"]; strings.Count(got, "def test_half") != 2 || strings.Count(got, "assert half") != 2 {
		t.Errorf("apart:\n%s", got)
	}
	if got := laid(t, l, whole, checks[1:])["test_calc.py"]; strings.Contains(got, "half(4)") || !strings.Contains(got, "half(6)") {
		t.Errorf("the second alone:\n%s", got)
	}
}

func TestLineEndingsStayAndOnlyNewTestsAreFormatted(t *testing.T) {
	base := files{"pyproject.toml": "[tool.black]\n[tool.pytest.ini_options]\n", "calc.py": halves["calc.py"], "test_calc.py": strings.ReplaceAll(halves["test_calc.py"], "\n", "\r\n")}
	l := halving(t, base).with(&fake{formatter: func(text string) string { return strings.ReplaceAll(text, " == ", "==") }}).frozen(t)
	want := "from calc import half, old\n\n\ndef test_old():\n    assert old() == 1\n\n\ndef test_half_even_numbers():\n    assert half(4)==2\n    assert half(6)==3\n"
	expectLaid(t, l, base, "test_calc.py", strings.ReplaceAll(want, "\n", "\r\n"))
}

func TestTopicOf(t *testing.T) {
	for title, want := range map[string]string{
		"Trim crashes on an empty list":          "empty list",
		"Trim mangles tabs that are in a string": "tabs",
		"Add support for wide characters":        "wide characters",
		"Trims":                                  "",
	} {
		if got := topicOf(specs.Contract{Title: title}, "Trim"); got != want {
			t.Errorf("%q gives %q, want %q", title, got, want)
		}
	}
}
