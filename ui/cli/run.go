package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"assay/pipeline"
	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/ui/report"
)

const specHelp = "SPEC is a file, a folder, a name to look for, or - for standard input."

// requests pairs the specs on a command line with the model.
func (a *app) requests(args []string, text string) ([]run.Request, error) {
	var requests []run.Request
	for _, arg := range args {
		requests = append(requests, run.Request{Spec: arg, Model: a.model})
	}
	if text != "" {
		requests = append(requests, run.Request{Text: text, Model: a.model})
	}
	if len(requests) == 0 {
		return nil, usageError{errors.New("name a spec, or give one with --text. " + specHelp + " `assay init` writes a starter")}
	}
	return requests, nil
}

func (a *app) runCommand() *cobra.Command {
	var text, replay string
	command := &cobra.Command{Use: "run SPEC...", Short: "Build each spec on a branch of its own, and verify it", Long: specHelp}
	command.RunE = func(cmd *cobra.Command, args []string) error {
		if replay != "" {
			if err := a.with(a.loadReplay)(cmd, []string{replay}); err != nil {
				return err
			}
		}
		return a.with(func(service *pipeline.Service, args []string) error {
			requests, err := a.requests(args, text)
			if err != nil {
				return err
			}
			return a.run(service, requests)
		})(cmd, args)
	}
	flags := command.Flags()
	flags.StringVar(&text, "text", "", "the spec itself")
	flags.StringVar(&replay, "replay", "", "answer with the recorded replies of this `run`, and no model")
	flags.BoolVar(&a.options.Gated, "approve", false, "pause for approval after the plan and the checks")
	flags.BoolVar(&a.options.Dirty, "dirty", false, "start from your uncommitted work too")
	return command
}

func (a *app) loadReplay(service *pipeline.Service, args []string) error {
	state, err := find(service, args)
	if err != nil {
		return err
	}
	if err := a.ignoredFlag(state, false); err != nil {
		return err
	}
	recording, err := pipeline.Recording(state)
	a.options.Replay, a.options.Config.Seed = &recording, state.Seed
	return err
}

// run starts a queue only once every spec in it is known to be good. One that
// still cannot start, such as prose with no criteria in it, stops no run that has begun.
func (a *app) run(service *pipeline.Service, requests []run.Request) error {
	a.many.Store(len(requests) > 1)
	for _, request := range requests {
		if len(requests) > 1 && request.Spec != "-" {
			if err := service.Check(request); err != nil {
				return err
			}
		}
	}
	var ids []string
	worst := exitPass
	for _, request := range requests {
		switch id, err := service.Start(request); {
		case err == nil:
			ids = append(ids, id)
		case len(ids) == 0:
			return err
		default:
			code, message := a.exit(err)
			a.say(fmt.Sprintf("assay: %s was not started: %s", cmp.Or(request.Spec, "--text"), message))
			worst = max(worst, exitCode(code))
		}
	}
	err := a.follow(service, ids...)
	if code := exitPass; errors.As(err, &code) {
		return max(worst, code)
	}
	return err
}

func (a *app) verifyCommand() *cobra.Command {
	var text, base string
	command := &cobra.Command{
		Use: "verify SPEC", Short: "Judge the commit at HEAD against a spec, with no model", Args: cobra.MaximumNArgs(1),
		Long: specHelp + "\nWith --model, the tester covers criteria that have no check.",
		RunE: a.with(func(service *pipeline.Service, args []string) error {
			requests, err := a.requests(args, text)
			if err != nil {
				return err
			}
			a.streaming = true
			id, err := service.Verify(requests[0], base)
			if err != nil {
				return err
			}
			return a.follow(service, id)
		}),
	}
	command.Flags().StringVar(&text, "text", "", "the spec itself")
	command.Flags().StringVar(&base, "base", "", "the `revision` before the change (default: where the branch left the default one)")
	return command
}

func (a *app) specCommand() *cobra.Command {
	var text string
	var write bool
	command := &cobra.Command{
		Use: "spec SPEC", Short: "Compile and lint a spec, and print its contract", Long: specHelp, Args: cobra.MaximumNArgs(1),
		RunE: a.with(func(service *pipeline.Service, args []string) error {
			requests, err := a.requests(args, text)
			if err != nil {
				return err
			}
			contract, found, err := service.Compile(requests[0])
			if err != nil {
				return err
			}
			if found.How != "" {
				a.say("Spec: " + found.How + ".")
			}
			if write {
				if err := a.create("SPEC.md", contract.Markdown()); err != nil {
					return usageError{err}
				}
			}
			if a.json {
				return printJSON(contract)
			}
			return report.Contract(os.Stdout, contract)
		}),
	}
	command.Flags().StringVar(&text, "text", "", "the spec itself")
	command.Flags().BoolVar(&a.options.NoModel, "no-model", false, "refuse free prose, which needs a model")
	command.Flags().BoolVar(&write, "write", false, "save the normalised spec as SPEC.md, unless that exists")
	return command
}

// create writes a new file, and never an existing one.
func (a *app) create(name, text string) error {
	path := filepath.Join(a.dir, name)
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
	a.say("wrote " + name)
	return errors.Join(err, file.Close())
}

func (a *app) checkCommand() *cobra.Command {
	var base string
	command := &cobra.Command{
		Use: "check [PATH...]", Short: "Run the validator alone, as a CI gate",
		Long: "Checks what this branch and your uncommitted work add to the base or, given paths, the whole of those files.",
		RunE: a.with(func(service *pipeline.Service, args []string) error {
			findings, err := service.Validate(base, args)
			if err != nil {
				return err
			}
			if a.json {
				err = printJSON(struct {
					Findings []evidence.Finding `json:"findings"`
				}{append([]evidence.Finding{}, findings...)})
			} else {
				err = report.Findings(os.Stdout, findings)
			}
			if err == nil && slices.ContainsFunc(findings, func(f evidence.Finding) bool { return f.Severity == evidence.Error }) {
				return exitNotVerified
			}
			return err
		}),
	}
	command.Flags().StringVar(&base, "base", "", "the `revision` before the change")
	return command
}
