package proc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain lets the test binary play the programs that the tests need.
func TestMain(m *testing.M) {
	switch os.Getenv("PROC_PART") {
	case "dial":
		os.Exit(dial(os.Args[1], os.Args[2]))
	case "serve":
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			os.Exit(1)
		}
		os.Exit(dial("tcp", listener.Addr().String()))
	case "assay":
		_, _ = Run(context.Background(), Command{Shell: os.Args[1], Output: os.Stdout, Policy: Policy{Off: Probe().Level == "none", Writable: []string{"."}}})
		os.Exit(0)
	}
	os.Exit(m.Run())
}

func dial(network, address string) int {
	if _, err := net.Dial(network, address); err != nil {
		fmt.Println(err)
		return 1
	}
	return 0
}

// bench is a worktree under one sandbox.
type bench struct {
	*testing.T
	box sandbox
	Command
}

// eachSandbox runs a test under every sandbox that works here and confines what.
func eachSandbox(t *testing.T, what string, test func(b *bench)) {
	for i, box := range append(candidates(), unconfined) {
		t.Run(fmt.Sprint(i, box.Level), func(t *testing.T) {
			if !strings.Contains(strings.Join(box.Confined, "\n"), what) || !box.works() {
				t.Skip("this sandbox is absent, or does not confine that")
			}
			dir := t.TempDir()
			test(&bench{T: t, box: box, Command: Command{Dir: dir, Timeout: 2 * time.Minute, Policy: Policy{Writable: []string{dir}}}})
		})
	}
}

func (b *bench) run(shell string) (Exit, string) {
	b.Helper()
	var output strings.Builder
	b.Shell, b.Output = shell, &output
	exit, err := b.box.run(b.Context(), b.Command)
	if err != nil {
		b.Fatal(err)
	}
	return exit, output.String()
}

func (b *bench) expect(works bool, shell string) string {
	b.Helper()
	exit, output := b.run(shell)
	if (exit.Code == 0) != works {
		b.Errorf("%s: exit %d, want success to be %v\n%s", shell, exit.Code, works, output)
	}
	return output
}

func write(t testing.TB, text string, parts ...string) string {
	t.Helper()
	path := filepath.Join(parts...)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOutputIsExactAndInOrder(t *testing.T) {
	eachSandbox(t, ofLimits, func(b *bench) {
		exit, output := b.run(`cat; echo one; echo two >&2; printf 'three\377' >/dev/stdout; exit 7`)
		if exit.Code != 7 || output != "one\ntwo\nthree\377" {
			b.Errorf("got %+v, %q", exit, output)
		}
		if exit, output = b.run(`kill -TERM $$`); exit.Code != 143 || output != "" {
			b.Errorf("after a signal got %+v, %q", exit, output)
		}
	})
}

func TestLimits(t *testing.T) {
	eachSandbox(t, ofLimits, func(b *bench) {
		b.Policy.Output = 1000
		if exit, output := b.run("yes"); !exit.OverLimit || exit.Code == 0 || len(output) != 1000 {
			b.Errorf("got %+v and %d bytes", exit, len(output))
		}
		b.Timeout = 50 * time.Millisecond
		if exit, _ := b.run("trap '' TERM; sleep 600"); !exit.TimedOut || exit.Code == 0 {
			b.Errorf("got %+v", exit)
		}
	})
}

type slowWriter struct{ bytes int }

func (w *slowWriter) Write(p []byte) (int, error) {
	time.Sleep(straggle + 50*time.Millisecond)
	w.bytes += len(p)
	return len(p), nil
}

func TestSlowReaderLosesNothing(t *testing.T) {
	var output slowWriter
	_, err := Run(t.Context(), Command{Shell: "echo; sleep 0.02; head -c 15000 /dev/zero", Output: &output, Policy: Policy{Off: true}})
	if err != nil || output.bytes != 15001 {
		t.Errorf("got %d bytes, %v", output.bytes, err)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if exit, err := Run(ctx, Command{Shell: "sleep 600", Policy: Policy{Off: true}}); err == nil || exit.TimedOut {
		t.Errorf("got %+v, %v", exit, err)
	}
}

// heldPipe makes a named pipe in dir, and returns a wait for the end of every
// process that has opened it for writing.
func heldPipe(t *testing.T, dir string) (wait func()) {
	path := filepath.Join(dir, "held")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	closed := make(chan error, 1)
	go func() { _, err := os.ReadFile(path); closed <- err }()
	return func() {
		select {
		case <-closed:
		case <-time.After(20 * time.Second):
			t.Error("a process was left behind")
		}
	}
}

func TestNoProcessIsLeft(t *testing.T) {
	eachSandbox(t, ofLimits, func(b *bench) {
		defer heldPipe(b.T, b.Dir)()
		b.expect(true, "exec 3>held; sleep 30 &")
	})
	eachSandbox(t, ofDetached, func(b *bench) {
		defer heldPipe(b.T, b.Dir)()
		b.expect(true, "exec 3>held; setsid sh -c 'sleep 30 &'")
	})
}

func TestNoProcessOutlivesAssay(t *testing.T) {
	self, _ := os.Executable()
	assay := exec.Command(self, "exec 3>held; sleep 30 & echo ready; wait")
	assay.Dir, assay.Env = t.TempDir(), append(os.Environ(), "PROC_PART=assay")
	defer heldPipe(t, assay.Dir)()
	output, _ := assay.StdoutPipe()
	if err := assay.Start(); err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(output).ReadString('\n'); line != "ready\n" {
		t.Errorf("got %q, %v", line, err)
	}
	_ = assay.Process.Kill()
	_ = assay.Wait()
}

func TestDaemonStopsWithItsChildren(t *testing.T) {
	dir := t.TempDir()
	defer heldPipe(t, dir)()
	reader, log := io.Pipe()
	daemon, err := Start("sh", []string{"-c", `exec 3>"$DIR/held"; sleep 30 & echo ready; wait`}, []string{"DIR=" + dir}, log)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = bufio.NewReader(reader).ReadString('\n')
	if err := errors.Join(daemon.Stop(), daemon.Stop()); err != nil {
		t.Error(err)
	}
	<-daemon.Exited()
}

func TestBlame(t *testing.T) {
	for output, setting := range map[string]string{
		"dial tcp 127.0.0.1:5432: connect: connection refused":                    "sandbox.network",
		"Error: getaddrinfo EAI_AGAIN example.test":                               "sandbox.network",
		"OSError: [Errno 30] Read-only file system: '/srv/x'":                     "sandbox.write",
		"open /home/ann/data/in.csv: permission denied":                           "sandbox.read",
		"KeyError: 'DATABASE_URL'":                                                "sandbox.env",
		"fatal error: runtime: out of memory":                                     "sandbox.memory",
		"--- FAIL: TestLogin: got 200, want permission denied":                    "",
		"cat: /srv/data/in.csv: No such file or directory":                        "sandbox.read",
		"PermissionError: [Errno 1] Operation not permitted: '/Users/ann/in.csv'": "sandbox.read",
		"sh: /tmp/out: Operation not permitted":                                   "sandbox.write",
		"sandbox-exec: sandbox_apply: Operation not permitted":                    "--disable-sandbox",
		"KeyError: 'name'": "",
	} {
		if got := Blame(output); !strings.Contains(got, setting) || (setting == "") != (got == "") {
			t.Errorf("Blame(%q) = %q, want %q", output, got, setting)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	for i, box := range append(candidates(), unconfined) {
		b.Run(fmt.Sprint(i, box.Level), func(b *testing.B) {
			if !box.works() {
				b.Skip("this sandbox is absent")
			}
			for b.Loop() {
				box.works()
			}
		})
	}
}

func TestClipKeepsBothEnds(t *testing.T) {
	for text, want := range map[string]string{
		"abc": "abc", "abcdefgh": "abcdefgh",
		"abcd" + strings.Repeat("-", 3000) + "wxyz": "abcd\n[assay cut 3000 bytes of output here]\nwxyz",
	} {
		for _, size := range []int{1, 3, 5000} {
			var got strings.Builder
			clip := &Clip{To: &got, Keep: 4}
			for piece := range slices.Chunk([]byte(text), size) {
				_, _ = clip.Write(piece)
			}
			if err := clip.Close(); err != nil || got.String() != want {
				t.Errorf("in pieces of %d: got %q, %v, want %q", size, &got, err, want)
			}
		}
	}
}
