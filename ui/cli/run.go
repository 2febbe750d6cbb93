package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"assay/pipeline"
	"assay/pipeline/evidence"
	"assay/pipeline/models"
	"assay/pipeline/run"
	"assay/ui/report"
)

const specHelp = "SPEC is a file, a folder, a name to look for, or - for standard input."

func runCommand(in *invocation) *cobra.Command {
	var text, replay, language string
	var showPlan bool
	command := &cobra.Command{Use: "run SPEC...", Short: "Build each spec on a branch of its own, and verify it", Long: specHelp}
	loadReplay := func(service *pipeline.Service, args []string) error {
		state, err := find(service, args)
		if err != nil {
			return err
		}
		if err := in.flags.refuseIgnored(state, false, in.console.program); err != nil {
			return err
		}
		recording, err := models.Recording(state)
		in.options.Replay, in.options.Config.Seed = &recording, state.Seed
		return err
	}
	command.RunE = func(cmd *cobra.Command, args []string) error {
		if replay != "" {
			if err := in.withService(loadReplay)(cmd, []string{replay}); err != nil {
				return err
			}
		}
		return in.withService(func(service *pipeline.Service, args []string) error {
			requests, err := requestsOf(args, text, in.flags.model)
			if err != nil {
				return err
			}
			for i := range requests {
				requests[i].Language, requests[i].ShowPlan = language, showPlan
			}
			return in.driver(service).start(requests)
		})(cmd, args)
	}
	flags := command.Flags()
	flags.StringVar(&text, "text", "", "the spec itself")
	flags.StringVar(&replay, "replay", "", "answer with the recorded replies of this `run`, and no model")
	flags.StringVar(&language, "language", "", "the `language` of a new project, in an empty repository")
	flags.BoolVar(&showPlan, "show-plan", false, "pause after the criteria and the plan, before any test or code")
	flags.BoolVar(&in.options.Gated, "approve", false, "pause for approval after the plan and the checks")
	flags.BoolVar(&in.options.Dirty, "dirty", false, "start from your uncommitted work too")
	return command
}

func verifyCommand(in *invocation) *cobra.Command {
	var text, base string
	command := &cobra.Command{
		Use: "verify SPEC", Short: "Judge the commit at HEAD against a spec, with no model", Args: cobra.MaximumNArgs(1),
		Long: specHelp + "\nWith --model, the tester covers criteria that have no check.",
		RunE: in.withService(func(service *pipeline.Service, args []string) error {
			requests, err := requestsOf(args, text, in.flags.model)
			if err != nil {
				return err
			}
			in.console.fullScreen = false
			id, err := service.StartVerify(requests[0], base)
			if err != nil {
				return err
			}
			return in.driver(service).follow(id)
		}),
	}
	command.Flags().StringVar(&text, "text", "", "the spec itself")
	command.Flags().StringVar(&base, "base", "", "the `revision` before the change (default: where the branch left the default one)")
	return command
}

func specCommand(in *invocation) *cobra.Command {
	var text string
	var write bool
	command := &cobra.Command{
		Use: "spec SPEC", Short: "Compile and lint a spec, and print its contract", Long: specHelp, Args: cobra.MaximumNArgs(1),
		RunE: in.withService(func(service *pipeline.Service, args []string) error {
			requests, err := requestsOf(args, text, in.flags.model)
			if err != nil {
				return err
			}
			contract, found, err := service.Compile(requests[0])
			if err != nil {
				return err
			}
			if found.How != "" {
				in.console.say("Spec: " + found.How + ".")
			}
			if write {
				if err := create(in.console, in.flags.dir, "SPEC.md", contract.Markdown()); err != nil {
					return usageError{err}
				}
			}
			return result(in.console, contract, report.Contract(contract))
		}),
	}
	command.Flags().StringVar(&text, "text", "", "the spec itself")
	command.Flags().BoolVar(&in.options.NoModel, "no-model", false, "refuse free prose, which needs a model")
	command.Flags().BoolVar(&write, "write", false, "save the normalised spec as SPEC.md, unless that exists")
	return command
}

func checkCommand(in *invocation) *cobra.Command {
	var base string
	command := &cobra.Command{
		Use: "check [PATH...]", Short: "Run the validator alone, as a CI gate",
		Long: "Checks what this branch and your uncommitted work add to the base or, given paths, the whole of those files.",
		RunE: in.withService(func(service *pipeline.Service, args []string) error {
			findings, err := service.RunRules(base, args)
			if err != nil {
				return err
			}
			err = result(in.console, struct {
				Findings []evidence.Finding `json:"findings"`
			}{append([]evidence.Finding{}, findings...)}, report.Findings(findings))
			if err == nil && len(evidence.Errors(findings)) > 0 {
				return exitNotVerified
			}
			return err
		}),
	}
	command.Flags().StringVar(&base, "base", "", "the `revision` before the change")
	return command
}

// requestsOf pairs the specs on a command line with the model.
func requestsOf(args []string, text, model string) ([]run.Request, error) {
	var requests []run.Request
	for _, arg := range args {
		requests = append(requests, run.Request{Spec: arg, Model: model})
	}
	if text != "" {
		requests = append(requests, run.Request{Text: text, Model: model})
	}
	if len(requests) == 0 {
		return nil, usageError{errors.New("name a spec, or give one with --text. " + specHelp + " `assay init` writes a starter")}
	}
	return requests, nil
}

// create writes a new file, and never an existing one.
func create(c *console, dir, name, text string) error {
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s: %w, and was left as it is", name, fs.ErrExist)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	c.say("wrote " + name)
	return errors.Join(err, file.Close())
}
