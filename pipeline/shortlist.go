package pipeline

import (
	"fmt"

	"assay/pipeline/trial"
)

// shortlist chooses among the candidates that pass. A small model often adds a branch of
// its own invention, which no check runs and so no check can refuse.
type shortlist struct {
	bench *workbench
	// spare is how many more candidates such a branch is worth.
	spare int

	best *candidate
	// first is the number of the first candidate that passed, and unasked counts the best one's lines that no check runs.
	first, unasked int
}

// add keeps the candidate with the fewest such lines, and words any doubt about this one.
func (s *shortlist) add(c candidate, number int) (doubt string) {
	unasked := 0
	if b := s.bench; s.spare > 0 {
		unasked = b.bench.Unasked(b.ctx, trial.Layout{Commit: b.start.Commit, Files: c.files}, b.terms.Checks)
	}
	if s.best == nil {
		s.first = number
	}
	if s.best == nil || unasked < s.unasked {
		s.best, s.unasked = &c, unasked
	}
	if unasked == 0 {
		return ""
	}
	return fmt.Sprintf("No check runs %d of the lines that it adds, so a candidate with fewer such lines would be taken in its place.", unasked)
}

// isClosed reports whether enough candidates have been drawn.
func (s *shortlist) isClosed(drawn int) bool {
	return s.best != nil && (s.unasked == 0 || drawn >= s.first+s.spare)
}
