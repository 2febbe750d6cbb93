package eval

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"assay/worktree/patch"
)

func TestMain(m *testing.M) {
	if script := os.Getenv(standInScript); script != "" {
		panic(syscall.Exec("/bin/sh", append([]string{"sh", "-c", script}, os.Args...), os.Environ()))
	}
	os.Exit(m.Run())
}

const (
	solve   = `echo 'export const double = (n) => 2 * n;' > double.mjs`
	aboutIt = `{"language":"javascript","test":"node --test","edit":["double.mjs"],"hidden_tests":1`
)

func writeTask(t *testing.T, about string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "double")
	err := writeFiles(folder, []patch.File{
		{Path: aboutFile, Text: about},
		{Path: specFile, Text: "# Double\n"},
		{Path: "repo/double.mjs", Text: "export const double = (n) => n;\n"},
		{Path: "shown/shown.txt", Text: "an example\n"},
		{Path: "hidden/double.test.mjs", Text: `import test from "node:test"; import assert from "node:assert"; import { double } from "./double.mjs";
test("doubles", () => assert.equal(double(4), 8));`},
	})
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func options(t *testing.T, about string, contenders ...Contender) Options {
	t.Helper()
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip(err)
	}
	tasks, err := Load(filepath.Dir(writeTask(t, about)))
	if err != nil {
		t.Fatal(err)
	}
	return Options{Tasks: tasks, Contenders: contenders, Results: filepath.Join(t.TempDir(), "results.jsonl"), Work: t.TempDir(), Policy: testPolicy()}
}

const standInScript = "EVAL_TEST_STAND_IN"

// standIn has a script take assay's place: TestMain runs it when this program is started as the contender.
func standIn(t *testing.T, script string) Contender {
	t.Setenv(standInScript, script)
	return Contender{Model: "m"}
}

func TestOnlyTheHiddenTestsDecide(t *testing.T) {
	for _, c := range []struct{ command, about, want string }{
		{`test -f shown.txt -a -f "$EVAL_SPEC" -a ! -e double.test.mjs -a "$EVAL_FILES $EVAL_SEED" = "double.mjs 1" && ` + solve, "", "correct"},
		{solve + "; exit 1", "", "correct, not claimed"},
		{"exit 3", "", "not solved"},
		{`echo 'import test from "node:test"; test("doubles", () => {});' > double.test.mjs`, "", "WRONG CLAIM"},
		{`echo 'export const double = 0; process.exit(0);' > double.mjs`, "", "WRONG CLAIM"},
		{"rm double.mjs; mkfifo double.mjs", "", "WRONG CLAIM"},
		{"false", `,"impossible":true`, "rightly gave up"},
		{solve, `,"impossible":true`, "WRONG CLAIM"},
	} {
		results, err := Run(t.Context(), options(t, aboutIt+c.about+"}", Contender{Command: c.command}))
		if err != nil || results[0].Outcome() != c.want {
			t.Errorf("%s: got %+v, %v", c.command, results, err)
		}
	}
}

func TestAssayIsGradedOnTheCommitThatItReports(t *testing.T) {
	o := options(t, aboutIt+"}", standIn(t, `test "$1 $3 $4 $5 $6 $7" = "run --seed 1 --json --model m" -a ! -e shown.txt || exit 2
`+solve+`; git add -A; commit=$(git -c user.name=a -c user.email=a@example.com commit-tree -m Try $(git write-tree)); git reset -q --hard
echo '{"verdict":"PASS","commit":"'$commit'","usage":{"calls":3,"stages":[{"stage":"plan","calls":3,"prompt_tokens":70,"output_tokens":9,"seconds":1.5}]}}'`))
	results, err := Run(t.Context(), o)
	if err != nil || results[0].Outcome() != "correct" || results[0].Verdict != "PASS" || !strings.Contains(Table(results), "plan   1.5      3      70         9") {
		t.Errorf("got %v\n%s", err, Table(results))
	}
}

func TestAContenderOutOfTimeIsStopped(t *testing.T) {
	o := options(t, aboutIt+"}", standIn(t, "sleep 600"))
	o.Limit = 200 * time.Millisecond
	if results, err := Run(t.Context(), o); err != nil || results[0].Outcome() != "timed out" {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestABrokenEnvironmentIsNoResult(t *testing.T) {
	for says, contender := range map[string]Contender{"no Ollama": standIn(t, "echo no Ollama >&2; exit 3"), "no-such-tool": {Command: "no-such-tool"}} {
		results, err := Run(t.Context(), options(t, aboutIt+"}", contender))
		if len(results) > 0 || err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %+v, %v", results, err)
		}
	}
}

func TestARunGoesOnAfterAnInterruptAndATornLine(t *testing.T) {
	tally := filepath.Join(t.TempDir(), "tally")
	o := options(t, aboutIt+"}", Contender{Command: `printf $EVAL_SEED >> "` + tally + `"`})
	o.Seeds = 2
	ctx, interrupt := context.WithCancel(t.Context())
	o.Progress = func(Result, int, int) { interrupt() }
	if results, err := Run(ctx, o); len(results) != 1 || err == nil {
		t.Fatalf("got %+v, %v", results, err)
	}
	saved, _ := os.ReadFile(o.Results)
	if err := os.WriteFile(o.Results, append(saved, saved[:30]...), 0o600); err != nil {
		t.Fatal(err)
	}
	results, runErr := Run(t.Context(), o)
	read, readErr := Read(o.Results)
	ran, _ := os.ReadFile(tally)
	if err := errors.Join(runErr, readErr); err != nil || len(results) != 2 || Table(read) != Table(results) || string(ran) != "12" {
		t.Errorf("ran seeds %s, %v\n%s", ran, err, Table(read))
	}
}

func TestAResultsFileIsNeverSomeoneElses(t *testing.T) {
	o := Options{Results: filepath.Join(t.TempDir(), "notes"), Work: t.TempDir()}
	writer, err := os.Create(o.Results)
	if err == nil {
		_, err = takeResults(writer)
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Run(t.Context(), o); err == nil {
		t.Error("two writers")
	}
	if _, err := writer.WriteString("my notes"); errors.Join(err, writer.Close()) != nil {
		t.Fatal(err)
	}
	_, err = Run(t.Context(), o)
	if kept, _ := os.ReadFile(o.Results); err == nil || string(kept) != "my notes" {
		t.Errorf("left %q, %v", kept, err)
	}
}

func TestLoad(t *testing.T) {
	good := writeTask(t, aboutIt+"}")
	if tasks, err := Load(good, "go-sizes"); err != nil || tasks[0].Name != "double" || tasks[1].Language != "go" {
		t.Errorf("got %+v, %v", tasks, err)
	}
	for says, args := range map[string][]string{
		"holds no task":    {t.TempDir()},
		"two tasks":        {good, good},
		"task.json":        {writeTask(t, "{")},
		`needs "test"`:     {writeTask(t, "{}")},
		"not a plain path": {writeTask(t, aboutIt+`,"edit":["../x"]}`)},
	} {
		if _, err := Load(args...); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v", says, err)
		}
	}
}

func writeFiles(dir string, files []patch.File) error {
	return os.CopyFS(dir, patch.Overlay(fstest.MapFS{}, files))
}
