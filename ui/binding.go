package ui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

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

// action is an event as a function: what a key does, or what follows a command.
type action func(*app) tea.Cmd

func (do action) apply(a *app) tea.Cmd { return do(a) }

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
	// aim, if set, turns the command into the one for what is selected.
	aim func(r *runScreen, c run.Command) (run.Command, error)
	// inWorktree refuses the key once the run has given its worktree back.
	inWorktree bool
	// remedies are what the key does for a run. The footer offers it when one of them can help.
	remedies []report.Remedy
	// useful says when the footer offers any other key.
	useful func(*app) bool
	// decide is the action of a key with a command, and do that of any other.
	decide decision
	do     action
}

var errWatching = errors.New("this screen only watches: run `assay` to act on runs")

// offered lists the keys for the footer: the remedies, the best first, and then what else is of use.
func (m keymap) offered(a *app) (offered keymap) {
	if r, ok := a.front().(*runScreen); ok && r.loaded && !a.readOnly && r.focus != onOutput {
		for _, remedy := range r.remedies(r.selected()) {
			if b := m.keyFor(remedy); !b.onRow || r.selected().faulty() || b.useful != nil && b.useful(a) {
				if remedy == report.Release {
					b.label = "release all"
				}
				offered = append(offered, b)
			}
		}
	}
	for _, b := range m.within(a.front().scope()) {
		useful := b.useful == nil && b.command == "" || b.useful != nil && b.useful(a)
		if useful && b.label != "" && (b.command == "" || !a.readOnly) && !slices.ContainsFunc(offered, func(o binding) bool { return o.help == b.help }) {
			offered = append(offered, b)
		}
	}
	return offered
}

// refusal says why a key does not apply to the run as it stands.
func (b binding) refusal(r *runScreen, readOnly bool) error {
	switch {
	case b.command == "":
		return nil
	case readOnly:
		return errWatching
	case !r.loaded:
		return errors.New("the run is still being read")
	case b.inWorktree && report.Worktree(r.State) == "":
		return cmp.Or(run.Allowed(r.State, run.Command{Kind: b.command}),
			fmt.Errorf("the run passed and gave its worktree back: commit on %s, then v or `assay resume` verifies it", r.State.Branch))
	case b.onRow && r.selected().id() == "":
		return errors.New("select a criterion or a finding first")
	}
	o, err := b.order(r)
	if err != nil || o.Kind == followUp {
		return err
	}
	return run.Allowed(r.State, o.Command)
}

func (b binding) order(r *runScreen) (o order, err error) {
	o = order{Command: run.Command{Kind: b.command}, run: r.id}
	if b.onRow {
		o.Subject = r.selected().id()
	}
	if b.aim != nil {
		o.Command, err = b.aim(r, o.Command)
	}
	return o, err
}

func (b binding) apply(a *app) tea.Cmd {
	if b.command == "" {
		return b.do(a)
	}
	o, _ := b.order(a.run) // A key that was not refused has an order.
	return b.decide(a.run, o).apply(a)
}

// keymap is bindings in the order in which the footer offers them.
type keymap []binding

// within gives a copy that has only the keys of one screen.
func (m keymap) within(s scope) keymap {
	return slices.DeleteFunc(slices.Clone(m), func(b binding) bool { return b.scope&s == 0 })
}

func (m keymap) find(key string) (binding, bool) {
	for _, b := range m {
		if slices.Contains(b.keys, key) {
			return b, true
		}
	}
	return binding{}, false
}

func (m keymap) keyFor(remedy report.Remedy) binding {
	return m[slices.IndexFunc(m, func(b binding) bool { return slices.Contains(b.remedies, remedy) })]
}

// footer names the keys for as long as they fit.
func (m keymap) footer(l look, width int) string {
	var left, right string
	var hints []string
	for _, b := range m {
		if hint := l.hint(b.keys[0], b.label); b.pinned {
			right += hint + "  "
		} else {
			hints = append(hints, hint)
		}
	}
	right = strings.TrimSuffix(right, " ")
	for _, hint := range hints {
		if ansi.StringWidth(left+hint+right)+3 <= width {
			left += " " + hint + " "
		}
	}
	return l.spread(left, right, width)
}
