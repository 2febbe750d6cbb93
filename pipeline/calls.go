package pipeline

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"assay/agents"
	"assay/agents/llm"
	"assay/pipeline/run"
)

// seedsATry keeps a retried role from drawing the same replies again.
const seedsATry = 7919

// callCounter numbers the finished calls of one stage. One that was cut short
// takes no number, since a resumed stage would not make it.
type callCounter struct{ made, candidate, candidates int }

// recorded is the file beside the journal that holds a reply.
type recorded struct {
	Model llm.Model `json:"model"`
	Reply llm.Reply `json:"reply"`
}

// seat gives a role its model, behind the run's record of calls.
func (w *worker) seat(role string) (agents.Seat, error) {
	state := w.state()
	server, model, err := w.models.describe(w.ctx, w.models.seat(state, role))
	return agents.Seat{Chat: recorder{w, server}, Model: model, Seed: state.Seed + state.Retries*seedsATry}, err
}

// preload has the planner's model loaded while the gates run, unless another run is using the server.
func (w *worker) preload() (wait func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		server, model, err := w.models.describe(w.ctx, w.models.seat(w.state(), "planner"))
		if err == nil && server.queue.idle() {
			// The first call meets any error again, and reports it.
			_ = server.Load(w.ctx, model)
		}
	}()
	return func() { <-done }
}

// yield ends the run's turn at its model server. A turn lasts a whole stage,
// whose calls share a prompt that the server has cached.
func (w *worker) yield() {
	if w.turn != nil {
		w.turn()
		w.turn = nil
	}
}

// recorder journals each call, and answers from the journal when a stage that
// was interrupted makes the same call again.
type recorder struct {
	*worker
	server *host
}

func (r recorder) Chat(ctx context.Context, request llm.Request) (llm.Reply, error) {
	state := r.state()
	key := fmt.Sprintf("%03d-%s-%02d", state.Turn, request.Role, r.calls.made+1)
	prompt := fmt.Sprintf("===== system =====\n%s\n===== user =====\n%s\n===== reply begins =====\n%s", request.System, request.User, request.Prefill)
	key += "-" + digest(prompt)[:6]
	if i := slices.IndexFunc(state.Calls, func(c run.Call) bool { return c.Key == key }); i >= 0 {
		r.calls.made++
		kept, err := readReply(state.Calls[i])
		return kept.Reply, err
	}
	reply, err := r.ask(ctx, request)
	if err != nil {
		return reply, err
	}
	r.calls.made++
	data, err := json.MarshalIndent(recorded{request.Model, reply}, "", " ")
	promptPath, promptErr := r.journal.Save("calls/"+key+".prompt.txt", []byte(prompt))
	replyPath, replyErr := r.journal.Save("calls/"+key+".reply.json", data)
	if err := errors.Join(err, promptErr, replyErr); err != nil {
		return reply, err
	}
	return reply, r.record(run.Event{Call: &run.Call{
		Key: key, Role: request.Role, Model: request.Model.Name, Prompt: promptPath, Reply: replyPath, Digest: digest(string(data)),
		PromptTokens: reply.PromptTokens, OutputTokens: reply.OutputTokens, Took: reply.Took,
	}})
}

func (r recorder) ask(ctx context.Context, request llm.Request) (llm.Reply, error) {
	base := run.Progress{
		Role: request.Role, Model: request.Model.Name, Window: request.Model.Window,
		PromptTokens: llm.EstimateTokens(request.System + request.User), Candidate: r.calls.candidate, Candidates: r.calls.candidates,
	}
	request.Watch = func(p llm.Progress) {
		now := base
		now.Phase, now.Reply, now.Tokens, now.TokensPerSecond = string(p.Phase), request.Prefill+p.Text, p.Tokens, p.TokensPerSecond
		r.progress.Store(&now)
		r.notify()
	}
	defer r.progress.Store(&run.Progress{})
	if r.turn == nil {
		request.Watch(llm.Progress{Phase: "waiting"})
		if err := r.server.queue.enter(ctx, request.Model.Name); err != nil {
			return llm.Reply{}, err
		}
		r.turn = r.server.queue.leave
	}
	reply, err := r.server.Chat(ctx, request)
	if errors.Is(err, llm.ErrUnreachable) {
		r.models.drop(r.server)
	}
	return reply, err
}

func readReply(call run.Call) (recorded, error) {
	var kept recorded
	data, err := os.ReadFile(call.Reply)
	if err == nil && digest(string(data)) != call.Digest {
		err = errors.New("it has changed since it was recorded")
	}
	if err != nil {
		return kept, fmt.Errorf("read the recorded reply %s: %w", call.Reply, err)
	}
	return kept, json.Unmarshal(data, &kept)
}

// Recording gathers a run's replies, with which it can be run again with no model.
func Recording(state run.State) (llm.Recording, error) {
	var recording llm.Recording
	for _, call := range state.Calls {
		kept, err := readReply(call)
		if err != nil {
			return recording, err
		}
		if len(recording.Calls) == 0 {
			recording.Model = kept.Model
		}
		recording.Calls = append(recording.Calls, llm.Recorded{Role: call.Role, Reply: kept.Reply})
	}
	return recording, nil
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
