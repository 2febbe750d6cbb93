package run

import (
	"slices"

	"assay/pipeline/evidence"
)

// obey changes the state for a command that was allowed.
func (s *fold) obey(c Command) {
	stop := s.Stop
	s.Stop = nil
	if c.Kind == Resume {
		return
	}
	s.Turn++
	s.Merging = nil
	switch c.Kind {
	case Retry:
		s.reopen(c, 1)
	case Escalate:
		s.escalate(c)
	case Approve:
		s.approve(stop, c.Subject)
	case Recheck:
		s.doubt()
	case EditTest, DropTest:
		s.changeTest(c)
	case Accept:
		s.decide(evidence.Accept, c.Subject, c.Text)
		s.lapse(func(d evidence.Decision) bool { return d.Kind == evidence.Defer && d.Subject == c.Subject })
		s.measureAgain()
	case Waive:
		s.decide(evidence.Waive, c.Subject, c.Text)
	case Amend:
		s.decide(evidence.Amend, s.Contract.Hash, c.Text)
	case Merge:
		table := s.Table()
		s.Merging = &Merging{Verified: table.Verified()}
		for _, f := range table.Errors() {
			s.Merging.Errors = append(s.Merging.Errors, f.ID)
		}
	}
}

func (s *fold) decide(kind evidence.DecisionKind, subject, why string) {
	s.Decisions = append(slices.Clip(s.Decisions), evidence.Decision{Kind: kind, Subject: subject, Why: why, ByPerson: true})
}

// tweak gives the last step, which may change every planned file, a follow-up to apply.
func (s *fold) tweak(request string) {
	if last := len(s.Work) - 1; last >= 0 {
		s.Tweak, s.Work[last].Limit = request, s.Work[last].Rounds+Rounds
	}
}

// reopen buys more rounds for the steps that fail, and another try at tests that were unusable.
func (s *fold) reopen(c Command, rounds int) {
	s.Retries++
	s.Hint = c.Text
	chosen := func(id string) bool { return c.Subject == "" || id == c.Subject }
	s.lapse(func(d evidence.Decision) bool {
		return d.Kind == evidence.Block && chosen(d.Subject) || d.Kind == evidence.Defer && d.Subject == c.Subject
	})
	table := s.Table()
	s.Redo = map[string]string{}
	for _, row := range table.Rows {
		id := row.Criterion.ID
		check, written := s.ModelTest(id)
		replace := !check.IsUsable() || row.Cause == evidence.CauseTest || c.Kind == Escalate
		if written && replace && chosen(id) && row.Status != evidence.Verified && !s.personOwns(id) {
			s.Redo[id], s.Fresh = "", false
		}
	}
	for i := range s.Work {
		if c.Subject == "" || slices.Contains(s.Plan.Due(i), c.Subject) {
			s.Work[i].Outdated = nil
		}
		open := slices.ContainsFunc(s.Plan.Due(i), func(id string) bool {
			row, _ := table.Row(id)
			return chosen(id) && row.Status != evidence.Verified && row.Status != evidence.Deferred
		})
		if open || c.Subject == "" && !(steps{s.State, table}).settled(i) {
			s.Work[i].Limit = max(s.Work[i].Limit, s.Work[i].Rounds+rounds)
			s.Work[i].RoundRequested = c.Text != "" || c.Kind == Escalate
		}
	}
}

func (s *fold) personOwns(criterion string) bool {
	return slices.Contains(s.Decided(evidence.EditTest), criterion) || slices.Contains(s.Decided(evidence.DropTest), criterion)
}

// escalate moves to a stronger model, which also plans afresh when nothing came of the old plan.
func (s *fold) escalate(c Command) {
	if c.Model == "" {
		return
	}
	s.Model = c.Model
	s.Rung++
	s.reopen(c, Rounds)
	if len(s.Table().Verified()) == 0 && c.Subject == "" {
		s.Plan, s.Work = nil, nil
	}
}

// changeTest leaves the check without an ID, so that it is frozen and run on the base again.
func (s *fold) changeTest(c Command) {
	s.Frozen.Checks = slices.Clone(s.Frozen.Checks)
	for i, check := range s.Frozen.Checks {
		if check.Criterion != c.Subject || check.Origin != evidence.FromModel {
			continue
		}
		check.ID, check.Base, check.Final, check.Source = "", nil, true, c.Text
		if c.Kind == DropTest {
			check.Kind, check.Source, check.Unusable = evidence.Unusable, "", "its test was dropped"
			s.decide(evidence.DropTest, c.Subject, c.Text)
		} else {
			s.decide(evidence.EditTest, c.Subject, check.File)
		}
		s.Frozen.Checks[i] = check
	}
	s.Fresh = false
}
