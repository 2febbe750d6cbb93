package cli_test

import (
	"fmt"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"assay/agents/llm/llmtest"
)

// BenchmarkRunOn20000Files is the whole command in a worktree that exists, with
// an instant model and project commands that do next to nothing.
func BenchmarkRunOn20000Files(b *testing.B) {
	const target = "pkg7/sub3/rate.py"
	m := newMachine(b, func(call llmtest.Call) llmtest.Answer {
		return answerFor(call, target, "def rate(n):\n    return n * 2")
	})
	m.write("README.md", "Notes.\n")
	m.write(target, "def rate(n):\n    return n\n")
	m.write(".assay/config.toml", "[gates]\nbuild = 'true'\nlint = 'test -f README.md'\n")
	for n := 3; n < 20000; n++ {
		m.write(fmt.Sprintf("pkg%d/sub%d/file%d.py", n%100, n/100%10, n), strings.Repeat(fmt.Sprintf("def work%d(n):\n    return n + %[1]d\n\n\n", n), 20))
	}
	m.sh("git add -A; git -c gc.auto=0 commit -qm Start; git gc -q")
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
