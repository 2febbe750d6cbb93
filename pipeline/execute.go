package pipeline

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"assay/pipeline/config"
	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/pipeline/toolchain"
	"assay/specs"
	"assay/worktree/proc"
)

// Time limits when none is configured. After the baseline they follow the
// slowest gate, so that a candidate that loops for ever costs seconds.
const (
	baselineLimit = 5 * time.Minute
	trialFloor    = 30 * time.Second
	screenFloor   = 4 * time.Second
	slowerBy      = 5
	// mostConsole bounds the output that a console session is compared with.
	mostConsole = 1 << 20
)

// task is a command and how to run it.
type task struct {
	label   string
	limit   time.Duration
	network bool
}

func (w *worker) task(label string, floor time.Duration) task {
	limit := floor
	if baseline := w.state().Baseline; baseline != nil {
		limit = max(floor, slowerBy*baseline.Slowest)
	}
	return task{label: label, limit: cmp.Or(w.Config.Timeout, limit)}
}

// ran is a finished command, with what its runner reported.
type ran struct {
	evidence.Result
	report toolchain.Report
	took   time.Duration
}

func (w *worker) scratch() string {
	return filepath.Join(config.StateDir(), "scratch", digest(w.journal.Dir)[:12])
}

// execute runs a command of the project's or the spec's in the sandbox, and reads its tests.
func (w *worker) execute(t task, command string) (ran, error) {
	var report toolchain.Report
	execution, exit, err := w.patiently(t, command, func(log io.Writer) (proc.Exit, error) {
		if err := errors.Join(os.RemoveAll(w.scratch()), os.MkdirAll(w.scratch(), 0o700)); err != nil {
			return proc.Exit{}, err
		}
		watch := w.project.Watch(command, w.scratch(), log)
		exit, err := w.confined(t, watch.Command, watch.Env, watch)
		report = watch.Finish(exit.Code)
		return exit, err
	})
	result := evidence.Result{Outcome: report.Outcome, Ran: []evidence.Execution{execution}, Tests: report.Tests, Detail: report.Detail}
	return ran{w.explain(result, exit, t), report, exit.Took}, err
}

// converse runs a console session in one shell, and compares all that it prints.
// A transcript shows no exit codes, so they count only where it shows no output.
func (w *worker) converse(t task, steps []specs.ConsoleStep) (evidence.Result, error) {
	var commands, outputs []string
	for _, step := range steps {
		commands = append(commands, step.Command)
		if output := strings.TrimRight(step.Output, "\n"); output != "" {
			outputs = append(outputs, output)
		}
	}
	script, want := strings.Join(commands, "\n"), strings.Join(outputs, "\n")
	var got head
	execution, exit, err := w.patiently(t, script, func(log io.Writer) (proc.Exit, error) {
		got.text.Reset()
		return w.confined(t, script, nil, io.MultiWriter(log, &got))
	})
	result := evidence.Result{Outcome: evidence.Passed, Ran: []evidence.Execution{execution}}
	silentEnd := strings.TrimSpace(steps[len(steps)-1].Output) == ""
	if !toolchain.MatchConsole(want, got.text.String()) || silentEnd && exit.Code != 0 {
		result.Outcome = evidence.Failed
		result.Detail = fmt.Sprintf("printed:\n%.2000s\nand exited with %d, but the spec shows:\n%s", strings.TrimRight(got.text.String(), "\n"), exit.Code, want)
	}
	return w.explain(result, exit, t), err
}

// head keeps the start of what is written to it.
type head struct{ text bytes.Buffer }

func (h *head) Write(p []byte) (int, error) {
	h.text.Write(p[:min(len(p), mostConsole-h.text.Len())])
	return len(p), nil
}

func (w *worker) explain(result evidence.Result, exit proc.Exit, t task) evidence.Result {
	switch {
	case exit.TimedOut:
		result.Outcome, result.Detail = evidence.TimedOut, fmt.Sprintf("It did not end within %s.\n%s", t.limit.Round(time.Second), result.Detail)
	case exit.OverLimit:
		result.Outcome, result.Detail = evidence.Failed, "It went over the limit on memory or output.\n"+result.Detail
	}
	if result.Outcome != evidence.Passed && !w.Config.Sandbox.Off {
		result.Sandbox = proc.Blame(result.Detail)
	}
	return result
}

// patiently runs a command again if its time went on filling a cold compiler cache.
func (w *worker) patiently(t task, command string, do func(log io.Writer) (proc.Exit, error)) (evidence.Execution, proc.Exit, error) {
	execution, exit, err := w.logged(t, command, do)
	if err != nil || !exit.TimedOut || w.project.Compile(command) == "" {
		return execution, exit, err
	}
	compiled, err := w.confined(task{limit: setupLimit}, w.project.Compile(command), nil, io.Discard)
	if err != nil || compiled.Took < t.limit/slowerBy {
		return execution, exit, err
	}
	return w.logged(t, command, do)
}

// logged gives a command a log file, and journals its start and its end.
func (w *worker) logged(t task, command string, do func(log io.Writer) (proc.Exit, error)) (evidence.Execution, proc.Exit, error) {
	w.bench.logs++
	file, err := w.journal.Create(fmt.Sprintf("logs/%04d-%s.log", w.bench.logs, w.action.Stage))
	if err != nil {
		return evidence.Execution{}, proc.Exit{}, err
	}
	entry := run.Log{Action: w.action, Path: file.Name(), Command: command, Label: t.label}
	if err := w.record(run.Event{Log: &entry}); err != nil {
		return evidence.Execution{}, proc.Exit{}, errors.Join(err, file.Close())
	}
	sum := sha256.New()
	log := &stickyWriter{to: io.MultiWriter(file, sum)}
	exit, err := do(log)
	entry.Done, entry.ExitCode = true, exit.Code
	err = errors.Join(cmp.Or(w.ctx.Err(), log.err, err), file.Close(), w.record(run.Event{Log: &entry}))
	return evidence.Execution{Command: command, ExitCode: exit.Code, Log: file.Name(), Digest: fmt.Sprintf("%x", sum.Sum(nil))}, exit, err
}

// stickyWriter remembers a failed write, so that a full disk is never taken for a failed test.
type stickyWriter struct {
	to  io.Writer
	err error
}

func (s *stickyWriter) Write(p []byte) (int, error) {
	n, err := s.to.Write(p)
	s.err = cmp.Or(s.err, err)
	return n, err
}

func (w *worker) confined(t task, shell string, env []string, output io.Writer) (proc.Exit, error) {
	cache := filepath.Join(config.CacheDir(), "tools")
	if err := errors.Join(os.MkdirAll(cache, 0o700), os.MkdirAll(w.scratch(), 0o700)); err != nil {
		return proc.Exit{}, err
	}
	allowed := w.Config.Sandbox
	return proc.Run(w.ctx, proc.Command{
		Shell: shell, Dir: w.tree.Dir, Env: slices.Concat(w.project.Env(w.tree.Dir, cache), env), Timeout: t.limit, Output: output,
		Policy: proc.Policy{
			Off: allowed.Off, Network: allowed.Network || t.network, PassEnv: allowed.Env, Memory: allowed.Memory,
			Writable: slices.Concat([]string{w.tree.Root, cache, w.scratch()}, allowed.Write),
			Readable: slices.Concat(w.project.Readable(), []string{w.repo.GitDir}, allowed.Read),
			Hidden:   []string{w.repo.Root},
		},
	})
}
