package agents

import (
	"context"
	"errors"
	"slices"

	"assay/agents/llm"
)

// steered is a reply that is written in parts, each begun by code. The first error ends it.
type steered struct {
	ctx      context.Context
	seat     Seat
	question question
	err      error
}

// stretch is what one part of a steered reply may be.
type stretch struct {
	lead   string
	tokens int
	warmth float64
	stop   []string
	// complete ends the part early, as a closing fence does in any case.
	complete func(text string) bool
}

func (s *steered) next(p stretch) (text string) {
	if s.err != nil {
		return ""
	}
	q := &s.question
	q.prefill, q.replyTokens, q.temperature, q.stop, q.complete = q.prefill+p.lead, p.tokens, p.warmth, append(p.stop, "\n```"), p.complete
	text, s.err = ask(s.ctx, s.seat, *q, func(answer llm.Reply) (string, error) {
		if answer.Capped && !slices.Contains(p.stop, "\n") {
			return "", errors.New("the code stops half way")
		}
		return answer.Text, nil
	})
	return text
}

// say takes some text as the model's own.
func (s *steered) say(text string) { s.question.prefill += text }
