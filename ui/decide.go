package ui

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

// doublePress is how long after a command a second press of its key is taken for a slip.
const doublePress = 350 * time.Millisecond

// order is a command on its way to a run.
type order struct {
	run.Command
	run string
	at  time.Time
}

func (a *app) order(c run.Command) order { return order{Command: c, run: a.run.id} }

// repeats reports whether a key would only say again what was just said.
func (a *app) repeats(kind run.CommandKind) bool {
	return kind != "" && (kind == a.sending.Kind || kind == a.sent.Kind && time.Since(a.sent.at) < doublePress)
}

func (o order) apply(a *app) tea.Cmd {
	if a.sending.Kind != "" && o.Kind != run.Cancel {
		return notice{text: "Not now: the " + string(a.sending.Kind) + " is still under way."}.apply(a)
	}
	o.at = time.Now()
	a.sending = o
	if a.run != nil {
		a.run.rest()
	}
	backend := a.backend
	return func() tea.Msg { return answered{o, backend.Do(o.run, o.Command)} }
}

type answered struct {
	order order
	err   error
}

func (m answered) apply(a *app) tea.Cmd {
	a.sending, a.sent = order{}, m.order
	if m.err != nil {
		a.quitting = false
		return failure(m.err).apply(a)
	}
	if a.quitting {
		return tea.Quit
	}
	return nil
}

func sends(kind run.CommandKind) func(*app) tea.Cmd {
	return func(a *app) tea.Cmd { return a.order(run.Command{Kind: kind}).apply(a) }
}

// askFor sends a command with the text that the person gives.
func (a *app) askFor(c run.Command, question string, required bool) tea.Cmd {
	o := a.order(c)
	a.prompt = ask(question, required, func(text string) tea.Cmd {
		o.Text = text
		return o.apply(a)
	})
	return nil
}

func (a *app) confirmFirst(c run.Command, question string) tea.Cmd {
	o := a.order(c)
	a.prompt = confirm(question, func() tea.Cmd { return o.apply(a) })
	return nil
}

func (a *app) onRow(kind run.CommandKind) run.Command {
	return run.Command{Kind: kind, Subject: a.run.selected().id()}
}

// afterwards gives the event that sends a command once the person's program has ended.
func (a *app) afterwards(kind run.CommandKind) func() event {
	o := a.order(run.Command{Kind: kind})
	return func() event { return o }
}

func (a *app) retryWithHint() tea.Cmd {
	return a.askFor(run.Command{Kind: run.Retry}, "Retry. A hint for the implementer, if you have one:", false)
}

func (a *app) escalateRow() tea.Cmd { return a.order(a.onRow(run.Escalate)).apply(a) }

func (a *app) amend() tea.Cmd {
	return a.askFor(run.Command{Kind: run.Amend}, "Amend. What should change?", true)
}

func (a *app) accept() tea.Cmd {
	c := a.onRow(run.Accept)
	return a.askFor(c, "Accept "+c.Subject+" by hand. How did you check it?", false)
}

func (a *app) waive() tea.Cmd {
	c := a.onRow(run.Waive)
	return a.askFor(c, "Waive "+c.Subject+". Why is it safe?", false)
}

func (a *app) dropTest() tea.Cmd {
	c := a.onRow(run.DropTest)
	return a.confirmFirst(c, "Drop the model's test for "+c.Subject+"? The row is then left without a check.")
}

func (a *app) merge() tea.Cmd {
	s := a.run.summary
	question := fmt.Sprintf("Merge %s into %s?", s.Branch, a.run.State.Target)
	if s.Verdict != evidence.Pass {
		question = fmt.Sprintf("This run is %s: %s. %s", s.Verdict, ansi.Strip(a.run.score(a.look)), question)
	}
	return a.confirmFirst(run.Command{Kind: run.Merge}, question)
}

func (a *app) discard() tea.Cmd {
	return a.confirmFirst(run.Command{Kind: run.Discard}, "Discard this run? Its branch "+a.run.State.Branch+" and its worktree are deleted.")
}

func (a *app) fixSpec() tea.Cmd { return a.edit(a.run.State.Spec.Edit, a.afterwards(run.FixSpec)) }

func (a *app) takeOver() tea.Cmd {
	return a.handOver(shellScript, a.run.State.Worktree, "check that the worktree is still there", a.afterwards(run.Recheck))
}

// editCode opens the first file planned for the selected row, or else the worktree.
func (a *app) editCode() tea.Cmd {
	state, path := a.run.State, a.run.State.Worktree
	if state.Plan != nil {
		if files := state.Plan.FilesOf(a.run.selected().id()); len(files) > 0 {
			path = filepath.Join(path, files[0])
		}
	}
	return a.edit(path, a.afterwards(run.Recheck))
}

func (a *app) editTest() tea.Cmd {
	o := a.order(a.onRow(run.EditTest))
	check, _ := a.run.State.ModelTest(o.Subject)
	return a.editCopy(check.File, check.Source, func(edited string) event {
		o.Text = edited
		return o
	})
}

// runSentence says what is happening, or why the run stopped and which key helps.
func (a *app) runSentence() string {
	if a.sending.Kind != "" && a.sending.run == a.run.id && (!a.run.State.Live || a.sending.Kind != run.Merge) {
		return a.spinner() + " Working on it: " + string(a.sending.Kind) + "."
	}
	sentence := oneLine(a.run.sentence)
	kind := a.run.advice
	if a.readOnly || kind == "" {
		return sentence
	}
	purpose := purposes[kind]
	if a.run.stopped(run.NeedsRelease) {
		purpose = "to release them"
	}
	return strings.TrimSuffix(sentence, ".") + ". Press " + a.look.hint(a.keyOf(kind), purpose) + "."
}

var purposes = map[run.CommandKind]string{
	run.Resume: "to continue", run.Approve: "to approve", run.Recheck: "for a shell in the worktree", run.Merge: "to merge",
	run.FixSpec: "to fix the spec", run.EditTest: "on its row to edit the test", run.Escalate: "to escalate", run.Retry: "to retry",
}
