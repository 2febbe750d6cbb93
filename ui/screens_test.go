package ui

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"

	"assay/pipeline/run"
)

type scene struct {
	name string
	tell func(testing.TB) *story
	keys string
}

var scenes = []scene{
	{"home_empty", nil, ""},
	{"home", nil, ""},
	{"wish", nil, "w paginate"},
	{"new_pick", nil, "n"},
	{"new_write", nil, "n G enter"},
	{"new_contract", nil, "n enter tab"},
	{"new_bad_spec", nil, "n j enter"},
	{"writing", writing, ""},
	{"testing_replay", checking, ""},
	{"partial", partial, ""},
	{"pass", passed, ""},
	{"finding", flagged, ""},
	{"approval", awaitingApproval, ""},
	{"preview", previewing, ""},
	{"release", awaitingRelease, "j"},
	{"handed_over", handedOver, ""},
	{"interrupted", func(t testing.TB) *story { return planned(t).round(1, false) }, ""},
	{"broken", func(t testing.TB) *story {
		return planned(t).stop(run.Broken, "Ollama does not answer. Start it with `ollama serve`.")
	}, ""},
	{"merged", func(t testing.TB) *story { return passed(t).stop(run.Merged, "Merged into main.") }, ""},
	{"evidence", partial, "enter"},
	{"output_zoomed", partial, "z f"},
	{"hint", partial, "R round"},
	{"merge_partial", partial, "m"},
	{"diff", partial, "d"},
	{"diff_of_a_criterion", partial, "d n"},
	{"transcript", writing, "5"},
	{"spec", partial, "1"},
	{"plan", partial, "2"},
	{"review", partial, "3"},
	{"keys", partial, "?"},
	{"many_criteria", manyCriteria, "G"},
}

func (s scene) play(t *testing.T, check func(d *driver)) {
	drive(t, s.tell, func(d *driver) {
		if s.name == "home" {
			d.list(someRuns())
		}
		d.press(s.keys)
		check(d)
	})
}

var (
	trailingSpace = regexp.MustCompile(`(?m) +$`)
	colour        = regexp.MustCompile("\x1b\\[[0-9;:]*m")
)

// TestScreens compares whole screens. After a change that is meant: go test ./ui -update
func TestScreens(t *testing.T) {
	for _, s := range scenes {
		for _, size := range [][2]int{{80, 24}, {160, 45}} {
			t.Run(fmt.Sprintf("%s_%dx%d", s.name, size[0], size[1]), func(t *testing.T) {
				s.play(t, func(d *driver) {
					d.resize(size[0], size[1])
					golden.RequireEqual(t, trailingSpace.ReplaceAllString(d.screen(), "")+"\n")
				})
			})
		}
	}
}

// expectSoundFrame checks that the frame fills the window exactly, and that nothing in it but colour would be obeyed.
func (d *driver) expectSoundFrame() {
	d.t.Helper()
	view := d.app.View()
	rows := strings.Split(view.Content, "\n")
	if len(rows) != d.app.window.height {
		d.t.Errorf("%d rows in a window of %d", len(rows), d.app.window.height)
	}
	for _, row := range rows {
		if ansi.StringWidth(row) != d.app.window.width {
			d.t.Errorf("a row of %d cells in a window of %d: %q", ansi.StringWidth(row), d.app.window.width, row)
		}
	}
	text := colour.ReplaceAllString(strings.Join(rows, ""), "") + view.WindowTitle
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) || r == '\u202e' || r == '\ufffd' }) {
		d.t.Errorf("control bytes reach the terminal: %q", text)
	}
}

func TestEveryScreenSurvivesResizing(t *testing.T) {
	for _, s := range scenes {
		t.Run(s.name, func(t *testing.T) {
			s.play(t, func(d *driver) {
				for _, size := range [][2]int{{40, 10}, {300, 10}, {40, 90}, {41, 16}, {120, 29}, {119, 30}} {
					d.resize(1, 1)
					d.screen()
					d.resize(size[0], size[1])
					d.expectSoundFrame()
				}
			})
		})
	}
}

const awkward = "日本語 e\u0301 👩‍👩‍👧 \x1b[2J\x1b]0;title\a\r50%\t\u202e\xff &#27;[2J [x](http://example.com/&#7;)\nmore"

func awkwardRun(t testing.TB) *story {
	s := partial(t)
	state := &s.State
	state.Contract.Title, state.Contract.Goal, state.Model, state.Branch = awkward, awkward, awkward, awkward
	state.Contract.Criteria[2].Text, state.Plan.Steps[0].Title = strings.Repeat(awkward, 200), awkward
	state.Opinions[1].Fix, state.Best.Trial.Changed[0], state.Notices = awkward, awkward, []string{awkward}
	state.Frozen.Checks[3].Source, state.Stop.Message = awkward, awkward
	s.log(run.Action{}, awkward+strings.Repeat("長", 10<<20/3)+awkward, true, 1)
	return s
}

func TestForeignTextIsShownAndNeverObeyed(t *testing.T) {
	drive(t, awkwardRun, func(d *driver) {
		d.backend.diff = "diff --git a/x b/\x1b[2J.go\n@@ -1 +1 @@\n+" + awkward
		d.expect(`\x1b[2J`)
		for _, size := range [][2]int{{40, 10}, {81, 24}, {160, 45}} {
			d.resize(size[0], size[1])
			for _, keys := range []string{"enter", "G", "esc ]", "g", "w l", "esc d", "esc 1", "esc 2", "esc 3", "esc 4", "esc m", "esc R"} {
				d.press(keys)
				d.expectSoundFrame()
			}
			d.send(tea.PasteMsg{Content: awkward})
			d.expectSoundFrame()
			d.press("esc")
		}
		live := writing(t)
		live.talk(run.Action{Stage: run.StageImplement, Round: 2}, awkward, strings.Repeat("| "+awkward, 500))
		d.update(live)
		d.expect("Transcript")
		d.expectSoundFrame()
	})
}

func TestASCIIModeDrawsNothingElse(t *testing.T) {
	for _, s := range scenes {
		s.play(t, func(d *driver) {
			d.app.window.look.Theme = testTheme(t, true)
			for _, size := range [][2]int{{60, 20}, {160, 45}} {
				d.resize(size[0], size[1])
				if strings.ContainsFunc(d.screen(), func(r rune) bool { return r > unicode.MaxASCII }) {
					t.Errorf("%s:\n%s", s.name, d.screen())
				}
			}
		})
	}
}
