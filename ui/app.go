package ui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// app is the one Bubble Tea model. What is in front takes the keys: a prompt,
// a reader, the new-run form, a run, and behind them all the list of runs.
type app struct {
	ctx      context.Context
	backend  Backend
	readOnly bool
	lend     func() (takeBack func())
	keys     []binding
	look     look

	width, height int

	prompt *prompt
	reader *reader
	form   *form
	run    *runScreen
	home   home
	notice notice

	lastRun string
	// sending is the command that the backend has not answered yet, and sent the one before it.
	sending, sent order
	// away is set while the terminal is lent to a shell or an editor.
	away         bool
	quitting     bool
	ticking      bool
	frame        int
	captureMouse bool
	lentWheel    bool
}

// event is the result of a command. Applying it does no I/O.
type event interface{ apply(*app) tea.Cmd }

// These travel only as a tea.Msg, so nothing else would notice one that stopped being an event.
var _ = []event{answered{}, copied{}, formEvent{}, laidOut{}, listed{}, paged{}, pollDue(0), returned{}, started{}, ticked{}, watched{}}

// wheelAsArrows is the mode in which a terminal sends the wheel as arrow keys,
// and so keeps the mouse for selecting text.
const wheelAsArrows = ansi.DECMode(1007)

func newApp(ctx context.Context, backend Backend, o Options) *app {
	return &app{ctx: ctx, backend: backend, readOnly: o.ReadOnly, keys: keyTable(), look: look{o.Theme}, lastRun: o.Run, lend: o.Lend}
}

func (a *app) Init() tea.Cmd {
	first := a.pollRuns
	if a.lastRun != "" {
		first = func() tea.Cmd { return a.openRun(a.lastRun) }
	}
	return tea.Batch(first(), tea.RequestBackgroundColor, tea.Raw(ansi.RequestMode(wheelAsArrows)))
}

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	return a, tea.Batch(a.route(msg), a.readOutput(), a.tick())
}

func (a *app) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case event:
		return msg.apply(a)
	case tea.KeyPressMsg:
		return a.press(msg)
	case tea.PasteMsg:
		return a.typeIn(msg)
	case tea.MouseWheelMsg:
		a.wheel(msg.Button)
	case tea.WindowSizeMsg:
		a.width, a.height = msg.Width, msg.Height
		return a.relayout()
	case tea.BackgroundColorMsg:
		a.look = look{a.look.On(msg.IsDark())}
		return a.relayout()
	case tea.ModeReportMsg:
		if msg.Mode == wheelAsArrows && msg.Value == ansi.ModeReset {
			a.lentWheel = true
			return tea.Raw(ansi.SetMode(wheelAsArrows))
		}
	}
	return nil
}

func (a *app) relayout() tea.Cmd {
	var cmds []tea.Cmd
	if a.reader != nil {
		cmds = append(cmds, a.reader.load(a.look, a.width))
	}
	if a.form != nil {
		cmds = append(cmds, a.form.resize(a))
	}
	return tea.Batch(cmds...)
}

func (a *app) read(title string, layout layout) tea.Cmd {
	a.reader = &reader{title: title, layout: layout}
	return a.reader.load(a.look, a.width)
}

// notice is a line that takes the place of the sentence until the next key.
type notice struct {
	text string
	bad  bool
}

func failure(err error) notice { return notice{text: err.Error(), bad: true} }

func (n notice) apply(a *app) tea.Cmd {
	a.notice = n
	return nil
}

const tickEvery = 125 * time.Millisecond

type ticked struct{}

// tick keeps clocks, spinners and a growing log moving. An idle screen has no timer.
func (a *app) tick() tea.Cmd {
	working := a.sending.Kind != "" || a.form != nil && a.form.starting || a.run != nil && a.run.State.Live
	if a.ticking || !working {
		return nil
	}
	a.ticking = true
	return tea.Tick(tickEvery, func(time.Time) tea.Msg { return ticked{} })
}

func (ticked) apply(a *app) tea.Cmd {
	a.ticking = false
	a.frame++
	if a.run != nil {
		a.run.output.move()
	}
	return nil
}

func (a *app) spinner() string {
	frames := a.look.Glyphs.Spinner
	return a.look.Accent.Render(frames[a.frame/2%len(frames)])
}
