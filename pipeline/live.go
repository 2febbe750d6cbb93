package pipeline

import (
	"errors"
	"strings"
	"sync"

	"assay/pipeline/run"
)

// mostAtOnce bounds the worktrees that one queue keeps busy.
const mostAtOnce = 16

// live is the runs that this process is working on. It is safe for concurrent use.
type live struct {
	slots   chan struct{}
	working sync.WaitGroup

	mu      sync.Mutex
	workers map[string]*worker
	// unrecorded holds, by run, a fault that even its journal could not take.
	unrecorded map[string]error
	changed    chan struct{}
}

func newLive() *live {
	return &live{workers: map[string]*worker{}, unrecorded: map[string]error{}, changed: make(chan struct{}), slots: make(chan struct{}, mostAtOnce)}
}

// numberOf is the part of a run's ID that it has from the start.
func numberOf(id string) string {
	number, _, _ := strings.Cut(id, "-")
	return number
}

func (l *live) workerOf(id string) *worker {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.workers[numberOf(id)]
}

// launch lets a run go on in the background. The worker gives up its journal when it ends.
func (l *live) launch(w *worker) {
	id := numberOf(w.state().ID)
	l.mu.Lock()
	l.workers[id] = w
	l.mu.Unlock()
	l.working.Go(func() {
		w.err = w.work(l.slots)
		l.mu.Lock()
		w.err = errors.Join(w.err, w.journal.Close())
		delete(l.workers, id)
		l.unrecorded[id] = w.err
		l.mu.Unlock()
		close(w.done)
		l.notify()
	})
}

func (l *live) withFault(state run.State) run.State {
	l.mu.Lock()
	defer l.mu.Unlock()
	if fault := l.unrecorded[numberOf(state.ID)]; fault != nil && state.Stop == nil && !state.Live {
		state.Stop = &run.Stop{Kind: run.Broken, Message: fault.Error()}
	}
	return state
}

// notify wakes every Watch.
func (l *live) notify() {
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.changed)
	l.changed = make(chan struct{})
}

// nextChange gives a channel that closes when any run changes.
func (l *live) nextChange() <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.changed
}
