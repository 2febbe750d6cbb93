// Package cli holds flags, wiring and exit codes. It has no logic of its own.
package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync/atomic"

	"github.com/spf13/cobra"

	"assay/pipeline"
	"assay/pipeline/config"
	"assay/themes"
	"assay/worktree/proc"
)

// version is set by the release build. Otherwise the build's own record is used.
var version string

// app is the flags that every command shares, and what they lead to.
type app struct {
	ctx                         context.Context
	interrupts                  interrupts
	dir, model, theme           string
	seed                        int
	json, plain, yes, noSandbox bool
	options                     pipeline.Options
	// parsed is set once the command line is known to be good.
	parsed bool
	// seeded tells --seed 0 from no --seed.
	seeded bool
	// streaming keeps a command in plain text even on a terminal.
	streaming bool
	// quiet holds progress back while the full screen is up; many names the run on each line.
	quiet, many atomic.Bool
}

// Main runs the command line, and returns the exit code.
func Main() int {
	proc.Init()
	ctx, interrupts, stop := untilSignalled()
	defer stop()
	a := &app{ctx: ctx, interrupts: interrupts}
	err := a.root().Execute()
	code, message := a.exit(err)
	if message != "" {
		fmt.Fprintln(os.Stderr, "assay:", themes.Visible(message))
	}
	return code
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "assay",
		Short: "Spec in, verified code out, on a local model",
		Long: "assay turns a written spec into a git branch, and a table of what was proved.\n" +
			"With no command it opens the app on this repository's runs. Try `assay demo` first.",
		Version: buildVersion(), SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return a.configure(cmd) },
		RunE:              a.with(a.home),
	}
	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "dir", "C", "", "work as if started in this `folder`")
	flags.StringVar(&a.model, "model", "", "the `model` to use (default: the best one installed)")
	flags.IntVar(&a.seed, "seed", 0, "seed for the model's sampling")
	flags.BoolVar(&a.json, "json", false, "print JSON")
	flags.BoolVar(&a.plain, "plain", false, "print plain text, with no full screen")
	flags.BoolVarP(&a.yes, "yes", "y", false, "answer yes to installing, downloading and deleting")
	flags.BoolVar(&a.noSandbox, "no-sandbox", false, "run the project's and the model's code unconfined")
	flags.StringVar(&a.theme, "theme", "", "a theme's `name` or file")
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Build and judge", []*cobra.Command{a.runCommand(), a.specCommand(), a.verifyCommand(), a.checkCommand()}},
		{"Look at runs", a.lookCommands()},
		{"Decide", append(a.decideCommands(), a.cleanCommand())},
		{"Set up", []*cobra.Command{a.demoCommand(), a.doctorCommand(), a.initCommand(), a.evalCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}

// configure lays the flags over the settings.
func (a *app) configure(cmd *cobra.Command) (err error) {
	if a.dir, err = filepath.Abs(a.dir); err != nil {
		return err
	}
	if info, err := os.Stat(a.dir); err != nil || !info.IsDir() {
		return fmt.Errorf("-C %s: there is no such folder", a.dir)
	}
	a.parsed = true
	settings, err := config.Load(a.dir)
	if err != nil {
		return usageError{err}
	}
	if a.model != "" {
		settings.Model, settings.Roles = a.model, nil
	}
	if a.seeded = cmd.Flags().Changed("seed"); a.seeded {
		settings.Seed = a.seed
	}
	if a.theme != "" {
		settings.Theme = a.theme
	}
	settings.Sandbox.Off = settings.Sandbox.Off || a.noSandbox
	a.options.Dir, a.options.Config, a.options.Yes = a.dir, settings, a.yes
	return nil
}

// action is a command's work.
type action func(service *pipeline.Service, args []string) error

// with gives an action a Service for as long as it runs.
func (a *app) with(do action) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		a.options.Say, a.options.Observe = a.say, a.observe
		service := pipeline.New(a.ctx, a.options)
		err := do(service, args)
		if closed := service.Close(); err == nil {
			err = closed
		}
		return err
	}
}
