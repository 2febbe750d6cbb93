package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"assay/agents/setup"
	"assay/pipeline"
	"assay/pipeline/config"
	"assay/pipeline/demo"
	"assay/pipeline/run"
	"assay/themes"
)

func demoCommand(in *invocation) *cobra.Command {
	var replay bool
	command := &cobra.Command{Use: "demo", Short: "Run a real spec in a sample repository, getting Ollama and a model if need be", Args: cobra.NoArgs}
	command.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		sample := demo.OneFunction
		if replay {
			if in.options.Replay, err = demo.Recording(); err != nil {
				return err
			}
		} else {
			options := setup.Options{DataDir: config.DataDir(), Model: in.options.Config.Model, Install: true, Confirm: in.console.confirm, Say: in.console.say, Progress: progressBar()}
			ollama, err := setup.Ensure(in.ctx, options)
			if err != nil {
				return err
			}
			defer ollama.Stop() //nolint:errcheck // The run's result matters more than a server that was slow to stop.
			model, err := setup.EnsureModel(in.ctx, ollama.Host, options)
			if err != nil {
				return err
			}
			in.options.Host, in.options.Config.Model = ollama.Host, model.Name
			if setup.IsToy(model) {
				in.options.Notice = fmt.Sprintf("%s is a toy, so this demo is one function.\nFor real work: ollama pull %s", model.Name, setup.Recommended())
			} else {
				sample = demo.AcrossFiles
			}
		}
		if in.options.Dir, err = sample.Create(in.ctx, config.StateDir()); err != nil {
			return err
		}
		in.console.program = programFor(in.options.Dir)
		in.console.say("The sample repository is " + in.options.Dir)
		return in.withService(func(service *pipeline.Service, _ []string) error {
			return in.driver(service).start([]run.Request{{Spec: demo.Spec}})
		})(cmd, nil)
	}
	command.Flags().BoolVar(&replay, "replay", false, "play a recording of a real model, with no Ollama")
	return command
}

func doctorCommand(in *invocation) *cobra.Command {
	return &cobra.Command{Use: "doctor", Short: "Say what is missing, and how to mend it", Args: cobra.NoArgs, RunE: in.withService(func(service *pipeline.Service, _ []string) error {
		diagnoses, code := service.Doctor(), exitPass
		for _, d := range diagnoses {
			mark := "ok"
			if !d.OK {
				mark, code = "MISSING", exitEnvironment
			}
			if !in.flags.json {
				fmt.Println(themes.Visible(strings.TrimSpace(fmt.Sprintf("%-8s%-10s%s\n%18s%s", mark, d.Name, d.Detail, "", d.Mend))))
			}
		}
		if in.flags.json {
			if err := printJSON(diagnoses); err != nil {
				return err
			}
		}
		return code
	})}
}

func initCommand(in *invocation) *cobra.Command {
	return &cobra.Command{Use: "init", Short: "Write a starter spec and configuration, overwriting nothing", Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
		for _, file := range config.Starter() {
			if err := create(in.console, in.flags.dir, file.Path, file.Text); errors.Is(err, fs.ErrExist) {
				in.console.say(err.Error())
			} else if err != nil {
				return err
			}
		}
		in.console.say("Next: " + in.console.program + " run " + config.Starter()[0].Path)
		return nil
	}}
}
