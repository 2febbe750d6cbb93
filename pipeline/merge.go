package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/worktree"
)

// NotMergedError says why a merge left the target alone.
type NotMergedError struct{ Why string }

func (e NotMergedError) Error() string { return e.Why }

// rebase moves the run's work onto the target's tip, in the run's own worktree.
// The usual stages then measure the result.
func (w *worker) rebase() (run.Event, error) {
	state := w.state()
	onto, over, err := w.target()
	if err != nil || over != nil {
		return ending(over), err
	}
	next := worktree.NewCommit{Parent: state.Head, From: state.Best.Commit, Message: w.message("Rebase onto "+state.Target, nil)}
	if state.Pending != nil {
		next.From = state.Pending.Commit
	}
	event := run.Event{Rebased: &run.Rebased{}, Attempt: &run.Attempt{Commit: state.Head, By: run.ByAssay}}
	if onto != "" && onto != state.Start {
		result, conflicts, err := w.replay(next.From, onto)
		if err != nil {
			return event, err
		}
		next.Merged, next.From, next.Files = onto, result.Commit, result.Files
		event.Rebased = &run.Rebased{Onto: onto, Conflicts: conflicts}
	}
	if next.From != state.Head || next.Merged != "" {
		event.Attempt.Commit, err = w.repo.Commit(w.ctx, next)
	}
	return event, err
}

// replay makes the run's change again on another commit, without its checks,
// whose files are placed afresh. It lists the conflicts that are left to the person.
func (w *worker) replay(code, onto string) (result trial.Layout, conflicts []string, err error) {
	state := w.state()
	bare, err := w.bench().Commit(w.ctx, code, trial.Layout{Commit: code}, nil, w.message("Leave the checks out", nil))
	if err != nil {
		return result, nil, err
	}
	rebased, err := w.checkout.Rebase(w.ctx, state.Start, bare, onto, w.message(state.Contract.Title, nil))
	if err != nil {
		return result, nil, err
	}
	return w.resolveConflicts(rebased, bare, onto)
}

// target gives the tip of the branch to merge into, which is "" before its
// first commit, or else the stop that ends the merge.
func (w *worker) target() (tip string, over *run.Stop, err error) {
	state := w.state()
	if tip, err = w.repo.Tip(w.ctx, state.Target); err != nil || tip == state.Start {
		return tip, nil, err
	}
	// A crash can come between moving the target and recording that.
	if tip != "" && (state.Pending == nil || state.Pending.By == run.ByAssay) {
		if commit, err := w.repo.WithTree(w.ctx, state.Start, tip, state.Delivery.Tree); err != nil || commit != "" {
			return tip, merged(state, commit), err
		}
	}
	if paths, err := w.borrowed(tip); err != nil || len(paths) > 0 {
		return tip, notMerged("the run started from your uncommitted changes to %s. Commit them or put them aside, then merge again.", strings.Join(paths, ", ")), err
	}
	if start, err := w.repo.At("").Tree(w.ctx, state.Start); err != nil || tip == "" && len(start.Paths()) > 0 {
		return tip, notMerged("there is no branch %s any more. Make it again, or merge %s with git.", state.Target, state.Branch), err
	}
	return tip, nil, nil
}

// borrowed lists the work that --dirty let the run stand on, and that is still uncommitted.
func (w *worker) borrowed(tip string) (paths []string, err error) {
	start, fork := w.state().Start, ""
	if tip != "" {
		if fork, err = w.repo.MergeBase(w.ctx, start, tip); err != nil || fork == start {
			return nil, err
		}
	}
	changes, err := w.repo.Changes(w.ctx, fork, start)
	if err != nil {
		return nil, err
	}
	uncommitted, err := w.repo.Uncommitted(w.ctx)
	for _, change := range changes {
		if slices.Contains(uncommitted, change.Path) {
			paths = append(paths, change.Path)
		}
	}
	return paths, err
}

// merge moves the target, if the rebased work proves all that it did before.
func (w *worker) merge() (run.Event, error) {
	state := w.state()
	table := state.Table()
	if stop := refusal(state, table); stop != nil {
		return ending(stop), nil
	}
	again := run.Event{Command: &run.Command{Kind: run.Merge}, Ended: &run.Ending{Note: state.Target + " has moved again"}}
	tip, over, err := w.target()
	switch {
	case err != nil || over != nil:
		return ending(over), err
	case tip != "" && tip != state.Start:
		return again, nil
	}
	commit, err := w.repo.Commit(w.ctx, worktree.NewCommit{Parent: tip, From: state.Delivery.Commit, Message: w.message(state.Contract.Title, table.Verified())})
	if err == nil {
		err = w.repo.Advance(context.WithoutCancel(w.ctx), state.Target, tip, commit)
	}
	switch {
	case errors.Is(err, worktree.ErrMoved):
		return again, nil
	case errors.Is(err, worktree.ErrWouldOverwrite):
		return ending(notMerged("%v", err)), nil
	}
	return ending(merged(state, commit)), err
}

func ending(stop *run.Stop) run.Event {
	return run.Event{Stop: stop, Ended: &run.Ending{Failed: stop != nil && stop.Kind != run.Merged}}
}

func merged(state run.State, commit string) *run.Stop {
	return &run.Stop{Kind: run.Merged, Message: fmt.Sprintf("Merged into %s as %.8s.", state.Target, commit)}
}

func notMerged(format string, args ...any) *run.Stop {
	return &run.Stop{Kind: run.Finished, Message: "Not merged: " + fmt.Sprintf(format, args...)}
}

func refusal(state run.State, table evidence.Table) *run.Stop {
	if conflicts := state.Merging.Rebased.Conflicts; len(conflicts) > 0 {
		stop := notMerged("%s conflicts with %s. Settle that in the worktree, have it verified, then merge again.", strings.Join(conflicts, ", "), state.Target)
		stop.Kind = run.HandedOver
		return stop
	}
	errs := slices.DeleteFunc(table.Errors(), func(f evidence.Finding) bool {
		return slices.Contains(state.Merging.Errors, f.ID) && f.Rule != "conflict-marker"
	})
	if len(errs) > 0 {
		return notMerged("on top of %s, %s", state.Target, errs[0].Message)
	}
	if lost := without(state.Merging.Verified, table.Verified()); len(lost) > 0 {
		return notMerged("on top of %s, %s is no longer verified.", state.Target, strings.Join(lost, ", "))
	}
	return nil
}
