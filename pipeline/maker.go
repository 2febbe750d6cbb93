package pipeline

import (
	"cmp"
	"slices"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

// maker finds the run that made the commit under judgement, for the same spec.
// It is the zero State if this clone has no record of one.
func (w *worker) maker() run.State {
	state := w.state()
	summaries, _ := w.store.List()
	for _, summary := range summaries {
		if summary.Branch == "" || summary.Title != state.Contract.Title {
			continue
		}
		maker, err := w.State(summary.ID)
		if err == nil && maker.Delivery.Commit == state.Verify && maker.Contract.Hash == state.Contract.Hash {
			return maker
		}
	}
	return run.State{}
}

// earlierDecisions are what a person decided in that run. They hold here too.
func (w *worker) earlierDecisions() []evidence.Decision {
	return slices.DeleteFunc(slices.Clone(w.maker().Decisions), func(d evidence.Decision) bool { return d.Lapsed || !d.ByPerson })
}

// earlierObjections lower the rows that the reviewer of that run lowered.
func (w *worker) earlierObjections() []evidence.Finding {
	var findings []evidence.Finding
	for _, row := range w.maker().Table().Rows {
		if row.Status == evidence.Generated && row.Origin == evidence.FromModel && row.Opinion != nil && !row.Opinion.Met {
			findings = append(findings, evidence.Finding{
				Rule: "objection", Severity: evidence.Error, Taints: true, Criterion: row.Criterion.ID,
				Message: "the reviewer of the run objected to " + row.Criterion.ID + ": " + cmp.Or(row.Opinion.Fix, row.Opinion.Quote),
			})
		}
	}
	return findings
}
