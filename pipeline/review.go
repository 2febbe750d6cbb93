package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/run"
)

// review asks for the reviewer's opinion of a step. With none, nothing is lowered.
func (w *worker) review() (run.Event, error) {
	state, step := w.state(), w.action.Step
	event := run.Event{Review: &run.Review{Step: step}, Ended: &run.Ending{}}
	seat, brief, diff, err := w.showChange("reviewer", state.Best.Trial.Changed)
	if err != nil {
		return event, err
	}
	if diff == "" {
		event.Ended.Fallback = "no review: the best attempt has no code for this step"
		return event, nil
	}
	opinions, err := w.team.Review(w.ctx, seat, brief, state.UnderReview(step), diff)
	if errors.Is(err, agents.ErrUnusable) {
		event.Ended.Fallback = "no usable review: " + err.Error()
		return event, nil
	}
	event.Review.Opinions = opinions
	objections := len(slices.DeleteFunc(slices.Clone(opinions), func(o evidence.Opinion) bool { return o.Met }))
	event.Ended = &run.Ending{Failed: objections > 0, Note: fmt.Sprintf("opinion: %d met, %d not", len(opinions)-objections, objections)}
	return event, err
}

// showChange seats a role before the delivered code, and its diff in some files.
func (w *worker) showChange(role string, files []string) (seat agents.Seat, brief agents.Brief, diff string, err error) {
	state := w.state()
	if seat, err = w.seat(role); err != nil {
		return seat, brief, "", err
	}
	if brief, err = w.brief(state.Delivery.Commit); err != nil {
		return seat, brief, "", err
	}
	files = slices.DeleteFunc(slices.Clone(files), lang.IsSecret)
	if len(files) > 0 {
		diff, err = w.repo.Diff(w.ctx, state.Base(), state.Delivery.Commit, files...)
	}
	return seat, brief, diff, err
}
