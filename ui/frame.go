package ui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/run"
)

const (
	minWidth, minHeight = 40, 10
	// roomyWidth is where rows gain their less important columns.
	roomyWidth      = 70
	maxSentenceRows = 3
)

// View always gives exactly the window's rows, each cut to its width.
func (a *app) View() tea.View {
	rows := []string{"assay needs a window of 40x10."}
	if a.width >= minWidth && a.height >= minHeight {
		foot := a.foot()
		height := a.height - 1 - len(foot)
		rows = append(append([]string{a.header()}, block(a.body(height), height)...), foot...)
	}
	for i, row := range rows {
		rows[i] = a.look.fit(row, a.width)
	}
	view := tea.NewView(strings.Join(rows, "\n"))
	view.AltScreen, view.WindowTitle = true, a.title()
	if a.captureMouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

func (a *app) bodyHeight() int { return max(a.height-1-len(a.foot()), 1) }

func (a *app) body(height int) []string {
	switch {
	case a.reader != nil:
		return a.reader.view(a.look, a.width, height)
	case a.form != nil:
		return a.form.view(a.look, a.width, height)
	case a.run != nil:
		return a.run.view(a.look, a.spinner(), a.width, height)
	}
	return a.home.view(a.look, a.width, height)
}

func (a *app) header() string {
	if a.run != nil && a.run.loaded {
		return a.run.header(a.look, a.spinner(), a.width)
	}
	name := " " + a.look.Accent.Bold(true).Render("assay")
	if a.width >= roomyWidth {
		name += a.look.Muted.Render("  spec in, verified code out")
	}
	return a.look.spread(name, a.home.tally(a.look)+" ", a.width)
}

func (a *app) title() string {
	if a.run != nil && a.run.loaded {
		return standing(a.run.summary) + ": " + ansi.Truncate(oneLine(a.run.summary.Title), 60, "") + " - assay"
	}
	return strings.TrimPrefix(ansi.Strip(a.home.tally(a.look))+" - assay", " - ")
}

// foot is the prompt, or else the sentence and the keys.
func (a *app) foot() []string {
	if a.prompt != nil {
		rows := a.prompt.view(a.look, a.width)
		return rows[:min(len(rows), max(a.height-3, 1))]
	}
	var rows []string
	if sentence := a.sentence(); sentence != "" {
		rows = inset(sentence, a.width)
		limit := min(maxSentenceRows, a.height/5)
		if a.notice.bad || a.run != nil && a.run.stopped(run.Broken) {
			limit = a.height / 3
		}
		if limit = max(limit, 1); len(rows) > limit {
			rows = append(rows[:limit-1], a.look.clip(rows[limit-1]+rows[limit], a.width-1))
		}
	}
	return append(rows, a.footer())
}

func (a *app) sentence() string {
	switch {
	case a.notice.bad:
		return a.look.Bad.Render(a.look.Glyphs.Fail + " " + oneLine(a.notice.text))
	case a.notice.text != "":
		return a.look.Warn.Render(oneLine(a.notice.text))
	case a.reader != nil:
		return ""
	case a.form != nil:
		return a.form.sentence(a.look, a.spinner())
	case a.run != nil && a.run.loaded:
		return a.runSentence()
	}
	return ""
}

// footer offers the keys that apply now, in the table's order, for as long as they fit.
func (a *app) footer() string {
	var left, right string
	var hints []string
	for _, b := range a.keys {
		if !b.offered(a) {
			continue
		}
		if hint := a.look.hint(b.keys[0], b.label); b.pinned {
			right += hint + "  "
		} else {
			hints = append(hints, hint)
		}
	}
	right = strings.TrimSuffix(right, " ")
	for _, hint := range hints {
		if ansi.StringWidth(left+hint+right)+3 <= a.width {
			left += " " + hint + " "
		}
	}
	return a.look.spread(left, right, a.width)
}
