package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"assay/pipeline/config"
	"assay/pipeline/run"
)

// flags are those that every command shares.
type flags struct {
	dir, model, theme           string
	seed                        int
	json, plain, yes, noSandbox bool
	// seeded tells --seed 0 from no --seed.
	seeded bool
}

func (f *flags) declare(root *cobra.Command) {
	set := root.PersistentFlags()
	set.StringVarP(&f.dir, "dir", "C", "", "work as if started in this `folder`")
	set.StringVar(&f.model, "model", "", "the `model` to use (default: the best one installed)")
	set.IntVar(&f.seed, "seed", 0, "seed for the model's sampling")
	set.BoolVar(&f.json, "json", false, "print JSON")
	set.BoolVar(&f.plain, "plain", false, "print plain text, with no full screen")
	set.BoolVarP(&f.yes, "yes", "y", false, "answer yes to installing, downloading and deleting")
	set.BoolVar(&f.noSandbox, "no-sandbox", false, "run the project's and the model's code unconfined")
	set.StringVar(&f.theme, "theme", "", "a theme's `name` or file")
}

// over lays the flags over the settings.
func (f *flags) over(settings config.Config) config.Config {
	if f.model != "" {
		settings.Model, settings.Roles = f.model, nil
	}
	if f.seeded {
		settings.Seed = f.seed
	}
	if f.theme != "" {
		settings.Theme = f.theme
	}
	settings.Sandbox.Off = settings.Sandbox.Off || f.noSandbox
	return settings
}

func (f *flags) otherModel(state run.State) bool {
	return f.model != "" && strings.TrimSuffix(f.model, ":latest") != strings.TrimSuffix(state.Model, ":latest")
}

// refuseIgnored refuses a flag that would have no effect: a run keeps its seed, and its model until it is escalated.
func (f *flags) refuseIgnored(state run.State, escalating bool, program string) error {
	switch {
	case f.otherModel(state) && !escalating:
		return usageError{fmt.Errorf("--model would be ignored, since a run keeps its model. `%s escalate %s --model %s` changes it", program, state.ID, f.model)}
	case f.seeded && f.seed != state.Seed:
		return usageError{fmt.Errorf("--seed would be ignored, since %s keeps seed %d. `retry` samples afresh without it, and `escalate --model` changes the model", state.ID, state.Seed)}
	}
	return nil
}
