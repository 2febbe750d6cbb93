package trial

import (
	"context"
	"slices"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/rules"
	"assay/specs"
)

// Terms are what a change is held to.
type Terms struct {
	Checks []evidence.Check
	// Plan holds the steps that are begun, if a plan binds the change. Partial is set while more are to come.
	Plan    *specs.Plan
	Partial bool
	// Later lists the criteria of the steps that are to come.
	Later []string
	// FirstRound is set while a fault that only the gates find can still be mended in later rounds.
	FirstRound bool
	// Own lists the files that assay wrote tests in.
	Own []string
	// Updated lists the old test files that the tester rewrote, and Released the tests that may change.
	Updated, Released []string
	// Committed holds the IDs of checks whose tests are part of the change, and so are never set aside.
	Committed []string
}

// mayWait reports whether the suites are slow, and what they would find can still be mended later.
func (t Terms) mayWait(base evidence.Baseline) bool { return t.FirstRound && base.Slowest > slowSuite }

// Subject is a commit to measure, and how its checks are committed on top of it.
type Subject struct {
	Commit string
	// Parent comes before a commit that adds checks, whose message is made from a subject line.
	Parent  string
	Message func(subject string) string
	// Final is for a commit that is not assay's to add to. The evidence is then
	// of the commit itself, and the commit with its checks is thrown away.
	Final bool
}

// trial is one measurement under way.
type trial struct {
	Bench
	ctx     context.Context
	subject Subject
	terms   Terms
	// leavesSuites has only the other gates run.
	leavesSuites bool
}

// Measure runs every gate, check and rule on a commit, even after one fails.
// While steps are to come it leaves slow suites for later, and says so in an error.
func (b Bench) Measure(ctx context.Context, subject Subject, terms Terms) (evidence.Trial, error) {
	t := trial{b, ctx, subject, terms, terms.Partial && terms.mayWait(b.Base) && slices.ContainsFunc(b.Project.Gates, isSuite)}
	if err := b.SetUp(ctx, Layout{Commit: subject.Commit}); err != nil {
		return evidence.Trial{}, err
	}
	var m measurement
	commit, err := t.commitChecks(subject.Commit, terms.Checks, "Update the checks")
	if err == nil {
		m, err = t.runAll(commit, terms.Checks)
	}
	if err == nil {
		m, err = t.setAside(m)
	}
	if err == nil {
		m, err = t.leaveOffRefused(m)
	}
	if err == nil {
		err = t.tellApart(m)
	}
	if err != nil {
		return evidence.Trial{}, err
	}
	found := evidence.Trial{Commit: m.commit, SpecHash: b.Contract.Hash, Checks: m.found, Gates: m.gates.results}
	if subject.Final {
		// The checks of a final commit met its tests when they were frozen.
		found.Commit = subject.Commit
	} else if found.OnBase, err = t.tryGuards(m); err != nil {
		return found, err
	}
	if found.Stubs, err = t.tryStubs(m.commit, found); err != nil {
		return found, err
	}
	if err = t.audit(&found, m); err == nil && !terms.Partial && !found.Checks.AnyFailed() && len(evidence.Errors(found.Findings)) == 0 {
		found.Coverage = b.Cover(ctx, Layout{Commit: m.commit}, terms.Checks)
	}
	found.Findings = append(found.Findings, b.Checkout.installed.faults(subject.Final)...)
	if t.leavesSuites {
		found.Findings = append(found.Findings, evidence.Finding{
			Rule: evidence.RuleSuitesLeft, Severity: evidence.Error, Message: "the project's tests are slow, and have yet to run on this commit",
		})
	}
	return found, err
}

func isSuite(gate evidence.Gate) bool { return gate.Kind == evidence.Suite }

func (t trial) commitChecks(commit string, checks []evidence.Check, subject string) (string, error) {
	parent := commit
	if commit == t.subject.Commit {
		parent = t.subject.Parent
	}
	return t.Commit(t.ctx, parent, Layout{Commit: commit}, checks, t.subject.Message(subject))
}

// measurement is what running things on one commit showed.
type measurement struct {
	commit string
	// laid lists the checks that the commit holds, and notes say why others are left off.
	laid      []evidence.Check
	notes     []evidence.Finding
	gates     gateRun
	found     evidence.Results
	rewritten []string
}

// runAll runs the gates, and then each check that they did not report.
func (t trial) runAll(commit string, checks []evidence.Check) (m measurement, err error) {
	r := t.runner(t.ctx, "", trialFloor)
	m.commit, m.laid, m.found = commit, checks, evidence.Results{}
	if err := t.Checkout.Scrub(t.ctx, commit); err != nil {
		return m, err
	}
	gates := slices.DeleteFunc(slices.Clone(t.Project.Gates), func(g evidence.Gate) bool { return t.leavesSuites && isSuite(g) })
	if m.gates, err = r.runGates(gates); err != nil {
		return m, err
	}
	for _, check := range checks {
		if result, ok := m.gates.credit(check); ok {
			m.found[check.ID] = result
		}
	}
	// Each batch starts from the bare commit, so that nothing passes on what an earlier command left.
	batch := func(do func() error) error {
		if err := t.Checkout.Reset(t.ctx, commit); err != nil {
			return err
		}
		if err := do(); err != nil {
			return err
		}
		paths, err := t.Checkout.rewritten(t.ctx)
		m.rewritten = append(m.rewritten, paths...)
		return err
	}
	commands := evidence.Only(checks, func(c evidence.Check) bool { return !m.found.Has(c) && !c.RunsByName() })
	tests := evidence.Only(checks, func(c evidence.Check) bool { return !m.found.Has(c) && c.RunsByName() })
	err = batch(func() error {
		if err := r.runTests(tests, m.found); err != nil {
			return err
		}
		return r.findHanging(checks, m.found)
	})
	if len(commands) > 0 {
		t.Checkout.soil()
	}
	for _, check := range commands {
		if err == nil {
			err = batch(func() (err error) { m.found[check.ID], err = r.runCommand(check); return err })
		}
	}
	if err == nil {
		err = r.findFlaky(&m, checks, t.Base.Passing())
	}
	return m, err
}

// credit gives a check the result that the gates already hold for it.
func (g gateRun) credit(check evidence.Check) (evidence.Result, bool) {
	for _, suite := range g.suites {
		if check.Kind == evidence.Command && suite.Ran[0].Command == check.Command {
			return suite.Result, true
		}
		if result, ok := suite.credit(check); ok && check.RunsByName() && result.Outcome != evidence.Unfinished {
			return result, true
		}
	}
	return evidence.Result{}, false
}

func (b Bench) validate(change rules.Change, terms Terms) []evidence.Finding {
	change.Contract, change.Released = &b.Contract, terms.Released
	change.Plan, change.Partial = terms.Plan, terms.Partial
	return rules.Check(change, b.Config.Rules)
}

// audit adds what git and the validator say of a commit to its evidence.
func (t trial) audit(found *evidence.Trial, m measurement) error {
	tree, err := t.Commits.Tree(t.ctx, found.Commit)
	if err != nil {
		return err
	}
	change, err := t.change(t.ctx, Layout{Commit: found.Commit}, t.terms)
	if err != nil {
		return err
	}
	found.Tree = tree.ID
	for _, path := range change.Changed {
		if !slices.Contains(t.terms.Updated, path.Name) && !slices.Contains(t.terms.Own, path.Name) {
			found.Changed = append(found.Changed, path.Name)
		}
	}
	findings, excuses := t.validate(change, t.terms), t.excuses(m.found)
	if !t.terms.Partial {
		findings = append(findings, missingNames(t.Contract, change)...)
	}
	change.Contract = &t.Contract
	change, renames := rules.CarryRenames(change)
	excuses.Renamed = renames.In
	if err := t.judgeTestEdits(findings, change, m); err != nil {
		return err
	}
	found.Findings = slices.Concat(findings, evidence.CompareGates(t.Base.Gates, found.Gates, excuses), t.rewrites(m.rewritten, found.Changed), m.notes)
	if !slices.ContainsFunc(t.Base.Gates, func(g evidence.GateResult) bool { return len(g.Unbuilt) > 0 }) {
		found.Findings = append(found.Findings, unbuiltOldTests(change, found.Gates)...)
	}
	return nil
}

func (t trial) excuses(found evidence.Results) evidence.Excuses {
	excuses := evidence.Excuses{Checked: map[string]bool{}, Released: t.terms.Released}
	for _, check := range t.terms.Checks {
		// A whole suite under an optional criterion excuses nothing, since its row may be deferred.
		criterion, _ := t.Contract.Criterion(check.Criterion)
		_, named := t.Project.NamedTest(check.Command)
		for _, test := range found[check.ID].Tests {
			excuses.Checked[test.Key()] = excuses.Checked[test.Key()] || criterion.Priority == specs.Must || check.HasTest() || named
		}
	}
	return excuses
}

// rewrites reports the files that commands changed, where that could decide a result.
func (t trial) rewrites(rewritten, changed []string) []evidence.Finding {
	var findings []evidence.Finding
	for _, path := range slices.Compact(slices.Sorted(slices.Values(rewritten))) {
		judges := lang.LanguageOf(path) != "" || lang.IsTest(path) || lang.IsRunnerConfig(path)
		if slices.Contains(changed, path) && !lang.IsManifest(path) || judges && !slices.Contains(t.Base.Rewrites, path) {
			findings = append(findings, evidence.Finding{
				Rule: "source-rewritten", Severity: evidence.Error, Taints: true, File: path,
				Message: "it was changed while the tests ran, so they did not test this commit",
			})
		}
	}
	return findings
}
