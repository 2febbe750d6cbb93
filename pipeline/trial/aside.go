package trial

import (
	"maps"
	"slices"

	"assay/pipeline/evidence"
)

// setAside leaves checks that do not build, and tests of the tester's that do not
// end, out of the commit, so that they hide no other test, and measures what is left.
func (t trial) setAside(m measurement) (measurement, error) {
	checks := t.terms.Checks
	if err := t.isolate(t.runner(t.ctx, "alone", trialFloor), Layout{Commit: m.commit}, checks, m.found); err != nil {
		return m, err
	}
	aside := evidence.Results{}
	kept := evidence.Only(checks, func(c evidence.Check) bool {
		hangs := c.IsWritten() && m.found[c.ID].Outcome == evidence.TimedOut
		if (hangs || BreaksBuild(c, m.found[c.ID])) && !slices.Contains(t.terms.Committed, c.ID) {
			aside[c.ID] = m.found[c.ID]
			return false
		}
		return true
	})
	if len(aside) == 0 && t.Checkout.holds != commitAndFiles {
		return m, nil
	}
	commit, err := t.commitChecks(m.commit, kept, "Set aside the checks that hide others")
	if err == nil {
		m, err = t.runAll(commit, kept)
	}
	if err == nil {
		maps.Copy(m.found, aside)
	}
	return m, err
}
