package pipeline

import (
	"cmp"
	"context"
	"slices"
	"time"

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

// A baseline is looked for in a few of the latest runs, and for a day.
const baselinesSearched, baselineKeeps = 8, 24 * time.Hour

// earlierBaseline finds a run in which these gates all passed on the same base, for one that has measured none of its own and doubts none.
func earlierBaseline(store journal.Store, state run.State, commit string, gates []evidence.Gate) (base evidence.Baseline, id string) {
	if own := state.Baseline; own != nil && (own.Doubted || !own.Reused) || len(gates) == 0 {
		return base, ""
	}
	summaries, _ := store.List()
	for _, summary := range summaries[:min(len(summaries), baselinesSearched)] {
		if time.Since(summary.Created) > baselineKeeps || summary.Subdir != state.Subdir {
			continue
		}
		earlier, _, err := store.Follow(summary.ID).Read()
		if err != nil || earlier.Baseline == nil || earlier.Sandbox.Level != state.Sandbox.Level {
			continue
		}
		base = *earlier.Baseline
		base.Gates = slices.DeleteFunc(slices.Clone(base.Gates), func(ran evidence.GateResult) bool { return !slices.Contains(gates, ran.Gate) })
		same := base.Commit == commit && slices.EqualFunc(base.Gates, gates, func(ran evidence.GateResult, gate evidence.Gate) bool { return ran.Gate == gate })
		if same && !base.Reused && !base.Doubted && !evidence.AnyFails(base.Gates) {
			base.Reused = true
			return base, earlier.ID
		}
	}
	return evidence.Baseline{}, ""
}
