package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"assay/pipeline/run"
	"assay/ui/logview"
)

type pane int

const (
	onTable pane = iota
	onEvidence
	onOutput
)

// runScreen is one run, and where the person is in it.
type runScreen struct {
	digest
	id     string
	stop   func()
	loaded bool

	focus  pane
	cursor cursor
	// steered is set once the person has moved the cursor, which then stays theirs.
	steered bool
	// opened shows the evidence in place of the table, where both do not fit.
	opened      bool
	evidenceTop int
	zoomed      bool

	output output
	// held keeps the output on the log that the person is reading, whatever runs next.
	held bool
	// onlyTranscripts makes stepping through the logs leave out commands.
	onlyTranscripts bool
}

func (r *runScreen) scope() scope { return inRun }

func (r *runScreen) show(d digest) {
	selected := r.selected().id()
	r.digest, r.loaded = d, true
	if i := r.firstFault(); i >= 0 && (!r.steered || r.selected().released) && !d.State.Live {
		r.cursor = cursor(i)
	} else if i := slices.IndexFunc(r.items, func(it item) bool { return it.id() == selected }); i >= 0 && selected != "" {
		r.cursor = cursor(i)
	}
	r.cursor.move(0, len(r.items))
	r.followRun()
	r.output.move()
}

func (r *runScreen) selected() item {
	if int(r.cursor) < len(r.items) {
		return r.items[r.cursor]
	}
	return item{}
}

// firstFault is the first old test that waits to be released, or else the first item that stops a PASS.
func (d digest) firstFault() int {
	if i := slices.IndexFunc(d.items, func(it item) bool { return it.waits }); i >= 0 {
		return i
	}
	return slices.IndexFunc(d.items, item.faulty)
}

// followRun shows what a live run is doing, and of one that has stopped the output that says why.
func (r *runScreen) followRun() {
	if r.held {
		r.output.open(r.logAt(r.output.Path))
		return
	}
	log, test := r.tellingLog()
	r.output.open(log)
	r.output.reveal(test)
}

func (r *runScreen) stepLog(by int) {
	logs := r.State.Logs
	if r.onlyTranscripts {
		logs = r.transcripts()
	}
	if at := slices.IndexFunc(logs, func(l run.Log) bool { return l.Path == r.output.Path }); at >= 0 {
		r.output.open(logs[max(min(at+by, len(logs)-1), 0)])
		r.moveOutput()
	}
}

func (r *runScreen) moveOutput(moves ...logview.Move) {
	r.focus, r.held = onOutput, r.output.Path != ""
	r.output.move(moves...)
}

func (r *runScreen) toggleEvidence() {
	if r.focus == onEvidence {
		r.backToTable()
		return
	}
	r.focus, r.opened, r.zoomed, r.steered = onEvidence, true, false, true
	if it := r.selected(); it.log() != "" {
		r.held = true
		r.onlyTranscripts = false
		r.output.open(r.logAt(it.log()))
		if test := it.proof().Check.Test; test != "" {
			r.output.move(logview.Start, logview.Search(test))
		}
	}
}

func (r *runScreen) nextPane() {
	switch {
	case r.focus != onOutput:
		r.focus = onOutput
	case r.opened:
		r.focus, r.zoomed = onEvidence, false
	default:
		r.focus, r.zoomed = onTable, false
	}
}

func (r *runScreen) toggleZoom() { r.focus, r.zoomed = onOutput, !r.zoomed }

// backToTable also lets the output follow the run again.
func (r *runScreen) backToTable() {
	r.focus, r.opened, r.zoomed, r.held, r.evidenceTop = onTable, false, false, false, 0
	r.output.move(logview.Search(""), logview.End)
	r.output.revealed, r.onlyTranscripts = "", false
	r.followRun()
}

// back reports whether there was anything to back out of.
func (r *runScreen) back() bool {
	away := r.focus != onTable
	r.backToTable()
	return away
}

func (r *runScreen) scroll(rows int, in area) {
	switch {
	case r.focus == onTable:
		r.cursor.move(rows, len(r.items))
		r.steered, r.evidenceTop = true, 0
	case r.focus == onEvidence:
		panes := r.arrange(in.width, in.height)
		hidden := len(r.evidence(in.look, panes.main)) - (panes.evidence - 1)
		r.evidenceTop = max(min(r.evidenceTop+rows, hidden), 0)
	case rows == -far:
		r.moveOutput(logview.Start)
	case rows == far:
		r.held = r.held && !r.State.Live
		r.followRun()
		r.output.move(logview.End)
	default:
		r.moveOutput(logview.Scroll(rows))
	}
}

func (r *runScreen) readOutput(in area) tea.Cmd {
	return r.output.read(in.look, in.width, r.arrange(in.width, in.height).output-2)
}
