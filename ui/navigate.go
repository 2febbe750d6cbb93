package ui

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"assay/pipeline/run"
	"assay/ui/logview"
	"assay/ui/report"
)

func (a *app) openReader(title string, layout layout) tea.Cmd {
	a.reader = &reader{title: title, layout: layout}
	return a.reader.load(a.window.look, a.window.width)
}

func (a *app) openRun(id string) tea.Cmd {
	a.closeRun()
	ctx, stop := context.WithCancel(a.ctx)
	a.run, a.lastRun = &runScreen{id: id, stop: stop}, id
	screen, backend := a.run, a.backend
	return func() tea.Msg { return watched{screen: screen, feed: backend.Watch(ctx, id)}.next() }
}

func (a *app) closeRun() {
	if a.run != nil {
		a.run.stop()
		a.run = nil
	}
}

func openSelected(a *app) tea.Cmd {
	if len(a.home.runs) == 0 {
		return nil
	}
	return a.openRun(a.home.runs[a.home.cursor].ID)
}

func openForm(a *app) tea.Cmd {
	if a.readOnly {
		return failure(errWatching).apply(a)
	}
	a.form = newForm(a.backend, a.window.look)
	return tea.Batch(a.form.resize(a.window), a.form.listSpecs, a.form.listModels)
}

func askForWish(a *app) tea.Cmd {
	if a.readOnly {
		return failure(errWatching).apply(a)
	}
	return ask("What do you want built or changed?", true, func(text string) event { return wish{Text: text} }).apply(a)
}

// wish is a request in the person's own words, perhaps after a merged run.
type wish struct{ Text, After string }

func (w wish) apply(a *app) tea.Cmd {
	opened := openForm(a)
	a.form.after = w.After
	a.form.editor.SetValue(w.Text)
	return tea.Batch(opened, a.form.preview(run.Request{Text: w.Text}, true))
}

func back(a *app) tea.Cmd {
	switch {
	case a.reader != nil:
		a.reader = nil
	case a.form != nil:
		if !a.form.back() {
			a.form = nil
		}
	case !a.run.back():
		a.closeRun()
		return a.home.refresh()
	}
	return nil
}

func shows(title string, write func(run.State) string) action {
	return func(a *app) tea.Cmd {
		state := a.run.State
		return a.openReader(title, func(l look, width int) (document, error) { return markdown(write(state))(l, width) })
	}
}

func showReport(a *app) tea.Cmd {
	state := a.run.State
	return a.openReader("Report", func(_ look, width int) (document, error) {
		return document{rows: inset(strings.ReplaceAll(report.Plain(state), "\t", "    "), width)}, nil
	})
}

func showDiff(a *app) tea.Cmd {
	backend, id, criterion := a.backend, a.run.id, a.run.selected().id()
	cmd := a.openReader("Diff", diffOf(a.run.State, func() (string, error) { return backend.Diff(id) }))
	if rows := a.run.table.Rows; a.run.selected().row == nil && len(rows) > 0 {
		criterion = rows[0].Criterion.ID
	}
	a.reader.tour.criterion = criterion
	return cmd
}

func onDiff(do func(*reader) event) action {
	return func(a *app) tea.Cmd {
		if a.reader.doc.sections == nil {
			return nil
		}
		return do(a.reader).apply(a)
	}
}

func onForm(do func(*form) tea.Cmd) action { return func(a *app) tea.Cmd { return do(a.form) } }

func onRun(do func(*runScreen)) action { return change(func(a *app) { do(a.run) }).apply }

func moves(move logview.Move) action { return onRun(func(r *runScreen) { r.moveOutput(move) }) }

func withLog(open func(a *app, path string) tea.Cmd) action {
	return func(a *app) tea.Cmd {
		if path := a.run.output.Path; path != "" {
			return open(a, path)
		}
		return notice{text: "No command has run yet."}.apply(a)
	}
}

func search(a *app) tea.Cmd {
	r := a.run
	return ask("Search the output", false, func(text string) event {
		return change(func(*app) { r.moveOutput(logview.Search(text)) })
	}).apply(a)
}

func scrolls(rows int) action { return change(func(a *app) { a.front().scroll(rows, a.body()) }).apply }

// pages scrolls by the height of what has the focus, less its rules.
func pages(direction int) action {
	return func(a *app) tea.Cmd {
		body := a.body()
		height := body.height
		if r, ok := a.front().(*runScreen); ok {
			panes := r.arrange(body.width, body.height)
			height = [...]int{onTable: panes.table, onEvidence: panes.evidence, onOutput: panes.output}[r.focus]
		}
		return scrolls(direction * max(height-2, 1))(a)
	}
}
