package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// overrides keep hooks, daemons and housekeeping out of every call,
// and make what a call writes survive a power cut.
var overrides = []string{
	"core.hooksPath=/dev/null", "core.fsmonitor=false", "core.splitIndex=false", "core.quotePath=false",
	"core.fsync=objects,reference", "core.safecrlf=false", "gc.auto=0", "maintenance.auto=false",
	"submodule.recurse=false", "rerere.enabled=false",
}

// harmless are the prefixes of git's variables that cannot point it at another
// repository, index or object store. All its other variables are dropped.
var harmless = []string{
	"GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_CONFIG_", "GIT_EXEC_PATH=", "GIT_SSH", "GIT_SSL_", "GIT_CEILING_DIRECTORIES=",
}

// git is a way to call the git command. Its methods return changed copies.
type git struct {
	dir   string
	flags []string
	env   []string
	input string
	// held is a lock that the child shares, so that it stays taken until the
	// child ends, even if assay is killed first.
	held *os.File
}

func (g git) withEnv(env ...string) git {
	g.env = slices.Concat(g.env, env)
	return g
}

func (g git) withConfig(settings ...string) git {
	for _, setting := range settings {
		g.flags = slices.Concat(g.flags, []string{"-c", setting})
	}
	return g
}

func (g git) withIndex(file string) git { return g.withEnv("GIT_INDEX_FILE=" + file) }

func (g git) withInput(input string) git {
	g.input = input
	return g
}

// withPaths gives the input that the flags -z --stdin read.
func (g git) withPaths(paths []string) git { return g.withInput(strings.Join(paths, "\x00")) }

func (g git) holding(lock *os.File) git {
	g.held = lock
	return g
}

func (g git) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(g.withConfig(overrides...).flags, args)...)
	cmd.Dir = g.dir
	cmd.Env = slices.Concat(
		slices.DeleteFunc(os.Environ(), redirectsGit),
		[]string{"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"},
		g.env,
	)
	// In its own session git cannot prompt, and Ctrl+C does not cut it short.
	// SIGTERM lets it remove its lock files.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = 2 * time.Second
	if g.held != nil {
		cmd.ExtraFiles = []*os.File{g.held}
	}
	return cmd
}

func redirectsGit(variable string) bool {
	return strings.HasPrefix(variable, "GIT_") &&
		!slices.ContainsFunc(harmless, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
}

// output returns exactly what git printed.
func (g git) output(ctx context.Context, args ...string) (string, error) {
	cmd := g.command(ctx, args...)
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if g.input != "" {
		cmd.Stdin = strings.NewReader(g.input)
	}
	err := cmd.Run()
	var exit *exec.ExitError
	switch {
	case err == nil:
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", ErrNoGit
	case errors.As(err, &exit):
		return "", &gitError{verb: args[0], code: exit.ExitCode(), said: cmp.Or(strings.TrimSpace(stderr.String()), exit.String())}
	}
	return "", fmt.Errorf("run git in %s: %w", g.dir, err)
}

func (g git) run(ctx context.Context, args ...string) error {
	_, err := g.output(ctx, args...)
	return err
}

func (g git) line(ctx context.Context, args ...string) (string, error) {
	out, err := g.output(ctx, args...)
	return strings.TrimSuffix(out, "\n"), err
}

// lookup is line for the commands that exit with 1 to say "there is none".
func (g git) lookup(ctx context.Context, args ...string) (string, error) {
	out, err := g.line(ctx, args...)
	if exited(err, 1) {
		return "", nil
	}
	return out, err
}

// list splits the output of a command that was given -z.
func (g git) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.output(ctx, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

type gitError struct {
	verb string
	code int
	said string
}

func (e *gitError) Error() string {
	return fmt.Sprintf("git %s: %s", e.verb, strings.TrimPrefix(e.said, "fatal: "))
}

func exited(err error, code int) bool {
	var refusal *gitError
	return errors.As(err, &refusal) && refusal.code == code
}

func said(err error, text string) bool {
	var refusal *gitError
	return errors.As(err, &refusal) && strings.Contains(refusal.said, text)
}
