package llm

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
)

// habits are what calls have shown of a model on one server, which the server did not say.
type habits struct {
	thinks, refusesSchemas bool
	// estimated and counted are the tokens of its prompts, by EstimateTokens and by the server.
	estimated, counted int
}

// habitsOf gives a model's habits, after learn has added to them.
func (l *link) habitsOf(model string, learn ...func(*habits)) habits {
	l.mu.Lock()
	defer l.mu.Unlock()
	known := l.habits[model]
	for _, add := range learn {
		add(&known)
	}
	l.habits[model] = known
	return known
}

// chat makes a call as the model's habits need it. Where the server refuses a schema, the model reads it instead.
func (l *link) chat(ctx context.Context, request Request, open source) (Reply, error) {
	name, sent := request.Model.Name, request
	known := l.habitsOf(name)
	if sent.Model.Thinks = sent.Model.Thinks || known.thinks; sent.Model.Thinks {
		sent.MaxTokens = max(sent.maxTokens(), min(sent.maxTokens()+ThinkingTokens, sent.Model.Window-EstimateTokens(sent.Text())))
	}
	var reply Reply
	var err error
	if !known.refusesSchemas {
		reply, err = l.stream(ctx, sent, open)
	}
	if known.refusesSchemas || len(sent.Schema) > 0 && errors.Is(err, errRefused) {
		reply, err = l.stream(ctx, sent.withSchemaInWords(), open)
		known.refusesSchemas = known.refusesSchemas || err == nil
	}
	// LM Studio takes the answer to a schema for the model's thinking.
	if len(request.Schema) > 0 && strings.TrimSpace(reply.Text) == "" && json.Valid([]byte(reply.Thinking)) {
		reply.Text, reply.Thinking = reply.Thinking, ""
	}
	l.habitsOf(name, func(h *habits) {
		h.thinks, h.refusesSchemas = h.thinks || reply.Thinking != "", h.refusesSchemas || known.refusesSchemas
	})
	return reply, err
}

func (r Request) withSchemaInWords() Request {
	if len(r.Schema) > 0 {
		r.User, r.Schema = r.User+"\n\nReply with one JSON object that fits this schema:\n"+string(r.Schema), nil
	}
	return r
}

// promptTokens learns from the server's count, or stands in for a count of zero.
func (l *link) promptTokens(r Request, counted int) int {
	estimate := EstimateTokens(r.Text())
	if counted > 0 {
		l.habitsOf(r.Model.Name, func(h *habits) { h.estimated, h.counted = h.estimated+estimate, h.counted+counted })
		return counted
	}
	if seen := l.habitsOf(r.Model.Name); seen.estimated > 0 {
		return estimate * seen.counted / seen.estimated
	}
	return estimate
}

// mayPass reports whether the same request may succeed in a moment.
func mayPass(err error) bool {
	if refused, ok := errors.AsType[*refusal](err); ok {
		passing := []int{http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
		return slices.Contains(passing, refused.status) && !blamesTools(err)
	}
	silent, ok := errors.AsType[*noAnswer](err)
	return ok && silent.dropped()
}

func blamesTools(err error) bool { return strings.Contains(strings.ToLower(err.Error()), "tool") }
