package pipeline

import (
	"context"

	"github.com/dustin/go-humanize/english"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
	"assay/worktree"
)

// reconcile ends a stretch of work: it puts the best attempt at the branch's tip, and says why the run stops.
func reconcile(ctx context.Context, repo *worktree.Repo, state run.State, message messageFunc) (run.Event, error) {
	if state.Unapproved() {
		return run.Event{Stop: approvalStop(state)}, nil
	}
	event := conclude(state)
	if event.Stop == nil {
		return event, nil
	}
	if tests := state.Table().OldTestsInTheWay(state.Released()); len(tests) > 0 {
		event.Stop = run.ReleaseStop(tests, nil)
	}
	var err error
	event.Delivery, err = deliver(ctx, repo, state, message)
	return event, err
}

// conclude defers what is optional and still fails, which leads to another trial, or else stops with the verdict.
func conclude(state run.State) run.Event {
	table := state.Table()
	if deferrals := overdue(table); len(deferrals) > 0 && state.Best != nil {
		return run.Event{Decisions: deferrals, Ended: &run.Ending{Note: english.Plural(len(deferrals), "optional criterion", "optional criteria") + " deferred"}}
	}
	return run.Event{Stop: &run.Stop{Kind: run.Finished}, Ended: &run.Ending{Failed: table.Verdict != evidence.Pass, Note: string(table.Verdict)}}
}

// deliver puts the best attempt's tree at the tip, above the worse ones that came after it.
func deliver(ctx context.Context, repo *worktree.Repo, state run.State, message messageFunc) (*run.Delivery, error) {
	if state.Best == nil || state.Head == state.Delivery.Commit {
		return nil, nil
	}
	commit, err := repo.Commit(ctx, worktree.NewCommit{Parent: state.Head, From: state.Best.Commit, Message: message("Go back to the best attempt", state.Table().Verified())})
	return &run.Delivery{Commit: commit, Tree: state.Best.Trial.Tree}, err
}

// overdue defers each optional criterion whose own evidence still falls short.
func overdue(table evidence.Table) []evidence.Decision {
	var deferrals []evidence.Decision
	for _, row := range table.Rows {
		open := row.Status == evidence.Generated || row.Status == evidence.Blocked && row.Criterion.Blocked == ""
		if open && row.Criterion.Priority != specs.Must && (!row.ChecksPass() || len(table.Verified()) > 0) {
			deferrals = append(deferrals, evidence.Decision{Kind: evidence.Defer, Subject: row.Criterion.ID, Why: "optional, and not proved: " + row.Reason})
		}
	}
	return deferrals
}
