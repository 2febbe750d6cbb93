package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

// review asks for the reviewer's opinion of a step. With none, nothing is lowered.
func review(c *cast, step int) (run.Event, error) {
	state := c.journal.State()
	event := run.Event{Review: &run.Review{Step: step}, Ended: &run.Ending{}}
	seat, brief, diff, err := c.showChange("reviewer", state.Best.Trial.Changed)
	if err != nil {
		return event, err
	}
	if diff == "" {
		event.Ended.Fallback = "no review: the best attempt has no code for this step"
		return event, nil
	}
	opinions, err := c.team.Review(c.ctx, seat, brief, state.UnderReview(step), diff)
	if errors.Is(err, agents.ErrUnusable) {
		event.Ended.Fallback = "no usable review: " + err.Error()
		return event, nil
	}
	event.Review.Opinions = opinions
	objections := len(slices.DeleteFunc(slices.Clone(opinions), func(o evidence.Opinion) bool { return o.Met }))
	event.Ended = &run.Ending{Failed: objections > 0, Note: fmt.Sprintf("opinion: %d met, %d not", len(opinions)-objections, objections)}
	return event, err
}
