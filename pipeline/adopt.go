package pipeline

import (
	"context"
	"fmt"

	"assay/pipeline/checks"
	"assay/pipeline/run"
)

// adopt records a person's commit, and their changes to the tester's tests with it.
// It tells them of a change to a test of examples, which the next trial undoes.
func (h *handover) adopt(ctx context.Context, commit string) error {
	state := h.journal.State()
	before, err := h.repo.Tree(ctx, state.Head)
	if err != nil {
		return err
	}
	after, err := h.repo.Tree(ctx, commit)
	if err != nil {
		return err
	}
	edits, undone := checks.Edits(state.ActiveChecks(), before, after)
	event := run.Event{Attempt: &run.Attempt{Commit: commit, By: run.ByPerson}, TestEdits: edits}
	var notes []string
	for _, test := range undone {
		notes = append(notes, fmt.Sprintf("assay writes %s in %s from the spec, so your change to it is not delivered. Commit %.8s holds it: put checks of your own in another test.", test.Name, test.File, commit))
	}
	// The note comes first, so that no crash leaves the change undone and untold.
	if err := h.journal.notice(notes...); err != nil {
		return err
	}
	return h.journal.Record(event)
}
