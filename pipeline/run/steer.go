package run

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/specs"
)

// Heard is a hint that a live run has taken in. One that is Late came after the implementer's last turn.
type Heard struct {
	Text string `json:"text"`
	Late bool   `json:"late,omitempty"`
}

// hear keeps a hint for every later round, and buys one for a hint that would otherwise reach none.
func (s *fold) hear(hint Heard) {
	s.Hint = strings.TrimSpace(s.Hint + "\n" + hint.Text)
	s.decide(evidence.Hint, "", hint.Text)
	if last := len(s.Work) - 1; hint.Late && last >= 0 {
		work := &s.Work[last]
		work.RoundRequested, work.Limit = true, max(work.Limit, work.Rounds+1)
	}
}

func allowsHint(s State) error {
	switch {
	case !s.Live:
		return errors.New("the run is not running: retry it with the hint")
	case !s.WritesCode(), s.Merging != nil:
		return errors.New("no code is being written")
	}
	return nil
}

// Previewing reports whether the plan is to be seen by a person before any test is written.
func (s State) Previewing() bool {
	return s.ShowPlan && s.Plan != nil && len(s.Decided(evidence.Approve)) == 0
}

func allowsPlanEdit(s State, id string) error {
	if !s.stopped(NeedsApproval) || s.Plan == nil {
		return errors.New("a plan can be edited only while it waits for approval")
	}
	return refuseIf(id != "" && !slices.ContainsFunc(s.Plan.Parts(), func(p specs.Part) bool { return p.ID == id }), "the plan has no part "+id)
}

func allowsApproval(s State, test string) error {
	switch {
	case !s.stopped(NeedsApproval) && !s.stopped(NeedsRelease):
		return errors.New("nothing waits for approval")
	case test != "" && !slices.Contains(s.Stop.Tests, test):
		return fmt.Errorf("no old test named %s waits to be released", test)
	}
	return nil
}

// approve answers a stop. While other tests wait to be released, the run stays stopped.
func (s *fold) approve(stop *Stop, only string) {
	switch {
	case stop != nil && stop.Kind == NeedsRelease:
		s.release(*stop, only)
	case s.Previewing():
		// A run that was asked to pause for its checks still does.
		if s.decide(evidence.Approve, s.Contract.Hash, "the criteria and the plan"); !s.Gated {
			s.Approved = s.Contract.Hash
		}
	default:
		s.Approved = s.Contract.Hash
		s.decide(evidence.Approve, s.Contract.Hash, "the plan and the checks")
	}
}

func (s *fold) release(stop Stop, only string) {
	var waiting []string
	for _, test := range stop.Tests {
		if only != "" && test != only {
			waiting = append(waiting, test)
			continue
		}
		s.decide(evidence.Release, test, "it asserts behaviour that the spec changes")
		for _, draft := range stop.DraftsOf(test) {
			if !slices.ContainsFunc(s.Frozen.Updated, func(f TestFile) bool { return f.Path == draft.Path && slices.Equal(f.Tests, draft.Tests) }) {
				s.Frozen.Updated = append(slices.Clip(s.Frozen.Updated), draft)
			}
		}
	}
	if s.Fresh = false; len(waiting) > 0 {
		s.Stop = ReleaseStop(waiting, stop.Drafts)
	}
}

// ReleaseStop is the stop of a run that only old tests keep from a PASS.
func ReleaseStop(tests []string, drafts []TestFile) *Stop {
	why := fmt.Sprintf("Nothing else is wrong, but old tests now fail: %s. If the spec changes what they assert, release them to the tester.", strings.Join(tests, ", "))
	return &Stop{Kind: NeedsRelease, Tests: tests, Drafts: drafts, Message: why}
}

// DraftsOf lists what the tester would make of an old test, if it were released.
func (s Stop) DraftsOf(test string) []TestFile {
	return slices.DeleteFunc(slices.Clone(s.Drafts), func(draft TestFile) bool {
		return !slices.ContainsFunc(draft.Tests, func(name string) bool { return evidence.Names([]string{test}, draft.Path, name) })
	})
}
