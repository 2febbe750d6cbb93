package pipeline

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/worktree/patch"
)

// isolate runs alone each check that another's file keeps from building.
// Examples of a function that has yet to be written all fail alike, so one stands for the rest.
func (w *worker) isolate(t task, l layout, checks []evidence.Check, found results) error {
	tree, err := w.repo.Tree(w.ctx, l.commit)
	if err != nil {
		return err
	}
	code, unwritten := patch.Overlay(tree, l.files), results{}
	for _, check := range checks {
		hidden := slices.ContainsFunc(checks, func(other evidence.Check) bool { return other.ID != check.ID && breaksBuild(other, found[check.ID]) })
		if !hidden {
			continue
		}
		lacks := w.lacking(code, check)
		if result, known := unwritten[lacks]; known {
			found[check.ID] = result
			continue
		}
		alone, err := w.tryChecks(t, l, []evidence.Check{check}, false)
		if err != nil {
			return err
		}
		if found[check.ID] = alone[check.ID]; lacks != "" && alone[check.ID].Outcome == evidence.NoBuild {
			unwritten[lacks] = alone[check.ID]
		}
	}
	return nil
}

// lacking names the function that an example calls, if its file does not so much as mention it.
func (w *worker) lacking(code fs.FS, check evidence.Check) string {
	criterion, _ := w.state().Contract.Criterion(check.Criterion)
	if check.Target == "" || len(criterion.Examples) == 0 {
		return ""
	}
	name := criterion.Examples[0].Func
	text, _ := fs.ReadFile(code, check.Target)
	if strings.Contains(string(text), name[strings.LastIndexByte(name, '.')+1:]) {
		return ""
	}
	return check.Target + " " + name
}

// breaksBuild reports whether a result is a failure to build that points at a check's file.
func breaksBuild(check evidence.Check, result evidence.Result) bool {
	return check.File != "" && result.Outcome == evidence.NoBuild && strings.Contains(result.Detail, path.Base(check.File))
}
