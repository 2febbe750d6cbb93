package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"assay/agents/setup"
	"assay/pipeline"
	"assay/pipeline/config"
	"assay/pipeline/demo"
	"assay/pipeline/run"
	"assay/themes"
)

func (a *app) setupOptions() setup.Options {
	return setup.Options{DataDir: config.DataDir(), Model: a.options.Config.Model, Install: true, Confirm: a.confirm, Say: a.say, Progress: progressBar()}
}

// progressBar redraws one line on a terminal, and elsewhere prints a line for each tenth.
func progressBar() func(label string, done, total int64) {
	const width = 30
	last := ""
	return func(label string, done, total int64) {
		share := min(1, float64(done)/float64(max(1, total)))
		line := fmt.Sprintf("%s %3.0f%% of %s\n", themes.Visible(label), float64(int(share*10))*10, humanize.Bytes(uint64(max(0, total))))
		if isTerminal(os.Stderr) {
			line = fmt.Sprintf("\r\x1b[K[%-*s] %3.0f%% of %s %.28s", width, strings.Repeat("#", int(share*width)), share*100, humanize.Bytes(uint64(max(0, total))), themes.Visible(label))
			if share == 1 {
				line += "\n"
			}
		}
		if line != last {
			fmt.Fprint(os.Stderr, line)
		}
		last = line
	}
}

func (a *app) demoCommand() *cobra.Command {
	var replay bool
	command := &cobra.Command{Use: "demo", Short: "Run a real spec in a sample repository, getting Ollama and a model if need be", Args: cobra.NoArgs}
	command.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		sample := demo.OneFunction
		if replay {
			if a.options.Replay, err = demo.Recording(); err != nil {
				return err
			}
		} else {
			ollama, err := setup.Ensure(a.ctx, a.setupOptions())
			if err != nil {
				return err
			}
			defer ollama.Stop() //nolint:errcheck // The run's result matters more than a server that was slow to stop.
			model, err := setup.EnsureModel(a.ctx, ollama.Host, a.setupOptions())
			if err != nil {
				return err
			}
			a.options.Host, a.options.Config.Model = ollama.Host, model.Name
			if setup.IsToy(model) {
				a.options.Notice = fmt.Sprintf("%s is a toy, so this demo is one function.\nFor real work: ollama pull %s", model.Name, setup.Recommended())
			} else {
				sample = demo.AcrossFiles
			}
		}
		if a.options.Dir, err = sample.Create(a.ctx, config.StateDir()); err != nil {
			return err
		}
		a.say("The sample repository is " + a.options.Dir)
		return a.with(func(service *pipeline.Service, _ []string) error {
			return a.run(service, []run.Request{{Spec: demo.Spec}})
		})(cmd, nil)
	}
	command.Flags().BoolVar(&replay, "replay", false, "play a recording of a real model, with no Ollama")
	return command
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{Use: "doctor", Short: "Say what is missing, and how to mend it", Args: cobra.NoArgs, RunE: a.with(func(service *pipeline.Service, _ []string) error {
		diagnoses, code := service.Doctor(), exitPass
		for _, d := range diagnoses {
			mark := "ok"
			if !d.OK {
				mark, code = "MISSING", exitEnvironment
			}
			if !a.json {
				fmt.Println(themes.Visible(strings.TrimSpace(fmt.Sprintf("%-8s%-10s%s\n%18s%s", mark, d.Name, d.Detail, "", d.Mend))))
			}
		}
		if a.json {
			if err := printJSON(diagnoses); err != nil {
				return err
			}
		}
		return code
	})}
}

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{Use: "init", Short: "Write a starter spec and configuration, overwriting nothing", Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
		for _, file := range config.Starter() {
			if err := a.create(file.Path, file.Text); errors.Is(err, fs.ErrExist) {
				a.say(err.Error())
			} else if err != nil {
				return err
			}
		}
		a.say("Next: " + a.program() + " run " + config.Starter()[0].Path)
		return nil
	}}
}
