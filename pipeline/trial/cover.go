package trial

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/rules"
)

// slowestCovered is the longest that a gate may take for the suites to be run once more, for their lines.
const slowestCovered = time.Minute

// Cover finds which of the lines that a layout adds its checks and the project's
// suites run. It runs them again for this alone, so that measuring can change no
// result, and stops once every line has run. What goes wrong leaves lines unknown.
func (b Bench) Cover(ctx context.Context, l Layout, checks []evidence.Check) evidence.Coverage {
	return b.cover(ctx, l, checks, b.Project.Gates)
}

// Unasked counts the lines that a layout adds and its checks alone do not run.
func (b Bench) Unasked(ctx context.Context, l Layout, checks []evidence.Check) int {
	return b.cover(ctx, l, checks, nil).Unrun()
}

func (b Bench) cover(ctx context.Context, l Layout, checks []evidence.Check, gates []evidence.Gate) evidence.Coverage {
	change, err := b.Commits.Change(ctx, b.Base.Commit, l)
	if err != nil {
		return nil
	}
	added := rules.AddedCode(change)
	var meter *lang.Meter
	if b.Project, meter = b.Project.Metering(change.Head, b.Checkout.Dir(), slices.Sorted(maps.Keys(added))); len(meter.Files) == 0 {
		return nil
	}
	if l, err = b.WithChecks(ctx, l, checks); err != nil || b.Checkout.Scrub(ctx, l.Commit) != nil || b.Checkout.lay(ctx, l) != nil {
		return nil
	}
	// What is built here is instrumented. A checkout that cannot be scrubbed fails its next user.
	defer func() { _ = b.Checkout.Scrub(ctx, l.Commit) }()
	whole := true
	for _, run := range coverRuns(b.runner(ctx, "coverage", trialFloor), checks, gates) {
		whole = run() && whole
		unseen := slices.ContainsFunc(meter.Files, func(file string) bool { return meter.Lines[file] == nil })
		if !unseen && coverageOf(meter, added, true).Unrun() == 0 {
			break
		}
	}
	return coverageOf(meter, added, whole)
}

// coverRuns lists all that runs code, the nearest to the change first. Each reports whether it ran to its end.
func coverRuns(r runner, checks []evidence.Check, gates []evidence.Gate) []func() bool {
	runs := []func() bool{func() bool {
		found := evidence.Results{}
		return r.runTests(evidence.Only(checks, evidence.Check.RunsByName), found) == nil && !found.AnyFailed()
	}}
	commands := map[string]bool{}
	for _, gate := range gates {
		if gate.Kind == evidence.Suite {
			commands[gate.Command] = true
			runs = append(runs, func() bool {
				if r.base.Slowest > slowestCovered || r.build() != nil {
					return false
				}
				done, err := r.execute(gate.Command)
				failedBefore := done.Outcome == evidence.Failed && len(done.Tests) > 0 && !done.report.Crashed && len(regressions(r.base, done, nil)) == 0
				return err == nil && (done.Outcome == evidence.Passed || done.Outcome == evidence.NoTests || failedBefore)
			})
		}
	}
	for _, check := range checks {
		script := check.Command
		for _, step := range check.Console {
			script += step.Command + "\n"
		}
		if !check.RunsByName() && script != "" && !commands[script] {
			commands[script] = true
			runs = append(runs, func() bool {
				built := r.build()
				done, err := r.execute(script)
				// A console session may well end with a command that fails.
				return errors.Join(built, err) == nil && (done.Outcome == evidence.Passed || done.Outcome == evidence.Failed && len(check.Console) > 0)
			})
		}
	}
	return runs
}

// coverageOf calls a line unrun only if every test ran, and was observed.
func coverageOf(meter *lang.Meter, added map[string][]int, whole bool) evidence.Coverage {
	var found evidence.Coverage
	for _, file := range slices.Sorted(slices.Values(meter.Files)) {
		lines := evidence.FileCoverage{File: file, Ran: []int{}, Unrun: []int{}}
		for _, line := range added[file] {
			if ran, known := meter.Lines[file][line]; ran {
				lines.Ran = append(lines.Ran, line)
			} else if known && whole && !meter.Lost[file] {
				lines.Unrun = append(lines.Unrun, line)
			}
		}
		if len(lines.Ran)+len(lines.Unrun) > 0 {
			found = append(found, lines)
		}
	}
	return found
}
