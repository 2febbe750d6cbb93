package run

import (
	"maps"
	"slices"

	"assay/pipeline/evidence"
	"assay/specs"
)

// fold is a State while an event changes it. Nothing else does.
type fold struct{ State }

// Apply returns the state after an event.
func Apply(s State, e Event) State {
	next := fold{s}
	next.apply(e)
	return next.State
}

func (s *fold) apply(e Event) {
	s.Updated = e.At
	if e.Started != nil {
		s.Origin, s.Created, s.Head = *e.Started, e.At, e.Started.Start
		if s.Verify != "" {
			s.Pending = &Attempt{Commit: s.Verify, By: ByAssay}
		}
	}
	s.track(e, e.Command == nil && s.Stop == nil)
	if e.Ended != nil && len(s.Stages) > 0 && s.Stages[len(s.Stages)-1].Stage == StageDocument {
		s.DocumentedFor = s.Contract.Hash
	}
	if e.Call != nil || e.Log != nil || e.Began != nil {
		return
	}
	s.Work = slices.Clone(s.Work)
	deferred := s.Decided(evidence.Defer)
	if e.Command != nil {
		s.obey(*e.Command)
		if e.Command.Kind == Amend && e.Revision == nil {
			s.tweak(e.Command.Text)
		}
	}
	if e.Heard != nil {
		s.hear(*e.Heard)
	}
	for _, edit := range e.TestEdits {
		s.changeTest(edit)
	}
	s.prepare(e)
	s.Decisions = slices.Concat(s.Decisions, e.Decisions)
	// A trial leaves out the checks of what is deferred.
	if !slices.Equal(deferred, s.Decided(evidence.Defer)) {
		s.measureAgain()
	}
	s.advance(e)
	if e.Stop != nil {
		s.Stop = e.Stop
		if e.Stop.Kind != Interrupted && e.Stop.Kind != Broken {
			s.Merging = nil
		}
	}
}

// prepare applies what comes before code: contract, base, plan and checks.
func (s *fold) prepare(e Event) {
	if e.Revision != nil {
		s.revise(*e.Revision)
	}
	if e.Restart != "" {
		s.State = State{Origin: s.Origin, Revision: s.Revision, Place: s.Place, Created: s.Created, Updated: s.Updated, Retired: s.Retired, Decisions: s.Decisions, Rung: s.Rung, Activity: s.Activity}
		s.Start, s.Head = e.Restart, e.Restart
		s.lapse(func(d evidence.Decision) bool { return d.Kind != evidence.Amend && d.Kind != evidence.EditSpec })
	}
	if e.Place != nil {
		s.Place = *e.Place
		for _, note := range e.Place.Notes {
			if !slices.Contains(s.Notices, note) {
				s.Notices = append(slices.Clip(s.Notices), note)
			}
		}
	}
	if e.Baseline != nil {
		if s.Baseline != nil {
			s.measureAgain()
		}
		s.Baseline = e.Baseline
		if s.Head == s.Start {
			s.Head = e.Baseline.Commit
		}
	}
	if e.Plan != nil {
		s.Plan, s.Fresh, s.Approved = e.Plan, false, ""
		s.InheritsCode = s.InheritsCode || s.Best != nil
		s.Work = slices.Repeat([]Work{{Limit: Rounds}}, len(e.Plan.Steps))
		s.lapse(func(d evidence.Decision) bool { return d.Kind == evidence.Defer || d.Kind == evidence.Block })
	}
	if e.Frozen != nil {
		s.freeze(*e.Frozen)
	}
}

func (s *fold) revise(next Revision) {
	old := s.Contract
	s.Revision = next
	unblocked := slices.ContainsFunc(old.Criteria, func(was specs.Criterion) bool {
		now, _ := next.Contract.Criterion(was.ID)
		return was.Blocked != "" && now.Blocked == ""
	})
	if old.Hash == next.Contract.Hash && !unblocked {
		return
	}
	for _, criterion := range old.Criteria {
		if _, kept := next.Contract.Criterion(criterion.ID); !kept {
			s.Retired = append(slices.Clip(s.Retired), criterion.ID)
		}
	}
	reworded := func(id string) bool {
		was, _ := old.Criterion(id)
		now, _ := next.Contract.Criterion(id)
		return was.Text != now.Text
	}
	s.lapse(func(d evidence.Decision) bool {
		return (d.Kind == evidence.Accept || d.Kind == evidence.DropTest) && reworded(d.Subject)
	})
	s.Frozen.Checks = slices.DeleteFunc(slices.Clone(s.Frozen.Checks), func(c evidence.Check) bool { return reworded(c.Criterion) })
	s.Opinions = slices.DeleteFunc(slices.Clone(s.Opinions), func(o evidence.Opinion) bool {
		_, isCriterion := old.Criterion(o.Criterion)
		return !isCriterion || reworded(o.Criterion)
	})
	s.Plan, s.Work, s.Fresh = nil, nil, false
}

func (s *fold) lapse(when func(evidence.Decision) bool) {
	s.Decisions = slices.Clone(s.Decisions)
	for i, d := range s.Decisions {
		s.Decisions[i].Lapsed = d.Lapsed || when(d)
	}
}

func (s *fold) freeze(frozen Frozen) {
	s.Frozen, s.Fresh, s.Redo = frozen, true, nil
	s.Own = slices.Concat(s.Own, frozen.Replaced)
	for _, check := range frozen.Checks {
		if check.HasTest() && !slices.Contains(s.Own, check.File) {
			s.Own = append(s.Own, check.File)
		}
		if test := (evidence.TestID{File: check.File, Name: check.Test}); check.HasTest() && !slices.Contains(s.Placed, test) {
			s.Placed = append(slices.Clip(s.Placed), test)
		}
	}
	s.measureAgain()
}

// measureAgain queues the delivered code for a new trial.
func (s *fold) measureAgain() {
	if s.Pending == nil && s.Best != nil {
		s.Pending = &Attempt{Commit: s.Best.Commit, By: ByAssay}
	}
}

// advance applies code and its judgement.
func (s *fold) advance(e Event) {
	if e.Round != nil {
		s.spend(*e.Round)
	}
	if e.Rebased != nil {
		s.rebase(*e.Rebased)
	}
	if e.Attempt != nil {
		s.Pending, s.Head = e.Attempt, e.Attempt.Commit
		s.InheritsCode = s.InheritsCode || e.Attempt.By == ByPerson
	}
	if e.Trial != nil && s.Untried() != nil {
		s.keepBetter(*e.Trial)
	}
	if e.Review != nil {
		s.Work[e.Review.Step].ReviewedFor = s.codeOf(e.Review.Step)
		s.Opinions = slices.Concat(s.withoutOpinions(s.UnderReview(e.Review.Step)), e.Review.Opinions)
	}
	if e.Delivery != nil {
		s.Delivery, s.Head = *e.Delivery, e.Delivery.Commit
	}
}

func (s *fold) withoutOpinions(criteria []string) []evidence.Opinion {
	return slices.DeleteFunc(slices.Clone(s.Opinions), func(o evidence.Opinion) bool { return slices.Contains(criteria, o.Criterion) })
}

func (s *fold) spend(round Round) {
	work := &s.Work[round.Step]
	work.Rounds++
	work.Candidates += round.Candidates
	work.RoundRequested, work.Problem, work.Lacked, work.Outdated = false, round.Problem, round.Lacked, round.Outdated
	answers := map[string][]string{}
	maps.Copy(answers, s.Answers)
	for id, more := range round.Answers {
		answers[id] = slices.Concat(answers[id], more)
	}
	s.Answers = answers
}

func (s *fold) rebase(r Rebased) {
	if s.Merging != nil {
		merging := *s.Merging
		merging.Rebased = &r
		s.Merging = &merging
	}
	if r.Onto != "" && r.Onto != s.Start {
		s.Start, s.Baseline, s.Fresh, s.Own, s.Placed = r.Onto, nil, false, nil, nil
	}
	// A rebase takes in a person's untried edits, and the implementer may have settled its conflicts.
	rewritten := s.Pending != nil && s.Pending.By != ByAssay || len(s.Stages) > 0 && s.Stages[len(s.Stages)-1].Usage.Calls > 0
	for i := range s.Work {
		if s.Work[i].Tip = nil; rewritten {
			s.Work[i].ReviewedFor = ""
		}
	}
}
