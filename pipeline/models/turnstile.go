package models

import (
	"context"
	"slices"
	"sync"
)

// turnstile lets one run at a time use a model server. Runs that want the model
// which is loaded go first, so that it is not thrown out needlessly.
type turnstile struct {
	mu      sync.Mutex
	busy    bool
	loaded  string
	waiting []*waiter
}

type waiter struct {
	model string
	admit chan struct{}
}

// enter waits for a turn, which lasts until leave is called.
func (t *turnstile) enter(ctx context.Context, model string) error {
	me := &waiter{model, make(chan struct{})}
	t.mu.Lock()
	t.waiting = append(t.waiting, me)
	t.admitNext()
	t.mu.Unlock()
	select {
	case <-me.admit:
		return nil
	case <-ctx.Done():
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.Index(t.waiting, me); i >= 0 {
		t.waiting = slices.Delete(t.waiting, i, i+1)
	} else {
		t.busy = false
		t.admitNext()
	}
	return ctx.Err()
}

func (t *turnstile) leave() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.busy = false
	t.admitNext()
}

func (t *turnstile) admitNext() {
	if t.busy || len(t.waiting) == 0 {
		return
	}
	i := max(0, slices.IndexFunc(t.waiting, func(w *waiter) bool { return w.model == t.loaded }))
	t.busy, t.loaded = true, t.waiting[i].model
	close(t.waiting[i].admit)
	t.waiting = slices.Delete(t.waiting, i, i+1)
}

func (t *turnstile) idle() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return !t.busy
}
