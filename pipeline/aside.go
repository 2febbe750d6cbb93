package pipeline

import (
	"maps"
	"slices"

	"assay/pipeline/evidence"
	"assay/specs"
)

// setAside leaves checks that do not build, and tests of the tester's that do not
// end, out of the commit, so that they hide no other test, and measures what is left.
func (w *worker) setAside(commit string, checks []evidence.Check, m measurement) (string, measurement, error) {
	if err := w.isolate(w.task("alone", trialFloor), layout{commit: commit}, checks, m.found); err != nil {
		return commit, m, err
	}
	aside := results{}
	kept := only(checks, func(c evidence.Check) bool {
		hangs := c.Source != "" && m.found[c.ID].Outcome == evidence.TimedOut
		if (hangs || breaksBuild(c, m.found[c.ID]) || w.spoils(c, checks, m.found)) && !w.isCommitted(c) {
			aside[c.ID] = m.found[c.ID]
			return false
		}
		return true
	})
	if len(aside) == 0 && !w.bench.laid {
		return commit, m, nil
	}
	parent := commit
	if state := w.state(); commit == state.Pending.Commit {
		parent = w.tip()
	}
	commit, err := w.commit(parent, layout{commit: commit}, kept, w.message("Set aside the checks that hide others", nil))
	if err == nil {
		m, err = w.measure(commit, kept)
	}
	if err == nil {
		maps.Copy(m.found, aside)
	}
	return commit, m, err
}

// spoils reports whether a test that assay added to a commit under judgement
// fails for an optional criterion while a command, which may be running it, fails too.
// A run would have deferred the criterion and taken its test off the branch.
func (w *worker) spoils(test evidence.Check, checks []evidence.Check, found results) bool {
	state := w.state()
	criterion, _ := state.Contract.Criterion(test.Criterion)
	return state.Verify != "" && test.File != "" && criterion.Priority != specs.Must && found[test.ID].Outcome.Broken() &&
		slices.ContainsFunc(checks, func(c evidence.Check) bool { return c.File == "" && found[c.ID].Outcome.Broken() })
}

// isCommitted reports whether a commit under judgement holds a check's test.
// That is never set aside, since the gates must see what the commit really is.
func (w *worker) isCommitted(check evidence.Check) bool {
	verify := w.state().Verify
	if verify == "" {
		return false
	}
	tree, err := w.repo.Tree(w.ctx, verify)
	return err == nil && testFileOf(tree, []string{check.File}, check.Test) != ""
}
