package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/pipeline"
	"assay/pipeline/run"
	"assay/themes"
	"assay/ui"
	"assay/ui/report"
)

// find reads the run that the first argument names, or the latest.
func find(service *pipeline.Service, args []string) (run.State, error) {
	id, err := service.Find(append(args[:len(args):len(args)], "")[0])
	if err != nil {
		return run.State{}, err
	}
	return service.State(id)
}

// onRun is a command that takes one run, by default the latest.
func (a *app) onRun(name, short string, do func(*pipeline.Service, run.State) error) *cobra.Command {
	return &cobra.Command{
		Use: name + " [RUN]", Short: short, Args: cobra.MaximumNArgs(1), ValidArgsFunction: a.completeRun,
		RunE: a.with(func(service *pipeline.Service, args []string) error {
			state, err := find(service, args)
			if err != nil {
				return err
			}
			return do(service, state)
		}),
	}
}

func (a *app) completeRun(_ *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	summaries, _ := pipeline.New(a.ctx, pipeline.Options{Dir: a.dir}).Runs()
	for _, summary := range summaries {
		if len(args) == 0 {
			ids = append(ids, cobra.CompletionWithDesc(summary.ID, summary.Status))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) lookCommands() []*cobra.Command {
	return []*cobra.Command{
		{Use: "runs", Short: "List this repository's runs", Args: cobra.NoArgs, RunE: a.with(a.runs)},
		a.onRun("show", "Print a run's table", func(_ *pipeline.Service, state run.State) error { return a.print(state) }),
		a.logsCommand(),
		a.onRun("diff", "Print what a run changes", func(service *pipeline.Service, state run.State) error {
			diff, err := service.Diff(state.ID)
			return errors.Join(err, verbatim(strings.NewReader(diff)))
		}),
		a.onRun("watch", "Follow a run from another terminal", a.watch),
		a.exportCommand(),
	}
}

func (a *app) runs(service *pipeline.Service, _ []string) error {
	summaries, err := service.Runs()
	switch {
	case err != nil:
		return err
	case a.json:
		return printJSON(summaries)
	}
	return report.Runs(os.Stdout, summaries)
}

// verbatim copies bytes exactly, except to a terminal, which must not obey them.
func verbatim(from io.Reader) error {
	if !isTerminal(os.Stdout) {
		_, err := io.Copy(os.Stdout, from)
		return err
	}
	for lines := bufio.NewReader(from); ; {
		line, err := lines.ReadSlice('\n')
		fmt.Print(themes.Visible(string(line)))
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

func (a *app) logsCommand() *cobra.Command {
	var all bool
	command := a.onRun("logs", "Print the exact output of a run's last trial", func(_ *pipeline.Service, state run.State) error {
		logs := state.Logs
		if !all {
			logs = state.EvidenceLogs()
		}
		if a.json {
			return printJSON(append([]run.Log{}, logs...))
		}
		for _, log := range logs {
			a.say(fmt.Sprintf("── %s ── %s ── exit %d", strings.TrimSpace(string(log.Stage)+" "+log.Label), log.Command, log.ExitCode))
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
	command.Flags().BoolVar(&all, "all", false, "every command: the base, each candidate and each round")
	return command
}

func (a *app) watch(service *pipeline.Service, state run.State) error {
	if a.fullScreen() {
		if _, err := a.screen(service, ui.Options{Run: state.ID, ReadOnly: true}); err != nil {
			return err
		}
		state, err := service.State(state.ID)
		return errors.Join(err, a.print(state))
	}
	said := ""
	for snapshot := range service.Watch(a.ctx, state.ID) {
		if state = snapshot.State; !state.Live {
			break
		}
		if sentence := state.Sentence(); sentence != said {
			a.say(sentence)
			said = sentence
		}
	}
	if err := a.print(state); err != nil {
		return err
	}
	return exitOf(state)
}

func (a *app) exportCommand() *cobra.Command {
	formats := map[string]func(io.Writer, run.State) error{
		"markdown": func(_ io.Writer, state run.State) error { return verbatim(strings.NewReader(report.Markdown(state))) },
		"junit":    report.JUnit, "productspec": report.ProductSpec, "agent-run": report.AgentRun, "decision-trace": report.DecisionTrace,
		"recording": func(_ io.Writer, state run.State) error {
			recording, err := pipeline.Recording(state)
			return errors.Join(err, printJSON(recording))
		},
	}
	names := strings.Join(slices.Sorted(maps.Keys(formats)), ", ")
	var format string
	command := a.onRun("export", "Print a run as a report, JUnit XML or ProductSpec", func(_ *pipeline.Service, state run.State) error {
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
