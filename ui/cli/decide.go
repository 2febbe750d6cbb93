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
	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/themes"
)

func (a *app) decideCommands() []*cobra.Command {
	var command run.Command
	plain := func(kind run.CommandKind, short string) *cobra.Command {
		return a.onRun(string(kind), short, func(service *pipeline.Service, state run.State) error {
			command.Kind = kind
			if (kind == run.Retry || kind == run.Escalate) && a.otherModel(state) {
				command.Kind, command.Model = run.Escalate, a.model
			}
			return a.do(service, state, command)
		})
	}
	retry := plain(run.Retry, "Buy one more round for what fails")
	escalate := plain(run.Escalate, "Move what fails to a stronger model, or to you")
	for _, c := range []*cobra.Command{retry, escalate} {
		c.Flags().StringVar(&command.Text, "hint", "", "a hint for the implementer")
		c.Flags().StringVar(&command.Subject, "row", "", "only this `criterion`")
	}
	return []*cobra.Command{
		plain(run.Resume, "Go on with a run, and verify what you changed in its worktree"),
		retry, escalate,
		plain(run.Approve, "Approve a waiting plan, or release the old tests that a run lists"),
		a.rulingCommand(run.Accept, "CRITERION", "Accept by hand a row that no command can check"),
		a.rulingCommand(run.Waive, "FINDING", "Waive a finding"),
		a.testCommand(), a.amendCommand(),
		a.onRun("merge", "Rebase a run, check it again, and move its target branch", a.merge),
		a.onRun("discard", "Delete a run's branch and worktree", a.discard),
	}
}

func (a *app) otherModel(state run.State) bool {
	return a.model != "" && strings.TrimSuffix(a.model, ":latest") != strings.TrimSuffix(state.Model, ":latest")
}

// ignoredFlag refuses a flag that would have no effect: a run keeps its seed, and its model until it is escalated.
func (a *app) ignoredFlag(state run.State, escalating bool) error {
	switch {
	case a.otherModel(state) && !escalating:
		return usageError{fmt.Errorf("--model would be ignored, since a run keeps its model. `%s escalate %s --model %s` changes it", a.program(), state.ID, a.model)}
	case a.seeded && a.seed != state.Seed:
		return usageError{fmt.Errorf("--seed would be ignored, since %s keeps seed %d. `retry` samples afresh without it, and `escalate --model` changes the model", state.ID, state.Seed)}
	}
	return nil
}

func (a *app) do(service *pipeline.Service, state run.State, command run.Command) error {
	if err := a.ignoredFlag(state, command.Kind == run.Escalate); err != nil {
		return err
	}
	if err := service.Do(state.ID, command); err != nil {
		return err
	}
	return a.follow(service, state.ID)
}

// withSubject is a command whose last argument is its subject, after an optional run.
func (a *app) withSubject(use, short string, do func(*pipeline.Service, run.State, string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.RangeArgs(1, 2), ValidArgsFunction: a.completeRun,
		RunE: a.with(func(service *pipeline.Service, args []string) error {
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

func (a *app) rulingCommand(kind run.CommandKind, subject, short string) *cobra.Command {
	var why string
	command := a.withSubject(fmt.Sprintf("%s [RUN] %s", kind, subject), short, func(service *pipeline.Service, state run.State, subject string) error {
		a.streaming = true
		return a.do(service, state, run.Command{Kind: kind, Subject: subject, Text: why})
	})
	command.Flags().StringVar(&why, "why", "", "your reason, for the record")
	return command
}

func (a *app) testCommand() *cobra.Command {
	var from string
	var drop bool
	command := a.withSubject("test [RUN] CRITERION", "Print, replace or drop the test that the tester wrote", func(service *pipeline.Service, state run.State, id string) error {
		switch check, _ := state.ModelTest(id); {
		case drop:
			return a.do(service, state, run.Command{Kind: run.DropTest, Subject: id})
		case from != "":
			if !filepath.IsAbs(from) {
				from = filepath.Join(a.dir, from)
			}
			text, err := os.ReadFile(from)
			if err != nil {
				return usageError{err}
			}
			return a.do(service, state, run.Command{Kind: run.EditTest, Subject: id, Text: string(text)})
		case check.Source == "":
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

func (a *app) amendCommand() *cobra.Command {
	var reread bool
	command := a.withSubject("amend [RUN] REQUEST", "Ask for a follow-up or, with --spec, take in the edited spec", func(service *pipeline.Service, state run.State, request string) error {
		return a.do(service, state, run.Command{Kind: run.Amend, Text: request})
	})
	followUp, fixSpec := *command, a.onRun("", "", func(service *pipeline.Service, state run.State) error {
		return a.do(service, state, run.Command{Kind: run.FixSpec})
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

func (a *app) merge(service *pipeline.Service, state run.State) error {
	if err := a.ignoredFlag(state, false); err != nil {
		return err
	}
	merge := run.Command{Kind: run.Merge}
	if verdict := state.Table().Verdict; run.Allowed(state, merge) == nil && verdict != evidence.Pass && !a.confirm(fmt.Sprintf("%s is %s. Merge it all the same?", state.ID, verdict)) {
		a.say(fmt.Sprintf("Not merged: %s is %s. --yes merges it knowingly.", state.ID, verdict))
		return exitWaiting
	}
	a.streaming = true
	err := service.Do(state.ID, merge)
	if err != nil && !errors.As(err, &pipeline.NotMergedError{}) {
		return err
	}
	if code := a.follow(service, state.ID); err == nil || !errors.Is(code, exitPass) {
		return code
	}
	return exitNotVerified
}

func (a *app) discard(service *pipeline.Service, state run.State) error {
	discard := run.Command{Kind: run.Discard}
	if run.Allowed(state, discard) == nil && !a.confirm(fmt.Sprintf("Delete the branch and worktree of %s, with any edits in it?", state.ID)) {
		a.say("Nothing was deleted. --yes confirms it.")
		return exitWaiting
	}
	if err := service.Do(state.ID, discard); err != nil {
		return err
	}
	state, err := service.State(state.ID)
	a.say(state.Sentence())
	return err
}

func (a *app) cleanCommand() *cobra.Command {
	return &cobra.Command{Use: "clean", Short: "Show what runs take up, and remove what is merged or discarded", Args: cobra.NoArgs, RunE: a.with(a.clean)}
}

func (a *app) clean(service *pipeline.Service, _ []string) error {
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
		if !a.json {
			fmt.Printf("%9s  %-40s %s\n", humanize.Bytes(uint64(leftover.Bytes)), themes.Visible(leftover.What), fate)
		}
	}
	if a.json {
		err = printJSON(append([]pipeline.Leftover{}, leftovers...))
	}
	switch {
	case count == 0:
		a.say("There is nothing to remove.")
	case !a.confirm("Remove what can go, and free " + humanize.Bytes(free) + "?"):
		a.say("Nothing was removed. --yes frees " + humanize.Bytes(free) + ".")
	default:
		for _, leftover := range leftovers {
			err = errors.Join(err, leftover.Remove())
		}
		a.say("Freed " + humanize.Bytes(free) + ".")
	}
	return err
}
