package journal

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"assay/pipeline/run"
)

func check(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

// begin starts a run with a name, and leaves it open.
func begin(t *testing.T, s Store, name string) *Writer {
	number, w, err := s.Claim()
	check(t, err)
	_, err = w.Append(run.Event{Started: &run.Origin{ID: number + "-" + name, Branch: "assay/" + number + "-" + name}})
	check(t, err)
	return w
}

func addText(t *testing.T, w *Writer, text string) {
	file, err := os.OpenFile(filepath.Join(w.Dir, eventsFile), os.O_APPEND|os.O_WRONLY, 0)
	check(t, err)
	_, err = file.WriteString(text)
	check(t, errors.Join(err, file.Close()))
}

func TestATornLastLineIsNoEvent(t *testing.T) {
	s := In(t.TempDir())
	w := begin(t, s, "a")
	check(t, w.Close())
	addText(t, w, `{"v":1,"stop":{"kind":"merged","message":"`+strings.Repeat("long ", 100))
	reader := s.Follow("1")
	if state, _, err := reader.Read(); err != nil || state.Status() != "interrupted" {
		t.Fatalf("got %s, %v", state.Status(), err)
	}
	w, err := s.Open("1")
	check(t, err)
	_, err = w.Append(run.Event{Stop: &run.Stop{Kind: run.Finished}})
	check(t, errors.Join(err, w.Close()))
	if state, changed, err := reader.Read(); err != nil || !changed || state.Status() != "finished" {
		t.Errorf("got %s, %t, %v", state.Status(), changed, err)
	}
}

func TestARunStopsOnlyWhenItCanTakeACommand(t *testing.T) {
	s := In(t.TempDir())
	w, reader := begin(t, s, "a"), s.Follow("1")
	_, err := w.Append(run.Event{Stop: &run.Stop{Kind: run.Finished}})
	check(t, err)
	if state, _, err := reader.Read(); err != nil || state.Status() != "running" {
		t.Errorf("while it is held: got %s, %v", state.Status(), err)
	}
	check(t, w.Close())
	if state, changed, err := reader.Read(); err != nil || !changed || state.Status() != "finished" || run.Allowed(state, run.Command{Kind: run.Discard}) != nil {
		t.Errorf("once it is let go: got %s, %t, %v", state.Status(), changed, err)
	}
}

func TestAJournalThatCannotBeReadIsLeftAlone(t *testing.T) {
	for line, want := range map[string]string{`{"v":99,"stop":7}`: "Upgrade assay", "\x00\x00": "damaged at byte"} {
		s := In(t.TempDir())
		w := begin(t, s, "a")
		check(t, errors.Join(w.Close(), begin(t, s, "b").Close()))
		addText(t, w, line+"\n")
		for range 2 {
			if _, err := s.Open("1"); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v", line, err)
			}
		}
		if runs, err := s.List(); err != nil || len(runs) != 2 || runs[0].ID != "2-b" || runs[1].Status != "unreadable" {
			t.Errorf("%q: got %+v, %v", line, runs, err)
		}
	}
}

func TestARunHasOneWriter(t *testing.T) {
	s := In(t.TempDir())
	w := begin(t, s, "a")
	_, opened := s.Open("1-a")
	if forgotten := s.Forget("1-a"); !errors.Is(opened, ErrBusy) || !errors.Is(forgotten, ErrBusy) {
		t.Errorf("got %v and %v", opened, forgotten)
	}
	live := func() bool {
		runs, err := s.List()
		check(t, err)
		return runs[0].Live
	}
	held := live()
	if check(t, w.Close()); !held || live() {
		t.Errorf("live was %t, then %t", held, live())
	}
	w, err := s.Open("1-a")
	check(t, err)
	_, err = w.Append(run.Event{Command: &run.Command{Kind: run.Resume}})
	if !live() {
		t.Error("a stale summary was listed")
	}
	check(t, errors.Join(err, w.Close()))
}

func TestNumbersAreNeverSharedOrGivenAgain(t *testing.T) {
	s := In(t.TempDir())
	var group sync.WaitGroup
	for range 16 {
		group.Go(func() { check(t, begin(t, s, "a").Close()) })
	}
	group.Wait()
	for _, id := range []string{"16-a", "15-a", "3-a"} {
		check(t, s.Forget(id))
	}
	check(t, begin(t, s, "a").Close())
	runs, err := s.List()
	if err != nil || len(runs) != 14 || runs[0].ID != "17-a" || runs[1].ID != "14-a" {
		t.Errorf("got %v, %v", runs, err)
	}
}

func TestFind(t *testing.T) {
	s := In(t.TempDir())
	for _, name := range []string{"a", "a", "1", "1-a", "9", "12-factor"} {
		check(t, begin(t, s, name).Close())
	}
	for name, want := range map[string]string{
		"": "6-12-factor", "1": "1-a", "1-a": "1-a", "a": "2-a", "assay/1-a": "1-a", "12-factor": "6-12-factor", "9": "", "2-b": "", "../1": "",
	} {
		if got, err := s.Find(name); got != want || errors.Is(err, ErrNoRun) != (want == "") {
			t.Errorf("%q: got %q, %v", name, got, err)
		}
	}
}
