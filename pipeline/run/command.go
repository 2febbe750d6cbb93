package run

import (
	"errors"
	"fmt"
	"slices"

	"assay/pipeline/evidence"
)

// CommandKind is something that a person can ask of a run.
type CommandKind string

// The commands. Recheck takes in what a person did in the worktree and measures everything again, and
// Approve also releases the old tests that a run has listed.
const (
	Resume   CommandKind = "resume"
	Retry    CommandKind = "retry"
	Escalate CommandKind = "escalate"
	Recheck  CommandKind = "recheck"
	FixSpec  CommandKind = "fix spec"
	Approve  CommandKind = "approve"
	EditTest CommandKind = "edit test"
	DropTest CommandKind = "drop test"
	Accept   CommandKind = "accept"
	Waive    CommandKind = "waive"
	Amend    CommandKind = "amend"
	EditPlan CommandKind = "edit plan"
	Hint     CommandKind = "hint"
	Cancel   CommandKind = "cancel"
	Merge    CommandKind = "merge"
	Discard  CommandKind = "discard"
)

// The commands that change one criterion, after which the run plans again.
const (
	EditCriterion CommandKind = "edit criterion"
	DropCriterion CommandKind = "drop criterion"
)

// Command is a person's decision.
type Command struct {
	Kind CommandKind `json:"kind"`
	// Subject is a criterion's ID, or a finding's for Waive. Retry and Escalate
	// take every failing row when it is empty. For EditPlan it is a part of the plan, and for Approve one old test.
	Subject string `json:"subject,omitempty"`
	// Text is a hint, a reason, a follow-up, or the new text of a test or criterion.
	Text string `json:"text,omitempty"`
	// Model is the one that an escalation moves to. Left empty, it is chosen.
	Model string `json:"model,omitempty"`
}

// Request asks for a new run: Spec is a file, folder or name, unless Text is the spec itself.
type Request struct {
	Spec, Text, Model string
	// After is the ID of a merged run that this one follows up on, and whose spec it carries forward.
	After string
	// Language is that of a new project, in an empty repository.
	Language string
	// Watched has prose drafted in the background, where a person can see it, and not before the run starts.
	Watched bool
	// ShowPlan pauses after the plan, before any test or code is written.
	ShowPlan bool
}

// Allowed says why a command does not apply now, or returns nil. With an empty
// Subject it says whether the command could apply at all.
func Allowed(s State, c Command) error {
	switch {
	case c.Kind == Hint:
		return allowsHint(s)
	case c.Kind == Cancel && s.Live:
		return nil
	case c.Kind == Cancel:
		return errors.New("the run is not running")
	case s.Live:
		return errors.New("the run is still working: wait for it, or cancel it")
	case s.closed():
		return fmt.Errorf("the run was %s: start a new one", s.Stop.Kind)
	case c.Kind == Discard, c.Kind == Resume:
		return nil
	case !s.WritesCode() && c.Kind != Accept && c.Kind != Waive:
		return errors.New("assay did not write this code: change it, then run `assay verify` again")
	case c.Kind == EditPlan:
		return allowsPlanEdit(s, c.Subject)
	case c.Kind == Approve:
		return allowsApproval(s, c.Subject)
	}
	return allows(s, c, s.Table())
}

func (s State) stopped(kind StopKind) bool { return s.Stop != nil && s.Stop.Kind == kind }

// closed reports whether nothing more can be done with a run.
func (s State) closed() bool { return s.stopped(Merged) || s.stopped(Discarded) }

func refuseIf(refuse bool, why string) error {
	if refuse {
		return errors.New(why)
	}
	return nil
}

func allows(s State, c Command, table evidence.Table) error {
	row, known := table.Row(c.Subject)
	if c.Subject != "" && c.Kind != Waive && !known {
		return fmt.Errorf("the spec has no criterion %s", c.Subject)
	}
	switch c.Kind {
	case Retry, Escalate:
		return errors.Join(refuseIf(s.stopped(NeedsApproval), "the plan waits for approval"),
			refuseIf(row.Status == evidence.Verified || table.Verdict == evidence.Pass && c.Subject == "", "there is nothing left to fix"))
	case Recheck:
		return refuseIf(s.Worktree == "", "the run has no worktree yet")
	case EditTest, DropTest:
		return refuseIf(!slices.ContainsFunc(s.Frozen.Checks, func(k evidence.Check) bool {
			return k.IsWritten() && (c.Subject == "" || k.Criterion == c.Subject)
		}), "the tester wrote no test for it")
	case DropCriterion:
		return refuseIf(len(s.Contract.Criteria) < 2, "a spec needs one criterion at least: edit this one, or discard the run")
	case Accept:
		return allowsAccept(s, row)
	case Waive:
		return refuseIf(!slices.ContainsFunc(table.Errors(), func(f evidence.Finding) bool { return c.Subject == "" || f.ID == c.Subject }), "no such error stands")
	case Merge:
		return errors.Join(refuseIf(len(table.Verified()) == 0, "nothing is verified, so there is nothing to merge"),
			refuseIf(s.Target == "", "the run started from no branch: merge "+s.Branch+" with git"))
	}
	return nil
}

func allowsAccept(s State, row evidence.Row) error {
	switch {
	case s.Best == nil:
		return errors.New("there is no code to accept yet")
	case row.Status == evidence.Verified:
		return errors.New("it is verified already")
	}
	return refuseIf(slices.ContainsFunc(row.Proofs, func(p evidence.Proof) bool { return p.Check.Origin == evidence.FromSpec && p.Check.IsUsable() }),
		"the spec gives it a check, which decides: mend the code or fix the spec")
}
