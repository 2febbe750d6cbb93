package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"assay/pipeline/run"
)

// View always gives exactly the window's rows: a header, the screen in front, and the foot.
func (a *app) View() tea.View {
	w, title, header := &a.window, a.home.title, a.home.header
	if a.run != nil && a.run.loaded {
		title, header = a.run.title, a.run.header
	}
	if w.tooSmall() {
		return w.view(title(w.look), []string{"assay needs a window of 40x10."})
	}
	foot := a.foot()
	height := w.height - 1 - len(foot)
	return w.view(title(w.look), slices.Concat([]string{header(w.look, w.width)}, block(a.front().view(w.look, w.width, height), height), foot))
}

func (a *app) body() area {
	return area{a.window.look, a.window.width, max(a.window.height-1-len(a.foot()), 1)}
}

// foot is the prompt, or else the sentence and the keys.
func (a *app) foot() []string {
	w := &a.window
	if a.prompt != nil {
		rows := a.prompt.view(w.look, w.width)
		return rows[:min(len(rows), max(w.height-3, 1))]
	}
	offered := slices.DeleteFunc(a.keys.within(a.front().scope()), func(b binding) bool { return !b.offered(a) })
	isError := a.notice.bad || a.run != nil && a.run.stopped(run.Broken)
	return append(w.sentenceRows(a.sentence(w.look), isError), offered.footer(w.look, w.width))
}

func (a *app) sentence(l look) string {
	switch {
	case a.notice.bad:
		return l.Bad.Render(l.Glyphs.Fail + " " + oneLine(a.notice.text))
	case a.notice.text != "":
		return l.Warn.Render(oneLine(a.notice.text))
	case a.reader != nil:
		return ""
	case a.form != nil:
		return a.form.sentence(l)
	case a.run == nil || !a.run.loaded:
		return ""
	case a.outbox.holdsUp(a.run):
		return l.spinner() + " Working on it: " + string(a.outbox.sending.Kind) + "."
	case a.readOnly || a.run.advice == "":
		return oneLine(a.run.sentence)
	}
	return a.run.advise(l, a.keys.keyOf(a.run.advice))
}
