package run

import (
	"slices"

	"assay/pipeline/evidence"
)

// steps is a run's plan, seen against one table.
type steps struct {
	State
	table evidence.Table
}

// next gives the first step that wants code or a review. A step is reviewed
// when it has had an attempt, and in any case before a PASS, whoever wrote its code.
// Suites that were left for later run once no step wants either.
func (s steps) next() (Action, bool) {
	for i, work := range s.Work {
		if work.Rounds < work.Limit && !s.settled(i) {
			return Action{StageImplement, i, work.Rounds + 1}, true
		}
		if s.unreviewed(i) && (work.Tip != nil || s.table.Built()) {
			return Action{StageReview, i, work.Rounds}, true
		}
	}
	return Action{Stage: StageTest}, s.Untried() != nil
}

func (s steps) unreviewed(step int) bool {
	return s.Work[step].ReviewedFor != s.codeOf(step) && len(s.UnderReview(step)) > 0
}

// beforeMerge gives the trial or the review that a PASS still lacks, or else the merge.
func (s steps) beforeMerge() Action {
	if s.Untried() != nil {
		return Action{Stage: StageTest}
	}
	for i, work := range s.Work {
		if s.unreviewed(i) && s.table.Verdict == evidence.Pass {
			return Action{StageReview, i, work.Rounds}
		}
	}
	return Action{Stage: StageMerge}
}

// UnderReview lists the IDs of a step's criteria and, once no step is still to come, of the requirements that have none.
func (s State) UnderReview(step int) []string {
	ids := slices.Clone(s.Plan.Due(step))
	if last := len(s.Work) - 1; step == last || s.Work[last].begun() {
		for _, item := range evidence.Uncovered(s.Contract) {
			ids = append(ids, item.ID)
		}
	}
	return ids
}

// settled reports whether more code from the implementer could do a step no good.
func (s steps) settled(step int) bool {
	work, due := s.Work[step], s.Plan.Due(step)
	if s.Best == nil || work.RoundRequested || s.Tweak != "" && step == len(s.Work)-1 {
		return false
	}
	written := work.Code != ""
	verified := s.table.Verified()
	proved := len(due) > 0 && !slices.ContainsFunc(due, func(id string) bool { return !slices.Contains(verified, id) })
	if !proved && work.Tip == nil && (work.Rounds == 0 || !written) {
		return false
	}
	if work.Tip != nil && work.Tip.Commit != s.Best.Commit && !written {
		return false
	}
	return !slices.ContainsFunc(s.faults(step), func(f Fault) bool { return !slices.Contains(work.Outdated, f.OldTest()) })
}

// Fault is one thing for the implementer to fix: a row or a finding.
type Fault struct {
	Row     *evidence.Row
	Finding *evidence.Finding
}

// OldTest names the old test that the change breaks, if that is the fault.
func (f Fault) OldTest() string {
	if f.Finding == nil || f.Finding.Rule != evidence.RuleRegression {
		return ""
	}
	return f.Finding.Test
}

// faults lists what is wrong with a step that code could mend.
func (s steps) faults(step int) []Fault {
	var faults []Fault
	due := s.Plan.Due(step)
	for i, row := range s.table.Rows {
		if slices.Contains(due, row.Criterion.ID) && row.Status != evidence.Verified && row.Status != evidence.Deferred && mendable(row) {
			faults = append(faults, Fault{Row: &s.table.Rows[i]})
		}
	}
	for _, f := range s.table.Errors() {
		if f.Rule == evidence.RuleSuitesLeft {
			continue
		}
		if step == len(s.Work)-1 || slices.Contains(s.Plan.Steps[step].Files, f.File) || f.Taints && !s.Work[step+1].begun() {
			faults = append(faults, Fault{Finding: &f})
		}
	}
	return faults
}

// RepairFaults lists the faults of a step's latest attempt, which is the code that a repair sees.
func (s State) RepairFaults(step int) []Fault {
	tip := s.Work[step].Tip
	if tip == nil || tip.Commit == s.Best.Commit {
		return steps{s, s.Table()}.faults(step)
	}
	table := s.judge(*tip.Trial)
	faults := steps{s, table}.faults(step)
	for _, id := range s.Table().Verified() {
		if row, _ := table.Row(id); mendable(row) && !slices.Contains(s.Plan.Due(step), id) {
			faults = append(faults, Fault{Row: &row})
		}
	}
	return faults
}

func (w Work) begun() bool { return w.Rounds > 0 }

func mendable(row evidence.Row) bool {
	return row.Objected() || slices.ContainsFunc(row.Proofs, func(p evidence.Proof) bool { return p.Result != nil && p.Result.Outcome.Broken() })
}
