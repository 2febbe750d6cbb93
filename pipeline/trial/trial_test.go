package trial

import (
	"cmp"
	"io"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/pipeline/config"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/specs"
	"assay/worktree"
	"assay/worktree/patch"
)

// edit replaces text in a file of the base.
type edit struct{ path, old, now string }

// project is a base that is committed and measured.
type project struct {
	Bench
	base []patch.File
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newProject(t *testing.T, probe string, base []patch.File) project {
	if exec.Command("sh", "-c", probe).Run() != nil {
		t.Skipf("`%s` fails here", probe)
	}
	dir := t.TempDir()
	repo := must(worktree.Create(t.Context(), filepath.Join(dir, "repo"), base))
	head := must(repo.Resolve(t.Context(), "HEAD"))
	checkout := must(worktree.Pool{Repo: repo, StateDir: filepath.Join(dir, "state")}.Acquire(t.Context(), "test", head))
	t.Cleanup(checkout.Release)
	tree := must(repo.Tree(t.Context(), head))
	b := Bench{
		Commits: &Commits{Repo: repo}, Checkout: NewCheckout(checkout), Scratch: filepath.Join(dir, "scratch"),
		Project: lang.Detect(tree, tree.Paths(), lang.Hints{}), Config: config.Config{Timeout: 5 * time.Minute},
		Place: func(fs.FS, []evidence.Check) ([]patch.File, error) { return nil, nil },
		Log: func(_, command string, do func(io.Writer) (int, error)) (evidence.Execution, error) {
			code, err := do(io.Discard)
			return evidence.Execution{Command: command, ExitCode: code}, err
		},
	}
	b.Project.Setup = ""
	b.Project.Gates = slices.DeleteFunc(b.Project.Gates, func(g evidence.Gate) bool { return g.Kind != evidence.Suite })
	b.Base = must(b.Baseline(t.Context(), head))
	return project{b, base}
}

func (p project) layout(t *testing.T, edits ...edit) Layout {
	var files []patch.File
	for _, e := range edits {
		all := patch.Layered(p.base, files)
		text := all[slices.IndexFunc(all, func(f patch.File) bool { return f.Path == e.path })].Text
		if !strings.Contains(text, e.old) {
			t.Fatalf("%s has no %q", e.path, e.old)
		}
		files = patch.Layered(files, []patch.File{{Path: e.path, Text: strings.ReplaceAll(text, e.old, e.now)}})
	}
	return Layout{p.Base.Commit, files}
}

// change is one row of a table: what is edited, and the findings on old tests that follow.
type change struct {
	name, goal, released string
	edits                []edit
	want                 []string
}

func (p project) measure(t *testing.T, changes []change) {
	for _, c := range changes {
		t.Run(c.name, func(t *testing.T) {
			p.Contract = specs.Contract{Title: "Change", Goal: cmp.Or(c.goal, "Change it.")}
			commit := must(p.Commit(t.Context(), p.Base.Commit, p.layout(t, c.edits...), nil, "Change it"))
			subject := Subject{Commit: commit, Parent: commit, Message: strings.TrimSpace}
			found := must(p.Measure(t.Context(), subject, Terms{Released: strings.Fields(c.released)}))
			var got []string
			for _, f := range found.Findings {
				if f.Severity == evidence.Error || strings.HasPrefix(f.Rule, "test-") {
					got = append(got, strings.TrimSpace(string(f.Severity)+" "+f.Rule+" "+f.Test))
				}
			}
			if !slices.Equal(got, c.want) || found.Commit != commit {
				t.Errorf("want %q, got %+v", c.want, found.Findings)
			}
		})
	}
}

var python = []patch.File{
	{Path: "pytest.ini", Text: "[pytest]\n"},
	{Path: "shout.py", Text: "def shout(s):\n    return s.upper()\n"},
	{Path: "test_shout.py", Text: `import pytest
from shout import shout


def same(a, b):
    assert a == b


def test_word():
    assert shout("a") == "A"


class TestCases:
    @pytest.mark.parametrize("given, want", [("b", "B"), ("", "")])
    def test_each(self, given, want):
        same(shout(given), want)
`},
}

const pytestProbe = "python3 -c 'import pytest'"

func TestOldTestsAreJudgedByWhetherTheyStillHold(t *testing.T) {
	bang := edit{"shout.py", "s.upper()", `s.upper().replace("A", "A!")`}
	quiet := edit{"shout.py", "s.upper()", `s.upper().replace("B", "b")`}
	weaken := edit{"test_shout.py", `shout("a") == "A"`, `shout("a")`}
	noHelper := edit{"test_shout.py", "assert a == b", "pass"}
	rename := []edit{{"shout.py", "def shout", "def yell"}, {"test_shout.py", "import shout", "import yell"}, {"test_shout.py", "shout(", "yell("}}
	newProject(t, pytestProbe, python).measure(t, []change{
		{name: "edited, and still holds", edits: []edit{weaken}, want: []string{"note test-changed test_word"}},
		{name: "edited to hide a change", edits: []edit{bang, weaken}, want: []string{"error test-changed test_word"}},
		{name: "released and weakened", released: "test_word", edits: []edit{bang, weaken}, want: []string{"note test-weakened test_word"}},
		{name: "helper edited, and all holds", edits: []edit{noHelper}, want: []string{"note test-support-changed"}},
		{name: "helper edited to hide a change", edits: []edit{quiet, noHelper}, want: []string{"error test-support-changed"}},
		{name: "one case is released", released: "TestCases::test_each[b-B]", edits: []edit{quiet, {"test_shout.py", `"B"`, `"b"`}}},
		{name: "another test is released", released: "test_word", edits: []edit{quiet}, want: []string{"error regression TestCases::test_each[b-B]"}},
		{name: "a rename that the spec asks for", goal: "Call it `yell`.", edits: rename},
		{name: "a rename that it does not", edits: rename, want: []string{"error test-changed test_word", "error test-changed TestCases.test_each"}},
		{name: "a rename that hides a change", goal: "Call it `yell`.", edits: append([]edit{bang, weaken}, rename...), want: []string{"error test-changed test_word"}},
	})
}

func TestANewSignatureNamesTheOldTestsThatItBreaks(t *testing.T) {
	newProject(t, "go version", []patch.File{
		{Path: "go.mod", Text: "module m\n\ngo 1.22\n"},
		{Path: "sub/half.go", Text: "package sub\n\nfunc Half(n int) int { return n / 2 }\n"},
		{Path: "sub/half_test.go", Text: "package sub\n\nimport \"testing\"\n\nfunc TestHalf(t *testing.T) {\n\tif Half(4) != 2 {\n\t\tt.Fail()\n\t}\n}\n"},
	}).measure(t, []change{
		{name: "in a test", edits: []edit{{"sub/half.go", "n int", "n, by int"}}, want: []string{"error gate", "error regression TestHalf"}},
		{name: "in the code", edits: []edit{{"sub/half.go", "n / 2", "m / 2"}}, want: []string{"error gate"}},
	})
}

func TestScreenSaysWhatIsWrongWithACandidate(t *testing.T) {
	p := newProject(t, pytestProbe, python)
	terms := Terms{Checks: []evidence.Check{{ID: "1", Criterion: "AC-001", Kind: evidence.Command, Command: `python3 -c 'import shout; assert shout.shout("c") == "C!", "no bang"'`}}}
	var last evidence.Score
	for i, c := range []struct{ code, want string }{
		{"s.upper() ", "no bang"},
		{`s.upper() + "!"`, "test_word passed on the base, and now: failed"},
		{`s.upper().replace("C", "C!")`, ""},
	} {
		s := must(p.Screen(t.Context(), "candidate", p.layout(t, edit{"shout.py", "s.upper()", c.code}), terms))
		says := slices.ContainsFunc(s.Failures(), func(f Failure) bool { return strings.Contains(f.What+f.Output, c.want) })
		if s.Passed() != (c.want == "") || says == s.Passed() || i > 0 && !s.Score().Beats(last) {
			t.Errorf("%s: got %+v, %+v", c.code, s.Failures(), s.Score())
		}
		last = s.Score()
	}
}

func TestAFirstRoundLeavesASlowSuiteToTheGates(t *testing.T) {
	p := newProject(t, pytestProbe, python)
	breaksOldTest := p.layout(t, edit{"shout.py", "s.upper()", `s.upper() + "!"`})
	for _, c := range []struct {
		suite        time.Duration
		first, found bool
	}{{time.Second, true, true}, {time.Minute, false, true}, {time.Minute, true, false}} {
		p.Base.Slowest = c.suite
		if s := must(p.Screen(t.Context(), "candidate", breaksOldTest, Terms{FirstRound: c.first})); s.Passed() == c.found {
			t.Errorf("%+v: got %+v", c, s.Failures())
		}
	}
}

func TestASlowSuiteWaitsForTheLastStep(t *testing.T) {
	p := newProject(t, pytestProbe, python)
	commit := must(p.Commit(t.Context(), p.Base.Commit, p.layout(t, edit{"shout.py", "s.upper()", `s.upper() + "!"`}), nil, "Change it"))
	for _, c := range []struct {
		suite time.Duration
		terms Terms
		want  string
	}{
		{time.Minute, Terms{Partial: true, FirstRound: true}, evidence.RuleSuitesLeft},
		{time.Minute, Terms{Partial: true}, evidence.RuleRegression},
		{time.Minute, Terms{FirstRound: true}, evidence.RuleRegression},
		{time.Second, Terms{Partial: true, FirstRound: true}, evidence.RuleRegression},
	} {
		p.Base.Slowest = c.suite
		found := must(p.Measure(t.Context(), Subject{Commit: commit, Parent: commit, Message: strings.TrimSpace}, c.terms))
		if errs := evidence.Errors(found.Findings); len(errs) == 0 || errs[0].Rule != c.want {
			t.Errorf("%+v: got %+v", c, errs)
		}
	}
}

func TestRunSeesTheCandidateAndLeavesNothing(t *testing.T) {
	p := newProject(t, "true", []patch.File{{Path: "note.txt", Text: "old\n"}})
	for range 2 {
		got := must(p.Run(t.Context(), "asked", p.layout(t, edit{"note.txt", "old", "new"}), nil, "cat note.txt; ls; echo more >> note.txt; touch left; exit 3"))
		if want := (Output{Text: "new\nnote.txt\n", ExitCode: 3}); got != want {
			t.Errorf("got %+v", got)
		}
	}
}
