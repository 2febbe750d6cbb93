package ui

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"assay/pipeline/run"
)

// showing is the app with a story on its screen, the output read.
func showing(b *testing.B, s *story) *app {
	a := newApp(b.Context(), backendOf(s), Options{Theme: testTheme(b, false)})
	a.route(tea.WindowSizeMsg{Width: 160, Height: 45})
	a.route(a.openRun(s.State.ID)())
	a.route(a.readOutput()())
	return a
}

func BenchmarkFirstFrame(b *testing.B) {
	s := partial(b)
	for b.Loop() {
		showing(b, s).View()
	}
}

// BenchmarkKeyWithAMillionLines covers the key, the read of the new page and its frame.
func BenchmarkKeyWithAMillionLines(b *testing.B) {
	s := checking(b)
	s.log(run.Action{}, strings.Repeat("    limit_test.go:88: one of very many lines\n", 1_000_000), false, 0)
	a := showing(b, s)
	a.route(tea.KeyPressMsg{Code: tea.KeyTab})
	for b.Loop() {
		a.route(tea.KeyPressMsg{Code: tea.KeyUp})
		a.route(a.readOutput()())
		a.View()
	}
}

func BenchmarkKeyWith500Criteria(b *testing.B) {
	s := manyCriteria(b)
	s.log(run.Action{}, passingOutput, true, 0)
	a := showing(b, s)
	for b.Loop() {
		a.Update(tea.KeyPressMsg{Code: tea.KeyDown})
		a.View()
	}
}
