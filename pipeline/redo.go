package pipeline

import (
	"cmp"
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
func (m implementer) redo(start trial.Layout, paths []string, code string) ([]patch.File, error) {
	state := m.cast.journal.State()
	if state.Plan == nil {
		return nil, nil
	}
	seat, seatErr := m.cast.seat("implementer")
	diff, diffErr := m.cast.repo.Diff(m.cast.ctx, state.Start, code, paths...)
	if err := cmp.Or(seatErr, diffErr); err != nil {
		return nil, err
	}
	whole := widen(state, len(state.Plan.Steps)-1)
	order := agents.Order{
		Step: specs.Step{ID: whole.ID, Title: "Make the change again on " + state.Target, Files: paths, Criteria: state.Merging.Verified, Signatures: whole.Signatures},
		Hint: "These files changed after your work was done. Keep all that they hold now, and make this change in them again:\n" + diff,
	}
	checks := evidence.Only(state.ActiveChecks(), func(c evidence.Check) bool { return slices.Contains(state.Merging.Verified, c.Criterion) })
	d, err := m.newDraw(seat, start, order, checks)
	if err != nil {
		return nil, err
	}
	d.count = run.Rounds
	if _, err := d.candidates(m.cast.team, m.cast.calls.Drawing); err != nil || d.bench.best == nil || d.bench.best.Results.AnyFailed() {
		return nil, err
	}
	redone := slices.DeleteFunc(d.bench.best.files, func(f patch.File) bool { return slices.Contains(start.Files, f) })
	if len(redone) != len(paths) || slices.ContainsFunc(redone, func(f patch.File) bool { return !slices.Contains(paths, f.Path) }) {
		return nil, nil
	}
	return redone, nil
}
