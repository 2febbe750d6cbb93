package eval

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"assay/pipeline/lang"
	"assay/specs"
	"assay/worktree/patch"
	"assay/worktree/proc"
)

// testPolicy confines the tests wherever this machine can.
func testPolicy() proc.Policy { return proc.Policy{Off: proc.Probe().Level == "none"} }

// warmCache is a cache folder whose Go build cache is the one that built this
// test, so that the standard library is not compiled again.
func warmCache(t *testing.T) (cache string, policy proc.Policy) {
	cache, policy = t.TempDir(), testPolicy()
	out, err := exec.Command("go", "env", "GOCACHE").Output()
	if built := strings.TrimSpace(string(out)); err == nil && os.Symlink(built, cache+"/go-build") == nil {
		policy.Writable = []string{built}
	}
	return cache, policy
}

func solution(t *testing.T, task Task) []patch.File {
	data, _ := suite.ReadFile("suite/" + task.Name + ".txtar")
	files, err := txtar.FS(txtar.Parse(data))
	if err != nil {
		t.Fatal(err)
	}
	answer, err := readFolder(files, "solution")
	if err != nil || len(answer) != len(task.Edit) || len(task.edited(patch.Overlay(os.DirFS(t.TempDir()), answer))) != len(answer) {
		t.Fatalf("the solution should be exactly the files to edit (%v)", err)
	}
	return answer
}

func TestEachBuiltinTaskIsSolvedByItsSolutionAndNotBefore(t *testing.T) {
	tasks, err := Load()
	if err != nil || len(tasks) < 12 {
		t.Fatalf("%d tasks, %v", len(tasks), err)
	}
	cache, policy := warmCache(t)
	for _, task := range tasks {
		t.Run(task.Name, func(t *testing.T) {
			t.Parallel()
			g := grader{work: t.TempDir(), cache: cache, policy: policy}
			if err := g.gradable(t.Context(), task); err != nil {
				t.Skip(err)
			}
			var log strings.Builder
			if _, all, err := g.grade(t.Context(), task, nil, &log); err != nil || all {
				t.Errorf("untouched: all %v, %v\n%s", all, err, &log)
			}
			want := task.HiddenTests - count(task.Impossible)
			log.Reset()
			if passed, all, err := g.grade(t.Context(), task, solution(t, task), &log); err != nil || passed != want || all == task.Impossible {
				t.Errorf("solved: %d of %d passed, all %v, %v\n%s", passed, want, all, err, &log)
			}
		})
	}
}

func TestEachBuiltinSpecCompilesWithNoModel(t *testing.T) {
	prose := map[string]bool{"go-recent-cache": true, "python-retry": true, "javascript-free-slots": true}
	tasks, _ := Load()
	book, _ := specs.NewRulebook("", lang.Known{})
	for _, task := range tasks {
		contract, err := specs.Compile(specs.Document{Name: specFile, Text: task.spec}, book)
		if err != nil || len(contract.Criteria) != strings.Count(task.spec, "- [ ]") {
			t.Errorf("%s: %d criteria, %v", task.Name, len(contract.Criteria), err)
		}
		for _, criterion := range contract.Criteria {
			if (criterion.Check == "none") != prose[task.Name] {
				t.Errorf("%s: %q has check %s", task.Name, criterion.Text, criterion.Check)
			}
		}
	}
}
