package cli

import (
	"context"
	"errors"
	"slices"

	"assay/pipeline"
	"assay/pipeline/run"
	"assay/themes"
	"assay/ui"
	"assay/ui/report"
)

// screen gives the terminal to the app, and tidies up after it.
type screen struct {
	theme      string
	ascii      bool
	interrupts interrupts
	console    *console
}

// show opens the app, and returns the run that it showed last.
func (s screen) show(ctx context.Context, service *pipeline.Service, options ui.Options) (last string, err error) {
	if options.Theme, err = themes.Load(s.theme, s.ascii); err != nil {
		return "", usageError{err}
	}
	options.Lend = s.interrupts.lend
	s.console.quiet.Store(true)
	defer s.console.quiet.Store(false)
	return ui.Run(ctx, service, options)
}

// leave stops this process's runs once the screen has gone, and says how to
// resume each, but for those whose reports are about to be printed.
func (s screen) leave(service *pipeline.Service, printed ...string) error {
	before, listErr := service.Runs()
	err := errors.Join(listErr, service.Close())
	for _, was := range before {
		if !was.Live || slices.Contains(printed, was.ID) {
			continue
		}
		if state, err := service.State(was.ID); err == nil && state.Status() == string(run.Interrupted) {
			s.console.say(was.ID + " was interrupted. " + report.Next(state, s.console.program))
		}
	}
	return err
}
