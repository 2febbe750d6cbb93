package cli_test

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

// Go initialises packages in an order that follows their imports, so a new import can undo this.
func TestASandboxedCommandDoesNotWaitForTheSyntaxColours(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux does assay enter the sandbox itself")
	}
	child := &exec.Cmd{Path: "/proc/self/exe", Args: []string{"assay-sandbox", "not a job"}, Env: []string{"GODEBUG=inittrace=1"}}
	out, _ := child.CombinedOutput()
	if trace := string(out); !strings.Contains(trace, "init os ") || !strings.Contains(trace, "enter the sandbox") || strings.Contains(trace, "chroma/v2/") {
		t.Errorf("it printed\n%s", out)
	}
}

func BenchmarkStart(b *testing.B) {
	m := newMachine(b, nil)
	for _, flag := range []string{"--version", "--help"} {
		b.Run(flag, func(b *testing.B) {
			for b.Loop() {
				m.assay(0, flag)
			}
		})
	}
}
