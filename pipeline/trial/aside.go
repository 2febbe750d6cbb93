package trial

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/rules"
)

// setAside leaves checks that do not build, and tests of the tester's that do not
// end, out of the commit, so that they hide no other test, and measures what is left.
func (t trial) setAside(m measurement) (measurement, error) {
	checks := t.terms.Checks
	if err := t.isolate(t.runner(t.ctx, "alone", trialFloor), Layout{Commit: m.commit}, checks, m.found); err != nil {
		return m, err
	}
	kept := evidence.Only(checks, func(c evidence.Check) bool {
		hangs := c.IsWritten() && m.found[c.ID].Outcome == evidence.TimedOut
		return !hangs && !BreaksBuild(c, m.found[c.ID]) || slices.Contains(t.terms.Committed, c.ID)
	})
	if len(kept) == len(checks) && t.Checkout.holds != commitAndFiles {
		return m, nil
	}
	return t.runWithout(m, kept, "Set aside the checks that hide others")
}

// runWithout measures the commit with only some of its checks. The others keep their results.
func (t trial) runWithout(whole measurement, kept []evidence.Check, subject string) (measurement, error) {
	commit, err := t.commitChecks(whole.commit, kept, subject)
	if err != nil {
		return whole, err
	}
	m, err := t.runAll(commit, kept)
	for id, result := range whole.found {
		if _, ran := m.found[id]; !ran {
			m.found[id] = result
		}
	}
	return m, err
}

// leaveOffRefused takes assay's own tests off the commit where they are what a linter or a
// type check complains of, since the change is not to blame. They have run on its code all the same.
func (t trial) leaveOffRefused(m measurement) (measurement, error) {
	complaints := t.complaints(m)
	if len(complaints) == 0 {
		return m, nil
	}
	said := strings.Join(complaints, "\n")
	named := func(file string) bool { return strings.Contains(said, path.Base(file)) }
	changed, err := t.Commits.Paths(t.ctx, t.Base.Commit, m.commit)
	namesAny := slices.ContainsFunc(changed, func(p rules.Path) bool { return named(p.Name) })
	refused := func(c evidence.Check) bool {
		return c.HasTest() && !slices.Contains(t.terms.Committed, c.ID) && (named(c.File) || !namesAny)
	}
	if err != nil || !slices.ContainsFunc(m.laid, refused) {
		return m, err
	}
	less, err := t.runWithout(m, slices.DeleteFunc(slices.Clone(m.laid), refused), "Leave off the tests that the linter refuses")
	if err != nil || len(t.complaints(less)) >= len(complaints) {
		return m, err
	}
	for _, check := range evidence.Only(m.laid, refused) {
		if check.Kind == evidence.Named {
			less.found[check.ID] = evidence.Result{Outcome: evidence.NoTests, Ran: m.found[check.ID].Ran, Detail: said}
		}
		if !t.subject.Final && m.found[check.ID].Outcome == evidence.Passed {
			less.notes = append(less.notes, evidence.Finding{
				Rule: evidence.RuleLeftOff, Severity: evidence.Note, File: check.File, Criterion: check.Criterion, Detail: said,
				Message: fmt.Sprintf("assay's test for %s passed, but is not on the branch, since the project's linter or type check refuses it", check.Criterion),
			})
		}
	}
	return less, nil
}

// complaints counts a test command that newly fails while no test does, since it may lint too.
func (t trial) complaints(m measurement) (all []string) {
	for _, gate := range m.gates.results {
		if gate.FailsOutsideTests(t.Base.Gates) && !m.found.AnyFailed() {
			all = append(all, gate.Result.Detail)
		}
		// A gate that did not end, or did not start, has refused nothing.
		if outcome := gate.Result.Outcome; outcome != evidence.TimedOut && outcome != evidence.NoTool {
			all = append(all, gate.NewComplaints(t.Base.Gates)...)
		}
	}
	return all
}
