package cli

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"assay/agents/locate"
	"assay/pipeline"
	"assay/themes"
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
			switch {
			case err != nil:
				return err
			case in.flags.json:
				return printJSON(struct {
					Places []locate.Place `json:"places"`
				}{places})
			case len(places) == 0:
				in.console.say("No source file shares a name or a word with that text.")
			}
			return printPlaces(places)
		}),
	}
	command.Flags().StringVar(&text, "text", "", "the spec itself")
	command.Flags().IntVarP(&most, "most", "n", 20, "list at most this `number` of places")
	return command
}

func printPlaces(places []locate.Place) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	cell := func(text string) string { return themes.Visible(strings.Join(strings.Fields(text), " ")) }
	for _, p := range places {
		fmt.Fprintf(table, "%s:%d-%d\t%s\t%s\n", cell(p.File), p.Line, p.End, cell(p.Name), cell(p.Why))
	}
	return table.Flush()
}
