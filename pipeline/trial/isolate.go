package trial

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/specs"
	"assay/worktree/patch"
)

// isolate runs alone each check that another's file keeps from building.
// Examples of a function that has yet to be written all fail alike, so one stands for the rest.
func (b Bench) isolate(r runner, l Layout, checks []evidence.Check, found evidence.Results) error {
	tree, err := b.Commits.Tree(r.ctx, l.Commit)
	if err != nil {
		return err
	}
	code, unwritten := patch.Overlay(tree, l.Files), evidence.Results{}
	for _, check := range checks {
		hidden := slices.ContainsFunc(checks, func(other evidence.Check) bool { return other.ID != check.ID && BreaksBuild(other, found[check.ID]) })
		if !hidden {
			continue
		}
		lacks := lacking(b.Contract, code, check)
		if result, known := unwritten[lacks]; known {
			found[check.ID] = result
			continue
		}
		alone, err := b.try(r, l, []evidence.Check{check}, false)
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
func lacking(contract specs.Contract, code fs.FS, check evidence.Check) string {
	criterion, _ := contract.Criterion(check.Criterion)
	if !check.IsExample() || len(criterion.Examples) == 0 {
		return ""
	}
	name := criterion.Examples[0].Func
	text, _ := fs.ReadFile(code, check.Target)
	if strings.Contains(string(text), lang.ShortName(name)) {
		return ""
	}
	return check.Target + " " + name
}

// BreaksBuild reports whether a result is a failure to build that points at a check's file.
func BreaksBuild(check evidence.Check, result evidence.Result) bool {
	return check.HasTest() && result.Outcome == evidence.NoBuild && strings.Contains(result.Detail, path.Base(check.File))
}

// tellApart finds which of the checks that share a failing test are at fault. If each passes by itself, all are.
func (t trial) tellApart(m measurement) error {
	sharing := map[evidence.TestID][]evidence.Check{}
	for _, check := range t.terms.Checks {
		if outcome := m.found[check.ID].Outcome; check.IsExample() && (outcome == evidence.Failed || outcome == evidence.Unfinished) {
			test := evidence.TestID{File: check.File, Name: check.Test}
			sharing[test] = append(sharing[test], check)
		}
	}
	apart, err := t.Try(t.ctx, "one by one", Layout{Commit: m.commit}, evidence.Only(t.terms.Checks, func(c evidence.Check) bool {
		return len(sharing[evidence.TestID{File: c.File, Name: c.Test}]) > 1
	}))
	for _, checks := range sharing {
		if slices.ContainsFunc(checks, func(c evidence.Check) bool { return apart[c.ID].Outcome.Broken() }) {
			for _, check := range checks {
				m.found[check.ID] = apart[check.ID]
			}
		}
	}
	return err
}
