package cli_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"assay/agents/llm/llmtest"
)

const greetingSpec = "# Greeting\n\n## Build\n- `greet.sh`\n\n## Acceptance criteria\n- [ ] It greets\n  check: `sh greet.sh | grep -x hello`\n"

// terminal is the command on a real pty, and an emulator of what a person sees.
type terminal struct {
	*process
	m      *machine
	pty    *os.File
	mu     sync.Mutex
	screen *vt.Emulator
}

func greetingMachine(t *testing.T, script func(llmtest.Call) llmtest.Answer) *machine {
	t.Parallel()
	m := newMachine(t, script)
	m.write("greet.md", greetingSpec)
	m.write(".assay/config.toml", "candidates = 1\n")
	m.sh("git add -A; git commit -qm Start")
	return m
}

func (m *machine) onTerminal(args ...string) *terminal {
	const width, height = 80, 24
	term := &terminal{m: m, process: &process{Cmd: exec.CommandContext(m.t.Context(), "assay", args...)}, screen: vt.NewEmulator(width, height)}
	term.Dir, term.Env = m.dir, append([]string{"TERM=xterm-256color", "LANG=C.UTF-8"}, m.env...)
	var err error
	term.pty, err = pty.StartWithSize(term.Cmd, &pty.Winsize{Cols: width, Rows: height})
	m.check(err)
	m.t.Cleanup(func() { _ = term.pty.Close() })
	go func() { _, _ = io.Copy(term, term.pty) }()
	go func() { _, _ = io.Copy(replies{term.pty}, term.screen) }()
	return term
}

// replies takes the emulator's answers to queries even after the pty has closed, since it waits for each to be read.
type replies struct{ to io.Writer }

func (r replies) Write(data []byte) (int, error) {
	_, _ = r.to.Write(data)
	return len(data), nil
}

func (term *terminal) Write(data []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.screen.Write(data)
}

func (term *terminal) look() (text string, full bool) {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.screen.String(), term.screen.IsAltScreen()
}

// sees waits for words on the screen, however they are wrapped.
func (term *terminal) sees(words string) {
	term.m.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(2 * time.Millisecond) {
		text, _ := term.look()
		if strings.Contains(strings.Join(strings.Fields(text), " "), words) {
			return
		}
		if time.Now().After(deadline) {
			term.m.t.Fatalf("the screen never showed %q:\n%s", words, text)
		}
	}
}

func (term *terminal) press(keys, thenSees string) {
	term.m.t.Helper()
	_, err := term.pty.WriteString(keys)
	term.m.check(err)
	term.sees(thenSees)
}

func (term *terminal) ends(code int) {
	term.m.t.Helper()
	term.m.expect(code, term.process)
	if text, full := term.look(); full {
		term.m.t.Fatalf("the terminal was not restored:\n%s", text)
	}
}

// A key is pressed only once the screen offers it. The retry is held until its own
// footer is drawn, so that no offer can be left over from the frame before.
func TestKeysTakeARunFromFailToMerge(t *testing.T) {
	var retried atomic.Bool
	held, release := context.WithCancel(t.Context())
	defer release()
	m := greetingMachine(t, func(call llmtest.Call) llmtest.Answer {
		if retried.Load() {
			<-held.Done()
		}
		if call.Model == large.Name {
			return answerFor(call, "greet.sh", "echo hello")
		}
		return answerFor(call, "greet.sh", "echo hullo")
	})
	term := m.onTerminal("run", "greet.md")
	term.sees("AC-001 is ")
	term.sees("R hint")
	rounds := m.state("1-greeting").Work[0].Rounds
	retried.Store(true)
	term.press("r", fmt.Sprintf("The implementer is on step 1 of 1, round %d", rounds+1))
	term.sees("x cancel")
	release()
	m.await(func() bool {
		state := m.state("1-greeting")
		return state.Work[0].Rounds > rounds && !state.Live
	})
	term.sees("e escalate")
	term.press("e", "Press m to merge")
	term.sees(large.Name)
	term.press("m", "Merge assay/1-greeting into main?")
	term.press("y", "MERGED")
	term.press("q", "PASS: 1 of 1 verified")
	term.ends(0)
	if got := m.sh("sh greet.sh; git status --porcelain"); got != "hello\n" {
		t.Errorf("the checkout gives %q", got)
	}
}

func TestEveryWayOutOfALiveRunLeavesItResumable(t *testing.T) {
	const resume = "Next: assay resume 1-greeting"
	for name, leave := range map[string]func(*terminal){
		"q":      func(term *terminal) { term.press("q", resume) },
		"ctrl+c": func(term *terminal) { term.press("\x03", resume) },
		"hangup": func(term *terminal) { term.m.check(term.Process.Signal(syscall.SIGHUP)); term.sees(resume) },
		"SIGINT, after a ctrl+c that was the pager's": func(term *terminal) {
			term.press("o", "paging")
			term.press("\x03", "still here")
			term.press("\r", "exit status 7")
			term.press("j", "The implementer is on step 1")
			term.m.check(term.Process.Signal(os.Interrupt))
			term.sees(resume)
		},
	} {
		t.Run(name, func(t *testing.T) {
			var hung atomic.Bool
			m := greetingMachine(t, func(call llmtest.Call) llmtest.Answer {
				answer := answerFor(call, "greet.sh", "echo hello")
				answer.Hang = call.Role == "implementer" && !hung.Swap(true)
				return answer
			})
			m.write("../pager", `trap 'echo still here' INT; echo paging; until read -r line; do [ -t 0 ] || exit; done; exit 7`)
			m.env = append(m.env, "PAGER=sh ../pager")
			term := m.onTerminal("run", "greet.md")
			m.await(hung.Load)
			term.sees("The implementer is on step 1")
			leave(term)
			term.ends(130)
			m.assay(0, "resume")
		})
	}
}

func TestHomeStartsARun(t *testing.T) {
	m := greetingMachine(t, func(call llmtest.Call) llmtest.Answer { return answerFor(call, "greet.sh", "echo hello") })
	term := m.onTerminal()
	term.sees("n new")
	term.press("n", "greet.md")
	term.press("\r", "AC-001 It greets")
	term.press("\r", "Press m to merge")
	term.press("q", "Next: assay merge 1-greeting")
	term.ends(0)
}
