// Package merge rebases a run's work onto its target, and moves the target once
// the result has been measured. It calls no model, and records nothing.
package merge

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
	"assay/worktree/patch"
)

// Merger merges one run.
type Merger struct {
	State run.State
	Bench trial.Bench
	// Message makes a commit message from a subject and the criteria that it meets.
	Message func(subject string, criteria []string) string
	// Subject words the whole change.
	Subject func() string
	// Redo makes the change that the commit code holds again, in some files of start. It gives nil if it cannot.
	Redo func(start trial.Layout, paths []string, code string) ([]patch.File, error)
}

// Rebase moves the run's work onto the target's tip, away from a person's checkout.
// The usual stages then measure the result.
func (m Merger) Rebase(ctx context.Context) (run.Event, error) {
	state := m.State
	onto, over, err := m.target(ctx)
	if err != nil || over != nil {
		return ending(over), err
	}
	next := worktree.NewCommit{Parent: state.Head, From: state.Best.Commit, Message: m.Message("Rebase onto "+state.Target, nil)}
	if state.Pending != nil {
		next.From = state.Pending.Commit
	}
	event := run.Event{Rebased: &run.Rebased{}, Attempt: &run.Attempt{Commit: state.Head, By: run.ByAssay}}
	if onto != "" && onto != state.Start {
		result, conflicts, err := m.replay(ctx, next.From, onto)
		if err != nil {
			return event, err
		}
		next.Merged, next.From, next.Files = onto, result.Commit, result.Files
		event.Rebased = &run.Rebased{Onto: onto, Conflicts: conflicts}
	}
	if next.From != state.Head || next.Merged != "" {
		event.Attempt.Commit, err = m.Bench.Commits.Commit(ctx, next)
	}
	return event, err
}

// replay makes the run's change again on another commit, without its checks,
// whose files are placed afresh. It lists the conflicts that are left to the person.
func (m Merger) replay(ctx context.Context, code, onto string) (result trial.Layout, conflicts []string, err error) {
	state := m.State
	bare, err := m.Bench.Commit(ctx, code, trial.Layout{Commit: code}, nil, m.Message("Leave the checks out", nil))
	if err != nil {
		return result, nil, err
	}
	rebased, err := m.Bench.Checkout.Rebase(ctx, state.Start, bare, onto, m.Message(state.Contract.Title, nil))
	if err != nil {
		return result, nil, err
	}
	return m.resolveConflicts(ctx, rebased, bare, onto)
}

// target gives the tip of the branch to merge into, which is "" before its
// first commit, or else the stop that ends the merge.
func (m Merger) target(ctx context.Context) (tip string, over *run.Stop, err error) {
	state := m.State
	if tip, err = m.Bench.Commits.Branches().Tip(ctx, state.Target); err != nil {
		return tip, nil, err
	}
	// A crash can come between moving the target and recording that.
	if tip != "" && tip != state.Start && (state.Pending == nil || state.Pending.By == run.ByAssay) {
		if commit, err := m.Bench.Commits.History().WithTree(ctx, state.Start, tip, state.Delivery.Tree); err != nil || commit != "" {
			return tip, merged(state, commit), err
		}
	}
	if err = m.Bench.Commits.Branches().CheckIdle(ctx, state.Target); errors.Is(err, worktree.ErrUnfinished) {
		return tip, notMerged("%v.", err), nil
	} else if err != nil || tip == state.Start {
		return tip, nil, err
	}
	if paths, err := m.borrowed(ctx, tip); err != nil || len(paths) > 0 {
		return tip, notMerged("the run started from your uncommitted changes to %s. Commit them or put them aside, then merge again.", strings.Join(paths, ", ")), err
	}
	if start, err := m.Bench.Commits.At("").Tree(ctx, state.Start); err != nil || tip == "" && len(start.Paths()) > 0 {
		return tip, notMerged("there is no branch %s any more. Make it again, or merge %s with git.", state.Target, state.Branch), err
	}
	return tip, nil, nil
}

// borrowed lists the work that --dirty let the run stand on, and that is still uncommitted.
func (m Merger) borrowed(ctx context.Context, tip string) (paths []string, err error) {
	start, fork := m.State.Start, ""
	if tip != "" {
		if fork, err = m.Bench.Commits.History().MergeBase(ctx, start, tip); err != nil || fork == start {
			return nil, err
		}
	}
	changes, err := m.Bench.Commits.Changes(ctx, fork, start)
	if err != nil {
		return nil, err
	}
	uncommitted, err := m.Bench.Commits.Uncommitted(ctx)
	for _, change := range changes {
		if slices.Contains(uncommitted, change.Path) {
			paths = append(paths, change.Path)
		}
	}
	return paths, err
}

// Land moves the target, if the rebased work proves all that it did before, and the user's hooks allow it.
func (m Merger) Land(ctx context.Context) (run.Event, error) {
	state := m.State
	table := state.Table()
	if stop := refusal(state, table); stop != nil {
		return ending(stop), nil
	}
	again := run.Event{Command: &run.Command{Kind: run.Merge}, Ended: &run.Ending{Note: state.Target + " has moved again"}}
	tip, over, err := m.target(ctx)
	switch {
	case err != nil || over != nil:
		return ending(over), err
	case tip != "" && tip != state.Start:
		return again, nil
	}
	allowed, refused, err := m.askHooks(ctx, tip, m.Message(m.Subject(), table.Verified()))
	if err != nil || refused != nil {
		return ending(refused), err
	}
	commit, err := m.Bench.Commits.CommitForUser(ctx, tip, state.Delivery.Commit, allowed.message)
	if err == nil {
		err = m.Bench.Commits.Branches().Advance(context.WithoutCancel(ctx), state.Target, tip, commit)
	}
	switch {
	case errors.Is(err, worktree.ErrMoved):
		return again, nil
	case errors.Is(err, worktree.ErrWouldOverwrite), errors.Is(err, worktree.ErrUnfinished), errors.Is(err, worktree.ErrNotSigned):
		return ending(notMerged("%v.", err)), nil
	}
	stop := merged(state, commit)
	stop.Message += allowed.note
	return ending(stop), err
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
	if lost := slices.DeleteFunc(slices.Clone(state.Merging.Verified), func(id string) bool { return slices.Contains(table.Verified(), id) }); len(lost) > 0 {
		return notMerged("on top of %s, %s is no longer verified.", state.Target, strings.Join(lost, ", "))
	}
	return nil
}
