package cli_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"assay/agents/llm/llmtest"
	"assay/worktree"
	"assay/worktree/patch"
)

// BenchmarkRunOn20000Files is the whole command in a worktree that exists, with
// an instant model and project commands that do next to nothing.
func BenchmarkRunOn20000Files(b *testing.B) {
	const target = "pkg7/sub3/rate.py"
	m := newMachine(b, func(call llmtest.Call) llmtest.Answer {
		return answerFor(call, target, "def rate(n):\n    return n * 2")
	})
	all := []patch.File{
		{Path: "README.md", Text: "Notes.\n"}, {Path: target, Text: "def rate(n):\n    return n\n"},
		{Path: ".assay/config.toml", Text: "[gates]\nbuild = 'true'\nlint = 'test -f README.md'\n"},
	}
	for n := len(all); n < 20000; n++ {
		text := strings.Repeat(fmt.Sprintf("def work%d(n):\n    return n + %[1]d\n\n\n", n), 20)
		all = append(all, patch.File{Path: fmt.Sprintf("pkg%d/sub%d/file%d.py", n%100, n/100%10, n), Text: text})
	}
	m.check(os.RemoveAll(m.dir))
	_, err := worktree.Create(b.Context(), m.dir, all)
	m.check(err)
	m.write("../rate.md", "# Rates\n\n## Build\n- Double the result of `rate(n)`\n\n## Acceptance criteria\n- [ ] It doubles\n  check: `grep -qF 'n * 2' "+target+"`\n")
	m.assay(0, "run", "../rate.md")

	var peak int64
	for b.Loop() {
		p := m.start("assay", "run", "../rate.md")
		m.expect(0, p)
		peak = max(peak, peakMemory(p))
	}
	b.ReportMetric(float64(peak)/1e6, "peak-MB")
}

func peakMemory(p *process) int64 {
	usage, _ := p.ProcessState.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return usage.Maxrss
	}
	return usage.Maxrss << 10
}

// BenchmarkList1000Runs is the whole command.
func BenchmarkList1000Runs(b *testing.B) {
	m := newMachine(b, greeter)
	m.write("../greet.md", greetSpec)
	m.assay(0, "run", "../greet.md")
	for n := 2; n <= 1000; n++ {
		for _, name := range []string{"journal.jsonl", "summary.json"} {
			m.write(fmt.Sprintf(".git/assay/runs/%d/%s", n, name), m.read(".git/assay/runs/1/"+name))
		}
	}
	for b.Loop() {
		if out := m.assay(0, "runs"); strings.Count(out, "PASS") != 1000 {
			b.Fatal(out)
		}
	}
}
