package ui

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/run"
	"assay/specs"
	"assay/themes"
)

type fakeBackend struct {
	sync.Mutex
	runs      []run.Summary
	feed      chan run.Snapshot
	diff      string
	languages []string
	commands  []run.Command
	requests  []run.Request
	// delay and refusal are how Do answers.
	delay   time.Duration
	refusal error
}

func backendOf(s *story) *fakeBackend {
	backend := &fakeBackend{feed: make(chan run.Snapshot, 8), diff: sampleDiff}
	if s != nil {
		backend.feed <- s.Snapshot
	}
	return backend
}

func (f *fakeBackend) Runs() ([]run.Summary, error) {
	f.Lock()
	defer f.Unlock()
	return slices.Clone(f.runs), nil
}

func (f *fakeBackend) Watch(context.Context, string) <-chan run.Snapshot { return f.feed }
func (f *fakeBackend) Specs() []string                                   { return []string{"docs/limit.md", "docs/empty.md"} }
func (f *fakeBackend) Models() ([]string, error)                         { return []string{"coder:9b", "coder:30b"}, nil }
func (f *fakeBackend) Languages() []string                               { return f.languages }
func (f *fakeBackend) Diff(string) (string, error)                       { return f.diff, nil }

func (f *fakeBackend) Start(r run.Request) (string, error) {
	f.Lock()
	defer f.Unlock()
	f.requests = append(f.requests, r)
	return "rate-limiter-1", nil
}

func (f *fakeBackend) Do(_ string, c run.Command) error {
	time.Sleep(f.delay)
	f.Lock()
	defer f.Unlock()
	f.commands = append(f.commands, c)
	return f.refusal
}

func (f *fakeBackend) done() []run.Command {
	f.Lock()
	defer f.Unlock()
	return slices.Clone(f.commands)
}

func (f *fakeBackend) Preview(r run.Request) (specs.Contract, error) {
	if r.Spec == "docs/empty.md" {
		return specs.Contract{}, errors.New("compile docs/empty.md: it has no acceptance criteria; add some")
	}
	if r.Text != "" && !strings.HasPrefix(r.Text, "#") {
		return specs.Contract{}, specs.ErrProse
	}
	return limiterContract(), nil
}

// driver plays Bubble Tea's part inside a synctest bubble, so it waits for idleness and never for real time.
type driver struct {
	t       *testing.T
	app     *app
	backend *fakeBackend
	msgs    chan tea.Msg
	seen    []tea.Msg
}

func testTheme(t testing.TB, ascii bool) themes.Theme {
	theme, err := themes.Load("", ascii)
	if err != nil {
		t.Fatal(err)
	}
	return theme
}

// drive opens the story's run at 80x24, or with no story the list of runs.
func drive(t *testing.T, tell func(testing.TB) *story, play func(d *driver)) {
	synctest.Test(t, func(t *testing.T) {
		options, backend := Options{Theme: testTheme(t, false)}, backendOf(nil)
		if tell != nil {
			options.Run, backend = "rate-limiter-1", backendOf(tell(t))
		}
		d := &driver{t: t, app: newApp(t.Context(), backend, options), backend: backend, msgs: make(chan tea.Msg, 1024)}
		t.Cleanup(func() {
			close(backend.feed)
			time.Sleep(time.Minute)
		})
		d.start(d.app.Init())
		d.resize(80, 24)
		play(d)
	})
}

func (d *driver) start(cmd tea.Cmd) {
	if cmd != nil {
		go func() { d.msgs <- cmd() }()
	}
}

func (d *driver) send(msg tea.Msg) {
	d.msgs <- msg
	for synctest.Wait(); len(d.msgs) > 0; synctest.Wait() {
		msg := <-d.msgs
		d.seen = append(d.seen, msg)
		cmds, batch := msg.(tea.BatchMsg)
		if !batch {
			_, cmd := d.app.Update(msg)
			cmds = tea.BatchMsg{cmd}
		}
		for _, cmd := range cmds {
			d.start(cmd)
		}
	}
}

func (d *driver) resize(width, height int) { d.send(tea.WindowSizeMsg{Width: width, Height: height}) }

func (d *driver) wait(span time.Duration) {
	time.Sleep(span)
	d.send(nil)
}

func (d *driver) update(s *story) {
	d.backend.feed <- s.Snapshot
	d.send(nil)
}

func (d *driver) list(runs []run.Summary) {
	d.backend.Lock()
	d.backend.runs = runs
	d.backend.Unlock()
	d.wait(pollEvery)
}

var namedKeys = map[string]tea.KeyPressMsg{
	"enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape}, "tab": {Code: tea.KeyTab},
	"ctrl+d": {Code: 'd', Mod: tea.ModCtrl}, "ctrl+c": {Code: 'c', Mod: tea.ModCtrl},
}

// press takes names of keys, and types any other word letter by letter.
func (d *driver) press(words string) {
	for word := range strings.FieldsSeq(words) {
		if key, ok := namedKeys[word]; ok {
			d.send(key)
			continue
		}
		for _, r := range word {
			d.send(tea.KeyPressMsg{Code: r, Text: string(r)})
		}
	}
}

func (d *driver) screen() string { return ansi.Strip(d.app.View().Content) }

func (d *driver) expect(text string) {
	d.t.Helper()
	if !strings.Contains(d.screen(), text) {
		d.t.Errorf("%q is not on the screen:\n%s", text, d.screen())
	}
}

func (d *driver) expectCommands(want ...run.Command) {
	d.t.Helper()
	if got := d.backend.done(); !slices.Equal(got, want) {
		d.t.Errorf("sent %+v, want %+v\n%s", got, want, d.screen())
	}
}

func (d *driver) saw(want tea.Msg) bool {
	return slices.ContainsFunc(d.seen, func(msg tea.Msg) bool { return msg == want })
}
