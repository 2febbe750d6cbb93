package models

import (
	"context"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestRunsThatWantTheLoadedModelGoFirst(t *testing.T) {
	var gate turnstile
	if err := gate.enter(t.Context(), "a"); err != nil {
		t.Fatal(err)
	}
	waiting := func() int {
		gate.mu.Lock()
		defer gate.mu.Unlock()
		return len(gate.waiting)
	}
	var order []string
	var group sync.WaitGroup
	for i, name := range []string{"b1", "a1", "c1", "b2", "a2"} {
		group.Go(func() {
			if gate.enter(t.Context(), name[:1]) == nil {
				order = append(order, name)
				gate.leave()
			}
		})
		for waiting() == i {
			runtime.Gosched()
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if gate.enter(cancelled, "a") == nil {
		t.Error("a cancelled run was let in")
	}
	gate.leave()
	group.Wait()
	if got := strings.Join(order, " "); got != "a1 a2 b1 b2 c1" || !gate.idle() {
		t.Errorf("got %s", got)
	}
}
