package run

import (
	"slices"

	"assay/pipeline/evidence"
)

// Untried is the pending attempt or, with none, the best if its trial left the suites for later.
func (s State) Untried() *Attempt {
	if s.Pending == nil && s.Best != nil && s.Best.Trial.LeftSuites() {
		return &Attempt{Commit: s.Best.Commit, By: ByAssay}
	}
	return s.Pending
}

// keepBetter records the trial of the pending attempt, and keeps the better of it
// and the best so far. A person's work is always kept.
func (s *fold) keepBetter(trial evidence.Trial) {
	if s.Baseline != nil && s.Baseline.Reused && evidence.AnyFails(trial.Gates) {
		s.doubtBase()
	}
	attempt := *s.Untried()
	attempt.Trial, attempt.Commit = &trial, trial.Commit
	s.Pending, s.Head = nil, trial.Commit
	if attempt.By == ByImplementer && attempt.Step < len(s.Work) {
		s.Work[attempt.Step].Tip = &attempt
	}
	contested := attempt.By == ByImplementer || attempt.By == ByDocumenter
	if contested && s.Best != nil && s.beats(*s.Best.Trial, trial) {
		return
	}
	if attempt.By == ByImplementer || attempt.By == ByPerson {
		s.codeChanged(attempt)
	}
	if !contested {
		for i := range s.Work {
			s.Work[i].Tip = nil
		}
	}
	s.Best, s.Delivery = &attempt, Delivery{trial.Commit, trial.Tree}
}

// codeChanged lets go of every opinion on code that is no longer there.
func (s *fold) codeChanged(attempt Attempt) {
	touched := func(string) bool { return true }
	s.Code = attempt.Commit
	if attempt.By == ByImplementer && attempt.Step < len(s.Work) {
		files, beyond := s.Files(attempt.Step, attempt.Round > 1), attempt.Trial.Beyond(*s.Plan)
		touched = func(id string) bool {
			return len(beyond) > 0 || slices.ContainsFunc(s.Plan.FilesOf(id), func(f string) bool { return slices.Contains(files, f) })
		}
		s.Work[attempt.Step].Code = s.Code
		s.Opinions = s.withoutOpinions(s.UnderReview(attempt.Step))
	} else {
		for i := range s.Work {
			s.Work[i].Code = s.Code
		}
		s.Opinions = nil
	}
	s.lapse(func(d evidence.Decision) bool { return d.Kind == evidence.Accept && touched(d.Subject) })
	s.Tweak = ""
}

// judge reconciles a trial as if it were delivered, on measurements alone.
func (s State) judge(trial evidence.Trial) evidence.Table {
	d := s.dossier()
	d.Trial, d.Tree, d.Opinions, d.Findings = &trial, trial.Tree, nil, nil
	return evidence.Reconcile(d)
}

// beats does not count verified rows for a trial that ran no suite, which might have taken them away.
func (s *fold) beats(best, other evidence.Trial) bool {
	ours, theirs := s.score(best), s.score(other)
	if best.LeftSuites() {
		ours.Verified = theirs.Verified
	}
	return ours.Beats(theirs)
}

func (s *fold) score(trial evidence.Trial) evidence.Score {
	table, current := s.judge(trial), evidence.Results{}
	for _, check := range s.Frozen.Checks {
		current[check.ID] = trial.Checks[check.ID]
	}
	score := evidence.ScoreOf(current, table.Errors())
	score.Verified = len(table.Verified())
	if s.Plan != nil {
		score.Planned = len(trial.Changed) - len(trial.Beyond(*s.Plan))
	}
	return score
}
