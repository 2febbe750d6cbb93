package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"assay/agents/locate"
	"assay/pipeline"
	"assay/ui/report"
)

func locateCommand(in *invocation) *cobra.Command {
	var text string
	var most int
	command := &cobra.Command{
		Use: "locate SPEC", Short: "List the code that a spec or a bug report is about, with no model", Args: cobra.MaximumNArgs(1),
		Long: specHelp + "\nIt may hold any text, such as a bug report or a stack trace.",
		RunE: in.withService(func(service *pipeline.Service, args []string) error {
			if most < 1 {
				return usageError{fmt.Errorf("--most %d: give a number from 1 up", most)}
			}
			requests, err := requestsOf(args, text, "")
			if err != nil {
				return err
			}
			places, err := service.Locate(requests[0], most)
			if err != nil {
				return err
			}
			if len(places) == 0 && !in.flags.json {
				in.console.say("No source file shares a name or a word with that text.")
			}
			var rows [][]string
			for _, p := range places {
				rows = append(rows, []string{fmt.Sprintf("%s:%d-%d", p.File, p.Line, p.End), p.Name, p.Why})
			}
			return result(in.console, struct {
				Places []locate.Place `json:"places"`
			}{places}, report.Columns(rows))
		}),
	}
	command.Flags().StringVar(&text, "text", "", "the spec itself")
	command.Flags().IntVarP(&most, "most", "n", 20, "list at most this `number` of places")
	return command
}
