// Package proc starts, confines, captures and ends processes. It does not
// decide what to run, and never reads meaning into an exit code.
package proc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"assay/worktree/disk"
)

// The limits that apply when a Policy gives none.
const (
	DefaultMemory int64 = 4 << 30
	DefaultOutput int64 = 2 << 30
)

// ErrNoSandbox means that a command had to be confined, and this machine cannot.
var ErrNoSandbox = errors.New("no sandbox works on this machine; install bubblewrap, or accept unconfined commands with --no-sandbox")

// Policy says what a command may reach beside the system's folders and toolchains.
// Where folders nest, the innermost wins.
type Policy struct {
	// Off lifts the confinement of files and network. The limits and the
	// scrubbed environment stay.
	Off bool
	// Writable folders are created if missing.
	Writable, Readable, Hidden []string
	// Programs are folders that are treated like those on PATH: what they need to run is shown.
	Programs []string
	Network  bool
	// PassEnv names more variables to keep; a name may end in *.
	PassEnv []string
	// Memory is in bytes for each process, Output in bytes for the command.
	// Zero is the default.
	Memory, Output int64
}

// Command is one line of shell. Its stdin is empty, and it has no terminal.
type Command struct {
	Shell string
	Dir   string
	// Env is added to the scrubbed environment.
	Env []string
	// Timeout of zero is no limit.
	Timeout time.Duration
	// Output gets stdout and stderr, in the order written.
	Output io.Writer
	Policy Policy
}

// Exit is how a command ended. Death by a signal is 128 plus its number.
type Exit struct {
	Code     int
	TimedOut bool
	// OverLimit is set when the command was ended for printing too much.
	OverLimit bool
	Took      time.Duration
}

// Run runs a command to its end, then ends whatever it left running. A command
// that fails is not an error; one that cannot start, or a cancelled context, is.
func Run(ctx context.Context, c Command) (Exit, error) {
	if c.Policy.Off {
		return unconfined.run(ctx, c)
	}
	box := chosen()
	if box.Level == unconfined.Level {
		return Exit{}, ErrNoSandbox
	}
	return box.run(ctx, c)
}

// shellScript limits memory, then runs its second argument as a child, so that
// the command is never the first process of a namespace, which ignores signals.
// The limit is on data, not address space, of which Go and V8 reserve terabytes.
const shellScript = `exec 2>/dev/null; ulimit -c 0; ulimit -d "$1"; (exec /bin/sh -c -- "$2" 2>&1); exit $?`

func (s sandbox) run(ctx context.Context, c Command) (Exit, error) {
	if err := ctx.Err(); err != nil {
		return Exit{}, err
	}
	var scratch string
	if !s.mounts {
		dir, remove, err := disk.Temp()
		if err != nil {
			return Exit{}, err
		}
		defer remove()
		scratch = dir
	}
	cmd, err := s.prepare(c, scratch)
	if err != nil {
		return Exit{}, fmt.Errorf("prepare the sandbox: %w", err)
	}
	return supervise(ctx, cmd, c, scratch)
}

func (s sandbox) prepare(c Command, scratch string) (*exec.Cmd, error) {
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return nil, err
	}
	home, _ := os.UserHomeDir()
	tools := findToolchains(home, c.Policy)
	if scratch != "" {
		c.Policy.Writable = append(slices.Clip(c.Policy.Writable), scratch)
	}
	files, err := newView(c.Policy, home, append(tools.paths, dir), s.shared)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(home); !c.Policy.Off && (!s.mounts || err != nil || home == "/") {
		home = cmp.Or(scratch, "/tmp")
	}
	j := job{Dir: dir, Home: home, View: files, Network: c.Policy.Network}
	for _, path := range []*string{&j.Dir, &j.Home} {
		found, _ := files.locate(*path)
		*path = cmp.Or(found.Path, *path)
	}
	j.Argv = []string{"/bin/sh", "-c", shellScript, "sh", strconv.FormatInt(cmp.Or(c.Policy.Memory, DefaultMemory)/1024, 10), c.Shell}
	cmd, err := s.wrap(j)
	if err != nil {
		return nil, err
	}
	cmd.Dir = dir
	cmd.Env = append(scrubbed(c.Policy), tools.env...)
	cmd.Env = append(cmd.Env, "HOME="+home, "PWD="+dir, "TMPDIR="+cmp.Or(scratch, "/tmp"))
	cmd.Env = append(cmd.Env, c.Env...)
	return cmd, nil
}

func supervise(ctx context.Context, cmd *exec.Cmd, c Command, scratch string) (Exit, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return Exit{}, fmt.Errorf("capture the command's output: %w", err)
	}
	defer reader.Close()
	cmd.Stdout, cmd.Stderr = writer, writer
	began := time.Now()
	running, err := startGroup(cmd, scratch)
	writer.Close()
	if err != nil {
		return Exit{}, fmt.Errorf("start the command in %s: %w", cmd.Dir, err)
	}
	output := startCapture(reader, c.Output, cmp.Or(c.Policy.Output, DefaultOutput))

	var exit Exit
	var deadline <-chan time.Time
	if c.Timeout > 0 {
		deadline = time.After(c.Timeout)
	}
	select {
	case <-running.exited:
	case <-output.refused:
	case <-ctx.Done():
	case <-deadline:
		exit.TimedOut = true
	}
	running.end()
	exit.Code, exit.Took = exitCode(cmd.ProcessState), time.Since(began)
	err = output.finish()
	if exit.OverLimit = errors.Is(err, errOverLimit); err != nil && !exit.OverLimit {
		return exit, fmt.Errorf("keep the command's output: %w", err)
	}
	if exit.Code == 0 && (exit.OverLimit || exit.TimedOut) {
		exit.Code = killedCode
	}
	return exit, ctx.Err()
}

const killedCode = 128 + int(syscall.SIGKILL)

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// Installed reports whether a program is on the PATH.
func Installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
