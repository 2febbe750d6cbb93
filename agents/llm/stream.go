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
	// linger is how long a stream is still read once it has given enough. If a client hangs up
	// between two pieces that come together, Ollama blocks on the second, and answers nobody again.
	linger = 15 * time.Millisecond
)

// piece is one event of a stream, whichever protocol carried it.
type piece struct {
	text, thinking string
	// call is a whole tool call or, with no name, more of the last one's arguments.
	call struct{ name, arguments string }
	// reason is set once the server has ended the reply: "stop" or "length" if all went well.
	reason                     string
	promptTokens, outputTokens int
}

// source opens a stream and hands over its pieces until it or the context ends.
type source func(ctx context.Context, request Request, take func(piece)) error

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
	got := collector{request: request, prompt: request.Text()}
	enough := false
	err := open(ctx, request, func(p piece) {
		if p == (piece{}) || enough {
			return
		}
		timer.Stop()
		if enough = got.take(p); enough {
			timer = time.AfterFunc(linger, func() { cancel(nil) })
		} else {
			timer = watchdog("writing a reply", l.Limits.Silence)
		}
	})
	for i, call := range got.calls {
		got.calls[i].Arguments = restore(call.Arguments)
	}
	reply := Reply{
		Text: got.text, Thinking: got.thinking, Calls: got.calls, Capped: got.reason == "length" || got.looped, Looped: got.looped,
		OutputTokens: got.outputTokens, Took: time.Since(began),
	}
	_, refused := errors.AsType[*refusal](err)
	_, silent := errors.AsType[*noAnswer](err)
	if !refused && !silent {
		reply.PromptTokens = l.promptTokens(request, got.promptTokens)
	}
	switch {
	case enough, err == nil && (got.reason == "stop" || reply.Capped):
		return reply, nil
	case len(request.Tools) > 0 && ctx.Err() == nil && err != nil && blamesTools(err):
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
	request Request
	prompt  string
	// raw and rawThinking are as they arrived, and text and thinking as they were meant.
	raw, rawThinking           strings.Builder
	text, thinking             string
	calls                      []ToolCall
	first                      time.Time
	reason                     string
	looped                     bool
	promptTokens, outputTokens int
}

// take reports whether the reply is to end here, whatever more the server has.
func (c *collector) take(p piece) (enough bool) {
	c.raw.WriteString(p.text)
	c.rawThinking.WriteString(p.thinking)
	if p.call.name != "" {
		c.calls = append(c.calls, ToolCall{Name: p.call.name})
	}
	if last := len(c.calls) - 1; last >= 0 {
		c.calls[last].Arguments += p.call.arguments
	}
	stopped := false
	if p.text != "" || p.thinking != "" || p.call.arguments != "" {
		c.outputTokens++
		stopped = c.read()
		c.report()
	}
	c.reason = cmp.Or(p.reason, c.reason)
	c.promptTokens = cmp.Or(p.promptTokens, c.promptTokens)
	c.outputTokens = cmp.Or(p.outputTokens, c.outputTokens)
	switch {
	case stopped, p.text != "" && c.request.Complete != nil && c.request.Complete(c.text):
		c.reason = "stop"
	case c.raw.Len()+c.rawThinking.Len() > maxReplyBytes:
		c.reason = "length"
	case p.text != "" && loops(c.raw.String(), c.prompt), p.thinking != "" && loops(c.rawThinking.String(), c.prompt):
		c.looped = true
	default:
		return false
	}
	return true
}

// read parts the thinking from the text, and ends that at a stop string, which not every server does.
func (c *collector) read() (stopped bool) {
	thinking, text := splitThinking(c.request.Prefill, c.raw.String())
	c.thinking, c.text = c.rawThinking.String()+thinking, restore(text)
	for _, stop := range c.request.Stop {
		if before, _, found := strings.Cut(c.text, stop); found {
			c.text, stopped = before, true
		}
	}
	return stopped
}

func (c *collector) report() {
	progress := Progress{Phase: Writing, Text: c.text, Thinking: c.thinking, Tokens: c.outputTokens}
	if c.first.IsZero() {
		c.first = time.Now()
	} else if seconds := time.Since(c.first).Seconds(); seconds > 0 {
		progress.TokensPerSecond = float64(c.outputTokens-1) / seconds
	}
	c.request.report(progress)
}
