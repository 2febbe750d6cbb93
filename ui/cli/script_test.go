package cli_test

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"assay/agents/llm"
	"assay/agents/llm/llmtest"
	"assay/ui/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"assay": func() { os.Exit(cli.Main()) }})
}

// TestScripts runs each file of testdata against the real command, real git and
// real test runners. Only the model is scripted. See scripted for its replies.
func TestScripts(t *testing.T) {
	stopped := stoppedHost(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			server := llmtest.Serve(t, scripted(filepath.Join(env.WorkDir, "replies")), small, large, weak)
			env.Vars = append(env.Vars, environment(env.WorkDir, server.URL)...)
			env.Setenv("STOPPED_HOST", stopped)
			testdata, err := filepath.Abs("testdata")
			env.Setenv("TESTDATA", testdata)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "commit": commit},
	})
}

var (
	small = llm.Model{Name: "small:7b", Parameters: 7e9, Window: 16384}
	weak  = llm.Model{Name: "weak:3b", Parameters: 3e9, Window: 16384}
	large = llm.Model{Name: "large:30b", Parameters: 30e9, Window: 16384}
)

// stoppedHost is an address of this test's own that refuses connections. It is the
// near end of an open connection, so no server can take its port meanwhile.
func stoppedHost(t *testing.T) string {
	loopback := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}
	far, err := net.ListenTCP("tcp", loopback)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = far.Close() })
	near, err := (&net.Dialer{LocalAddr: loopback}).Dial("tcp", far.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = near.Close() })
	return "http://" + near.LocalAddr().String()
}

// environment keeps assay's state in a test's own folder. The tools' caches are
// shared, since a cold Go cache costs more than every test together.
func environment(work, host string) []string {
	cache, _ := os.UserCacheDir()
	return []string{
		"OLLAMA_HOST=" + host, "ASSAY_MODEL=" + small.Name, "HOME=" + os.Getenv("HOME"),
		"XDG_STATE_HOME=" + filepath.Join(work, ".state"), "XDG_CONFIG_HOME=" + filepath.Join(work, ".config"),
		"XDG_DATA_HOME=" + filepath.Join(work, ".data"), "XDG_CACHE_HOME=" + cmp.Or(cache, work),
		"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0",
		// These processes are small and short, so collecting garbage early only costs time.
		"GOGC=400",
	}
}

// scripted answers a role's nth call from the first of these files that exists:
// ROLE.MODEL, ROLE.n, ROLE. With none it answers junk. A first line of CUT ends
// the stream early, and HANG never ends it. Each prompt is kept as ROLE.n.prompt.
// The later turns of the implementer's nth conversation are implementer.n.TURN, or else DONE.
func scripted(dir string) func(llmtest.Call) llmtest.Answer {
	var mu sync.Mutex
	calls := map[string]int{}
	return func(call llmtest.Call) llmtest.Answer {
		mu.Lock()
		defer mu.Unlock()
		if call.Role == "implementer" && call.Turns > 0 {
			nth := fmt.Sprintf("%s.%d.%d", call.Role, calls[call.Role], call.Turns+1)
			_ = os.WriteFile(filepath.Join(dir, nth+".prompt"), []byte(call.Last), 0o600)
			data, _ := os.ReadFile(filepath.Join(dir, nth))
			text, hang := strings.CutPrefix(cmp.Or(string(data), "DONE"), "HANG\n")
			return llmtest.Answer{Text: text, Hang: hang}
		}
		calls[call.Role]++
		nth := fmt.Sprintf("%s.%d", call.Role, calls[call.Role])
		_ = os.MkdirAll(dir, 0o700)
		_ = os.WriteFile(filepath.Join(dir, nth+".prompt"), []byte(call.User), 0o600)
		model, _, _ := strings.Cut(call.Model, ":")
		for _, name := range []string{call.Role + "." + model, nth, call.Role} {
			if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
				text, cut := strings.CutPrefix(string(data), "CUT\n")
				text, hang := strings.CutPrefix(text, "HANG\n")
				return llmtest.Answer{Text: text, Cut: cut, Hang: hang}
			}
		}
		return llmtest.Answer{Text: "Certainly! Everything passes and all criteria are met."}
	}
}

// exits runs a command, and requires its exit code: exits CODE COMMAND...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	var failed *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &failed) {
		code = failed.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// commit commits everything in the current folder, which it first makes a repository if need be.
func commit(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("sh", "-ec", "git rev-parse --git-dir >/dev/null 2>&1 || git init -qb main; git add -A; git -c user.name=t -c user.email=t@example.com commit -qm Work --allow-empty"))
}
