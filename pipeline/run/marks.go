package run

import (
	"fmt"
	"slices"

	"assay/pipeline/evidence"
)

// Phase is how far the work on one row has come, between trials. It is no evidence.
type Phase string

// The phases. A row is Red or Green by the implementer's latest edit, and Waiting once its check has failed on the base.
const (
	Writing Phase = "writing"
	Written Phase = "written"
	Waiting Phase = "waiting"
	Red     Phase = "red"
	Green   Phase = "green"
)

// Mark is a row's phase. While it is Writing, its test is the Nth of about Of.
type Mark struct {
	Criterion string `json:"criterion"`
	Phase     Phase  `json:"phase"`
	Nth       int    `json:"nth,omitempty"`
	Of        int    `json:"of,omitempty"`
}

func (m Mark) String() string {
	if m.Phase == Writing {
		return fmt.Sprintf("writing its test, %d of %d", m.Nth, m.Of)
	}
	return map[Phase]string{
		Written: "its test is written", Waiting: "red until it is built", Red: "red on the latest edit", Green: "green on the latest edit",
	}[m.Phase]
}

// mark keeps the latest mark of each row, until checks or a trial have more to say.
func (a *Activity) mark(e Event) {
	if e.Frozen != nil || e.Trial != nil || e.Stop != nil || e.Command != nil {
		a.Marks = nil
	}
	for _, next := range e.Marks {
		a.Marks = slices.DeleteFunc(slices.Clone(a.Marks), func(m Mark) bool { return m.Criterion == next.Criterion })
		for i := range a.Marks {
			if a.Marks[i].Phase == Writing {
				a.Marks[i] = Mark{Criterion: a.Marks[i].Criterion, Phase: Written}
			}
		}
		a.Marks = append(a.Marks, next)
	}
}

// MarkOf says how the work on a row stands. It has no Phase when the row itself says all.
func (s State) MarkOf(row evidence.Row) Mark {
	if i := slices.IndexFunc(s.Marks, func(m Mark) bool { return m.Criterion == row.Criterion.ID }); i >= 0 && s.Live {
		return s.Marks[i]
	}
	if row.Pending && slices.ContainsFunc(row.Proofs, func(p evidence.Proof) bool { return p.Check.WasRed() }) {
		return Mark{Criterion: row.Criterion.ID, Phase: Waiting}
	}
	return Mark{}
}
