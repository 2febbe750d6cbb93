package cli_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"assay/agents/llm/llmtest"
	"assay/pipeline"
	"assay/pipeline/config"
	"assay/pipeline/run"
)

const (
	// dieInLane makes this test binary an assay that is killed after recording each event of one lane, the first time.
	dieInLane = "ASSAY_TEST_DIE_IN_LANE"
	// lanes is how many runs share the events, so that a resumed process gets some way before it dies.
	lanes = 4
	// eventsSeen lists the events of such a run, and eventsFatal those that it was killed after.
	eventsSeen, eventsFatal = "../seen", "../fatal"
)

func init() {
	lane, err := strconv.Atoi(os.Getenv(dieInLane))
	if err != nil {
		return
	}
	settings, _ := config.Load(".")
	service := pipeline.New(context.Background(), pipeline.Options{Dir: ".", Config: settings, Observe: func(state run.State, event run.Event) {
		name := eventName(state, event)
		if state.ID != "" && note(eventsSeen, name) && int(crc32.ChecksumIEEE([]byte(name))%lanes) == lane {
			note(eventsFatal, name)
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			time.Sleep(time.Minute)
		}
	}})
	var id string
	if os.Args[1] == "run" {
		id, err = service.Start(run.Request{Spec: os.Args[2]})
	} else if id, err = service.Find(""); err == nil {
		err = service.Do(id, run.Command{Kind: run.CommandKind(os.Args[1])})
	}
	if err == nil {
		_, err = service.Wait(id)
	}
	if err = errors.Join(err, service.Close()); err != nil {
		panic(err)
	}
	os.Exit(0)
}

// eventName tells an event from the others of its run, and stays the same when an interrupted stage records it again.
func eventName(state run.State, event run.Event) string {
	var fields map[string]json.RawMessage
	data, _ := json.Marshal(event)
	_ = json.Unmarshal(data, &fields)
	ended := slices.DeleteFunc(slices.Clone(state.Stages), func(s run.StageRun) bool { return s.Ending == nil })
	name := fmt.Sprint("after ", len(ended), " stages ", slices.Sorted(maps.Keys(fields)))
	if log := event.Log; log != nil {
		name += fmt.Sprintf(" %q %q %t", log.Label, log.Command, log.Done)
	}
	if event.Call != nil {
		name += " " + event.Call.Key
	}
	return name + "\n"
}

// note adds a line to a file, and reports whether it is new there.
func note(file, line string) bool {
	lines, _ := os.ReadFile(file)
	return !strings.Contains(string(lines), line) && os.WriteFile(file, append(lines, line...), 0o600) == nil
}

const greetSpec = "# Greeting\n\n## Build\n- Greet in `greet.sh`\n\n## Acceptance criteria\n- [ ] It says hello\n  check: `sh greet.sh | grep -qx hello`\n"

// greeter fails its first round. A reply depends on its prompt alone, as a seeded model's does.
func greeter(call llmtest.Call) llmtest.Answer {
	word := "goodbye"
	if strings.Contains(call.User, word) {
		word = "hello"
	}
	return answerFor(call, "greet.sh", "echo "+word)
}

// greetProject has work of the user's in every place that git keeps it.
func greetProject(t *testing.T, script func(llmtest.Call) llmtest.Answer) *machine {
	m := newMachine(t, script)
	m.write("../greet.md", greetSpec)
	m.sh(`echo 'Notes.' > README.md; echo 1 > staged; echo 1 > edited; mkdir .assay
		printf 'candidates = 1\n[gates]\nlint = "test -f README.md"\n' > .assay/config.toml
		git add -A; git commit -qm Start
		echo 2 > edited; git stash -q; echo 3 > edited; echo 3 > staged; git add staged; echo 3 > untracked`)
	return m
}

// usersWork is all that no run may change. A merge adds to the index and the files.
func (m *machine) usersWork(merged bool) string {
	script := "git status --porcelain; git stash list --format=%H; cat .git/HEAD .git/config edited staged untracked;"
	if !merged {
		script += "git rev-parse main; ls -A; cksum .git/index README.md"
	}
	return m.sh("export GIT_OPTIONAL_LOCKS=0;" + script)
}

// result is what a run comes to, without times and commit IDs.
func (m *machine) result() string {
	state := m.state("1")
	text := fmt.Sprintln(state.Status(), state.Table().Verdict, len(state.Table().Findings), state.Usage().Calls, state.Delivery.Tree)
	for _, row := range state.Table().Rows {
		text += fmt.Sprintln(row.Criterion.ID, row.Status, row.Origin, row.Reason)
	}
	return text + m.sh("git log --format='%T %s' main; git log --format='%T %s' "+state.Branch)
}

// nextCommand is what a person types to take the run on towards its merge.
func (m *machine) nextCommand() []string {
	switch state := m.state("1"); {
	case state.ID == "":
		m.sh("rm -rf .git/assay/runs")
		return []string{"run", "../greet.md"}
	case state.Status() == string(run.Finished):
		return []string{"merge"}
	case state.Status() == string(run.Merged):
		return nil
	}
	return []string{"resume"}
}

// finish takes a run to its merge, however often it dies on the way.
func (m *machine) finish(want, before string) {
	for args := m.nextCommand(); args != nil; args = m.nextCommand() {
		state := m.state("1")
		if state.Merging != nil {
			before = ""
		}
		if now := m.usersWork(false); before != "" && now != before {
			m.t.Fatalf("the user's work has changed from\n%s\nto\n%s\nand the run is %s", before, now, state.Status())
		}
		asked, command := len(m.server.Calls()), m.start("assay", args...)
		switch code := command.wait(); code {
		case -1:
			// A child that was forked and has yet to become its program still holds the journal's lock.
			m.await(func() bool { return !m.state("1").Live })
		case 0:
		default:
			m.t.Fatalf("assay %s: exit %d\n%s%s", args[0], code, &command.stdout, &command.stderr)
		}
		m.repeatsNoCall(state, asked)
	}
	if got := m.result(); got != want {
		m.t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// repeatsNoCall looks, in the calls after the first few, for one that a state had recorded.
func (m *machine) repeatsNoCall(state run.State, first int) {
	for _, finished := range state.Calls {
		prompt := m.read(finished.Prompt)
		if slices.ContainsFunc(m.server.Calls()[first:], func(c llmtest.Call) bool {
			return c.Role == finished.Role && strings.Contains(prompt, c.User+"\n===== reply")
		}) {
			m.t.Errorf("the call %s was made again", finished.Key)
		}
	}
}

func TestAKilledRunResumesToTheSameResult(t *testing.T) {
	t.Parallel()
	whole := greetProject(t, greeter)
	whole.env = append(whole.env, dieInLane+"=-1")
	whole.assay(0, "run", "../greet.md")
	whole.assay(0, "merge")
	want := whole.result()
	if !slices.ContainsFunc(whole.state("1").Stages, func(s run.StageRun) bool { return s.Round == 2 }) {
		t.Fatalf("the first round did not fail:\n%s", want)
	}
	// Two events come before the run has an ID.
	events := whole.read(eventsSeen)
	if named, recorded := strings.Count(events, "\n"), strings.Count(whole.read(".git/assay/runs/1/journal.jsonl"), "\n")-2; named != recorded {
		t.Fatalf("%d events share %d names:\n%s", recorded, named, events)
	}

	fatal := ""
	for lane := range lanes {
		m := greetProject(t, greeter)
		m.env = append(m.env, fmt.Sprint(dieInLane, "=", lane))
		kept := m.usersWork(true)
		m.finish(want, m.usersWork(false))
		if now := m.usersWork(true); now != kept {
			t.Errorf("the user's work has changed from\n%s\nto\n%s", kept, now)
		}
		fatal += m.read(eventsFatal)
	}
	for event := range strings.Lines(events) {
		if !strings.Contains(fatal, event) {
			t.Errorf("no run was killed %s", event)
		}
	}
}

// cutLastEvent leaves a journal as a kill just before its last event would.
func (m *machine) cutLastEvent() {
	const journal = ".git/assay/runs/1/journal.jsonl"
	text := strings.TrimSuffix(m.read(journal), "\n")
	m.write(journal, text[:strings.LastIndexByte(text, '\n')+1])
}

func TestAMergeKilledAfterTheTargetMovedIsNotMadeTwice(t *testing.T) {
	for _, command := range []string{"resume", "merge"} {
		m := greetProject(t, greeter)
		m.assay(0, "run", "../greet.md")
		m.sh("echo 1 > before; git add before; git commit -qm Before before")
		m.assay(0, "merge")
		m.cutLastEvent()
		m.sh("echo 'echo changed since' > greet.sh; git commit -qm After greet.sh")
		m.assay(0, command)
		if got := m.state("1").Status() + "\n" + m.sh("git log --format=%s"); got != "merged\nAfter\nWrite it\nBefore\nStart\n" {
			t.Errorf("%s: got\n%s", command, got)
		}
	}
}

func TestWhatAKilledCommandLeftIsNotTakenForAPersonsWork(t *testing.T) {
	m := greetProject(t, greeter)
	m.write(".assay/config.toml", "[gates]\nlint = 'echo junk | tee junk >> README.md; rm -r .assay/*; echo ready; sleep 60'\n")
	command := m.start("assay", "run", "../greet.md")
	m.await(func() bool {
		logs := m.state("1").Logs
		return len(logs) > 0 && strings.Contains(m.read(logs[0].Path), "ready")
	})
	m.check(command.Process.Kill())
	command.wait()
	m.write(filepath.Join(m.state("1").Worktree, "mine"), "mine\n")
	m.sh("git checkout -q .assay")
	m.assay(0, "resume")
	if got := m.sh("git diff --name-only main assay/1-greeting; git grep -l junk assay/1-greeting || true"); got != "README.md\ngreet.sh\nmine\n" {
		t.Errorf("got\n%s", got)
	}
}

func TestCtrlCPrintsTheTableAndKeepsEdits(t *testing.T) {
	var interrupted atomic.Bool
	m := greetProject(t, func(call llmtest.Call) llmtest.Answer {
		answer := greeter(call)
		answer.Hang = call.Role == "reviewer" && !interrupted.Load()
		return answer
	})
	command := m.start("assay", "run", "../greet.md", "--json")
	m.await(func() bool {
		return slices.ContainsFunc(m.server.Calls(), func(c llmtest.Call) bool { return c.Role == "reviewer" })
	})
	if out := m.assay(0, "runs"); !strings.Contains(out, "running") {
		t.Errorf("runs printed\n%s", out)
	}
	m.assay(3, "resume")
	watcher := m.start("sh", "-c", "exec assay watch 2>../watched")
	m.await(func() bool { return strings.Contains(m.sh("cat ../watched || true"), "reviewer") })
	m.write(filepath.Join(m.state("1").Worktree, "mine"), "mine\n")
	interrupted.Store(true)
	m.check(command.Process.Signal(os.Interrupt))
	if code := command.wait(); code != 130 || !strings.Contains(command.stdout.String(), `"status": "interrupted"`) {
		t.Fatalf("exit %d\n%s", code, &command.stdout)
	}
	m.expect(130, watcher)
	m.assay(0, "resume")
	m.sh("git cat-file -e assay/1-greeting:mine")
}

func TestARunOutlastsAFullDiskAndADyingServer(t *testing.T) {
	whole := greetProject(t, greeter)
	whole.assay(0, "run", "../greet.md")
	blocks := len(whole.read(".git/assay/runs/1/journal.jsonl")) / 512
	whole.assay(0, "merge")
	want := whole.result()

	// A limit on the size of files fails a write half way, as a full disk does.
	m, args := greetProject(t, greeter), "run ../greet.md"
	for limit := blocks / 4; limit < blocks; limit, args = limit+blocks/4, "resume" {
		state, asked := m.state("1"), len(m.server.Calls())
		command := m.start("sh", "-c", fmt.Sprintf("ulimit -f %d; exec assay %s --json", limit, args))
		if command.wait() != 3 || !strings.Contains(command.stderr.String(), "assay resume") {
			t.Fatalf("with %d blocks:\n%s%s", limit, &command.stdout, &command.stderr)
		}
		m.repeatsNoCall(state, asked)
	}
	m.finish(want, "")

	var answers atomic.Int64
	m, args = greetProject(t, func(call llmtest.Call) llmtest.Answer {
		answer := greeter(call)
		answer.Cut = answers.Add(-1) < 0
		return answer
	}), "run ../greet.md"
	for range whole.state("1").Usage().Calls - 1 {
		answers.Store(1)
		m.assay(3, strings.Fields(args)...)
		args = "resume"
	}
	answers.Store(1)
	m.finish(want, "")
}
