package ui

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"assay/pipeline/run"
)

func TestKeysSendTheirCommands(t *testing.T) {
	for _, c := range []struct {
		tell func(testing.TB) *story
		keys string
		want run.Command
	}{
		{partial, "r", run.Command{Kind: run.Retry}},
		{partial, "R ceil enter", run.Command{Kind: run.Retry, Text: "ceil"}},
		{partial, "e", run.Command{Kind: run.Escalate}},
		{partial, "E", run.Command{Kind: run.Escalate, Subject: "AC-003"}},
		{partial, "j I y", run.Command{Kind: run.DropTest, Subject: "AC-004"}},
		{partial, "G A seen enter", run.Command{Kind: run.Accept, Subject: "AC-005", Text: "seen"}},
		{partial, "D y", run.Command{Kind: run.Discard}},
		{passed, "m y", run.Command{Kind: run.Merge}},
		{passed, "+ enter rename enter", run.Command{Kind: run.Amend, Text: "rename"}},
		{flagged, "W enter", run.Command{Kind: run.Waive, Subject: flagged(t).State.Table().Findings[0].ID}},
		{awaitingApproval, "a", run.Command{Kind: run.Approve}},
		{handedOver, "v", run.Command{Kind: run.Recheck}},
		{planned, "c", run.Command{Kind: run.Resume}},
		{writing, "x", run.Command{Kind: run.Cancel}},
	} {
		drive(t, c.tell, func(d *driver) {
			d.press(c.keys)
			d.expectCommands(c.want)
		})
	}
}

func TestADoublePressActsOnce(t *testing.T) {
	drive(t, partial, func(d *driver) {
		d.press("r r")
		d.expectCommands(run.Command{Kind: run.Retry})
		d.wait(time.Second)
		d.press("r")
		d.expectCommands(run.Command{Kind: run.Retry}, run.Command{Kind: run.Retry})
	})
}

func TestOnlyYesDestroys(t *testing.T) {
	drive(t, partial, func(d *driver) {
		d.press("D D enter n m m enter esc D")
		d.send(tea.PasteMsg{Content: "y"})
		d.expectCommands()
	})
}

func TestARefusedKeySaysWhy(t *testing.T) {
	drive(t, writing, func(d *driver) {
		d.press("r")
		d.expect("still working")
		d.app.readOnly = true
		d.press("x")
		d.expect("only watches")
		d.expectCommands()
	})
}

func TestARefusalGivesWayToTheRunsEnd(t *testing.T) {
	drive(t, writing, func(d *driver) {
		d.press("r")
		d.update(partial(t))
		d.expect("AC-003 is failing")
	})
}

func TestAWorktreeThatWasGivenBackIsNotOpened(t *testing.T) {
	for _, key := range []string{"t", "T"} {
		drive(t, passed, func(d *driver) {
			d.press(key)
			d.expect("gave its worktree back")
			d.press("v")
			d.expectCommands(run.Command{Kind: run.Recheck})
		})
	}
}

func TestQuittingWaitsForAMergeAndStaysToShowItsError(t *testing.T) {
	for _, refusal := range []error{nil, errors.New("merge: main has moved")} {
		drive(t, passed, func(d *driver) {
			d.backend.delay, d.backend.refusal = time.Second, refusal
			d.press("m y q")
			early := d.saw(tea.QuitMsg{})
			d.wait(time.Second)
			if early || d.saw(tea.QuitMsg{}) != (refusal == nil) {
				t.Errorf("quit early: %v, quit: %v, error: %v", early, d.saw(tea.QuitMsg{}), refusal)
			}
			if refusal != nil {
				d.expect("main has moved")
			}
		})
	}
}

func TestOutputIsLiveUntilItIsHeld(t *testing.T) {
	drive(t, checking, func(d *driver) {
		if err := os.WriteFile(d.app.run.output.Path, []byte(strings.Repeat("filler\n", 50)+"fresh line\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		d.wait(tickEvery)
		d.expect("fresh line")
		d.press("[")
		d.update((&story{t: t, dir: t.TempDir(), Snapshot: d.app.run.Snapshot}).talk(run.Action{Stage: run.StageTest, Round: 2}, "tester", "| a new reply"))
		d.expect("FAIL: TestRetryAfter")
		d.press("esc")
		d.expect("a new reply")
	})
}

func TestEvidenceMovesTheOutputToItsTest(t *testing.T) {
	drive(t, partial, func(d *driver) {
		d.press("g enter")
		d.expect("=== RUN   TestBurst")
		d.press("/ absent enter")
		d.expect("Not found")
	})
}

func TestTheBellRingsOnceWhenARunStops(t *testing.T) {
	bell := tea.RawMsg{Msg: "\a"}
	drive(t, writing, func(d *driver) {
		d.update(partial(t))
		if title := d.app.View().WindowTitle; !d.saw(bell) || title != "PARTIAL: Rate limiter - assay" {
			t.Errorf("rang: %v, title %q", d.saw(bell), title)
		}
		d.seen = nil
		if d.update(partial(t)); d.saw(bell) {
			t.Error("it rang again")
		}
	})
}

func TestAnIdleRunScreenHasNoTimer(t *testing.T) {
	drive(t, partial, func(d *driver) {
		d.seen = nil
		if d.wait(time.Minute); len(d.seen) != 1 {
			t.Errorf("woken by %v", d.seen)
		}
	})
}

func TestTheCursorStaysOnItsRunWhenTheOrderChanges(t *testing.T) {
	drive(t, nil, func(d *driver) {
		runs := someRuns()
		d.list(runs)
		d.press("j j")
		runs = someRuns()
		runs[0].Live, runs[0].NeedsYou = false, true
		d.list(runs)
		d.press("enter")
		if d.app.lastRun != "csv-export-1" || !d.saw(tea.RawMsg{Msg: "\a"}) {
			t.Errorf("opened %q", d.app.lastRun)
		}
	})
}

func TestStartingARun(t *testing.T) {
	long := "# Limits\n" + strings.Repeat("- [ ] q is only a letter here\n", 300)
	for want, play := range map[run.Request]func(d *driver){
		{Spec: "docs/limit.md", Model: "coder:30b"}: func(d *driver) { d.press("n j enter enter esc k enter tab tab enter") },
		{Text: long + "q"}: func(d *driver) {
			d.press("n")
			d.send(tea.PasteMsg{Content: long})
			d.press("q ctrl+d enter")
		},
		{Text: "# Columns\n\ta\tb\nc\n"}: func(d *driver) {
			d.press("n")
			d.send(tea.PasteMsg{Content: "# Columns\r\n\ta\tb\rc\n"})
			d.press("ctrl+d enter")
		},
	} {
		drive(t, nil, func(d *driver) {
			play(d)
			want.Watched = true
			d.update(writing(t))
			d.expect("RUNNING")
			if !slices.Equal(d.backend.requests, []run.Request{want}) {
				t.Errorf("started %+v", d.backend.requests)
			}
		})
	}
}

func TestAnyKeysInAnyOrderKeepTheFrameSound(t *testing.T) {
	presses := strings.Fields("enter enter esc esc tab ctrl+d a c r R e E W I A m + x D d 1 2 3 4 5 u L C - H / n N f [ ] w h l z j k g G ? q M")
	random := rand.New(rand.NewPCG(3, 4))
	tells := []func(testing.TB) *story{partial, writing, flagged, manyCriteria, awaitingApproval, previewing, awaitingRelease}
	drive(t, nil, func(d *driver) {
		d.list(someRuns())
		for range 1500 {
			switch random.IntN(25) {
			case 0:
				d.resize(40+random.IntN(130), 10+random.IntN(40))
			case 1:
				if len(d.backend.feed) == 0 {
					d.update(tells[random.IntN(len(tells))](t))
				}
			}
			d.press(presses[random.IntN(len(presses))])
			d.expectSoundFrame()
		}
	})
}

func TestPagesShowMarkupAsItWasWritten(t *testing.T) {
	const text = `a & b &lt; $1 ~x~ *y* _z_ <i> [k] \& | #`
	drive(t, func(t testing.TB) *story {
		s := partial(t)
		s.State.Plan.Steps[0].Title, s.State.Opinions[1].Fix, s.State.Contract.Title = text, text, text
		return s
	}, func(d *driver) {
		for _, page := range []string{"2", "3", "4"} {
			d.press(page)
			if _, body, _ := strings.Cut(d.screen(), "\n"); !strings.Contains(body, text) {
				t.Errorf("page %s:\n%s", page, body)
			}
			d.press("esc")
		}
	})
}
