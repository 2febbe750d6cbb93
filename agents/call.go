package agents

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"assay/agents/llm"
)

// question is one thing asked of a role.
type question struct {
	role     role
	parts    []part
	schema   json.RawMessage
	tools    []llm.Tool
	prefill  string
	stop     []string
	complete func(text string) bool
	// replyTokens caps the reply. Up to a third of the window is kept free for it.
	replyTokens int
	temperature float64
	// sample tells repeated askings of one question apart.
	sample int
	tries  int
}

const (
	retryWarmth  = 0.3
	seedsPerSeat = 1009
	triesWhenCut = 3
)

// ask puts a question until read accepts a reply. A refusal is the next turn of
// the conversation, so the server reads nothing twice.
func ask[T any](ctx context.Context, seat Seat, q question, read func(llm.Reply) (T, error)) (T, error) {
	var none T
	q.tries = max(min(q.tries, BudgetFor(seat.Model).Turns), 1)
	q, unread := q.withLookUps(seat.Model)
	request, err := q.request(seat)
	if err != nil {
		return none, fmt.Errorf("ask the %s: %w", q.role.name, err)
	}
	var refusal error
	for range q.tries {
		var answer llm.Reply
		if request, answer, err = chatAndLookUp(ctx, seat, request, unread); err != nil {
			return none, fmt.Errorf("ask the %s: %w", q.role.name, err)
		}
		var value T
		if value, refusal = read(answer); refusal == nil || errors.Is(refusal, ErrCannot) {
			return value, refusal
		}
		if answer.Capped {
			refusal = fmt.Errorf("%s: %w", whyCapped(answer), refusal)
		}
		request = withRefusal(request, answer, refusal)
		request.Seed++
		request.Temperature += retryWarmth
	}
	return none, fmt.Errorf("%w from the %s: %w", ErrUnusable, q.role.name, refusal)
}

// withRefusal adds a turn to a request. Where the window lacks room for the
// refused reply, or that ran away, only the reason is kept.
func withRefusal(request llm.Request, answer llm.Reply, refusal error) llm.Request {
	turn := llm.Turn{
		Text:   request.Prefill + answer.Text,
		Answer: "That reply was refused. Send it again without this fault:\n" + clip(refusal.Error(), (retryTokens-32)*bytesPerToken),
	}
	if answer.Capped || llm.EstimateTokens(request.Text()+turn.Text+turn.Answer)+request.MaxTokens+turnTokens > window(request.Model) {
		request.Turns, turn.Text = nil, "(My reply is left out.)"
	}
	request.Turns = append(slices.Clip(request.Turns), turn)
	return request
}

// chat gets a whole reply. One that was still making progress at its cap gets a larger cap,
// unless code began it: those are kept short on purpose.
func chat(ctx context.Context, seat Seat, request llm.Request) (llm.Reply, error) {
	const leastGrowth = 1024
	answer, err := draw(ctx, seat, request)
	for range BudgetFor(seat.Model).Growths {
		larger := min(request.MaxTokens+max(request.MaxTokens, leastGrowth), free(request))
		if err != nil || !answer.Capped || answer.Looped || request.Prefill != "" || larger <= request.MaxTokens && answer.Thinking == "" {
			break
		}
		request.MaxTokens = max(larger, request.MaxTokens)
		answer, err = draw(ctx, seat, request)
	}
	return answer, err
}

// free is how many tokens of the window a request leaves for the reply.
func free(request llm.Request) int {
	return window(request.Model) - llm.EstimateTokens(request.Text()) - turnTokens*(len(request.Turns)+1)
}

// draw asks again when a stream is cut, as some servers do to a model that repeats itself.
func draw(ctx context.Context, seat Seat, request llm.Request) (answer llm.Reply, err error) {
	for range triesWhenCut {
		if answer, err = seat.Chat.Chat(ctx, request); !errors.Is(err, llm.ErrCut) {
			break
		}
		request.Seed += seedsPerSeat / 2
		request.Temperature += retryWarmth
	}
	return answer, err
}

// whyCapped says why a reply has no end, or gives "".
func whyCapped(answer llm.Reply) string {
	switch {
	case answer.Looped:
		return "it repeated the same lines again and again"
	case answer.Capped && answer.Text == "" && answer.Thinking != "":
		return fmt.Sprintf("it thought for %d tokens and gave no answer", answer.OutputTokens)
	case answer.Capped:
		return fmt.Sprintf("it ran past its limit, at %d tokens", answer.OutputTokens)
	}
	return ""
}

func (q question) request(seat Seat) (llm.Request, error) {
	kept := q.replyTokens
	if seat.Model.Thinks {
		kept += llm.ThinkingTokens
	}
	if !seat.Model.Continues {
		q.prefill, q.stop = "", nil
	}
	room := window(seat.Model) - turnTokens - llm.EstimateTokens(llm.Request{System: system, Tools: q.tools, Prefill: q.prefill}.Text())
	if q.tries > 1 {
		room -= retryTokens
	}
	user, err := compose(q.parts, q.role.grant, room-min(kept, window(seat.Model)/3))
	return llm.Request{
		Role: q.role.name, Model: seat.Model, System: system, User: user,
		Prefill: q.prefill, Schema: q.schema, Tools: q.tools, Stop: q.stop, Complete: q.complete,
		MaxTokens:   min(q.replyTokens, room-llm.EstimateTokens(user)),
		Temperature: q.temperature,
		Seed:        seat.Seed*seedsPerSeat + q.sample*q.tries,
	}, err
}
