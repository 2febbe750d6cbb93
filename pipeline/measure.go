package pipeline

import (
	"cmp"
	"slices"

	"assay/pipeline/evidence"
	"assay/pipeline/toolchain"
	"assay/specs"
)

// results holds what became of checks, by their IDs.
type results map[string]evidence.Result

// mostRestarts bounds how often a crashed suite is taken up again.
const mostRestarts = 20

// runSuite runs a test command to its end: a crash hides none of the tests after it.
func (w *worker) runSuite(t task, command string) (ran, error) {
	whole, err := w.execute(t, command)
	for last, n := whole, 0; err == nil && last.report.Crashed && last.Outcome != evidence.TimedOut && n < mostRestarts; n++ {
		rest, ok := w.project.Rest(command, whole.Tests)
		if !ok {
			break
		}
		last, err = w.execute(t, rest)
		whole.Ran, whole.took = append(whole.Ran, last.Ran...), whole.took+last.took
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

// isTest reports whether a check is one test that assay runs by name.
func isTest(check evidence.Check) bool { return check.File != "" && check.Command == "" }

func refOf(check evidence.Check) toolchain.TestRef {
	return toolchain.TestRef{File: check.File, Name: check.Test}
}

// credit gives a check the result of its own test, if a command reported it.
func (r ran) credit(check evidence.Check) (evidence.Result, bool) {
	test, ok := r.report.Find(refOf(check))
	result := evidence.Result{Outcome: test.Outcome, Ran: r.Ran, Tests: []evidence.Test{test}, Detail: test.Message}
	// A runner that is stopped may report the files that it had open as broken.
	if (test.Outcome == evidence.Unfinished || test.Outcome == evidence.NoBuild) && r.Outcome == evidence.TimedOut {
		result.Outcome, result.Detail = r.Outcome, r.Detail
	}
	if test.Outcome != evidence.Passed {
		result.Sandbox, result.Detail = r.Sandbox, cmp.Or(result.Detail, r.Detail)
	}
	return result, ok
}

// runTests runs the checks that are tests in one command, then alone each that it did not report.
func (w *worker) runTests(t task, checks []evidence.Check, found results) error {
	if len(checks) == 0 {
		return nil
	}
	var refs []toolchain.TestRef
	for _, check := range checks {
		refs = append(refs, refOf(check))
	}
	batch, err := w.execute(t, w.project.Select(refs))
	if err != nil {
		return err
	}
	for _, check := range checks {
		result, reported := batch.credit(check)
		switch {
		case reported:
		case len(checks) > 1 && batch.Outcome != evidence.NoBuild && batch.Outcome != evidence.TimedOut && len(batch.Tests) > 0:
			if err := w.runTests(t, []evidence.Check{check}, found); err != nil {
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
func (w *worker) findHanging(t task, checks []evidence.Check, found results) error {
	stopped := func(origin evidence.Origin) []evidence.Check {
		return only(checks, func(c evidence.Check) bool {
			return isTest(c) && c.Origin == origin && found[c.ID].Outcome == evidence.TimedOut
		})
	}
	suspects := stopped(evidence.FromModel)
	if len(suspects) == 0 {
		return nil
	}
	if err := w.runTests(t, stopped(evidence.FromSpec), found); err != nil || len(stopped(evidence.FromSpec)) > 0 || len(suspects) == 1 {
		return err
	}
	for _, check := range suspects {
		if err := w.runTests(t, []evidence.Check{check}, found); err != nil {
			return err
		}
	}
	return nil
}

// runCommand runs a command or console check. Either may leave files behind.
func (w *worker) runCommand(t task, check evidence.Check) (evidence.Result, error) {
	// The gates say nothing of how long the spec's own commands take, so screening gives them a trial's time.
	t.limit = max(t.limit, w.task(t.label, trialFloor).limit)
	if err := w.build(t); err != nil {
		return evidence.Result{}, err
	}
	if check.Kind == specs.CheckConsole {
		w.bench.commit = ""
		return w.converse(t, check.Console)
	}
	done, err := w.execute(t, check.Command)
	if len(done.Tests) == 0 {
		w.bench.commit = ""
	}
	if check.Test != "" && done.Outcome == evidence.Passed {
		if own, ok := done.credit(check); !ok || own.Outcome != evidence.Passed {
			done.Outcome = evidence.NoTests
		}
	}
	return done.Result, err
}

// build makes what the spec's commands may expect to find.
func (w *worker) build(t task) error {
	i := slices.IndexFunc(w.project.Gates, func(g evidence.Gate) bool { return g.Kind == evidence.Build })
	if i < 0 || w.bench.built {
		return nil
	}
	w.bench.built = true
	_, err := w.execute(t, w.project.Gates[i].Command)
	return err
}

// tryChecks runs checks on a layout. A check that another's file keeps from
// building is run again alone. When hasty, it stops at the first command that can no longer matter.
func (w *worker) tryChecks(t task, l layout, checks []evidence.Check, hasty bool) (results, error) {
	found := results{}
	if len(checks) == 0 {
		return found, nil
	}
	if err := w.lay(l, checks); err != nil {
		return nil, err
	}
	if err := w.runTests(t, only(checks, isTest), found); err != nil {
		return nil, err
	}
	for _, check := range checks {
		if isTest(check) || hasty && found.anyFailed() {
			continue
		}
		var err error
		if w.bench.commit == "" {
			err = w.lay(l, checks)
		}
		if err == nil {
			found[check.ID], err = w.runCommand(t, check)
		}
		if err != nil {
			return nil, err
		}
	}
	return found, w.isolate(t, l, checks, found)
}

func (r results) has(check evidence.Check) bool {
	_, ok := r[check.ID]
	return ok
}

func (r results) anyFailed() bool { return r.passed() < len(r) }

func (r results) passed() int {
	n := 0
	for _, result := range r {
		if result.Outcome == evidence.Passed {
			n++
		}
	}
	return n
}

func only(checks []evidence.Check, keep func(evidence.Check) bool) []evidence.Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c evidence.Check) bool { return !keep(c) })
}
