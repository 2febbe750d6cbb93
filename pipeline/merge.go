package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/worktree"
)

// NotMergedError says why a merge left the target alone.
type NotMergedError struct{ Why string }

func (e NotMergedError) Error() string { return e.Why }

// rebase moves the run's work onto the target's tip, in the run's own worktree.
// The usual stages then measure the result.
func (w *worker) rebase() (run.Event, error) {
	state := w.state()
	code := state.Best.Commit
	if state.Pending != nil {
		code = state.Pending.Commit
	}
	event := run.Event{Rebased: &run.Rebased{}, Attempt: &run.Attempt{By: run.ByAssay}}
	onto, err := w.repo.Resolve(w.ctx, "refs/heads/"+state.Target)
	result := layout{commit: code}
	if err == nil && onto != state.Start {
		bare, err := w.commit(code, result, nil, w.message("Leave the checks out", nil))
		if err != nil {
			return event, err
		}
		rebased, err := w.tree.Rebase(w.ctx, state.Start, bare, onto, w.message(state.Contract.Title, nil))
		if w.bench.commit = ""; err != nil {
			return event, err
		}
		result.commit, event.Rebased = rebased.Commit, &run.Rebased{Onto: onto}
		if result.files, err = w.resolveConflicts(rebased, bare, onto); err != nil {
			return event, err
		}
		if result.files == nil {
			event.Rebased.Conflicts = rebased.Conflicts
		}
	}
	event.Attempt.Commit, err = w.repo.Commit(w.ctx, worktree.NewCommit{Parent: state.Head, From: result.commit, Files: result.files, Message: w.message("Rebase onto "+state.Target, nil)})
	return event, err
}

// merge moves the target, if the rebased work proves all that it did before.
func (w *worker) merge() (run.Event, error) {
	state := w.state()
	table := state.Table()
	if stop := refusal(state, table); stop != nil {
		return run.Event{Stop: stop, Ended: &run.Ending{Failed: true}}, nil
	}
	tip, err := w.repo.Resolve(w.ctx, "refs/heads/"+state.Target)
	if err != nil {
		tip = ""
	} else if tip != state.Start {
		return run.Event{Command: &run.Command{Kind: run.Merge}, Ended: &run.Ending{Note: state.Target + " has moved again"}}, nil
	}
	commit, err := w.repo.Commit(w.ctx, worktree.NewCommit{Parent: tip, From: state.Delivery.Commit, Message: w.message(state.Contract.Title, table.Verified())})
	if err == nil {
		err = w.repo.Advance(context.WithoutCancel(w.ctx), state.Target, tip, commit)
	}
	switch {
	case errors.Is(err, worktree.ErrMoved):
		return run.Event{Command: &run.Command{Kind: run.Merge}, Ended: &run.Ending{Note: state.Target + " has moved again"}}, nil
	case errors.Is(err, worktree.ErrWouldOverwrite):
		return run.Event{Stop: &run.Stop{Kind: run.Finished, Message: "Not merged: " + err.Error()}, Ended: &run.Ending{Failed: true}}, nil
	}
	return run.Event{Stop: &run.Stop{Kind: run.Merged, Message: fmt.Sprintf("Merged into %s as %.8s.", state.Target, commit)}}, err
}

func refusal(state run.State, table evidence.Table) *run.Stop {
	if conflicts := state.Merging.Rebased.Conflicts; len(conflicts) > 0 {
		return &run.Stop{Kind: run.HandedOver, Message: fmt.Sprintf("Not merged: %s conflicts with %s. Settle that in the worktree, have it verified, then merge again.", strings.Join(conflicts, ", "), state.Target)}
	}
	errs := slices.DeleteFunc(table.Errors(), func(f evidence.Finding) bool { return slices.Contains(state.Merging.Errors, f.ID) })
	if len(errs) > 0 {
		return &run.Stop{Kind: run.Finished, Message: fmt.Sprintf("Not merged: on top of %s, %s", state.Target, errs[0].Message)}
	}
	if lost := without(state.Merging.Verified, table.Verified()); len(lost) > 0 {
		return &run.Stop{Kind: run.Finished, Message: fmt.Sprintf("Not merged: on top of %s, %s is no longer verified.", state.Target, strings.Join(lost, ", "))}
	}
	return nil
}
