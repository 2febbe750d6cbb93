package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"assay/pipeline"
	"assay/pipeline/config"
	"assay/pipeline/run"
)

// invocation is the wiring of one command line: it turns flags into a console,
// a Service and a driver, and arguments into a run. It does no command's work.
type invocation struct {
	ctx        context.Context
	interrupts interrupts
	flags      flags
	// parsed is set once the command line is known to be good.
	parsed bool
	// options are what the next Service is opened with.
	options pipeline.Options
	// console is nil until the flags have been read.
	console *console
}

// configure reads the settings, once the flags are known.
func (in *invocation) configure(cmd *cobra.Command) error {
	dir, err := filepath.Abs(in.flags.dir)
	if err != nil {
		return err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("-C %s: there is no such folder", dir)
	}
	in.flags.dir, in.flags.seeded, in.parsed = dir, cmd.Flags().Changed("seed"), true
	settings, err := config.Load(dir)
	if err != nil {
		return usageError{err}
	}
	in.options.Dir, in.options.Config, in.options.Yes = dir, in.flags.over(settings), in.flags.yes
	in.console = newConsole(in.ctx, in.flags)
	return nil
}

// withService gives a command's work a Service for as long as it runs.
func (in *invocation) withService(do func(service *pipeline.Service, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		in.options.Say, in.options.Observe = in.console.say, in.console.progress
		service := pipeline.New(in.ctx, in.options)
		err := do(service, args)
		if closed := service.Close(); err == nil {
			err = closed
		}
		return err
	}
}

func (in *invocation) driver(service *pipeline.Service) driver {
	settings := in.options.Config
	return driver{
		ctx: in.ctx, service: service, flags: in.flags, console: in.console,
		screen: screen{theme: settings.Theme, ascii: settings.ASCII, interrupts: in.interrupts, console: in.console},
	}
}

// find reads the run that the first argument names, or the latest.
func find(service *pipeline.Service, args []string) (run.State, error) {
	id, err := service.Find(append(args[:len(args):len(args)], "")[0])
	if err != nil {
		return run.State{}, err
	}
	return service.State(id)
}

// onRun is a command that takes one run, by default the latest.
func (in *invocation) onRun(name, short string, do func(*pipeline.Service, run.State) error) *cobra.Command {
	return &cobra.Command{
		Use: name + " [RUN]", Short: short, Args: cobra.MaximumNArgs(1), ValidArgsFunction: in.completeRun,
		RunE: in.withService(func(service *pipeline.Service, args []string) error {
			state, err := find(service, args)
			if err != nil {
				return err
			}
			return do(service, state)
		}),
	}
}

// withSubject is a command whose last argument is its subject, after an optional run.
func (in *invocation) withSubject(use, short string, do func(*pipeline.Service, run.State, string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.RangeArgs(1, 2), ValidArgsFunction: in.completeRun,
		RunE: in.withService(func(service *pipeline.Service, args []string) error {
			last := len(args) - 1
			if _, err := service.Find(args[0]); err == nil && last == 0 && args[0] != "" {
				return usageError{fmt.Errorf("%q names a run, so the last argument is missing: assay %s", args[0], use)}
			}
			state, err := find(service, args[:last])
			if err != nil {
				return err
			}
			return do(service, state, args[last])
		}),
	}
}

func (in *invocation) completeRun(_ *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	summaries, _ := pipeline.New(in.ctx, pipeline.Options{Dir: in.flags.dir}).Runs()
	for _, summary := range summaries {
		if len(args) == 0 {
			ids = append(ids, cobra.CompletionWithDesc(summary.ID, summary.Status))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
