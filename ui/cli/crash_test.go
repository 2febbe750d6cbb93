package cli_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"assay/pipeline/journal"
	"assay/pipeline/run"
)

var kills = flag.Int("kills", 6, "how often TestKillsAtRandomLoseNothing kills assay")

// killsInAPhase is how often one run, and then its merge, is killed before it may finish.
const killsInAPhase = 3

// latest is the newest run, or the zero State.
func (m *machine) latest() run.State {
	id, err := journal.In(m.path(".git")).Find("")
	if err != nil {
		return run.State{}
	}
	return m.state(id)
}

// killSoon kills a command some way into one of its next stages, and half the time its children too, as a power cut would.
// It reports whether the command was still running.
func (m *machine) killSoon(random *rand.Rand, stages int, args ...string) bool {
	until := len(m.latest().Stages) + random.IntN(stages+1)
	share, withChildren := random.Float64(), random.IntN(2) == 0
	// A stage is some dozens of short processes, so the time of one gives its scale on any machine.
	began := time.Now()
	m.sh("git rev-parse HEAD")
	delay := time.Duration(25 * share * float64(time.Since(began)))
	command := m.start("assay", args...)
	ended := make(chan int, 1)
	go func() { ended <- command.wait() }()
	m.await(func() bool { return len(ended) > 0 || len(m.latest().Stages) >= until })
	time.Sleep(delay)
	// A stopped process reaps no child, so their numbers stay theirs.
	if withChildren && command.Process.Signal(syscall.SIGSTOP) == nil {
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", command.Process.Pid))
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for child := range strings.FieldsSeq(string(children)) {
				if pid, err := strconv.Atoi(child); err == nil {
					_ = syscall.Kill(pid, syscall.SIGKILL)
				}
			}
		}
	}
	_ = command.Process.Kill()
	code := <-ended
	if code > 0 {
		m.t.Fatalf("assay %s: exit %d\n%s%s", args[0], code, &command.stdout, &command.stderr)
	}
	m.await(func() bool { return !m.latest().Live })
	return code < 0
}

// reach takes the latest run to a status with the commands that a person would type.
func (m *machine) reach(status run.StopKind, random *rand.Rand, stages int, first ...string) (killed int) {
	for state := m.latest(); state.Status() != string(status) || state.ID == ""; state = m.latest() {
		args := []string{"resume"}
		if state.ID == "" || state.Status() == string(run.Finished) {
			args = first
		}
		if killed == killsInAPhase {
			m.assay(0, args...)
		} else if m.killSoon(random, stages, args...) {
			killed++
			for _, last := range m.latest().Stages[max(0, len(m.latest().Stages)-1):] {
				m.t.Log("killed on the way to", status, "at", last.Stage)
			}
		}
	}
	return killed
}

func TestKillsAtRandomLoseNothing(t *testing.T) {
	t.Parallel()
	for seed, killed := uint64(1), 0; killed < *kills && !t.Failed(); seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m, random, temp := greetProject(t, greeter), rand.New(rand.NewPCG(1, seed)), t.TempDir()
			m.env = append(m.env, "TMPDIR="+temp)
			m.sh(`mkdir .git/hooks; printf '#!/bin/sh\ngit diff --cached --check\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)
			work := m.usersWork(true)
			killed += m.reach(run.Finished, random, 7, "run", "../greet.md")
			m.write(m.latest().Worktree+"/mine", "mine\n")
			m.sh("echo later > later; git add later; git commit -qm Later later")
			killed += m.reach(run.Merged, random, 5, "merge")

			if now := m.usersWork(true); now != work {
				t.Errorf("the user's work has changed from\n%s\nto\n%s", work, now)
			}
			m.prints("git log --format=%s; git diff --name-status HEAD~ HEAD; cat greet.sh mine later", "Write it\nLater\nStart\nM\tREADME.md\nA\tgreet.sh\nA\tmine\necho hello\nmine\nlater\n")
			m.assay(0, "clean", "--yes")
			m.prints(`git fsck --no-dangling --no-progress; find .git -name '*.lock'; git worktree list | tail -n +2; git branch --list 'assay/*'
				git ls-files --others --ignored --exclude-standard`, "")
			// The last process that needed a folder swept those before it.
			if left, _ := os.ReadDir(temp); len(left) > 2 {
				t.Errorf("the temporary directory holds %v", left)
			}
		})
	}
}
