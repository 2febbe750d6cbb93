package cli

import (
	"context"
	"errors"
	"fmt"

	"assay/pipeline"
	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/ui"
)

// exitCode is also an error, for a command that has already said all there is to say.
type exitCode int

const (
	exitPass        exitCode = 0
	exitNotVerified exitCode = 1
	exitUsage       exitCode = 2
	exitEnvironment exitCode = 3
	exitWaiting     exitCode = 4
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit %d", int(c)) }

type usageError struct{ error }

// exitFor is the one place where an error becomes an exit code and a message.
func exitFor(ctx context.Context, err error) (exitCode, string) {
	var code exitCode
	switch {
	case err == nil:
		return exitPass, ""
	case errors.As(err, &code):
		return code, ""
	case ctx.Err() != nil, errors.Is(err, ui.ErrInterrupted):
		return exitInterrupted, "interrupted"
	case errors.As(err, &usageError{}), errors.As(err, &pipeline.InputError{}):
		return exitUsage, err.Error()
	}
	return exitEnvironment, err.Error()
}

func exitOf(state run.State) exitCode {
	switch stop := state.Stop; {
	case stop == nil, stop.Kind == run.Interrupted:
		return exitInterrupted
	case stop.Kind == run.Broken:
		return exitEnvironment
	case stop.Waiting():
		return exitWaiting
	case stop.Kind == run.Merged, state.Table().Verdict == evidence.Pass:
		return exitPass
	}
	return exitNotVerified
}
