package ui

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

const (
	minWidth, minHeight = 40, 10
	// roomyWidth is where rows gain their less important columns.
	roomyWidth      = 70
	maxSentenceRows = 3
	tickEvery       = 125 * time.Millisecond
	// wheelAsArrows is the mode in which a terminal sends the wheel as arrow keys,
	// and so keeps the mouse for selecting text.
	wheelAsArrows = ansi.DECMode(1007)
)

var wheelRows = map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}

// window is the terminal: its size, its colours, its mouse and the timer that redraws it.
type window struct {
	look          look
	width, height int
	ticking       bool
	captureMouse  bool
	// claimedWheel is set if wheelAsArrows was off, and so must be turned off again.
	claimedWheel bool
}

func (w *window) tooSmall() bool { return w.width < minWidth || w.height < minHeight }

// view cuts or pads each row to the window's width.
func (w *window) view(title string, rows []string) tea.View {
	for i, row := range rows {
		rows[i] = w.look.fit(row, w.width)
	}
	view := tea.NewView(strings.Join(rows, "\n"))
	view.AltScreen, view.WindowTitle = true, title
	if w.captureMouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

// sentenceRows wraps a sentence into the rows that the window can spare, which are more for an error.
func (w *window) sentenceRows(sentence string, isError bool) []string {
	if sentence == "" {
		return nil
	}
	rows, limit := inset(sentence, w.width), min(maxSentenceRows, w.height/5)
	if isError {
		limit = w.height / 3
	}
	if limit = max(limit, 1); len(rows) > limit {
		rows = append(rows[:limit-1], w.look.clip(rows[limit-1]+rows[limit], w.width-1))
	}
	return rows
}

func (w *window) claimWheel(report tea.ModeReportMsg) tea.Cmd {
	if report.Mode != wheelAsArrows || report.Value != ansi.ModeReset {
		return nil
	}
	w.claimedWheel = true
	return tea.Raw(ansi.SetMode(wheelAsArrows))
}

func (w *window) toggleMouse() notice {
	if w.captureMouse = !w.captureMouse; w.captureMouse {
		return notice{text: "The mouse is captured. Hold Shift to select text."}
	}
	return notice{text: "The mouse is the terminal's again."}
}

// tick keeps clocks, spinners and a growing log moving. An idle screen has no timer.
func (w *window) tick(working bool) tea.Cmd {
	if w.ticking || !working {
		return nil
	}
	w.ticking = true
	return tea.Tick(tickEvery, func(time.Time) tea.Msg { return change(ticked) })
}

func ticked(a *app) {
	a.window.ticking = false
	a.window.look.ticks++
	if a.run != nil {
		a.run.output.move()
	}
}
