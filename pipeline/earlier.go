package pipeline

import (
	"cmp"
	"context"
	"slices"

	"assay/pipeline/evidence"
	"assay/pipeline/journal"
	"assay/pipeline/run"
	"assay/worktree"
)

// earlierRun finds the run that made the tree under judgement, for the same spec: a merge
// delivers it in a new commit. Of several, that is the one that made this very commit,
// or else a merged one. It is the zero State if this clone has no record of any.
func earlierRun(ctx context.Context, repo *worktree.Repo, store journal.Store, state run.State) (found run.State) {
	tree, err := repo.Tree(ctx, state.Verify)
	if err != nil {
		return found
	}
	summaries, _ := store.List()
	for _, summary := range summaries {
		if summary.Branch == "" || summary.Title != state.Contract.Title {
			continue
		}
		switch earlier, _, err := store.Follow(summary.ID).Read(); {
		case err != nil, earlier.Delivery.Tree != tree.ID, earlier.Contract.Hash != state.Contract.Hash:
		case earlier.Delivery.Commit == state.Verify:
			return earlier
		case found.ID == "", summary.Status == string(run.Merged):
			found = earlier
		}
	}
	return found
}

// decisionsOf are what a person decided in that run. They hold here too.
func decisionsOf(earlier run.State) []evidence.Decision {
	return slices.DeleteFunc(slices.Clone(earlier.Decisions), func(d evidence.Decision) bool { return d.Lapsed || !d.ByPerson })
}

// objectionsOf are what the reviewer of that run held against its rows and its requirements.
func objectionsOf(earlier run.State) []evidence.Finding {
	table := earlier.Table()
	findings := slices.DeleteFunc(table.Findings, func(f evidence.Finding) bool { return f.Rule != evidence.RuleUnmet })
	for _, row := range table.Rows {
		if row.Status == evidence.Generated && row.Objected() {
			findings = append(findings, evidence.Finding{
				Rule: "objection", Severity: evidence.Error, Taints: true, Criterion: row.Criterion.ID,
				Message: "the reviewer of the run objected to " + row.Criterion.ID + ": " + cmp.Or(row.Opinion.Fix, row.Opinion.Quote),
			})
		}
	}
	return findings
}
