package ui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"assay/pipeline/run"
	"assay/ui/report"
)

// scope is a set of screens.
type scope uint8

const (
	inHome scope = 1 << iota
	inRun
	inReader
	inPicker
	inEditor
	inContract
	// browsing is every screen on which a letter is a key and not text.
	browsing = inHome | inRun | inReader | inPicker | inContract
)

// binding is all that there is to know of a key. Dispatch, the footer, the help
// screen and docs/keys.md all come from these.
type binding struct {
	keys  []string
	scope scope
	group string
	// label is the word in the footer. A key without one is only in the help.
	label, help string
	// pinned keeps the label at the footer's right end, however narrow it is.
	pinned bool
	// command is the decision that the key leads to, so run.Allowed can refuse it.
	command run.CommandKind
	// onRow makes the selected row the command's subject.
	onRow bool
	// inWorktree refuses the key once the run has given its worktree back.
	inWorktree bool
	// useful narrows when the footer offers a key that is allowed.
	useful func(*app) bool
	do     func(*app) tea.Cmd
}

func (a *app) scope() scope {
	switch {
	case a.reader != nil:
		return inReader
	case a.form != nil:
		return a.form.step
	case a.run != nil:
		return inRun
	}
	return inHome
}

var errWatching = errors.New("this screen only watches: run `assay` to act on runs")

// offered is cheap enough for every frame: it uses the refusals that came with the snapshot.
func (b binding) offered(a *app) bool {
	if b.label == "" || b.scope&a.scope() == 0 {
		return false
	}
	if b.command != "" && (a.readOnly || !a.run.allowed[b.command]) {
		return false
	}
	return b.useful == nil || b.useful(a)
}

// refusal says why a key does not apply to the run as it stands.
func (b binding) refusal(a *app) error {
	switch {
	case b.command == "":
		return nil
	case a.readOnly:
		return errWatching
	case !a.run.loaded:
		return errors.New("the run is still being read")
	case b.inWorktree && report.Worktree(a.run.State) == "":
		return cmp.Or(run.Allowed(a.run.State, run.Command{Kind: b.command}),
			fmt.Errorf("the run passed and gave its worktree back: commit on %s, then v or `assay resume` verifies it", a.run.State.Branch))
	case !b.onRow:
		return run.Allowed(a.run.State, run.Command{Kind: b.command})
	case a.run.selected().id() == "":
		return errors.New("select a criterion or a finding first")
	}
	return run.Allowed(a.run.State, run.Command{Kind: b.command, Subject: a.run.selected().id()})
}

func (a *app) press(msg tea.KeyPressMsg) tea.Cmd {
	if a.away {
		return nil
	}
	a.notice = notice{}
	key := msg.String()
	if a.prompt != nil && key != "ctrl+c" && key != "ctrl+z" {
		return a.answerPrompt(msg)
	}
	i := slices.IndexFunc(a.keys, func(b binding) bool { return b.scope&a.scope() != 0 && slices.Contains(b.keys, key) })
	if i < 0 {
		return a.typeIn(msg)
	}
	b := a.keys[i]
	if a.repeats(b.command) {
		return nil
	}
	if err := b.refusal(a); err != nil {
		a.notice = notice{text: "Not now: " + err.Error() + "."}
		return nil
	}
	return b.do(a)
}

// typeIn hands a key or a paste to whatever takes text.
func (a *app) typeIn(msg tea.Msg) tea.Cmd {
	_, pasted := msg.(tea.PasteMsg)
	switch {
	case a.prompt != nil:
		return a.answerPrompt(msg)
	case a.scope() == inEditor, a.scope() == inPicker && pasted:
		a.form.typeIn(msg)
	}
	return nil
}

// keyOf names the key that leads to a command, as the first such entry of the table has it.
func (a *app) keyOf(command run.CommandKind) string {
	return a.keys[slices.IndexFunc(a.keys, func(b binding) bool { return b.command == command })].keys[0]
}
