package evidence

import "slices"

// Results holds what became of checks, by their IDs.
type Results map[string]Result

// Has reports whether a check has a result.
func (r Results) Has(check Check) bool {
	_, ok := r[check.ID]
	return ok
}

// AnyFailed reports whether some result is not a pass.
func (r Results) AnyFailed() bool { return r.Passed() < len(r) }

// Passed counts the passes.
func (r Results) Passed() int {
	n := 0
	for _, result := range r {
		if result.Outcome == Passed {
			n++
		}
	}
	return n
}

// Score is how good a candidate or an attempt is.
type Score struct {
	// Verified counts rows, and is zero for a candidate, which has no table.
	Verified int
	// Tainted is true when a finding makes the passes worthless.
	Tainted bool
	Passing int
	// Stuck is true when a check did not build or did not end.
	Stuck bool
	// Planned counts the changed files that the plan names.
	Planned int
	Errors  int
}

// ScoreOf scores results, and the errors that were found with them. A broken
// old test counts as an error only, since the spec may be about to release it.
func ScoreOf(results Results, errs []Finding) Score {
	score := Score{Passing: results.Passed(), Errors: len(errs)}
	score.Tainted = slices.ContainsFunc(errs, func(f Finding) bool { return f.Taints && f.Rule != RuleRegression })
	for _, result := range results {
		score.Stuck = score.Stuck || result.Outcome == NoBuild || result.Outcome == TimedOut
	}
	return score
}

// Beats reports whether a score is strictly the better. The fields count in their order.
func (s Score) Beats(other Score) bool { return slices.Compare(s.rank(), other.rank()) > 0 }

func (s Score) rank() []int {
	penalty := map[bool]int{true: -1}
	return []int{s.Verified, penalty[s.Tainted], s.Passing, penalty[s.Stuck], s.Planned, -s.Errors}
}
