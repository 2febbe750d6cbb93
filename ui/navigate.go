package ui

import (
	tea "charm.land/bubbletea/v2"

	"assay/pipeline/run"
	"assay/ui/logview"
)

// plain makes a key's action of a change that needs no command.
func plain(change func(*app)) func(*app) tea.Cmd {
	return func(a *app) tea.Cmd {
		change(a)
		return nil
	}
}

func onRun(change func(*runScreen)) func(*app) tea.Cmd {
	return plain(func(a *app) { change(a.run) })
}

func moves(move logview.Move) func(*app) tea.Cmd {
	return onRun(func(r *runScreen) { r.moveOutput(move) })
}

func withLog(open func(a *app, path string) tea.Cmd) func(*app) tea.Cmd {
	return func(a *app) tea.Cmd {
		if path := a.run.output.path; path != "" {
			return open(a, path)
		}
		return notice{text: "No command has run yet."}.apply(a)
	}
}

func shows(title string, write func(run.State) string) func(*app) tea.Cmd {
	return func(a *app) tea.Cmd {
		state := a.run.State
		return a.read(title, func(l look, width int) (document, error) { return markdown(write(state))(l, width) })
	}
}

func (a *app) showDiff() tea.Cmd {
	backend, id := a.backend, a.run.id
	return a.read("Diff", diffOf(func() (string, error) { return backend.Diff(id) }))
}

func (a *app) search() tea.Cmd {
	r := a.run
	a.prompt = ask("Search the output", false, func(text string) tea.Cmd {
		r.moveOutput(logview.Search(text))
		return nil
	})
	return nil
}

// scroll moves whatever has the focus.
func (a *app) scroll(rows int) {
	switch a.scope() {
	case inReader:
		a.reader.scroll(rows, a.bodyHeight())
	case inContract:
		a.form.contract.scroll(rows, a.bodyHeight())
	case inPicker:
		a.form.cursor.move(rows, len(a.form.specs)+1)
	case inRun:
		a.run.scroll(a.look, rows, a.run.arrange(a.width, a.bodyHeight()))
	case inHome:
		a.home.cursor.move(rows, len(a.home.runs))
	}
}

func (a *app) pageHeight() int {
	if a.scope() != inRun {
		return max(a.bodyHeight()-2, 1)
	}
	panes := a.run.arrange(a.width, a.bodyHeight())
	return max([...]int{onTable: panes.table, onEvidence: panes.evidence, onOutput: panes.output}[a.run.focus]-2, 1)
}

func (a *app) wheel(button tea.MouseButton) {
	switch {
	case a.prompt != nil:
	case button == tea.MouseWheelUp:
		a.scroll(-1)
	case button == tea.MouseWheelDown:
		a.scroll(1)
	}
}

func (a *app) toggleMouse() tea.Cmd {
	a.captureMouse = !a.captureMouse
	a.notice = notice{text: "The mouse is the terminal's again."}
	if a.captureMouse {
		a.notice = notice{text: "The mouse is captured. Hold Shift to select text."}
	}
	return nil
}

func (a *app) back() tea.Cmd {
	switch {
	case a.reader != nil:
		a.reader = nil
	case a.form != nil:
		if !a.form.back() {
			a.form = nil
		}
	case !a.run.back():
		a.closeRun()
		return a.pollRuns()
	}
	return nil
}

// quit waits for a command under way, so that a merge is not left half done.
func (a *app) quit() tea.Cmd {
	if a.sending.Kind == "" {
		return tea.Quit
	}
	a.quitting = true
	return notice{text: "Quitting once the " + string(a.sending.Kind) + " is done."}.apply(a)
}
