package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"assay/pipeline/config"
	"assay/pipeline/eval"
	"assay/themes"
	"assay/worktree/proc"
)

func evalCommand(in *invocation) *cobra.Command {
	var options eval.Options
	var models []string
	var tool string
	var history int
	// Only eval can tell a task's folder from a built-in name, so -C is entered and no path is rewritten.
	enter := func(*cobra.Command, []string) error { return os.Chdir(in.flags.dir) }
	command := &cobra.Command{
		Use: "eval [TASKS...]", Short: "Score models or tools on tasks with hidden tests",
		Long: "TASKS are task folders, folders of them, or names from the built-in suite, which is the default.\n" +
			"Trials that the results file holds are not run again.",
		PreRunE: enter,
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if len(models) == 0 {
				models = []string{in.options.Config.Model}
			}
			for _, model := range models {
				options.Contenders = append(options.Contenders, eval.Contender{Model: model, Command: tool})
			}
			options.Work, options.Cache = filepath.Join(config.StateDir(), "eval"), filepath.Join(config.CacheDir(), "tools")
			options.Policy = proc.Policy{Off: in.options.Config.Sandbox.Off}
			if history < 0 || history > 0 && len(args) > 0 {
				return usageError{errors.New("--history takes a number of commits, and no TASKS beside it")}
			} else if history > 0 {
				options.Tasks, err = eval.History(in.ctx, options, ".", history, in.console.say)
			} else if options.Tasks, err = eval.Load(args...); err != nil {
				err = usageError{err}
			}
			if err != nil {
				return err
			}
			options.Progress = func(result eval.Result, done, total int) {
				in.console.say(fmt.Sprintf("%d/%d %s", done, total, result.Line()))
			}
			results, err := eval.Run(in.ctx, options)
			if in.flags.json {
				return errors.Join(err, printJSON(struct {
					Summaries []eval.Summary `json:"summaries"`
					Results   []eval.Result  `json:"results"`
				}{eval.Summarize(results), results}))
			}
			fmt.Print(themes.Visible(eval.Table(results)))
			if sides := eval.ByContender(results); len(sides) == 2 && err == nil {
				return printComparison(sides[0], sides[1], in.console)
			}
			return err
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&models, "models", nil, "compare these `models`")
	flags.StringVar(&tool, "command", "", "run this `shell` line in place of assay")
	flags.IntVar(&history, "history", 0, "make `N` tasks from this repository's latest commits")
	flags.IntVar(&options.Seeds, "seeds", 1, "how many seeds to run")
	flags.StringVar(&options.Results, "results", "eval.jsonl", "the results `file`")
	flags.DurationVar(&options.Limit, "limit", eval.DefaultLimit, "time for one trial")
	command.AddCommand(&cobra.Command{
		Use: "compare A.jsonl B.jsonl", Short: "Compare two results files task by task", Args: cobra.ExactArgs(2),
		PreRunE: enter,
		RunE: func(_ *cobra.Command, args []string) error {
			first, firstErr := eval.Read(args[0])
			second, secondErr := eval.Read(args[1])
			if err := errors.Join(firstErr, secondErr); err != nil {
				return usageError{err}
			}
			return printComparison(first, second, in.console)
		},
	})
	return command
}

func printComparison(first, second []eval.Result, c *console) error {
	comparison, err := eval.Compare(first, second)
	if err != nil {
		return usageError{err}
	}
	return result(c, comparison, "\n"+themes.Visible(comparison.Table()))
}
