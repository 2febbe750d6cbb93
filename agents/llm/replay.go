package llm

import (
	"context"
	"errors"
	"sync"
)

// ErrReplayEnded is a call for which a recording has no reply left.
var ErrReplayEnded = errors.New("the recording has ended")

// Recording is what one model replied during a run.
type Recording struct {
	Model Model      `json:"model"`
	Calls []Recorded `json:"calls"`
}

// Recorded is one reply, and the role that got it.
type Recorded struct {
	Role  string `json:"role"`
	Reply Reply  `json:"reply"`
}

// Replay is a Server that gives each role its recorded replies, in order and
// at once. It is safe for concurrent use.
type Replay struct {
	model Model
	mu    sync.Mutex
	left  map[string][]Reply
}

// NewReplay starts a recording from its beginning.
func NewReplay(r Recording) *Replay {
	left := map[string][]Reply{}
	for _, call := range r.Calls {
		left[call.Role] = append(left[call.Role], call.Reply)
	}
	return &Replay{model: r.Model, left: left}
}

// Chat implements Chatter.
func (r *Replay) Chat(ctx context.Context, request Request) (Reply, error) {
	if err := ctx.Err(); err != nil {
		return Reply{}, err
	}
	reply, ok := r.next(request.Role)
	if !ok {
		return Reply{}, fail(ErrReplayEnded, "the recording has no more replies for the %s, so this run has gone another way; run it on a model instead", request.Role)
	}
	request.report(Progress{Phase: Writing, Text: reply.Text, Thinking: reply.Thinking, Tokens: reply.OutputTokens})
	return reply, nil
}

func (r *Replay) next(role string) (Reply, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	replies := r.left[role]
	if len(replies) == 0 {
		return Reply{}, false
	}
	r.left[role] = replies[1:]
	return replies[0], true
}

// Models implements Server.
func (r *Replay) Models(context.Context) ([]Model, error) { return []Model{r.model}, nil }

// Describe implements Server. Every name means the recorded model.
func (r *Replay) Describe(context.Context, string) (Model, error) { return r.model, nil }

// Load implements Server.
func (r *Replay) Load(context.Context, Model) error { return nil }
