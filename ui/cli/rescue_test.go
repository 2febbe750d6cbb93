package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	"assay/agents/llm/llmtest"
)

func TestAFileSavedWhileTheModelWritesIsKept(t *testing.T) {
	var made atomic.Pointer[machine]
	m := greetingMachine(t, func(call llmtest.Call) llmtest.Answer {
		if call.Role == "implementer" {
			time.Sleep(50 * time.Millisecond)
			if err := os.WriteFile(filepath.Join(made.Load().state("1").Worktree, "greet.sh"), []byte("echo mine\n"), 0o600); err != nil {
				t.Error(err)
			}
		}
		return answerFor(call, "greet.sh", "echo hello")
	})
	made.Store(m)
	report := m.assay(0, "run", "greet.md")
	kept := regexp.MustCompile(`greet.sh was changed in the worktree.* kept as (.*)\.\n`).FindStringSubmatch(report)
	if kept == nil {
		t.Fatalf("the report says nothing of it:\n%s", report)
	}
	m.assay(0, "merge")
	m.assay(0, "clean", "--yes")
	if got := m.read(kept[1]) + m.sh("sh greet.sh"); got != "echo mine\nhello\n" {
		t.Errorf("got %q", got)
	}
}
