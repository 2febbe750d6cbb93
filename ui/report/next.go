package report

import (
	"slices"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

// Advice is the command most likely to help a run that has stopped, and the row
// or finding that it is for. It has no Kind when nothing is left to do.
func Advice(s run.State, table evidence.Table) run.Command {
	for _, command := range remedies(s, table) {
		if run.Allowed(s, command) == nil {
			return command
		}
	}
	return run.Command{}
}

// remedies lists what could help, the best first.
func remedies(s run.State, table evidence.Table) []run.Command {
	switch run.StopKind(s.Status()) {
	case run.Interrupted, run.Broken:
		return []run.Command{{Kind: run.Resume}}
	case run.NeedsApproval, run.NeedsRelease:
		return []run.Command{{Kind: run.Approve}}
	case run.HandedOver:
		return []run.Command{{Kind: run.Recheck}}
	}
	if table.Verdict == evidence.Pass {
		return []run.Command{{Kind: run.Merge}}
	}
	retry := run.Command{Kind: run.Retry}
	i := slices.IndexFunc(table.Rows, func(row evidence.Row) bool { return fellShort(row) && row.Status != evidence.Deferred })
	if i < 0 {
		return []run.Command{retry}
	}
	switch row := table.Rows[i]; row.Cause {
	case evidence.CauseSpec:
		return []run.Command{{Kind: run.FixSpec}}
	case evidence.CauseTest, evidence.CauseCodeOrTest:
		return []run.Command{{Kind: run.EditTest, Subject: row.Criterion.ID}, retry}
	case evidence.CauseModel:
		return []run.Command{{Kind: run.Escalate}}
	}
	return []run.Command{retry}
}

// Next is the last line of a run's plain report: what to type now, or "" when
// nothing is left to do. program is how to call assay on that repository.
func Next(s run.State, program string) string {
	first, command := "", ""
	switch advice := Advice(s, s.Table()); {
	case s.Live:
		command = "watch " + s.ID
	case advice.Kind == "":
		return ""
	case advice.Kind == run.Recheck:
		first, command = "edit the code in "+s.Worktree+", then ", "resume "+s.ID
	case advice.Kind == run.FixSpec:
		first, command = "edit "+s.Spec.Edit+", then ", "amend "+s.ID+" --spec"
	case advice.Kind == run.EditTest:
		first, command = "read the model's test with ", "test "+s.ID+" "+advice.Subject
	default:
		command = string(advice.Kind) + " " + s.ID
	}
	return oneLine("Next: " + first + program + " " + command)
}
