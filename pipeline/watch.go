package pipeline

import (
	"context"
	"time"

	"assay/pipeline/run"
)

const (
	// pollEvery is how soon another process's events are seen.
	pollEvery = 250 * time.Millisecond
	// frameEvery spaces snapshots out, however fast tokens arrive.
	frameEvery = 30 * time.Millisecond
)

// Watch sends a run's snapshot at once and after each change, until ctx ends.
// It reads the journal, so it follows runs of other processes too.
func (s *Service) Watch(ctx context.Context, id string) <-chan run.Snapshot {
	snapshots := make(chan run.Snapshot)
	go func() {
		defer close(snapshots)
		reader := s.store.Follow(id)
		var last run.Progress
		for first := true; ctx.Err() == nil; first = false {
			woken, w := s.live.nextChange(), s.live.workerOf(id)
			state, changed, err := reader.Read()
			if err != nil {
				state.Stop = &run.Stop{Kind: run.Broken, Message: err.Error()}
			}
			var progress run.Progress
			if w != nil {
				progress = w.calls.Progress()
			}
			if first || changed || progress != last {
				select {
				case snapshots <- run.Snapshot{State: s.compiler.withEdits(s.live.withFault(state)), Progress: progress}:
				case <-ctx.Done():
				}
				last = progress
				time.Sleep(frameEvery)
			}
			select {
			case <-woken:
			case <-time.After(pollEvery):
			case <-ctx.Done():
			}
		}
	}()
	return snapshots
}
