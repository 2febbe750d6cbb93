package report

import (
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

// Remedy is something that a person can do for a run that has stopped.
type Remedy struct {
	Kind run.CommandKind
	// Purpose follows the name of its key.
	Purpose string
	// line is the same on the command line. A remedy without one is offered, and never advised.
	line string
}

// The remedies.
var (
	Continue   = Remedy{run.Resume, "to continue", "{assay} resume {run}"}
	Approve    = Remedy{run.Approve, "to approve", "{assay} approve {run}"}
	Release    = Remedy{run.Approve, "to release them all", "{assay} approve {run}"}
	ReleaseOne = Remedy{run.Approve, "to release this one", ""}
	Reword     = Remedy{run.EditCriterion, "to change it", ""}
	Drop       = Remedy{run.DropCriterion, "to drop it", ""}
	Shell      = Remedy{run.Recheck, "for a shell in the worktree", "edit the code in {worktree}, then {assay} resume {run}"}
	Editor     = Remedy{run.Recheck, "to edit the code", ""}
	Recheck    = Remedy{run.Recheck, "to run the checks again, once that is mended", "mend that, then {assay} recheck {run}"}
	Retry      = Remedy{run.Retry, "to retry", "{assay} retry {run}"}
	Hint       = Remedy{run.Retry, "to retry with a hint", `{assay} retry {run} --hint "..."`}
	Escalate   = Remedy{run.Escalate, "to try a stronger model", "{assay} escalate {run}"}
	FixSpec    = Remedy{run.FixSpec, "to fix the spec", "edit {spec}, then {assay} amend {run} --spec"}
	TakeSpec   = Remedy{run.FixSpec, "to take in the edited spec", "{assay} amend {run} --spec"}
	EditTest   = Remedy{run.EditTest, "to read or edit that test", "read the model's test with {assay} test {run} {subject}"}
	DropTest   = Remedy{run.DropTest, "to drop that test", ""}
	Accept     = Remedy{run.Accept, "to accept it by hand", ""}
	Waive      = Remedy{run.Waive, "to waive it", ""}
	Merge      = Remedy{run.Merge, "to merge", "{assay} merge {run}"}
	Amend      = Remedy{run.Amend, "for a follow-up", ""}
	FollowUp   = Remedy{run.Amend, "for a follow-up in a new run", ""}
)

// Obstacle is the ID of the first row, or else finding, that stands between a table and a PASS.
func Obstacle(table evidence.Table) string {
	if i := slices.IndexFunc(table.Rows, func(row evidence.Row) bool { return fellShort(row) && row.Status != evidence.Deferred }); i >= 0 {
		return table.Rows[i].Criterion.ID
	}
	if errs := table.Errors(); len(errs) > 0 {
		return errs[0].ID
	}
	return ""
}

// Remedies lists what is allowed and can mend the cause of one row or finding, the best first.
func Remedies(s run.State, table evidence.Table, subject string) []Remedy {
	if s.Status() == string(run.Merged) {
		return []Remedy{FollowUp}
	}
	return slices.DeleteFunc(remedies(s, table, subject), func(r Remedy) bool {
		command := run.Command{Kind: r.Kind}
		if slices.Contains([]Remedy{EditTest, DropTest, Accept, Waive}, r) {
			command.Subject = subject
		}
		return run.Allowed(s, command) != nil
	})
}

func remedies(s run.State, table evidence.Table, subject string) []Remedy {
	switch run.StopKind(s.Status()) {
	case run.Broken:
		if s.Contract.Hash == "" && len(s.Calls) > 0 {
			// The analyst's replies were of no use, and going on would only read them again.
			return []Remedy{Retry, Escalate}
		}
		return []Remedy{Continue}
	case run.Interrupted:
		return []Remedy{Continue}
	case run.NeedsApproval:
		return []Remedy{Approve, Reword, Drop, FixSpec}
	case run.NeedsRelease:
		return []Remedy{ReleaseOne, Release, Hint}
	case run.HandedOver:
		return []Remedy{Shell, Editor, Recheck, Hint}
	}
	row, isRow := table.Row(subject)
	switch {
	case s.SpecEdited:
		return []Remedy{TakeSpec}
	case table.Verdict == evidence.Pass:
		return []Remedy{Merge, Amend}
	case !isRow:
		return []Remedy{Retry, Hint, Waive, Shell}
	case row.Criterion.LacksTool():
		return []Remedy{Recheck, FixSpec, Accept}
	case row.Cause == evidence.CauseEnvironment:
		return []Remedy{Recheck, Shell, Accept}
	case row.Cause == evidence.CauseSpec:
		return []Remedy{FixSpec, Accept, Recheck}
	case row.Objected():
		return []Remedy{Retry, Accept, EditTest}
	case row.Cause == evidence.CauseTest:
		return []Remedy{EditTest, FixSpec, Retry, Accept}
	case s.GaveUp != "", row.Cause == evidence.CauseContext:
		return []Remedy{Hint, FixSpec, Escalate, Shell}
	case row.Cause == evidence.CauseCodeOrTest:
		return []Remedy{EditTest, Retry, Hint, DropTest}
	case row.Cause == evidence.CauseModel:
		return []Remedy{Escalate, Hint, Accept, Shell}
	}
	return []Remedy{Retry, Hint, Escalate, Shell}
}

// Advice is the remedy most likely to help. It has no Kind when nothing is left to do.
func Advice(remedies []Remedy) Remedy {
	if i := slices.IndexFunc(remedies, func(r Remedy) bool { return r.line != "" }); i >= 0 {
		return remedies[i]
	}
	return Remedy{}
}

// Next is the last line of a run's plain report: what to type now, or "" when
// nothing is left to do. program is how to call assay on that repository.
func Next(s run.State, program string) string {
	table := s.Table()
	line := Advice(Remedies(s, table, Obstacle(table))).line
	if s.Live {
		line = "{assay} watch {run}"
	} else if line == "" {
		return ""
	}
	return oneLine("Next: " + strings.NewReplacer("{assay}", program, "{run}", s.ID, "{subject}", Obstacle(table), "{worktree}", s.Worktree, "{spec}", s.Spec.Edit).Replace(line))
}
