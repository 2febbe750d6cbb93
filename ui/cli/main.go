// Package cli holds flags, wiring and exit codes. It has no logic of its own.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"assay/pipeline"
	"assay/themes"
)

// version is set by the release build. Otherwise the build's own record is used.
var version string

// Main runs the command line, and returns the exit code.
func Main() int {
	ctx, interrupts, stop := untilSignalled()
	defer stop()
	in := &invocation{ctx: ctx, interrupts: interrupts}
	err := rootCommand(in).Execute()
	if err != nil && !in.parsed {
		err = usageError{errors.New(err.Error() + "\nSee `assay --help`.")}
	}
	code, message := exitFor(ctx, err)
	if message != "" {
		fmt.Fprintln(os.Stderr, "assay:", themes.Visible(message))
	}
	return int(code)
}

func rootCommand(in *invocation) *cobra.Command {
	root := &cobra.Command{
		Use:   "assay",
		Short: "Spec in, verified code out, on a local model",
		Long: "assay turns a written spec into a git branch, and a table of what was proved.\n" +
			"With no command it opens the app on this repository's runs. Try `assay demo` first.",
		Version: buildVersion(), SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return in.configure(cmd) },
		RunE:              in.withService(func(service *pipeline.Service, _ []string) error { return in.driver(service).home() }),
	}
	in.flags.declare(root)
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Build and judge", []*cobra.Command{runCommand(in), specCommand(in), locateCommand(in), verifyCommand(in), checkCommand(in)}},
		{"Look at runs", lookCommands(in)},
		{"Decide", append(decideCommands(in), cleanCommand(in))},
		{"Set up", []*cobra.Command{demoCommand(in), doctorCommand(in), initCommand(in), evalCommand(in)}},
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
