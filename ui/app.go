package ui

import (
	"context"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// app is the one Bubble Tea model. It knows which screen is in front, and routes
// each message to the part that owns it. A prompt takes the keys from any screen.
type app struct {
	ctx      context.Context
	backend  Backend
	readOnly bool
	keys     keymap

	window window
	outbox outbox
	lender lender

	prompt *prompt
	reader *reader
	form   *form
	run    *runScreen
	home   home
	notice notice

	lastRun string
}

// screen is what fills the window between its header and its foot.
type screen interface {
	scope() scope
	view(l look, width, height int) []string
	// scroll moves whatever has the focus.
	scroll(rows int, in area)
}

// area is the room that a screen is drawn in.
type area struct {
	look          look
	width, height int
}

// event is what a key or a finished command does to the app. Applying it does no I/O.
type event interface{ apply(*app) tea.Cmd }

// change is an event that needs no command.
type change func(*app)

func (c change) apply(a *app) tea.Cmd {
	c(a)
	return nil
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

func newApp(ctx context.Context, backend Backend, o Options) *app {
	return &app{
		ctx: ctx, backend: backend, readOnly: o.ReadOnly, keys: keyTable(), lastRun: o.Run,
		window: window{look: look{Theme: o.Theme}}, lender: lender{lend: o.Lend}, home: newHome(backend),
	}
}

func (a *app) Init() tea.Cmd {
	first := a.home.refresh
	if a.lastRun != "" {
		first = func() tea.Cmd { return a.openRun(a.lastRun) }
	}
	return tea.Batch(first(), tea.RequestBackgroundColor, tea.Raw(ansi.RequestMode(wheelAsArrows)))
}

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	return a, tea.Batch(a.route(msg), a.readOutput(), a.window.tick(a.working()))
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
		if rows := wheelRows[msg.Button]; rows != 0 && a.prompt == nil {
			a.front().scroll(rows, a.body())
		}
	case tea.WindowSizeMsg:
		a.window.width, a.window.height = msg.Width, msg.Height
		return a.relayout()
	case tea.BackgroundColorMsg:
		a.window.look.Theme = a.window.look.On(msg.IsDark())
		return a.relayout()
	case tea.ModeReportMsg:
		return a.window.claimWheel(msg)
	}
	return nil
}

func (a *app) front() screen {
	switch {
	case a.reader != nil:
		return a.reader
	case a.form != nil:
		return a.form
	case a.run != nil:
		return a.run
	}
	return &a.home
}

func (a *app) press(msg tea.KeyPressMsg) tea.Cmd {
	if a.lender.away {
		return nil
	}
	a.notice = notice{}
	key := msg.String()
	b, bound := a.keys.within(a.front().scope()).find(key)
	if !bound || a.prompt != nil && key != "ctrl+c" && key != "ctrl+z" {
		return a.typeIn(msg)
	}
	if a.outbox.repeats(b.command) {
		return nil
	}
	if err := b.refusal(a.run, a.readOnly); err != nil {
		return notice{text: "Not now: " + err.Error() + "."}.apply(a)
	}
	return b.apply(a)
}

// typeIn hands a key or a paste to whatever takes text.
func (a *app) typeIn(msg tea.Msg) tea.Cmd {
	_, pasted := msg.(tea.PasteMsg)
	switch scope := a.front().scope(); {
	case a.prompt != nil:
		if answer := a.prompt.take(msg); answer != nil {
			a.prompt = nil
			return answer.apply(a)
		}
	case scope == inHome && pasted && !a.readOnly:
		opened := openForm(a)
		a.form.typeIn(msg)
		return opened
	case scope == inEditor, scope == inPicker && pasted:
		a.form.typeIn(msg)
	}
	return nil
}

// working reports whether a clock, a spinner or a log may be moving.
func (a *app) working() bool {
	return a.outbox.busy() || a.form != nil && a.form.starting || a.run != nil && a.run.State.Live
}

func (a *app) relayout() tea.Cmd {
	var cmds []tea.Cmd
	if a.reader != nil {
		cmds = append(cmds, a.reader.load(a.window.look, a.window.width))
	}
	if a.form != nil {
		cmds = append(cmds, a.form.resize(a.window))
	}
	return tea.Batch(cmds...)
}

func (a *app) readOutput() tea.Cmd {
	if a.run == nil || a.window.width < minWidth {
		return nil
	}
	return a.run.readOutput(a.body())
}
