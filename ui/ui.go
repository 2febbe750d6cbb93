// Package ui is the terminal app: the list of runs, a run as it happens, and a
// key for every decision. It decides nothing about a run and changes none
// itself: it shows what a Backend reports, and sends it commands.
package ui

import (
	"context"
	"errors"
	"fmt"
	"os"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/run"
	"assay/specs"
	"assay/themes"
)

// Backend is all that the app needs of a repository's runs. Its methods are
// called from several goroutines, and never from the one that answers keys.
type Backend interface {
	Runs() ([]run.Summary, error)
	// Watch gives the latest state at once and on each change, until ctx ends.
	Watch(ctx context.Context, id string) <-chan run.Snapshot
	// Start lets the run go on in the background.
	Start(run.Request) (id string, err error)
	// Do records a command and lets the run go on in the background. Merge and discard block.
	Do(id string, c run.Command) error
	Specs() []string
	// Preview compiles a spec with no model. It gives specs.ErrProse for free prose.
	Preview(run.Request) (specs.Contract, error)
	Models() ([]string, error)
	// Languages lists those for a new project, and none if the repository has code.
	Languages() []string
	Diff(id string) (string, error)
}

// Options say where the app opens and how it looks.
type Options struct {
	// Run is the run to open. When it is empty the app opens on the list of runs.
	Run   string
	Theme themes.Theme
	// ReadOnly turns off every key that would start or change a run.
	ReadOnly bool
	// Lend, if given, is called before a pager, an editor or a shell gets the terminal, and takeBack once that has ended.
	Lend func() (takeBack func())
}

// ErrInterrupted is returned for Ctrl+C, and when the context ends.
var ErrInterrupted = errors.New("interrupted")

// Run shows the app until the person leaves it, and names the run that they
// opened last, if any. It stops no run and heeds no signal: those are for the caller.
func Run(ctx context.Context, backend Backend, o Options) (lastShownRun string, err error) {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	a := newApp(watching, backend, o)
	_, err = tea.NewProgram(a, tea.WithContext(ctx), tea.WithoutSignalHandler()).Run()
	if a.window.claimedWheel {
		fmt.Fprint(os.Stdout, ansi.ResetMode(wheelAsArrows))
	}
	switch {
	case errors.Is(err, tea.ErrInterrupted), ctx.Err() != nil:
		return a.lastRun, ErrInterrupted
	case err != nil:
		return a.lastRun, fmt.Errorf("show the app: %w; use --plain for output without it", err)
	}
	return a.lastRun, nil
}
