package trial

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
)

// mostRestarts bounds how often a crashed suite is taken up again.
const mostRestarts = 20

// runSuite runs a test command to its end: a crash hides none of the tests after it.
func (r runner) runSuite(command string) (ran, error) {
	whole, err := r.execute(command)
	for last, n := whole, 0; err == nil && last.report.Crashed && last.Outcome != evidence.TimedOut && n < mostRestarts; n++ {
		rest, ok := r.project.Rest(command, whole.Tests)
		if !ok {
			break
		}
		last, err = r.execute(rest)
		whole.Ran, whole.took = append(whole.Ran, last.Ran...), whole.took+last.took
		whole.report.Crashed = last.report.Crashed
		fresh := slices.DeleteFunc(slices.Clone(last.Tests), func(test evidence.Test) bool {
			return slices.ContainsFunc(whole.Tests, func(seen evidence.Test) bool { return seen.Key() == test.Key() })
		})
		if len(fresh) == 0 {
			break
		}
		whole.Tests = append(whole.Tests, fresh...)
	}
	whole.report.Tests = whole.Tests
	return whole, err
}

func refOf(check evidence.Check) lang.TestRef {
	return lang.TestRef{File: check.File, Name: check.Test}
}

// credit gives a check the result of its own test, if a command reported it.
func (done ran) credit(check evidence.Check) (evidence.Result, bool) {
	test, ok := done.report.Find(refOf(check))
	result := evidence.Result{Outcome: test.Outcome, Ran: done.Ran, Tests: []evidence.Test{test}, Detail: test.Message}
	// A runner that is stopped may report the files that it had open as broken.
	if (test.Outcome == evidence.Unfinished || test.Outcome == evidence.NoBuild) && done.Outcome == evidence.TimedOut {
		result.Outcome, result.Detail = done.Outcome, done.Detail
	}
	if test.Outcome != evidence.Passed {
		result.Sandbox, result.Detail = done.Sandbox, cmp.Or(result.Detail, done.Detail)
	}
	return result, ok
}

// longestSelection is far below the system's limit on a command, since runners read a filter by recursion.
const longestSelection = 10_000

// runTests runs the checks that are tests in one command for each project, then alone each that it did not report.
func (r runner) runTests(checks []evidence.Check, found evidence.Results) error {
	for _, together := range lang.ByPart(r.project, checks, refOf) {
		if err := errors.Join(r.build(), r.runTogether(together, found)); err != nil {
			return err
		}
	}
	return nil
}

func (r runner) runTogether(checks []evidence.Check, found evidence.Results) error {
	var refs []lang.TestRef
	for _, check := range checks {
		refs = append(refs, refOf(check))
	}
	command := r.project.Select(refs)
	if half := len(checks) / 2; half > 0 && len(command) > longestSelection {
		if err := r.runTests(checks[:half], found); err != nil {
			return err
		}
		return r.runTests(checks[half:], found)
	}
	batch, err := r.execute(command)
	if err != nil {
		return err
	}
	for _, check := range checks {
		result, reported := batch.credit(check)
		switch {
		case reported:
		case len(checks) > 1 && batch.Outcome != evidence.NoBuild && batch.Outcome != evidence.TimedOut && len(batch.Tests) > 0:
			if err := r.runTests([]evidence.Check{check}, found); err != nil {
				return err
			}
			continue
		default:
			result = batch.Result
			if result.Tests = nil; result.Outcome == evidence.Passed {
				result.Outcome = evidence.NoTests
			}
		}
		found[check.ID] = result
	}
	return nil
}

// findHanging tells a test of the tester's that never ends from the tests that
// were stopped with it. If the spec's own do not end either, the code is at fault.
func (r runner) findHanging(checks []evidence.Check, found evidence.Results) error {
	stopped := func(origin evidence.Origin) []evidence.Check {
		return evidence.Only(checks, func(c evidence.Check) bool {
			return c.RunsByName() && c.Origin == origin && found[c.ID].Outcome == evidence.TimedOut
		})
	}
	suspects := stopped(evidence.FromModel)
	if len(suspects) == 0 {
		return nil
	}
	if err := r.runTests(stopped(evidence.FromSpec), found); err != nil || len(stopped(evidence.FromSpec)) > 0 || len(suspects) == 1 {
		return err
	}
	for _, check := range suspects {
		if err := r.runTests([]evidence.Check{check}, found); err != nil {
			return err
		}
	}
	return nil
}

// runCommand runs a command or console check. Either may leave files behind.
func (r runner) runCommand(check evidence.Check) (evidence.Result, error) {
	// The gates say nothing of how long the spec's own commands take, so screening gives them a trial's time.
	r.limit = cmp.Or(r.config.Timeout, max(r.limit, trialFloor))
	if err := r.build(); err != nil {
		return evidence.Result{}, err
	}
	if check.Kind == evidence.Console {
		r.checkout.soil()
		return r.runConsole(check.Console)
	}
	done, err := r.execute(check.Command)
	if len(done.Tests) == 0 {
		r.checkout.soil()
	}
	if check.Kind == evidence.Named && done.Outcome == evidence.Passed && lang.LanguageOf(check.File) != "" {
		if own, ok := done.credit(check); !ok || own.Outcome != evidence.Passed {
			done.Outcome = evidence.NoTests
		}
	}
	return done.Result, err
}

// build makes what checks may expect to find.
func (r runner) build() error {
	for _, gate := range r.project.Gates {
		if gate.Kind == evidence.Build && !r.checkout.built {
			if _, err := r.execute(gate.Command); err != nil {
				return err
			}
		}
	}
	r.checkout.built = true
	return nil
}

// gateRun is every gate on one tree.
type gateRun struct {
	results []evidence.GateResult
	suites  []ran
	slowest time.Duration
}

func (r runner) runGates(gates []evidence.Gate) (gateRun, error) {
	var all gateRun
	for _, gate := range gates {
		timed := r
		timed.limit = r.limitOf(gate)
		done, err := timed.runSuite(gate.Command)
		if err != nil {
			return all, err
		}
		result := evidence.GateResult{Gate: gate, Result: done.Result}
		if gate.Kind == evidence.Suite {
			all.suites, result.Unbuilt = append(all.suites, done), done.report.Broken
			result.Dead = r.isDead(gate, done)
			if done.Outcome == evidence.NoBuild && done.Count(evidence.Passed) > 0 {
				result.Result.Outcome = evidence.Failed
			}
		} else {
			result.Complaints = done.report.Complaints
		}
		if done.Outcome != evidence.TimedOut {
			all.slowest = max(all.slowest, done.took)
		}
		all.results = append(all.results, result)
	}
	return all, nil
}

// limitOf is ample for a gate whose length the base could not show.
func (r runner) limitOf(gate evidence.Gate) time.Duration {
	unmeasured := len(r.base.Gates) == 0 && r.base.Slowest > 0
	if unmeasured || slices.ContainsFunc(r.base.Gates, func(g evidence.GateResult) bool { return g.Gate == gate && g.Dead }) {
		return cmp.Or(r.config.Timeout, firstLimit)
	}
	return r.limit
}

// reachedCode reports whether a test ran, and was not stopped by a package that is missing.
func reachedCode(test evidence.Test) bool {
	return test.Outcome == evidence.Passed || test.Outcome == evidence.Failed && !lang.LacksPackage(test.Message)
}

// isDead reports whether a suite left its tests unmeasured. One that a person named, or that fails
// and reports no test, is taken to have some.
func (r runner) isDead(gate evidence.Gate, done ran) bool {
	switch {
	case done.Outcome == evidence.TimedOut, done.report.Crashed:
		return true
	case done.Outcome == evidence.Passed, slices.ContainsFunc(done.Tests, reachedCode):
		return false
	}
	return r.project.HasTests(gate) || done.Outcome == evidence.Failed || done.Outcome.Broken() && slices.Contains(r.config.Gates, gate)
}
