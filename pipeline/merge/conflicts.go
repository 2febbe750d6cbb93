package merge

import (
	"context"
	"io/fs"
	"slices"

	"assay/pipeline/trial"
	"assay/worktree"
	"assay/worktree/patch"
)

// resolveConflicts settles what it can of a rebase: added documentation by
// code, and the rest by the implementer. The conflicts that it lists keep their markers.
func (m Merger) resolveConflicts(ctx context.Context, rebased worktree.Rebased, code, onto string) (result trial.Layout, left []string, err error) {
	result.Commit = rebased.Commit
	target, err := m.Bench.Commits.Tree(ctx, onto)
	if err != nil {
		return result, nil, err
	}
	var theirs []patch.File
	for _, path := range rebased.Conflicts {
		text, err := fs.ReadFile(target, path)
		if err != nil || patch.CheckWritable(target, path) != nil || patch.CheckEditable(string(text)) != nil {
			// The target deleted the file, or has one that cannot be edited: only a person can say what should become of the change.
			left = append(left, path)
		} else if file, ok := m.mergeDocs(ctx, path, string(text), code); ok {
			result.Files = append(result.Files, file)
		} else {
			left, theirs = append(left, path), append(theirs, file)
		}
	}
	if len(left) == 0 || len(theirs) < len(left) {
		return result, left, nil
	}
	redone, err := m.Redo(trial.Layout{Commit: rebased.Commit, Files: slices.Concat(result.Files, theirs)}, left, code)
	if redone != nil {
		result.Files, left = append(result.Files, redone...), nil
	}
	return result, left, err
}
