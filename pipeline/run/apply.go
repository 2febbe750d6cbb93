package run

import (
	"maps"
	"slices"

	"assay/pipeline/evidence"
	"assay/specs"
)

// Apply returns the state after an event.
func Apply(s State, e Event) State {
	s.Updated = e.At
	if e.Started != nil {
		s.Origin, s.Created, s.Head = *e.Started, e.At, e.Started.Start
	}
	s.track(e)
	if e.Call != nil || e.Log != nil || e.Began != nil {
		return s
	}
	s.Work = slices.Clone(s.Work)
	deferred := s.Decided(evidence.Defer)
	if e.Command != nil {
		s.obey(*e.Command)
		if e.Command.Kind == Amend && e.Revision == nil {
			s.tweak(e.Command.Text)
		}
	}
	for _, edit := range e.TestEdits {
		s.changeTest(edit)
	}
	s.prepare(e)
	s.Decisions = slices.Concat(s.Decisions, e.Decisions)
	// A trial leaves out the checks of what is deferred.
	if s.Verify == "" && !slices.Equal(deferred, s.Decided(evidence.Defer)) {
		s.measureAgain()
	}
	s.advance(e)
	if e.Stop != nil {
		s.Stop = e.Stop
		if e.Stop.Kind != Interrupted && e.Stop.Kind != Broken {
			s.Merging = nil
		}
	}
	return s
}

// track keeps the record of stages, calls and logs.
func (s *State) track(e Event) {
	if e.Began != nil {
		s.Stages = append(slices.Clip(s.Stages), StageRun{Action: e.Began.Action, At: e.At})
	}
	if last := len(s.Stages) - 1; last >= 0 && s.Stages[last].Ending == nil && e.Command == nil && s.Stop == nil {
		s.Stages = slices.Clone(s.Stages)
		stage := &s.Stages[last]
		stage.Took, stage.Ending = e.At.Sub(stage.At), e.Ended
		if e.Call != nil {
			stage.Usage = stage.Usage.plus(*e.Call)
		}
	}
	if e.Ended != nil {
		s.Turn++
		s.Documented = s.Documented || len(s.Stages) > 0 && s.Stages[len(s.Stages)-1].Stage == StageDocument
	}
	if e.Call != nil {
		s.Calls = append(slices.Clip(s.Calls), *e.Call)
	}
	if e.Log != nil {
		others := slices.DeleteFunc(slices.Clone(s.Logs), func(l Log) bool { return l.Path == e.Log.Path })
		s.Logs = append(others, *e.Log)
	}
}

// prepare applies what comes before code: contract, base, plan and checks.
func (s *State) prepare(e Event) {
	if e.Revision != nil {
		s.revise(*e.Revision)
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
		s.Baseline = e.Baseline
		if s.Head == s.Start {
			s.Head = e.Baseline.Commit
		}
	}
	if e.Plan != nil {
		s.Plan, s.Fresh, s.Approved = e.Plan, false, ""
		s.Unbound = s.Unbound || s.Best != nil
		s.Work = slices.Repeat([]Work{{Limit: Rounds}}, len(e.Plan.Steps))
		s.lapse(func(d evidence.Decision) bool { return d.Kind == evidence.Defer || d.Kind == evidence.Block })
	}
	if e.Frozen != nil {
		s.freeze(*e.Frozen)
	}
}

func (s *State) revise(next Revision) {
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
	s.Opinions = slices.DeleteFunc(slices.Clone(s.Opinions), func(o evidence.Opinion) bool { return reworded(o.Criterion) })
	s.Plan, s.Work, s.Fresh, s.Documented = nil, nil, false, false
}

func (s *State) lapse(when func(evidence.Decision) bool) {
	s.Decisions = slices.Clone(s.Decisions)
	for i, d := range s.Decisions {
		s.Decisions[i].Lapsed = d.Lapsed || when(d)
	}
}

func (s *State) freeze(frozen Frozen) {
	s.Frozen, s.Fresh, s.Redo = frozen, true, nil
	s.Own = slices.Clone(s.Own)
	for _, check := range frozen.Checks {
		if check.File != "" && !slices.Contains(s.Own, check.File) {
			s.Own = append(s.Own, check.File)
		}
	}
	s.measureAgain()
}

// measureAgain queues the delivered code for a new trial.
func (s *State) measureAgain() {
	switch {
	case s.Pending != nil:
	case s.Verify != "":
		s.Pending = &Attempt{Commit: s.Verify, By: ByAssay}
	case s.Best != nil:
		s.Pending = &Attempt{Commit: s.Best.Commit, By: ByAssay}
	}
}

// advance applies code and its judgement.
func (s *State) advance(e Event) {
	if e.Round != nil {
		s.spend(*e.Round)
	}
	if e.Rebased != nil {
		s.rebase(*e.Rebased)
	}
	if e.Attempt != nil {
		s.Pending, s.Head = e.Attempt, e.Attempt.Commit
		s.Unbound = s.Unbound || e.Attempt.By == ByPerson
	}
	if e.Trial != nil && s.Pending != nil {
		s.weigh(*e.Trial)
	}
	if e.Review != nil {
		s.Work[e.Review.Step].Reviewed = true
		s.Opinions = slices.Concat(s.withoutOpinions(s.Plan.Due(e.Review.Step)), e.Review.Opinions)
	}
	if e.Delivery != nil {
		s.Delivery, s.Head = *e.Delivery, e.Delivery.Commit
	}
}

func (s State) withoutOpinions(criteria []string) []evidence.Opinion {
	return slices.DeleteFunc(slices.Clone(s.Opinions), func(o evidence.Opinion) bool { return slices.Contains(criteria, o.Criterion) })
}

func (s *State) spend(round Round) {
	work := &s.Work[round.Step]
	work.Rounds++
	work.Candidates += round.Candidates
	work.Owed, work.Problem = false, round.Problem
	answers := map[string][]string{}
	maps.Copy(answers, s.Answers)
	for id, more := range round.Answers {
		answers[id] = slices.Concat(answers[id], more)
	}
	s.Answers = answers
}

func (s *State) rebase(r Rebased) {
	if s.Merging != nil {
		merging := *s.Merging
		merging.Rebased = &r
		s.Merging = &merging
	}
	if r.Onto != "" && r.Onto != s.Start {
		s.Start, s.Baseline, s.Fresh, s.Own = r.Onto, nil, false, nil
	}
	for i := range s.Work {
		s.Work[i].Tip = nil
	}
}

// Files lists what a step may change: its own files at first, and in a fix all
// that were planned so far, since the fault may lie in earlier groundwork.
func (s State) Files(step int, fixing bool) []string {
	if !fixing {
		return s.Plan.Steps[step].Files
	}
	return specs.Plan{Steps: s.Plan.Steps[:step+1]}.Files()
}
