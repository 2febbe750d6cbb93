package eval

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/worktree/patch"
)

// history makes a repository whose last three commits bring a test with its code, a test that passed before, and no test.
func history(t *testing.T) (dir string, o Options) {
	dir = t.TempDir()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	cmd := exec.Command("sh", "-ec", `save() { git add -A; git -c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm "$1"; }
		git init -q; mkdir .assay tests; echo 'gates.tests = "sh tests/all.sh"' >.assay/config.toml
		echo 'echo $1' >double.sh; echo : >tests/all.sh; save Start
		echo 'echo $((2 * $1)) # the answer' >double.sh; echo '[ $(sh double.sh 4) = 8 ]' >tests/all.sh; save 'Double numbers'; git tag wanted
		echo '#' >>double.sh; echo '#' >>tests/all.sh; save Comment
		echo '#' >>double.sh; save Again`)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return dir, Options{Results: filepath.Join(t.TempDir(), "results.jsonl"), Work: t.TempDir(), Policy: testPolicy()}
}

// blind fails if the answer is in any object of the repository, or in any file that the evaluation keeps.
const blind = `! git cat-file --batch-all-objects --batch | grep -aq 'the answe[r]' && ! grep -rqs 'the answe[r]' ../.. && `

func outcomes(t *testing.T, o Options, commands ...string) (got []string) {
	for _, command := range commands {
		o.Contenders = append(o.Contenders, Contender{Command: command})
	}
	results, err := Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range results {
		got = append(got, result.Outcome())
	}
	return got
}

func TestACommitIsATask(t *testing.T) {
	dir, o := history(t)
	load := func(commit string) {
		folder := t.TempDir()
		about := `{"git": "` + dir + `", "commit": "` + commit + `", "tests": ["tests/all.sh"]}`
		err := writeFiles(folder, []patch.File{{Path: aboutFile, Text: about}, {Path: specFile, Text: "# Double\n"}})
		if err == nil {
			o.Tasks, err = Load(folder)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	load("wanted")
	got := outcomes(t, o, blind+`! grep -q double tests/all.sh && echo 'expr $1 + $1' >double.sh`, "echo true >tests/all.sh")
	if strings.Join(got, ", ") != "correct, WRONG CLAIM" {
		t.Errorf("got %q", got)
	}
	load("HEAD~1")
	if _, err := Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), "pass on the parent too") {
		t.Errorf("got %v", err)
	}
}

func TestHistoryTakesCommitsThatGoFromRedToGreen(t *testing.T) {
	dir, o := history(t)
	var said []string
	var err error
	if o.Tasks, err = History(t.Context(), o, dir, 5, func(line string) { said = append(said, line) }); err != nil || len(o.Tasks) != 1 || len(said) != 2 {
		t.Fatalf("got %d tasks, %v, after %q", len(o.Tasks), err, said)
	}
	const given = `grep -q 'Double numbers' "$EVAL_SPEC" && grep -q 'check:.*sh tests/all.sh' "$EVAL_SPEC" && ! sh tests/all.sh && [ "$EVAL_FILES" = double.sh ] && `
	if got := outcomes(t, o, blind+given+`echo 'expr $1 + $1' >double.sh`); strings.Join(got, "") != "correct" {
		t.Errorf("got %q", got)
	}
	if kept, _ := os.ReadFile(filepath.Join(dir, "double.sh")); !strings.Contains(string(kept), "the answer") {
		t.Errorf("the user's file holds %q", kept)
	}
}
