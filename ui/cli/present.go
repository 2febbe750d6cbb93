package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"assay/pipeline"
	"assay/pipeline/run"
	"assay/themes"
	"assay/ui"
	"assay/ui/report"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func canAsk() bool { return isTerminal(os.Stdin) && isTerminal(os.Stderr) }

func (a *app) fullScreen() bool {
	return !a.json && !a.plain && isTerminal(os.Stdin) && isTerminal(os.Stdout) && os.Getenv("TERM") != "dumb"
}

func (a *app) say(line string) {
	if !a.quiet.Load() {
		fmt.Fprintln(os.Stderr, themes.Visible(line))
	}
}

func (a *app) observe(state run.State, event run.Event) {
	if a.fullScreen() && !a.streaming {
		return
	}
	if line := report.Progress(state, event); line != "" {
		if a.many.Load() {
			line = state.ID + ": " + line
		}
		fmt.Fprintln(os.Stderr, line)
	}
}

// confirm asks a question. With no terminal the answer is no, unless --yes gave it.
func (a *app) confirm(question string) bool {
	if a.yes || !canAsk() {
		return a.yes
	}
	fmt.Fprintf(os.Stderr, "%s [y/N] ", themes.Visible(question))
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answers <- answer
	}()
	select {
	case answer := <-answers:
		return strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "y")
	case <-a.ctx.Done():
		return false
	}
}

func printJSON[T any](value T) error { return report.Encode(os.Stdout, value) }

func (a *app) print(state run.State) error {
	if a.json {
		return report.JSON(os.Stdout, state)
	}
	if err := report.Plain(os.Stdout, state); err != nil {
		return err
	}
	if next := report.Next(state, a.program()); next != "" {
		fmt.Println(next)
	}
	return nil
}

// program is how to call assay on this repository from the person's shell.
func (a *app) program() string {
	if here, _ := os.Getwd(); here == a.options.Dir {
		return "assay"
	}
	return "assay -C '" + strings.ReplaceAll(a.options.Dir, "'", `'\''`) + "'"
}

// screen shows the app, and returns the run that it showed last.
func (a *app) screen(service *pipeline.Service, options ui.Options) (last string, err error) {
	if options.Theme, err = themes.Load(a.options.Config.Theme, a.options.Config.ASCII); err != nil {
		return "", usageError{err}
	}
	options.Lend = a.interrupts.lend
	a.quiet.Store(true)
	defer a.quiet.Store(false)
	return ui.Run(a.ctx, service, options)
}

// leave stops this process's runs once the screen has gone, and says how to
// resume each, but for those whose reports are about to be printed.
func (a *app) leave(service *pipeline.Service, printed ...string) error {
	before, listErr := service.Runs()
	err := errors.Join(listErr, service.Close())
	for _, was := range before {
		if !was.Live || slices.Contains(printed, was.ID) {
			continue
		}
		if state, err := service.State(was.ID); err == nil && state.Status() == string(run.Interrupted) {
			a.say(was.ID + " was interrupted. " + report.Next(state, a.program()))
		}
	}
	return err
}

// follow sees runs to their end, on the screen or in plain text, then prints each table.
func (a *app) follow(service *pipeline.Service, ids ...string) error {
	var shown error
	if a.fullScreen() && !a.streaming {
		options := ui.Options{}
		if len(ids) == 1 {
			options.Run = ids[0]
		}
		_, shown = a.screen(service, options)
		shown = errors.Join(shown, a.leave(service, ids...))
	}
	worst := exitPass
	for _, id := range ids {
		state, err := service.Wait(id)
		if err == nil {
			err = a.print(state)
		}
		if err != nil {
			return err
		}
		if exitOf(state) == exitEnvironment && a.json {
			a.say("assay: " + state.Sentence())
		}
		worst = max(worst, exitOf(state))
	}
	if shown != nil && a.ctx.Err() == nil && !errors.Is(shown, ui.ErrInterrupted) {
		return shown
	}
	return worst
}

func (a *app) home(service *pipeline.Service, _ []string) error {
	if _, err := service.Runs(); err != nil || !a.fullScreen() {
		return a.runs(service, nil)
	}
	last, err := a.screen(service, ui.Options{})
	if err = errors.Join(err, a.leave(service, last)); last != "" {
		state, readErr := service.State(last)
		return errors.Join(err, readErr, a.print(state))
	}
	return err
}
