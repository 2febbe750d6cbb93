package trial

import (
	"bytes"
	"cmp"
	"context"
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
	"assay/pipeline/lang"
	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
	"assay/worktree"
	"assay/worktree/proc"
)

// mostConsole bounds the output that a console session is compared with.
const mostConsole = 1 << 20

// runner runs commands in the sandbox, on whatever the checkout holds.
type runner struct {
	ctx      context.Context
	repo     *worktree.Repo
	checkout *Checkout
	project  lang.Project
	config   config.Config
	scratch  string
	log      Logger
	base     evidence.Baseline

	label   string
	limit   time.Duration
	network bool
}

func (b Bench) runner(ctx context.Context, label string, floor time.Duration) runner {
	return runner{
		ctx: ctx, checkout: b.Checkout, project: b.Project, config: b.Config, scratch: b.Scratch, log: b.Log, repo: b.Commits.Repo,
		base: b.Base, label: label, limit: cmp.Or(b.Config.Timeout, max(floor, slowerBy*b.Base.Slowest)),
	}
}

// ran is a finished command, with what its runner reported.
type ran struct {
	evidence.Result
	report lang.Report
	took   time.Duration
}

// execute runs a command of the project's or the spec's in the sandbox, and reads its tests.
func (r runner) execute(command string) (ran, error) {
	var report lang.Report
	r.project = r.project.For(command)
	execution, exit, err := r.runWarm(command, func(log io.Writer) (proc.Exit, error) {
		if err := errors.Join(os.RemoveAll(r.scratch), os.MkdirAll(r.scratch, 0o700)); err != nil {
			return proc.Exit{}, err
		}
		watch := r.project.Watch(command, r.scratch, log)
		exit, err := r.confined(cmdline.StrictPipes(watch.Command), watch.Env, watch)
		report = watch.Finish(exit.Code)
		return exit, err
	})
	result := evidence.Result{Outcome: report.Outcome, Ran: []evidence.Execution{execution}, Tests: report.Tests, Detail: report.Detail}
	return ran{r.explain(result, exit), report, exit.Took}, err
}

// runConsole runs a console session in one shell, and compares all that it prints.
// A transcript shows no exit codes, so they count only where it shows no output.
func (r runner) runConsole(steps []specs.ConsoleStep) (evidence.Result, error) {
	var commands, outputs []string
	for _, step := range steps {
		commands = append(commands, step.Command)
		if output := strings.TrimRight(step.Output, "\n"); output != "" {
			outputs = append(outputs, output)
		}
	}
	script, want := strings.Join(commands, "\n"), strings.Join(outputs, "\n")
	last, strict := len(steps)-1, script
	silentEnd := strings.TrimSpace(steps[last].Output) == ""
	if silentEnd {
		strict = strings.Join(append(commands[:last], cmdline.StrictPipes(commands[last])), "\n")
	}
	got, execution, exit, err := r.capture(script, strict)
	result := evidence.Result{Outcome: evidence.Passed, Ran: []evidence.Execution{execution}}
	if !lang.MatchConsole(want, got) || silentEnd && exit.Code != 0 {
		result.Outcome = evidence.Failed
		result.Detail = fmt.Sprintf("printed:\n%.2000s\nand exited with %d, but the spec shows:\n%s", strings.TrimRight(got, "\n"), exit.Code, want)
	}
	return r.explain(result, exit), err
}

// capture runs a script with no watch on its tests, and gives the start of its output. The logs show it as written.
func (r runner) capture(written, script string) (string, evidence.Execution, proc.Exit, error) {
	var got head
	execution, exit, err := r.runWarm(written, func(log io.Writer) (proc.Exit, error) {
		got.text.Reset()
		return r.confined(script, nil, io.MultiWriter(log, &got))
	})
	return got.text.String(), execution, exit, err
}

// head keeps the start of what is written to it.
type head struct{ text bytes.Buffer }

func (h *head) Write(p []byte) (int, error) {
	h.text.Write(p[:min(len(p), mostConsole-h.text.Len())])
	return len(p), nil
}

func (r runner) explain(result evidence.Result, exit proc.Exit) evidence.Result {
	switch {
	case exit.TimedOut:
		result.Outcome, result.Detail = evidence.TimedOut, fmt.Sprintf("It did not end within %s.\n%s", r.limit.Round(time.Second), result.Detail)
	case exit.OverLimit:
		result.Outcome, result.Detail = evidence.Failed, "It went over the limit on memory or output.\n"+result.Detail
	}
	if result.Outcome != evidence.Passed && !r.config.Sandbox.Off {
		result.Sandbox = proc.Blame(result.Detail)
	}
	return result
}

// runWarm runs a command again if its time went on filling a cold compiler cache.
func (r runner) runWarm(command string, do func(log io.Writer) (proc.Exit, error)) (evidence.Execution, proc.Exit, error) {
	execution, exit, err := r.logged(command, do)
	if err != nil || !exit.TimedOut || r.project.Compile(command) == "" {
		return execution, exit, err
	}
	compiler := r
	compiler.limit, compiler.network = setupLimit, false
	compiled, err := compiler.confined(r.project.Compile(command), nil, io.Discard)
	if err != nil || compiled.Took < r.limit/slowerBy {
		return execution, exit, err
	}
	return r.logged(command, do)
}

func (r runner) logged(command string, do func(log io.Writer) (proc.Exit, error)) (execution evidence.Execution, exit proc.Exit, err error) {
	execution, err = r.log(r.label, command, func(output io.Writer) (code int, err error) {
		exit, err = do(output)
		return exit.Code, cmp.Or(r.ctx.Err(), err)
	})
	return execution, exit, err
}

func (r runner) confined(shell string, env []string, output io.Writer) (proc.Exit, error) {
	allowed, cache := r.config.Sandbox, filepath.Join(config.CacheDir(), "tools")
	// What a command with the network may run from the caches, no other command may write.
	downloads := toolchain.Downloads(cache)
	if r.network {
		cache = downloads
	}
	git, undo, err := r.checkout.tree.ShowGit()
	if err != nil {
		return proc.Exit{}, err
	}
	defer undo()
	policy := proc.Policy{
		Off: allowed.Off, Network: allowed.Network || r.network, PassEnv: allowed.Env, Memory: allowed.Memory,
		Writable: slices.Concat([]string{r.checkout.Root(), cache, r.scratch}, allowed.Write),
		Readable: slices.Concat(r.project.Readable(), git, []string{downloads}, allowed.Read),
		Hidden:   []string{r.repo.Root, r.repo.GitDir},
		Programs: r.project.Interpreters(r.repo.Dir()),
	}
	if policy.Network {
		policy.Writable = append(policy.Writable, downloads)
	}
	if r.network {
		policy.Readable = append(policy.Readable, lang.FetchSettings()...)
	}
	if err := errors.Join(os.MkdirAll(cache, 0o700), os.MkdirAll(r.scratch, 0o700)); err != nil {
		return proc.Exit{}, err
	}
	env = slices.Concat(r.project.Env(r.checkout.Dir(), cache), env)
	return proc.Run(r.ctx, proc.Command{Shell: shell, Dir: r.checkout.Dir(), Env: env, Timeout: r.limit, Output: output, Policy: policy})
}
