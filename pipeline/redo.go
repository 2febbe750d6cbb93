package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/specs"
	"assay/worktree/patch"
)

// redo has the implementer make its change again in the target's version of
// some files. It takes the first answer that changes them all and passes the
// run's checks, and gives nil if none does.
func (w *worker) redo(start trial.Layout, paths []string, code string) ([]patch.File, error) {
	state := w.state()
	if state.Plan == nil {
		return nil, nil
	}
	seat, seatErr := w.seat("implementer")
	diff, diffErr := w.repo.Diff(w.ctx, state.Start, code, paths...)
	brief, briefErr := w.brief(start.Commit)
	if err := cmp.Or(seatErr, diffErr, briefErr, w.fetchNewDependencies(start.Commit)); err != nil {
		return nil, err
	}
	brief.Tree = patch.Overlay(brief.Tree, start.Files)
	whole := widen(state, len(state.Plan.Steps)-1)
	order := agents.Order{
		Step:  specs.Step{ID: whole.ID, Title: "Make the change again on " + state.Target, Files: paths, Criteria: state.Merging.Verified, Signatures: whole.Signatures},
		Fixes: []string{"These files changed after your work was done. Keep all that they hold now, and make this change in them again:\n" + diff},
	}
	checks := evidence.Only(state.ActiveChecks(), func(c evidence.Check) bool { return slices.Contains(state.Merging.Verified, c.Criterion) })
	for order.Candidate = range run.Rounds {
		files, err := w.team.Implement(w.ctx, seat, brief, order)
		if errors.Is(err, agents.ErrUnusable) || errors.Is(err, agents.ErrCannot) || err == nil && len(files) != len(paths) {
			continue
		} else if err != nil {
			return nil, err
		}
		found, err := w.bench().Try(w.ctx, fmt.Sprintf("candidate %d", order.Candidate+1), trial.Layout{Commit: start.Commit, Files: patch.Layered(start.Files, files)}, checks)
		if err != nil || !found.AnyFailed() {
			return files, err
		}
	}
	return nil, nil
}
