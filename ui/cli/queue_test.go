package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assay/agents/llm/llmtest"
	"assay/pipeline/evidence"
)

const queued = 16

var partNumber = regexp.MustCompile(`part(\d+)\.sh`)

// queueProject has a spec for each of its scripts, and names the specs.
func queueProject(t *testing.T) (m *machine, specs []string) {
	m = newMachine(t, func(call llmtest.Call) llmtest.Answer {
		part := partNumber.FindStringSubmatch(call.User)
		return answerFor(call, part[0], "echo done")
	})
	m.sh("echo 'Notes.' > README.md; git add -A; git commit -qm Start")
	for n := 1; n <= queued; n++ {
		specs = append(specs, fmt.Sprintf("../part%d.md", n))
		m.write(specs[n-1], fmt.Sprintf("# Part %d\n\n## Build\n- Write `part%[1]d.sh`\n\n## Acceptance criteria\n- [ ] It ends\n  check: `sleep 600 >/dev/null 2>&1 & sh part%[1]d.sh | grep -qx done`\n", n))
	}
	return m, specs
}

func TestSixteenRunsInOneProcessMergeInTurn(t *testing.T) {
	m, specs := queueProject(t)
	m.assay(0, append([]string{"run"}, specs...)...)
	m.lostNothing()
	for n := range queued {
		m.assay(0, "merge", fmt.Sprint(n+1))
	}
	m.mergedAll()
}

func TestSixteenProcessesShareARepository(t *testing.T) {
	m, specs := queueProject(t)
	together := func(args func(n int) []string) {
		var all []*process
		for n := range queued {
			all = append(all, m.start("assay", args(n)...))
		}
		for _, p := range all {
			m.expect(0, p)
		}
	}
	together(func(n int) []string { return []string{"run", specs[n]} })
	m.lostNothing()
	together(func(n int) []string { return []string{"merge", fmt.Sprint(n + 1)} })
	m.mergedAll()
}

// lostNothing requires that each run passed, and that the journals hold every call and the end of all that began.
func (m *machine) lostNothing() {
	calls := 0
	for n := 1; n <= queued; n++ {
		state := m.state(fmt.Sprint(n))
		calls += len(state.Calls)
		text := m.read(fmt.Sprintf(".git/assay/runs/%d/journal.jsonl", n))
		if state.Table().Verdict != evidence.Pass || strings.Count(text, `"began":`) != strings.Count(text, `"ended":`) || strings.Count(text, `"done":true`) != len(state.Logs) {
			m.t.Errorf("run %d:\n%s", n, text)
		}
		if tip := m.sh("git rev-parse " + state.Branch); tip != state.Delivery.Commit+"\n" {
			m.t.Errorf("%s is at %s", state.Branch, tip)
		}
	}
	if made := len(m.server.Calls()); made != calls {
		m.t.Errorf("%d calls were made, and %d recorded", made, calls)
	}
}

func (m *machine) mergedAll() {
	readme := m.read("README.md")
	for n := 1; n <= queued; n++ {
		if m.sh(fmt.Sprintf("sh part%d.sh", n)) != "done\n" || strings.Count(readme, fmt.Sprintf("## Part %d\n", n)) != 1 {
			m.t.Errorf("part %d is lost:\n%s", n, readme)
		}
	}
	if got := m.sh("git status --porcelain; git rev-list --count main"); got != fmt.Sprintln(queued+1) || strings.Contains(readme, "<<<") {
		m.t.Errorf("got\n%s%s", got, readme)
	}
	// Only Linux shows where each process works.
	folders, _ := filepath.Glob("/proc/[0-9]*/cwd")
	m.await(func() bool {
		return !slices.ContainsFunc(folders, func(link string) bool {
			dir, _ := os.Readlink(link)
			return strings.HasPrefix(dir, filepath.Dir(m.dir)+"/")
		})
	})
	m.assay(0, "clean", "--yes")
	if left := m.sh("git branch --format='%(refname:short)'; git worktree list | wc -l | tr -d ' '; find ../.state -type f"); left != "main\n1\n" {
		m.t.Errorf("clean left\n%s", left)
	}
}

func TestExampleTestsOfTwoRunsBothSurviveTheirMerges(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("node is not installed")
	}
	m := newMachine(t, func(call llmtest.Call) llmtest.Answer {
		if strings.Contains(call.User, "`triple(2)`") || strings.Contains(call.User, "triple(n)") {
			return answerFor(call, "math.js", "export function triple(n) {\n  return n * 3;\n}")
		}
		return answerFor(call, "math.js", "export function double(n) {\n  return n * 2;\n}")
	})
	m.write("package.json", `{"type": "module", "scripts": {"test": "node --test"}}`)
	m.write("math.js", "export function same(n) {\n  return n;\n}\n")
	m.sh("git add -A; git commit -qm Start")
	for name, want := range map[string]int{"double": 4, "triple": 6} {
		m.write("../"+name+".md", fmt.Sprintf("# %s\n\n## Build\n- `%[1]s(n)` in `math.js`\n\n## Acceptance criteria\n- [ ] `%[1]s(2)` returns `%d`\n", name, want))
	}
	m.assay(0, "run", "../double.md", "../triple.md")
	m.assay(0, "merge", "double")
	m.assay(0, "merge", "triple")
	if out := m.sh("node --test --test-reporter=tap; grep -c function math.js"); !strings.Contains(out, "# pass 2\n") || !strings.HasSuffix(out, "\n3\n") {
		t.Errorf("got\n%s", out)
	}
}

func TestACommitOnTheBranchOfARunningRunIsKept(t *testing.T) {
	committed := make(chan struct{})
	m := greetProject(t, func(call llmtest.Call) llmtest.Answer {
		if call.Role == "documenter" {
			select {
			case <-committed:
			case <-t.Context().Done():
			}
		}
		return greeter(call)
	})
	command := m.start("assay", "run", "../greet.md")
	m.await(func() bool {
		return slices.ContainsFunc(m.server.Calls(), func(c llmtest.Call) bool { return c.Role == "documenter" })
	})
	m.sh(`git worktree add -q ../mine assay/1-greeting; cd ../mine; echo mine > mine; git add mine; git commit -qm Mine; git switch -q --detach`)
	close(committed)
	m.expect(0, command)
	if got := m.sh("git merge-base --is-ancestor $(git -C ../mine rev-parse HEAD) assay/1-greeting; git diff --name-only main assay/1-greeting"); got != "README.md\ngreet.sh\nmine\n" {
		t.Errorf("got\n%s", got)
	}
}
