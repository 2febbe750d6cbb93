// Package pipeline is the orchestrator: it chooses a run's next stage, does it
// and records it. It owns control flow, and leaves every judgement to
// pipeline/evidence and every change of a repository to worktree.
package pipeline

import (
	"context"
	"errors"

	"assay/agents/llm"
	"assay/pipeline/config"
	"assay/pipeline/journal"
	"assay/pipeline/models"
	"assay/pipeline/run"
	"assay/worktree"
)

// Options are the settings and flags of a Service.
type Options struct {
	// Dir is the folder that assay was started in.
	Dir    string
	Config config.Config
	// Gated pauses for approval, Yes approves deletions, and Dirty includes uncommitted work.
	Gated, Yes, Dirty bool
	// Host, if set, is the Ollama to use. Notice is shown with every new run.
	Host, Notice string
	// NoModel forbids model calls. Replay answers them from a recording.
	NoModel bool
	Replay  *llm.Recording
	// Observe sees every event of this process's runs, and Say other news. Both may be nil.
	Observe func(run.State, run.Event)
	Say     func(line string)
}

// InputError is a fault in what the person gave: a spec, a name or a command.
type InputError struct{ error }

// Unwrap gives the cause.
func (e InputError) Unwrap() error { return e.error }

// Service runs specs in one repository. Runs go on in the background until they
// stop, or until the Service's context ends.
type Service struct {
	ctx    context.Context
	cancel context.CancelFunc
	Options
	repo     *worktree.Repo
	repoErr  error
	store    journal.Store
	models   *models.Servers
	compiler compiler
	live     *live
}

// New opens a Service. Outside a repository it can still compile specs.
func New(ctx context.Context, o Options) *Service {
	if o.Say == nil {
		o.Say = func(string) {}
	}
	s := &Service{Options: o, live: newLive()}
	s.ctx, s.cancel = context.WithCancel(ctx)
	s.models = models.New(models.Options{Config: o.Config, Host: o.Host, Replay: o.Replay, Say: o.Say})
	s.compiler = compiler{ctx: s.ctx, root: o.Dir, dir: o.Dir, noModel: o.NoModel, say: o.Say}
	if s.repo, s.repoErr = worktree.Open(ctx, o.Dir); s.repoErr == nil {
		s.store, s.compiler = journal.In(s.repo.GitDir), s.compiler.in(s.repo)
	}
	return s
}

// Close interrupts the runs that are going on, which stay resumable, and stops
// an Ollama that the Service started.
func (s *Service) Close() error {
	s.cancel()
	s.live.working.Wait()
	return s.models.Close()
}

// Wait returns a run's state once this process has stopped working on it.
func (s *Service) Wait(id string) (run.State, error) {
	if w := s.live.workerOf(id); w != nil {
		<-w.done
	}
	state, err := s.State(id)
	return s.live.withFault(state), err
}

// Find resolves a run's ID, number or name. An empty one is the latest run.
func (s *Service) Find(name string) (string, error) {
	if s.repoErr != nil {
		return "", s.repoErr
	}
	id, err := s.store.Find(name)
	if errors.Is(err, journal.ErrNoRun) {
		return "", InputError{err}
	}
	return id, err
}

// State reads a run as it is now.
func (s *Service) State(id string) (run.State, error) {
	state, _, err := s.store.Follow(id).Read()
	return s.compiler.withEdits(state), err
}

// Runs lists the repository's runs, newest first.
func (s *Service) Runs() ([]run.Summary, error) {
	if s.repoErr != nil {
		return nil, s.repoErr
	}
	return s.store.List()
}

// Models names the installed models, the one that a run would take first.
func (s *Service) Models() ([]string, error) { return s.models.Names(s.ctx) }

// Diff is what a run delivers, against its base.
func (s *Service) Diff(id string) (string, error) {
	state, err := s.State(id)
	if err != nil || state.Delivery.Commit == "" || state.Start == "" {
		return "", err
	}
	return s.repoOf(state).Diff(s.ctx, state.Start, state.Delivery.Commit)
}

// repoOf is the repository as seen from the folder that a run was started in.
func (s *Service) repoOf(state run.State) *worktree.Repo { return s.repo.At(state.Subdir) }
