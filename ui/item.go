package ui

import (
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
	"assay/ui/report"
)

// item is a line of the table: a criterion, a part of a plan that waits, a
// finding, a requirement that no check proves, or a remark on the whole run.
type item struct {
	row         *evidence.Row
	part        *specs.Part
	finding     *evidence.Finding
	requirement *evidence.Requirement
	remark      string
	// mark is how the work on a row stands.
	mark run.Mark
	// waits and released are for a finding about an old test.
	waits, released bool
}

func itemsOf(s run.State, table evidence.Table) []item {
	var items []item
	for i, row := range table.Rows {
		items = append(items, item{row: &table.Rows[i], mark: s.MarkOf(row)})
	}
	if s.Status() == string(run.NeedsApproval) && s.Plan != nil {
		for _, part := range s.Plan.Parts() {
			items = append(items, item{part: &part})
		}
	}
	for _, f := range table.Findings {
		it := item{finding: &f}
		if s.Status() == string(run.NeedsRelease) && f.Releasable() {
			it.waits, it.released = slices.Contains(s.Stop.Tests, f.Test), slices.Contains(s.Released(), f.Test)
		}
		items = append(items, it)
	}
	for _, requirement := range report.Unproved(s, table) {
		items = append(items, item{requirement: &requirement})
	}
	for _, text := range remarksOf(s, table) {
		if it := (item{remark: text}); text != "" && !slices.Contains(items, it) {
			items = append(items, it)
		}
	}
	return items
}

func remarksOf(s run.State, table evidence.Table) []string {
	remarks := []string{report.GaveUp(s)}
	if n := table.Coverage.Unrun(); n > 0 {
		remarks = append(remarks, "No test ran "+count(n, "added line")+". The diff marks each.")
	}
	if n := len(table.BaseFailures); n > 0 {
		remarks = append(remarks, fmt.Sprintf("%d already failed before the change: %s", n, strings.Join(table.BaseFailures, ", ")))
	}
	for _, fallback := range report.Fallbacks(s) {
		remarks = append(remarks, fallback.String())
	}
	return append(remarks, s.Notices...)
}

func (it item) id() string {
	switch {
	case it.row != nil:
		return it.row.Criterion.ID
	case it.part != nil:
		return it.part.ID
	case it.requirement != nil:
		return it.requirement.ID
	case it.finding != nil:
		return it.finding.ID
	}
	return ""
}

// faulty reports whether the item stands between the run and a PASS.
func (it item) faulty() bool {
	if it.row != nil {
		return it.row.Status != evidence.Verified && it.row.Status != evidence.Deferred && !it.row.Pending
	}
	return it.finding != nil && it.finding.Severity == evidence.Error && !it.finding.Waived && !it.released
}

// proof is the first that failed, or else the first.
func (it item) proof() evidence.Proof {
	if it.row == nil || len(it.row.Proofs) == 0 {
		return evidence.Proof{}
	}
	failed := slices.IndexFunc(it.row.Proofs, func(p evidence.Proof) bool { return p.Result != nil && p.Result.Outcome != evidence.Passed })
	return it.row.Proofs[max(failed, 0)]
}

func (it item) fails() bool {
	result := it.proof().Result
	return it.faulty() && result != nil && result.Outcome != evidence.Passed
}

// why is the shortest account of why a row stands as it does.
func (it item) why() string {
	if it.mark.Phase != "" {
		return it.mark.String()
	}
	if it.fails() && it.row.Status == evidence.Generated {
		return symptom(*it.proof().Result)
	}
	return reasonOf(*it.row)
}

func (it item) log() string {
	if result := it.proof().Result; result != nil && len(result.Ran) > 0 {
		return result.Ran[len(result.Ran)-1].Log
	}
	return ""
}
