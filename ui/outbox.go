package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"assay/pipeline/run"
)

// doublePress is how long after a command a second press of its key is taken for a slip.
const doublePress = 350 * time.Millisecond

// outbox sends commands to the backend, one at a time.
type outbox struct {
	// sending is the command that the backend has not answered yet, and sent the one before it.
	sending, sent order
	// quitting ends the app once the backend has answered.
	quitting bool
}

// order is a command on its way to a run.
type order struct {
	run.Command
	run string
	at  time.Time
}

func (b *outbox) busy() bool { return b.sending.Kind != "" }

// holdsUp reports whether a run has nothing to say until the backend answers. A merge under way tells its own progress.
func (b *outbox) holdsUp(r *runScreen) bool {
	return b.busy() && b.sending.run == r.id && (!r.State.Live || b.sending.Kind != run.Merge)
}

// repeats reports whether a key would only say again what was just said.
func (b *outbox) repeats(kind run.CommandKind) bool {
	return kind != "" && (kind == b.sending.Kind || kind == b.sent.Kind && time.Since(b.sent.at) < doublePress)
}

func (o order) apply(a *app) tea.Cmd {
	if a.outbox.busy() && o.Kind != run.Cancel {
		return notice{text: "Not now: the " + string(a.outbox.sending.Kind) + " is still under way."}.apply(a)
	}
	if a.run != nil {
		a.run.backToTable()
	}
	o.at = time.Now()
	a.outbox.sending = o
	return func() tea.Msg { return a.outbox.answered(o, a.backend.Do(o.run, o.Command)) }
}

func (b *outbox) answered(o order, err error) action {
	return func(a *app) tea.Cmd {
		b.sending, b.sent = order{}, o
		if err != nil {
			b.quitting = false
			return failure(err).apply(a)
		}
		if b.quitting {
			return tea.Quit
		}
		if o.Kind == run.Hint {
			a.notice = notice{text: "The hint is sent. The transcript shows when the implementer gets it."}
		}
		return nil
	}
}

// quit waits for a command under way, so that a merge is not left half done.
func quit(a *app) tea.Cmd {
	if !a.outbox.busy() {
		return tea.Quit
	}
	a.outbox.quitting = true
	return notice{text: "Quitting once the " + string(a.outbox.sending.Kind) + " is done."}.apply(a)
}
