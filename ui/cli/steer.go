package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"assay/pipeline"
	"assay/pipeline/run"
)

func hintCommand(in *invocation) *cobra.Command {
	return in.withSubject("hint [RUN] TEXT", "Send a hint to the implementer of a live run", func(service *pipeline.Service, state run.State, text string) error {
		if err := service.Do(state.ID, run.Command{Kind: run.Hint, Text: text}); err != nil {
			return err
		}
		return result(in.console, struct {
			Run  string `json:"run"`
			Hint string `json:"hint"`
		}{state.ID, text}, "Sent. The implementer gets it at its next turn.\n")
	})
}

func editCommand(in *invocation) *cobra.Command {
	var text string
	var drop bool
	edit := func(service *pipeline.Service, state run.State, id string) error {
		command := run.Command{Kind: run.EditCriterion, Subject: id, Text: text}
		switch {
		case drop == (strings.TrimSpace(text) != ""):
			return usageError{errors.New("give the new text with --to, or else --drop")}
		case strings.Trim(id, "0123456789.") == "" && id != "":
			command.Kind = run.EditPlan
		case drop:
			command.Kind = run.DropCriterion
		}
		return in.driver(service).send(state, command)
	}
	command := &cobra.Command{
		Use: "edit [RUN] ID", Short: "Reword or drop a criterion, or a part of a waiting plan", Args: cobra.RangeArgs(1, 2), ValidArgsFunction: in.completeRun,
		Long: "ID is a criterion's, such as AC-002, or that of a part of the plan, such as 1 or 1.2.",
		RunE: in.withService(func(service *pipeline.Service, args []string) error {
			state, err := find(service, args[:len(args)-1])
			if err != nil {
				return err
			}
			return edit(service, state, args[len(args)-1])
		}),
	}
	command.Flags().StringVar(&text, "to", "", "its new `text`; for a place, FILE, FILE:NAME or FILE:FROM-TO, with commas between several")
	command.Flags().BoolVar(&drop, "drop", false, "drop it")
	return command
}
