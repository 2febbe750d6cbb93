package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/run"
	"assay/ui/report"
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
	isError := a.notice.bad || a.run != nil && a.run.stopped(run.Broken)
	return append(w.sentenceRows(a.sentence(w.look), isError), a.keys.offered(a).footer(w.look, w.width))
}

func (a *app) sentence(l look) string {
	switch {
	case a.notice.bad:
		return l.Bad.Render(l.Glyphs.Fail + " " + oneLine(a.notice.text))
	case a.notice.text != "":
		return l.Warn.Render(oneLine(a.notice.text))
	case a.reader != nil:
		return a.reader.sentence(l, a.window.width)
	case a.form != nil:
		return a.form.sentence(l)
	case a.run == nil || !a.run.loaded:
		return ""
	case a.outbox.holdsUp(a.run):
		return l.spinner() + " Working on it: " + string(a.outbox.sending.Kind) + "."
	}
	it := a.run.selected()
	said, advice := oneLine(a.run.account(it)), report.Advice(a.run.remedies(it))
	if it.waits {
		advice = report.ReleaseOne
	}
	if a.readOnly || advice.Kind == "" {
		return said
	}
	key := a.keys.keyFor(advice)
	if key.onRow && !it.faulty() {
		advice.Purpose = "on its row " + advice.Purpose
	}
	// The key must stay in view, however long the account is.
	next := ". Press " + l.hint(key.keys[0], advice.Purpose) + "."
	if a.run.stopped(run.Broken) {
		return strings.TrimSuffix(said, ".") + next
	}
	return l.clip(strings.TrimSuffix(said, "."), max(maxSentenceRows*(a.window.width-12)-ansi.StringWidth(next), minWidth)) + next
}
