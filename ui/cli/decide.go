package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"assay/pipeline"
	"assay/pipeline/run"
	"assay/themes"
)

func decideCommands(in *invocation) []*cobra.Command {
	var command run.Command
	plain := func(kind run.CommandKind, short string) *cobra.Command {
		return in.onRun(string(kind), short, func(service *pipeline.Service, state run.State) error {
			command.Kind = kind
			if (kind == run.Retry || kind == run.Escalate) && in.flags.otherModel(state) {
				command.Kind, command.Model = run.Escalate, in.flags.model
			}
			return in.driver(service).send(state, command)
		})
	}
	retry := plain(run.Retry, "Buy one more round for what fails")
	escalate := plain(run.Escalate, "Move what fails to a stronger model, or to you")
	for _, c := range []*cobra.Command{retry, escalate} {
		c.Flags().StringVar(&command.Text, "hint", "", "a hint for the implementer")
		c.Flags().StringVar(&command.Subject, "row", "", "only this `criterion`")
	}
	approve := plain(run.Approve, "Approve a waiting plan, or release the old tests that a run lists")
	approve.Flags().StringVar(&command.Subject, "test", "", "release only the old test with this `name`")
	return []*cobra.Command{
		plain(run.Resume, "Go on with a run, and verify what you changed in its worktree"),
		plain(run.Recheck, "Run the checks again, whether or not anything has changed"),
		retry, escalate,
		approve, hintCommand(in), editCommand(in),
		rulingCommand(in, run.Accept, "CRITERION", "Accept by hand a row that no command can check"),
		rulingCommand(in, run.Waive, "FINDING", "Waive a finding"),
		testCommand(in), amendCommand(in),
		in.onRun("merge", "Rebase a run, check it again, and move its target branch", func(service *pipeline.Service, state run.State) error { return in.driver(service).merge(state) }),
		in.onRun("discard", "Delete a run's branch and worktree", func(service *pipeline.Service, state run.State) error { return discard(service, in.console, state) }),
	}
}

func rulingCommand(in *invocation, kind run.CommandKind, subject, short string) *cobra.Command {
	var why string
	command := in.withSubject(fmt.Sprintf("%s [RUN] %s", kind, subject), short, func(service *pipeline.Service, state run.State, subject string) error {
		in.console.fullScreen = false
		return in.driver(service).send(state, run.Command{Kind: kind, Subject: subject, Text: why})
	})
	command.Flags().StringVar(&why, "why", "", "your reason, for the record")
	return command
}

func testCommand(in *invocation) *cobra.Command {
	var from string
	var drop bool
	command := in.withSubject("test [RUN] CRITERION", "Print, replace or drop the test that the tester wrote", func(service *pipeline.Service, state run.State, id string) error {
		switch check, _ := state.ModelTest(id); {
		case drop:
			return in.driver(service).send(state, run.Command{Kind: run.DropTest, Subject: id})
		case from != "":
			if !filepath.IsAbs(from) {
				from = filepath.Join(in.flags.dir, from)
			}
			text, err := os.ReadFile(from)
			if err != nil {
				return usageError{err}
			}
			return in.driver(service).send(state, run.Command{Kind: run.EditTest, Subject: id, Text: string(text)})
		case !check.IsWritten():
			return usageError{fmt.Errorf("the tester wrote no test for %s", id)}
		default:
			return verbatim(strings.NewReader(check.Source))
		}
	})
	command.Flags().StringVar(&from, "from", "", "replace it with this `file`")
	command.Flags().BoolVar(&drop, "drop", false, "drop it")
	command.MarkFlagsMutuallyExclusive("from", "drop")
	return command
}

func amendCommand(in *invocation) *cobra.Command {
	var reread bool
	command := in.withSubject("amend [RUN] REQUEST", "Ask for a follow-up or, with --spec, take in the edited spec", func(service *pipeline.Service, state run.State, request string) error {
		if state.Status() == string(run.Merged) {
			return in.driver(service).start([]run.Request{{Text: request, After: state.ID, Model: in.flags.model}})
		}
		return in.driver(service).send(state, run.Command{Kind: run.Amend, Text: request})
	})
	followUp, fixSpec := *command, in.onRun("", "", func(service *pipeline.Service, state run.State) error {
		return in.driver(service).send(state, run.Command{Kind: run.FixSpec})
	})
	chosen := func() *cobra.Command {
		if reread {
			return fixSpec
		}
		return &followUp
	}
	command.Args = func(cmd *cobra.Command, args []string) error { return chosen().Args(cmd, args) }
	command.RunE = func(cmd *cobra.Command, args []string) error { return chosen().RunE(cmd, args) }
	command.Flags().BoolVar(&reread, "spec", false, "compile the run's spec again, and redo only what changed")
	return command
}

func cleanCommand(in *invocation) *cobra.Command {
	return &cobra.Command{Use: "clean", Short: "Show what runs take up, and remove what is merged or discarded", Args: cobra.NoArgs, RunE: in.withService(func(service *pipeline.Service, _ []string) error { return clean(service, in.console) })}
}

func discard(service *pipeline.Service, c *console, state run.State) error {
	discard := run.Command{Kind: run.Discard}
	if run.Allowed(state, discard) == nil && !c.confirm(fmt.Sprintf("Delete the branch and worktree of %s, with any edits in it?", state.ID)) {
		c.say("Nothing was deleted. --yes confirms it.")
		return exitWaiting
	}
	if err := service.Do(state.ID, discard); err != nil {
		return err
	}
	state, err := service.State(state.ID)
	c.say(state.Sentence())
	return err
}

func clean(service *pipeline.Service, c *console) error {
	leftovers, err := service.Leftovers()
	if err != nil {
		return err
	}
	var free, count uint64
	for _, leftover := range leftovers {
		fate := "kept: " + leftover.Keep
		if leftover.Keep == "" {
			fate, free, count = "can go", free+uint64(leftover.Bytes), count+1
		}
		if !c.json {
			fmt.Printf("%9s  %-40s %s\n", humanize.Bytes(uint64(leftover.Bytes)), themes.Visible(leftover.What), fate)
		}
	}
	if c.json {
		err = printJSON(append([]pipeline.Leftover{}, leftovers...))
	}
	switch {
	case count == 0:
		c.say("There is nothing to remove.")
	case !c.confirm("Remove what can go, and free " + humanize.Bytes(free) + "?"):
		c.say("Nothing was removed. --yes frees " + humanize.Bytes(free) + ".")
	default:
		for _, leftover := range leftovers {
			err = errors.Join(err, leftover.Remove())
		}
		c.say("Freed " + humanize.Bytes(free) + ".")
	}
	return err
}
