package run

import (
	"slices"

	"assay/pipeline/evidence"
)

// doubt lets go of what a fault of the environment may have decided: each check's result on the base,
// which would otherwise count as red, and gates that failed there. Freezing the checks again leads to a new trial.
func (s *fold) doubt() {
	s.Frozen.Checks, s.Fresh = slices.Clone(s.Frozen.Checks), false
	for i := range s.Frozen.Checks {
		s.Frozen.Checks[i].Base = nil
	}
	if s.Baseline != nil && (s.Baseline.Reused || evidence.AnyFails(s.Baseline.Gates)) {
		s.doubtBase()
	}
}

// doubtBase has the base measured again, since the environment may have changed.
func (s *fold) doubtBase() {
	base := *s.Baseline
	base.Doubted, s.Baseline = true, &base
}
