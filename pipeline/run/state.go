package run

import (
	"cmp"
	"slices"
	"time"

	"assay/pipeline/evidence"
	"assay/specs"
)

// Rounds is a step's budget: one to implement, and two to fix.
const Rounds = 3

// Work is how far one step of the plan has come.
type Work struct {
	Rounds, Limit int
	// Candidates counts all that were drawn, so that no round repeats another.
	Candidates int
	// RoundRequested makes the step take a round even if its checks pass.
	RoundRequested bool
	// Problem says why the last round gave no usable code, and Lacked what it was not given.
	Problem, Lacked string
	// Outdated lists the old tests that the last round chose to leave failing.
	Outdated []string
	// Code is the commit of the step's latest attempt that was kept, and ReviewedFor the code that the reviewer saw.
	Code, ReviewedFor string
	// Tip is the step's latest attempt, from which a repair starts.
	Tip *Attempt
}

// Merging is a merge under way.
type Merging struct {
	// Verified lists the rows that must still be verified after the rebase, and
	// Errors the findings that the person knew of.
	Verified, Errors []string
	Rebased          *Rebased
}

// State is a run at one moment. Apply never changes a State that it was given,
// so one can be shared between goroutines.
type State struct {
	Origin
	Revision
	Place
	Created, Updated time.Time
	// Live is true while a process holds the run. It comes from the lock, not from events.
	Live bool
	// SpecEdited is true if the spec has changed since the contract was made. It comes from the disk.
	SpecEdited bool

	// Retired lists the IDs of criteria that an edit removed. None is given again.
	Retired []string

	Baseline *evidence.Baseline
	Plan     *specs.Plan
	Work     []Work
	Frozen   Frozen
	// Fresh is false while the checks have yet to be made, or made again. Redo
	// says, by criterion, why the tester must write its test again.
	Fresh bool
	Redo  map[string]string
	// Placed lists every test that assay has ever put in a file, and Own those files.
	Placed  []evidence.TestID
	Own     []string
	Answers map[string][]string

	// Head is the tip of the branch, Pending awaits its trial, and Best is what is delivered.
	Head     string
	Pending  *Attempt
	Best     *Attempt
	Delivery Delivery

	// Code is the commit of the latest attempt that changed code and was kept.
	Code string
	// InheritsCode is set once the code holds work that the plan did not order: a
	// person's, or an earlier plan's.
	InheritsCode bool

	Opinions  []evidence.Opinion
	Decisions []evidence.Decision
	// Approved and DocumentedFor hold the hash of the contract for which that was done.
	Approved, DocumentedFor string
	// Hint goes to the implementer. Tweak is a follow-up that has yet to be applied.
	Hint, Tweak string
	// Rung counts escalations, and Retries every round that a person bought.
	Rung, Retries int
	Merging       *Merging

	Activity
	Stop *Stop
}

// Table reconciles the delivered commit with the contract.
func (s State) Table() evidence.Table { return evidence.Reconcile(s.dossier()) }

func (s State) dossier() evidence.Dossier {
	d := evidence.Dossier{
		Contract: s.Contract, Plan: s.Plan, Checks: s.Frozen.Checks, Tree: s.Delivery.Tree,
		Opinions: s.Opinions, Decisions: s.Decisions, Unfinished: !s.stopped(Finished) && !s.closed(),
	}
	if s.Baseline != nil {
		d.BaseGates, d.NoBase = s.Baseline.Gates, s.Baseline.Commit == ""
	}
	if s.Best != nil {
		d.Trial = s.Best.Trial
	}
	d.Spent, d.Lacked = map[string]int{}, map[string]string{}
	for i, work := range s.Work {
		for _, id := range s.Plan.Steps[i].Criteria {
			d.Lacked[id] = cmp.Or(work.Lacked, d.Lacked[id])
			if work.Rounds >= work.Limit && !d.Unfinished && !s.InheritsCode {
				d.Spent[id] += work.Candidates
			}
		}
	}
	if s.Tweak != "" {
		d.Findings = []evidence.Finding{{Rule: "follow-up", Severity: evidence.Error, Message: "not applied yet: " + s.Tweak}}
	}
	return d
}

// Base is the commit that the run's change is measured from.
func (s State) Base() string {
	if s.Baseline != nil {
		return s.Baseline.Commit
	}
	return s.Start
}

// Home is the commit that tests are written for: the one under judgement, or else the base.
func (s State) Home() string { return cmp.Or(s.Verify, s.Base()) }

// Decided lists the subjects of the standing decisions of one kind.
func (s State) Decided(kind evidence.DecisionKind) []string {
	var subjects []string
	for _, d := range s.Decisions {
		if d.Kind == kind && !d.Lapsed {
			subjects = append(subjects, d.Subject)
		}
	}
	return subjects
}

// Released lists the old tests that may change.
func (s State) Released() []string {
	return slices.Concat(s.Contract.ReplacesTests, s.Decided(evidence.Release))
}

// ActiveChecks lists the checks that can run and belong on the branch.
func (s State) ActiveChecks() []evidence.Check {
	deferred, accepted := s.Decided(evidence.Defer), s.Decided(evidence.Accept)
	return slices.DeleteFunc(slices.Clone(s.Frozen.Checks), func(c evidence.Check) bool {
		return !c.IsUsable() || slices.Contains(deferred, c.Criterion) || c.Origin == evidence.FromModel && slices.Contains(accepted, c.Criterion)
	})
}

// ModelTest finds the test that the tester wrote, or could not write, for a criterion.
func (s State) ModelTest(criterion string) (evidence.Check, bool) {
	for _, check := range s.Frozen.Checks {
		if check.Criterion == criterion && check.Origin == evidence.FromModel {
			return check, true
		}
	}
	return evidence.Check{}, false
}

// Files lists what a step may change: its own files at first, and in a fix all
// that were planned so far, since the fault may lie in earlier groundwork.
func (s State) Files(step int, fixing bool) []string {
	if !fixing {
		return s.Plan.Steps[step].Files
	}
	return specs.Plan{Steps: s.Plan.Steps[:step+1]}.Files()
}

// codeOf is the commit that last changed a step's code or, if it has none of its own, any code.
func (s State) codeOf(step int) string { return cmp.Or(s.Work[step].Code, s.Code) }
