package ui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"assay/pipeline/run"
	"assay/ui/logview"
	"assay/ui/report"
)

// output is the pane over one log. Moves queue up here, and one command at a
// time carries them to the view, which Update never touches.
type output struct {
	run.Log
	view          *logview.View
	page          logview.Page
	err           error
	moves         []logview.Move
	width, height int
	stale, busy   bool
	revealed      string
}

func (o *output) open(log run.Log) {
	if log.Path != o.Path {
		*o = output{view: logview.New(log.Path), stale: true}
	}
	o.Log = log
}

// move queues moves. With none, it only asks for the page to be read again.
func (o *output) move(moves ...logview.Move) {
	o.moves, o.stale = append(o.moves, moves...), true
}

// reveal goes to a test's output once, so that it never undoes the person's scrolling.
func (o *output) reveal(test string) {
	if test != "" && test != o.revealed {
		o.revealed = test
		o.move(logview.Reveal(test))
	}
}

// read fetches a page if the one in hand is out of date.
func (o *output) read(l look, width, height int) tea.Cmd {
	if o.Path == "" || o.busy || !o.stale && width == o.width && height == o.height {
		return nil
	}
	view, moves := o.view, o.moves
	if o.IsTranscript() {
		view.Wrap = l.transcriptRows
	}
	o.width, o.height, o.moves, o.stale, o.busy = width, height, nil, false, true
	return func() tea.Msg {
		page, err := view.Show(width, height, moves...)
		return change(func(a *app) {
			if o.view != view {
				return
			}
			if o.page, o.err, o.busy = page, err, false; page.Missed {
				a.notice = notice{text: "Not found in this output."}
			}
		})
	}
}

func (o *output) rows(l look, width, height int) []string {
	if o.err != nil {
		return block(inset(l.Bad.Render(oneLine(o.err.Error())), width), height)
	}
	return block(o.page.Rows, height)
}

// place says where in the log the pane is.
func (o *output) place(l look, live bool) string {
	page := o.page
	var lines, failures, following string
	if page.Partial {
		lines = l.Muted.Render("only its end; o opens it all")
	} else if page.Lines > 0 {
		lines = l.Muted.Render(fmt.Sprintf("lines %d-%d of %d", page.First, page.Last, page.Lines))
	}
	switch {
	case report.MeantToFail(o.Log):
	case page.Failure > 0:
		failures = l.Bad.Render(fmt.Sprintf("failure %d of %d", page.Failure, page.Failures))
	case page.Failures > 0:
		failures = l.Bad.Render(count(page.Failures, "failure"))
	}
	if live && page.Following {
		following = l.Accent.Render("following")
	}
	return l.join(following, lines, failures)
}
