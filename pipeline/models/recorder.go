package models

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"

	"assay/agents"
	"assay/agents/llm"
	"assay/pipeline/run"
)

// seedsATry keeps a retried role from drawing the same replies again.
const seedsATry = 7919

// Journal is the record of one run.
type Journal interface {
	State() run.State
	// Save keeps a file beside the journal, and gives its path.
	Save(name string, data []byte) (string, error)
	Create(name string) (*os.File, error)
	Record(run.Event) error
}

// Recorder seats the roles of one run. It journals each call, and answers from
// the journal when an interrupted stage makes the same call again, so a
// conversation resumes at the turn where it stopped.
type Recorder struct {
	servers *Servers
	journal Journal
	notify  func()

	// made numbers the finished calls of a stage. One that was cut short takes
	// no number, since a resumed stage would not make it.
	made                  int
	candidate, candidates int
	endTurn               func()
	progress              atomic.Pointer[run.Progress]
	// transcript is that of the role last asked in this stage, if any was.
	transcript *transcript
}

// Recorder starts to record a run's calls. It calls notify when Progress has changed.
func (m *Servers) Recorder(journal Journal, notify func()) *Recorder {
	r := &Recorder{servers: m, journal: journal, notify: notify}
	r.progress.Store(&run.Progress{})
	return r
}

// recorded is the file beside the journal that holds a reply.
type recorded struct {
	Model llm.Model `json:"model"`
	Reply llm.Reply `json:"reply"`
}

// Seat gives a role its model, behind the run's record of calls.
func (r *Recorder) Seat(ctx context.Context, role string) (agents.Seat, error) {
	state := r.journal.State()
	server, model, err := r.servers.describe(ctx, r.servers.seat(RungOf(state), role))
	return agents.Seat{Chat: line{r, server}, Model: model, Seed: state.Seed + state.Retries*seedsATry}, err
}

// Preload has a role's model loaded in the background, unless another run is using the server.
func (r *Recorder) Preload(ctx context.Context, role string) (wait func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		server, model, err := r.servers.describe(ctx, r.servers.seat(RungOf(r.journal.State()), role))
		if err == nil && server.queue.idle() {
			// The first call meets any error again, and reports it.
			_ = server.Load(ctx, model)
		}
	}()
	return func() { <-done }
}

// Progress is the call under way. Any goroutine may ask.
func (r *Recorder) Progress() run.Progress { return *r.progress.Load() }

// Drawing says which of how many candidates the next calls are for. note tells, in the transcript, what became of it.
func (r *Recorder) Drawing(candidate, of int) (note func(text string)) {
	r.candidate, r.candidates = candidate, of
	return r.note
}

// Yield ends the run's turn at its model server. A turn otherwise lasts a whole
// stage, whose calls share a prompt that the server has cached.
func (r *Recorder) Yield() {
	if r.endTurn != nil {
		r.endTurn()
		r.endTurn = nil
	}
}

// EndStage yields, and numbers the next calls from the start.
func (r *Recorder) EndStage() {
	r.Yield()
	r.made, r.candidate, r.candidates = 0, 0, 0
	r.endTranscript()
}

func (r *Recorder) note(text string) {
	if r.transcript != nil {
		r.transcript.lines(run.MarginNote, text)
	}
}

func (r *Recorder) endTranscript() {
	if r.transcript != nil {
		_ = r.transcript.to.Close()
		r.transcript = nil
	}
}

// transcribe writes a request to its role's transcript, which the first of a stage begins.
func (r *Recorder) transcribe(request llm.Request) error {
	if r.transcript == nil || r.transcript.role != request.Role {
		r.endTranscript()
		state := r.journal.State()
		file, err := r.journal.Create(fmt.Sprintf("logs/%04d-%s.txt", len(state.Logs)+1, request.Role))
		if err != nil {
			return err
		}
		r.transcript = &transcript{to: file, role: request.Role}
		log := run.Log{Action: run.Action{Stage: run.StageSpec}, Path: file.Name(), Role: request.Role, Done: true}
		if n := len(state.Stages); n > 0 && state.Stop == nil {
			log.Action = state.Stages[n-1].Action
		}
		if err := r.journal.Record(run.Event{Log: &log}); err != nil {
			return err
		}
	}
	who := "The " + request.Role
	if r.candidates > 1 {
		who = fmt.Sprintf("Candidate %d of %d", r.candidate, r.candidates)
	}
	r.transcript.ask(who, request)
	return nil
}

// line is a Recorder's way to one server.
type line struct {
	*Recorder
	server *host
}

func (r line) Chat(ctx context.Context, request llm.Request) (llm.Reply, error) {
	if err := r.transcribe(request); err != nil {
		return llm.Reply{}, err
	}
	reply, err := r.recallOrAsk(ctx, request)
	r.transcript.end(reply, err)
	return reply, err
}

func (r line) recallOrAsk(ctx context.Context, request llm.Request) (llm.Reply, error) {
	state, prompt := r.journal.State(), request.Transcript()
	key := fmt.Sprintf("%03d-%s-%02d-%.6s", state.Turn, request.Role, r.made+1, digest(prompt))
	if i := slices.IndexFunc(state.Calls, func(c run.Call) bool { return c.Key == key }); i >= 0 {
		r.made++
		kept, err := readReply(state.Calls[i])
		return kept.Reply, err
	}
	reply, err := r.ask(ctx, request)
	if err != nil {
		return reply, err
	}
	r.made++
	data, err := json.MarshalIndent(recorded{request.Model, reply}, "", " ")
	promptPath, promptErr := r.journal.Save("calls/"+key+".prompt.txt", []byte(prompt))
	replyPath, replyErr := r.journal.Save("calls/"+key+".reply.json", data)
	if err := errors.Join(err, promptErr, replyErr); err != nil {
		return reply, err
	}
	return reply, r.journal.Record(run.Event{Call: &run.Call{
		Key: key, Role: request.Role, Model: request.Model.Name, Prompt: promptPath, Reply: replyPath, Digest: digest(string(data)),
		PromptTokens: reply.PromptTokens, OutputTokens: reply.OutputTokens, Took: reply.Took,
	}})
}

func (r line) ask(ctx context.Context, request llm.Request) (llm.Reply, error) {
	base := run.Progress{
		Role: request.Role, Model: request.Model.Name, Window: request.Model.Window, MostTokens: request.MaxTokens,
		PromptTokens: llm.EstimateTokens(request.Text()), Candidate: r.candidate, Candidates: r.candidates,
	}
	request.Watch = func(p llm.Progress) {
		now := base
		now.Phase, now.Tokens, now.TokensPerSecond = string(p.Phase), p.Tokens, p.TokensPerSecond
		r.transcript.hear(p.Thinking, p.Text)
		r.progress.Store(&now)
		r.notify()
	}
	defer r.progress.Store(&run.Progress{})
	if r.endTurn == nil {
		request.Watch(llm.Progress{Phase: "waiting"})
		if err := r.server.queue.enter(ctx, request.Model.Name); err != nil {
			return llm.Reply{}, err
		}
		r.endTurn = r.server.queue.leave
	}
	reply, err := pulse{r.server, r.journal.State().ID + ": ", r.servers.options.Say}.Chat(ctx, request)
	if errors.Is(err, llm.ErrUnreachable) {
		r.servers.drop(r.server)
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
