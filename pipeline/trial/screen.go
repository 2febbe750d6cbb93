package trial

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/rules"
	"assay/worktree/patch"
)

// Screening is how a candidate fared in the quick trial that comes before a commit.
type Screening struct {
	Checks []evidence.Check
	// Results lacks the commands that were not run because a check had failed.
	Results evidence.Results
	// Errors are the validator's in the files that differ from the base, and the old tests that the candidate breaks.
	Errors []evidence.Finding
	// Locks are the lock files that its new dependencies need, which belong with its files.
	Locks []patch.File
}

// Failure is one thing that is wrong with a candidate, and the output that shows it.
type Failure struct{ What, Output string }

// Passed reports whether nothing was found wrong.
func (s Screening) Passed() bool { return len(s.Errors) == 0 && !s.Results.AnyFailed() }

// Score ranks the candidate among others.
func (s Screening) Score() evidence.Score { return evidence.ScoreOf(s.Results, s.Errors) }

// Failures lists the checks that did not pass, then the errors. Output that
// several share, as a build error is, comes with the first alone.
func (s Screening) Failures() []Failure {
	var failures []Failure
	add := func(what, output string) {
		if output = strings.TrimSpace(output); slices.ContainsFunc(failures, func(f Failure) bool { return f.Output == output }) {
			output = ""
		}
		failures = append(failures, Failure{what, output})
	}
	for _, check := range s.Checks {
		if result, ran := s.Results[check.ID]; ran && result.Outcome != evidence.Passed {
			add(fmt.Sprintf("%s, %s: %s", check.Criterion, check.Name(), result.Outcome), result.Detail)
		}
	}
	for _, f := range s.Errors {
		add(strings.TrimSpace(strings.TrimSuffix(fmt.Sprintf("%s:%d", f.File, f.Line), ":0")+" "+f.Message), f.Detail)
	}
	return failures
}

// Screen tries a candidate against the validator and its checks and, once those
// pass, against the old tests near its change. A first round leaves those to
// the gates if they are most of a slow suite, which would else run twice.
func (b Bench) Screen(ctx context.Context, label string, candidate Layout, terms Terms) (Screening, error) {
	candidate, err := b.withLocks(ctx, candidate)
	s := Screening{Checks: terms.Checks, Locks: b.Checkout.installed.locks}
	if err != nil {
		return s, err
	}
	change, err := b.change(ctx, candidate, terms)
	if err != nil {
		return s, err
	}
	s.Errors = slices.DeleteFunc(evidence.Errors(b.validate(change, terms)), func(f evidence.Finding) bool {
		return !slices.ContainsFunc(change.Changed, func(p rules.Path) bool { return p.Name == f.File })
	})
	s.Errors = append(s.Errors, b.Checkout.installed.fetchFaults...)
	r := b.runner(ctx, label, screenFloor)
	if s.Results, err = b.try(r, candidate, terms.Checks, true); err != nil || s.Results.AnyFailed() {
		s.Errors = append(s.Errors, b.Checkout.installed.buildFaults...)
		return s, err
	}
	files, ofAll := nearTestFiles(change)
	if terms.mayWait(b.Base) && 2*len(files) >= ofAll {
		return s, nil
	}
	for _, near := range lang.ByPart(b.Project, testsIn(change.Head, files), func(ref lang.TestRef) lang.TestRef { return ref }) {
		command := b.Project.Select(near)
		if command == "" || len(command) > longestCommand {
			continue
		}
		if err := b.lay(ctx, candidate, terms.Checks); err != nil {
			return s, err
		}
		if err := r.build(); err != nil {
			return s, err
		}
		done, err := r.execute(command)
		if s.Errors = append(s.Errors, regressions(b.Base, done, terms.Released)...); err != nil {
			return s, err
		}
	}
	return s, nil
}

// slowSuite is the time beyond which a second run of a suite costs more than a round that is lost now and then.
const slowSuite = 30 * time.Second

// longestCommand stays under the longest argument that Linux passes to a shell.
const longestCommand = 100_000

// regressions lists what a command shows to be broken that was not on the base.
func regressions(base evidence.Baseline, done ran, released []string) []evidence.Finding {
	var findings []evidence.Finding
	passing := base.Passing()
	for _, test := range done.Tests {
		if passing[test.Key()] && test.Outcome == evidence.Failed && !evidence.Names(released, test.Suite, test.Name) {
			findings = append(findings, evidence.Regression(test, "passed on the base, and now: failed"))
		}
	}
	for _, suite := range done.report.Broken {
		if slices.ContainsFunc(base.Gates, func(g evidence.GateResult) bool {
			return slices.ContainsFunc(g.Result.Tests, func(t evidence.Test) bool { return t.Suite == suite.Suite })
		}) {
			findings = append(findings, evidence.Finding{Rule: evidence.RuleGate, Severity: evidence.Error, Message: suite.Suite + " does not build", Detail: cmp.Or(suite.Message, done.Detail)})
		}
	}
	return findings
}

// nearTestFiles lists the test files that changed, lie beside a changed source file, or are named after one, and counts all that there are.
func nearTestFiles(change rules.Change) (near []string, ofAll int) {
	for _, file := range change.Paths {
		if !lang.IsTest(file) || lang.LanguageOf(file) == "" {
			continue
		}
		if ofAll++; slices.ContainsFunc(change.Changed, func(p rules.Path) bool { return p.Name == file || isNear(file, p.Name) }) {
			near = append(near, file)
		}
	}
	return near, ofAll
}

func testsIn(tree fs.FS, files []string) []lang.TestRef {
	var refs []lang.TestRef
	for _, file := range files {
		text, _ := fs.ReadFile(tree, file)
		if outline, err := lang.Parse(file, text); err == nil {
			for _, test := range outline.Tests {
				refs = append(refs, lang.TestRef{File: file, Name: test.Name})
			}
		}
	}
	return refs
}

func isNear(test, source string) bool {
	stem := strings.Trim(lang.Stem(source), "_")
	return lang.IsSource(source) && (path.Dir(test) == path.Dir(source) || strings.Contains(path.Base(test), stem))
}

// Output is what a command printed, and how it ended.
type Output struct {
	// Text is the start of the output.
	Text     string
	ExitCode int
	TimedOut bool
}

// Run runs a shell command on a layout and its checks. Whatever it changes is thrown away.
func (b Bench) Run(ctx context.Context, label string, l Layout, checks []evidence.Check, command string) (Output, error) {
	l, err := b.withLocks(ctx, l)
	if err == nil {
		err = b.lay(ctx, l, checks)
	}
	if err != nil {
		return Output{}, err
	}
	b.Checkout.soil()
	got, _, exit, err := b.runner(ctx, label, trialFloor).capture(command, command)
	// The same command then gives the same text in any checkout.
	text := strings.ReplaceAll(got, b.Checkout.Dir()+"/", "")
	return Output{Text: text, ExitCode: exit.Code, TimedOut: exit.TimedOut}, cmp.Or(err, b.Checkout.Scrub(ctx, l.Commit))
}
