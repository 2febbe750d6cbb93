package llm

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"
)

const (
	// defaultMaxTokens caps a call that names no cap: uncapped output can run for hours.
	defaultMaxTokens = 4096
	// maxReplyBytes ends the stream of a server that ignores the cap.
	maxReplyBytes = 1 << 20
)

// errEnough ends a stream from this side.
var errEnough = errors.New("enough")

// piece is one event of a stream, whichever protocol carried it.
type piece struct {
	text, thinking string
	// call is a whole tool call or, with no name, more of the last one's arguments.
	call struct{ name, arguments string }
	// reason is set once the server has ended the reply: "stop" or "length" if all went well.
	reason                     string
	promptTokens, outputTokens int
}

// source opens a stream and hands over its pieces until it ends or take returns an error.
type source func(ctx context.Context, take func(piece) error) error

func (r Request) maxTokens() int {
	return cmp.Or(max(r.MaxTokens, 0), defaultMaxTokens)
}

func (r Request) report(p Progress) {
	if r.Watch != nil {
		r.Watch(p)
	}
}

// stream makes one call. Beside an error, the reply holds what had arrived.
func (l *link) stream(ctx context.Context, request Request, open source) (Reply, error) {
	ctx, cancel := context.WithCancelCause(context.WithValue(ctx, roleKey{}, request.Role))
	defer cancel(nil)
	watchdog := func(doing string, limit time.Duration) *time.Timer {
		return time.AfterFunc(limit, func() { cancel(l.stalled(doing, limit)) })
	}
	timer := watchdog("reading a prompt", l.Limits.FirstToken)
	defer func() { timer.Stop() }()

	began := time.Now()
	request.report(Progress{Phase: Reading})
	got := collector{request: request}
	err := open(ctx, func(p piece) error {
		if p == (piece{}) {
			return nil
		}
		timer.Stop()
		err := got.take(p)
		timer = watchdog("writing a reply", l.Limits.Silence)
		return err
	})
	for i, call := range got.calls {
		got.calls[i].Arguments = restore(call.Arguments)
	}
	reply := Reply{Text: got.text(), Calls: got.calls, Capped: got.reason == "length", OutputTokens: got.outputTokens, Took: time.Since(began)}
	_, refused := errors.AsType[*refusal](err)
	_, silent := errors.AsType[*noAnswer](err)
	if !refused && !silent {
		reply.PromptTokens = l.gauge.promptTokens(request, got.promptTokens)
	}
	switch {
	case errors.Is(err, errEnough), err == nil && (got.reason == "stop" || reply.Capped):
		return reply, nil
	case len(request.Tools) > 0 && ctx.Err() == nil && err != nil && strings.Contains(strings.ToLower(err.Error()), "tool"):
		return reply, fail(ErrTools, "%q could not use tools: %s", request.Model.Name, l.quote(err.Error()))
	case refused || silent || ctx.Err() != nil:
		return reply, l.explain(ctx, err, request.Model.Name)
	}
	cause := cmp.Or(got.reason, "the stream ended")
	if err != nil {
		cause = err.Error()
	}
	return reply, fail(ErrCut, "the reply of %q stopped after %d tokens (%s); try again, and if it recurs look at the server's log",
		request.Model.Name, reply.OutputTokens, l.quote(cause))
}

// collector adds up the pieces of one reply.
type collector struct {
	request                    Request
	raw                        strings.Builder
	calls                      []ToolCall
	first                      time.Time
	reason                     string
	promptTokens, outputTokens int
}

func (c *collector) take(p piece) error {
	c.raw.WriteString(p.text)
	if p.call.name != "" {
		c.calls = append(c.calls, ToolCall{Name: p.call.name})
	}
	if last := len(c.calls) - 1; last >= 0 {
		c.calls[last].Arguments += p.call.arguments
	}
	wrote := p.text != "" || p.thinking != "" || p.call.arguments != ""
	if wrote {
		c.outputTokens++
		c.report()
	}
	c.reason = cmp.Or(p.reason, c.reason)
	c.promptTokens = cmp.Or(p.promptTokens, c.promptTokens)
	c.outputTokens = cmp.Or(p.outputTokens, c.outputTokens)
	switch {
	case c.raw.Len() > maxReplyBytes:
		c.reason = "length"
		return errEnough
	case p.text != "" && c.request.Complete != nil && c.request.Complete(c.text()):
		return errEnough
	}
	return nil
}

func (c *collector) report() {
	progress := Progress{Phase: Writing, Text: c.text(), Tokens: c.outputTokens}
	if c.first.IsZero() {
		c.first = time.Now()
	} else if seconds := time.Since(c.first).Seconds(); seconds > 0 {
		progress.TokensPerSecond = float64(c.outputTokens-1) / seconds
	}
	c.request.report(progress)
}

// text drops the block of thinking that some servers leave at a reply's start.
func (c *collector) text() string {
	text := c.raw.String()
	if thought, ok := strings.CutPrefix(strings.TrimLeft(text, " \n"), "<think>"); ok {
		_, answer, _ := strings.Cut(thought, "</think>")
		text = strings.TrimLeft(answer, "\n")
	}
	return restore(text)
}
