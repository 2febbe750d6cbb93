package pipeline

import (
	"errors"
	"io/fs"
	"strings"

	"assay/agents"
	"assay/pipeline/run"
	"assay/specs"
	"assay/worktree"
	"assay/worktree/patch"
	"assay/worktree/syntax"
)

// resolveConflicts has the implementer make its change again in the target's
// version of each conflicted file. It returns nil when that is left to the person.
func (w *worker) resolveConflicts(rebased worktree.Rebased, code, onto string) ([]patch.File, error) {
	if len(rebased.Conflicts) == 0 {
		return nil, nil
	}
	state := w.state()
	seat, err := w.seat("implementer")
	if err != nil {
		return nil, w.ctx.Err()
	}
	target, err := w.repo.Tree(w.ctx, onto)
	if err != nil {
		return nil, err
	}
	diff, err := w.repo.Diff(w.ctx, state.Start, code, rebased.Conflicts...)
	if err != nil {
		return nil, err
	}
	d := draw{seat: seat, start: layout{commit: rebased.Commit}, count: run.Rounds}
	for _, path := range rebased.Conflicts {
		text, err := fs.ReadFile(target, path)
		if err != nil {
			return nil, nil //nolint:nilerr // The target deleted the file: only a person can say what should become of the change.
		}
		file, ok := w.mergeDocs(path, string(text), code)
		if !ok {
			d.order.Step.Files = append(d.order.Step.Files, path)
		}
		d.start.files = append(d.start.files, file)
	}
	if len(d.order.Step.Files) == 0 {
		return d.start.files, nil
	}
	whole := widen(*state.Plan, len(state.Plan.Steps)-1)
	d.order.Step = specs.Step{ID: whole.ID, Title: "Make the change again on " + state.Target, Files: d.order.Step.Files, Criteria: state.Merging.Verified, Signatures: whole.Signatures}
	d.order.Fixes = []string{"These files changed after your work was done. Keep all that they hold now, and make this change in them again:\n" + diff}
	if d.brief, err = w.brief(rebased.Commit); err != nil {
		return nil, err
	}
	d.brief.Tree = patch.Overlay(d.brief.Tree, d.start.files)
	return w.redo(d)
}

// redo takes the first answer that changes every conflicted file. The trial that follows judges it.
func (w *worker) redo(d draw) ([]patch.File, error) {
	for d.order.Candidate = range d.count {
		files, err := w.team.Implement(w.ctx, d.seat, d.brief, d.order)
		if errors.Is(err, agents.ErrUnusable) || errors.Is(err, agents.ErrCannot) {
			continue
		} else if err != nil {
			return nil, err
		}
		if len(files) == len(d.order.Step.Files) {
			return overlay(d.start.files, files), nil
		}
	}
	return nil, nil
}

// mergeDocs settles the conflict of two runs that each added text at the end of
// the same page, by keeping both. Otherwise it returns the target's file.
func (w *worker) mergeDocs(path, theirs, code string) (patch.File, bool) {
	file := patch.File{Path: path, Text: theirs}
	start, startErr := w.repo.Tree(w.ctx, w.state().Start)
	ours, oursErr := w.repo.Tree(w.ctx, code)
	if startErr != nil || oursErr != nil || !syntax.IsDoc(path) {
		return file, false
	}
	was, _ := fs.ReadFile(start, path)
	now, err := fs.ReadFile(ours, path)
	added, appended := strings.CutPrefix(string(now), string(was))
	if err != nil || !appended {
		return file, false
	}
	file.Text = strings.TrimRight(theirs, "\n") + "\n\n" + strings.TrimLeft(added, "\n")
	return file, true
}
