package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"assay/agents/llm/llmtest"
	"assay/pipeline/journal"
	"assay/pipeline/run"
)

// machine is a repository, a scripted server and assay's own folders, for the
// tests that must signal a process or start many.
type machine struct {
	t      testing.TB
	dir    string
	env    []string
	server *llmtest.Server
}

func newMachine(t testing.TB, script func(llmtest.Call) llmtest.Answer) *machine {
	work := t.TempDir()
	m := &machine{t: t, dir: filepath.Join(work, "repo"), server: llmtest.Serve(t, script, small, large)}
	m.env = append(environment(work, m.server.URL), "PATH="+os.Getenv("PATH"),
		"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com")
	m.check(os.Mkdir(m.dir, 0o700))
	m.sh("git init -qb main --template=")
	return m
}

// answerFor plays every role in a change of one file that meets one criterion.
func answerFor(call llmtest.Call, file, code string) llmtest.Answer {
	switch call.Role {
	case "planner":
		return llmtest.Answer{Text: fmt.Sprintf(`{"steps":[{"title":"Write it","files":[%q]}],"criteria":{"AC-001":1}}`, file)}
	case "implementer":
		return llmtest.Answer{Text: "FILE: " + file + "\n```\n" + code + "\n```\n"}
	case "reviewer":
		return llmtest.Answer{Text: `{"AC-001":"met"}`}
	}
	return llmtest.Answer{Text: "The work is done by `" + file + "`."}
}

func (m *machine) check(err error) {
	if m.t.Helper(); err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(m.dir, name)
}

func (m *machine) write(name, text string) {
	m.check(os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	m.check(os.WriteFile(m.path(name), []byte(text), 0o600))
}

func (m *machine) read(name string) string {
	data, err := os.ReadFile(m.path(name))
	m.check(err)
	return string(data)
}

func (m *machine) state(id string) run.State {
	state, _, err := journal.In(m.path(".git")).Follow(id).Read()
	m.check(err)
	return state
}

func (m *machine) await(done func() bool) {
	m.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			m.t.Fatal("it never happened")
		}
	}
}

// process is a started command.
type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func (m *machine) start(program string, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(m.t.Context(), program, args...)}
	p.Dir, p.Env, p.Stdout, p.Stderr = m.dir, m.env, &p.stdout, &p.stderr
	m.check(p.Start())
	return p
}

// wait gives the exit code, which is -1 after a kill.
func (p *process) wait() int {
	_ = p.Wait()
	return p.ProcessState.ExitCode()
}

func (m *machine) expect(code int, p *process) string {
	if m.t.Helper(); p.wait() != code {
		m.t.Fatalf("%s: %s, want exit %d\n%s%s", p.Args, p.ProcessState, code, &p.stdout, &p.stderr)
	}
	return p.stdout.String()
}

func (m *machine) assay(code int, args ...string) string {
	m.t.Helper()
	return m.expect(code, m.start("assay", args...))
}

func (m *machine) sh(script string) string {
	m.t.Helper()
	return m.expect(0, m.start("sh", "-ec", script))
}
