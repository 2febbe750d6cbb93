package pipeline

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

// adopt records a person's commit, and their changes to the tester's tests with it.
// It tells them of a change to any other test file of assay's, which the next trial undoes.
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
	event := run.Event{Attempt: &run.Attempt{Commit: commit, By: run.ByPerson}}
	var notes []string
	for _, path := range state.Own {
		was, _ := fs.ReadFile(before, path)
		now, _ := fs.ReadFile(after, path)
		if string(was) == string(now) {
			continue
		}
		written := func(c evidence.Check) bool { return c.File == path && c.Source != "" }
		for _, check := range evidence.Only(state.Frozen.Checks, written) {
			edit := run.Command{Kind: run.EditTest, Subject: check.Criterion, Text: string(now)}
			if len(now) == 0 {
				edit.Kind = run.DropTest
			}
			event.TestEdits = append(event.TestEdits, edit)
		}
		if len(now) > 0 && !slices.ContainsFunc(state.ActiveChecks(), written) {
			notes = append(notes, fmt.Sprintf("assay writes %s itself, so your change to it is not delivered. Commit %.8s holds it: put tests of your own in another file.", path, commit))
		}
	}
	// The note comes first, so that no crash leaves the change undone and untold.
	if err := h.journal.notice(notes...); err != nil {
		return err
	}
	return h.journal.Record(event)
}
