package cli_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"assay/agents/llm/llmtest"
)

func TestWhatIsSavedWhileARunWorksStaysAndIsMerged(t *testing.T) {
	const mine = "echo hello # mine\n"
	var made atomic.Pointer[machine]
	m := greetingMachine(t, func(call llmtest.Call) llmtest.Answer {
		if m := made.Load(); call.Role == "implementer" {
			m.write(filepath.Join(m.state("1").Worktree, "greet.sh"), mine)
			m.write(filepath.Join(m.state("1").Worktree, ".env"), "secret\n")
		}
		return answerFor(call, "greet.sh", "echo hello")
	})
	made.Store(m)
	report := m.assay(0, "run", "greet.md")
	worktree := m.state("1").Worktree
	if !strings.Contains(report, "The run left "+worktree) || m.read(worktree+"/greet.sh") != mine {
		t.Fatalf("got\n%s", report)
	}
	m.assay(0, "merge")
	m.assay(0, "clean", "--yes")
	if got := m.read("greet.sh") + m.read(worktree+"/.env") + m.sh("git ls-files .env"); got != mine+"secret\n" {
		t.Errorf("got %q", got)
	}
}

func TestDiscardNamesACommitWithThePersonsEdits(t *testing.T) {
	m := greetingMachine(t, func(call llmtest.Call) llmtest.Answer { return answerFor(call, "greet.sh", "echo hello") })
	m.assay(0, "run", "greet.md")
	worktree := m.state("1").Worktree
	m.write(worktree+"/mine", "mine\n")
	m.assay(0, "discard", "--yes")
	commit := regexp.MustCompile(`NAME (\w+)`).FindStringSubmatch(m.state("1").Stop.Message)[1]
	if got := m.sh("test ! -e '" + worktree + "'; git show " + commit + ":mine " + commit + ":greet.sh"); got != "mine\necho hello\n" {
		t.Errorf("got %q", got)
	}
}
