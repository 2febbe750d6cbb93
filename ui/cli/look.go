package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/pipeline"
	"assay/pipeline/models"
	"assay/pipeline/run"
	"assay/ui/report"
)

func lookCommands(in *invocation) []*cobra.Command {
	return []*cobra.Command{
		{Use: "runs", Short: "List this repository's runs", Args: cobra.NoArgs, RunE: in.withService(func(service *pipeline.Service, _ []string) error { return listRuns(service, in.console) })},
		in.onRun("show", "Print a run's table", func(_ *pipeline.Service, state run.State) error { return in.console.printRun(state) }),
		logsCommand(in),
		diffCommand(in),
		in.onRun("watch", "Follow a run from another terminal", func(service *pipeline.Service, state run.State) error { return in.driver(service).watch(state) }),
		exportCommand(in),
	}
}

func diffCommand(in *invocation) *cobra.Command {
	var row string
	var files bool
	command := in.onRun("diff", "Print what a run changes", func(service *pipeline.Service, state run.State) error {
		if _, known := state.Contract.Criterion(row); row != "" && !known {
			return usageError{fmt.Errorf("the spec has no criterion %s. `assay show` lists them", row)}
		}
		diff, err := service.Diff(state.ID)
		if err != nil {
			return err
		}
		changes := slices.DeleteFunc(report.Changes(state, diff), func(c report.Change) bool {
			return row != "" && !slices.Contains(c.Criteria, row) && !slices.Contains(c.Tests, row)
		})
		if files || in.flags.json {
			return result(in.console, changes, report.Files(changes))
		}
		for _, change := range changes {
			err = errors.Join(err, verbatim(strings.NewReader(change.Text)))
		}
		return err
	})
	command.Flags().StringVar(&row, "row", "", "only the code and the test of this `criterion`")
	command.Flags().BoolVar(&files, "files", false, "list the files, each with its criteria and the lines that no test ran")
	return command
}

func logsCommand(in *invocation) *cobra.Command {
	var all bool
	var role string
	command := in.onRun("logs", "Print the exact output of a run's last trial, or what its models did", func(_ *pipeline.Service, state run.State) error {
		logs := state.Logs
		if role != "" {
			logs = slices.DeleteFunc(slices.Clone(logs), func(l run.Log) bool { return !l.IsTranscript() || role != "all" && role != l.Role })
			if len(logs) == 0 {
				return usageError{fmt.Errorf("%s has no transcript for --role %s. Name a role that it has asked, such as implementer, or all", state.ID, role)}
			}
		} else if !all {
			logs = state.EvidenceLogs()
		}
		if in.flags.json {
			return printJSON(append([]run.Log{}, logs...))
		}
		for _, log := range logs {
			in.console.say(report.LogHeading(log))
			file, err := os.Open(log.Path)
			if err == nil {
				err = errors.Join(verbatim(file), file.Close())
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	command.Flags().BoolVar(&all, "all", false, "every command and transcript: the base, each candidate and each round")
	command.Flags().StringVar(&role, "role", "", "the transcripts of this `role`, or of all: what it was shown, thought and did")
	command.MarkFlagsMutuallyExclusive("all", "role")
	return command
}

func exportCommand(in *invocation) *cobra.Command {
	formats := map[string]func(io.Writer, run.State) error{
		"markdown": func(_ io.Writer, state run.State) error { return verbatim(strings.NewReader(report.Markdown(state))) },
		"junit":    report.JUnit, "productspec": report.ProductSpec, "agent-run": report.AgentRun, "decision-trace": report.DecisionTrace,
		"recording": func(_ io.Writer, state run.State) error {
			recording, err := models.Recording(state)
			return errors.Join(err, printJSON(recording))
		},
	}
	names := strings.Join(slices.Sorted(maps.Keys(formats)), ", ")
	var format string
	command := in.onRun("export", "Print a run as a report, JUnit XML or ProductSpec", func(_ *pipeline.Service, state run.State) error {
		write, ok := formats[format]
		if !ok {
			return usageError{fmt.Errorf("there is no format %q. Choose one of %s", format, names)}
		}
		return write(os.Stdout, state)
	})
	command.Flags().StringVarP(&format, "format", "f", "markdown", "one of "+names)
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(slices.Sorted(maps.Keys(formats)), cobra.ShellCompDirectiveNoFileComp))
	return command
}

func listRuns(service *pipeline.Service, c *console) error {
	summaries, err := service.Runs()
	if err != nil {
		return err
	}
	return result(c, summaries, report.Runs(summaries))
}
