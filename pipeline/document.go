package pipeline

import (
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/worktree/patch"
)

// document adds the documenter's text as one more attempt, which is kept only if it still passes.
func (w *worker) document() (run.Event, error) {
	state := w.state()
	seat, brief, diff, err := w.cast.showChange("documenter", state.Best.Trial.Changed)
	if err != nil {
		return run.Event{}, err
	}
	verified := state.Table().Verified()
	docs, err := w.cast.team.Document(w.ctx, seat, brief, diff, verified)
	event := run.Event{Ended: &run.Ending{Note: docs.Note, Fallback: docs.Fallback}}
	if slices.ContainsFunc(docs.Files, func(f patch.File) bool { return !lang.IsDoc(f.Path) || f.Delete }) {
		docs.Files, event.Ended.Fallback = nil, "no docs: the documenter reached for a file that is not documentation"
	}
	if err != nil || len(docs.Files) == 0 {
		return event, err
	}
	var paths []string
	for _, file := range docs.Files {
		paths = append(paths, file.Path)
	}
	commit, err := w.bench().Commit(w.ctx, state.Head, trial.Layout{Commit: state.Delivery.Commit, Files: docs.Files}, state.ActiveChecks(), w.scribe.message("Update the docs", verified))
	event.Attempt, event.Ended.Note = &run.Attempt{Commit: commit, By: run.ByDocumenter}, strings.Join(paths, ", ")
	return event, err
}
