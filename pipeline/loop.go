package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"

	"assay/agents"
	"assay/pipeline/journal"
	"assay/pipeline/run"
	"assay/pipeline/toolchain"
	"assay/worktree"
)

// worker is this process's hold on one run.
type worker struct {
	*Service
	ctx     context.Context
	cancel  context.CancelFunc
	repo    *worktree.Repo
	journal *journal.Writer
	done    chan struct{}
	err     error

	team    *agents.Team
	tree    *worktree.Worktree
	project toolchain.Project
	bench   bench
	home    fs.FS

	action   run.Action
	calls    callCounter
	turn     func()
	progress atomic.Pointer[run.Progress]
}

func (s *Service) newWorker(writer *journal.Writer, repo *worktree.Repo) *worker {
	w := &worker{Service: s, repo: repo, journal: writer, done: make(chan struct{})}
	w.ctx, w.cancel = context.WithCancel(s.ctx)
	w.progress.Store(&run.Progress{})
	return w
}

func (w *worker) state() run.State { return w.journal.State() }

// record journals an event, and only then moves the branch, so that the branch
// is never ahead of the record.
func (w *worker) record(event run.Event) error {
	before := w.state().Head
	state, err := w.journal.Append(event)
	if err != nil {
		return err
	}
	if state.Head != before && state.Branch != "" && state.Baseline != nil {
		err = w.repo.SetBranch(context.WithoutCancel(w.ctx), state.Branch, state.Head)
	}
	if w.Observe != nil {
		w.Observe(state, event)
	}
	w.notify()
	return err
}

// work takes the run as far as it can go. It returns an error only when even
// the stop could not be recorded.
func (w *worker) work() error {
	defer w.cancel()
	err := w.loop()
	interrupted := w.ctx.Err() != nil
	if parked := w.park(); parked != nil {
		w.Say("tidy the worktree: " + parked.Error())
	}
	switch {
	case err == nil:
		return nil
	case interrupted:
		return w.record(run.Event{Stop: &run.Stop{Kind: run.Interrupted}})
	}
	return w.record(run.Event{Stop: &run.Stop{Kind: run.Broken, Message: err.Error()}})
}

func (w *worker) loop() error {
	select {
	case w.slots <- struct{}{}:
		defer func() { <-w.slots }()
	case <-w.ctx.Done():
		return w.ctx.Err()
	}
	if err := w.attach(); err != nil {
		return err
	}
	for {
		action, more := run.Next(w.state())
		if !more {
			return nil
		}
		if err := w.stage(action, stages[action.Stage]); err != nil {
			return err
		}
	}
}

// A stageFunc does one stage and returns its result as one event.
type stageFunc func(*worker) (run.Event, error)

var stages = map[run.Stage]stageFunc{
	run.StageBaseline:  (*worker).baseline,
	run.StagePlan:      (*worker).plan,
	run.StageChecks:    (*worker).checks,
	run.StageImplement: (*worker).implement,
	run.StageTest:      (*worker).test,
	run.StageReview:    (*worker).review,
	run.StageDocument:  (*worker).document,
	run.StageReconcile: (*worker).reconcile,
	run.StageRebase:    (*worker).rebase,
	run.StageMerge:     (*worker).merge,
}

// stage records nothing of a stage that was cut short but its calls and logs.
func (w *worker) stage(action run.Action, do stageFunc) error {
	w.action, w.calls = action, callCounter{}
	if err := errors.Join(w.ctx.Err(), w.record(run.Event{Began: &run.StageRun{Action: action}})); err != nil {
		return err
	}
	event, err := do(w)
	w.yield()
	w.progress.Store(&run.Progress{})
	if err == nil && event.Stop == nil {
		err = w.ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", action.Stage, err)
	}
	if event.Ended == nil {
		event.Ended = &run.Ending{}
	}
	return w.record(event)
}

// brief is what a role may know of the run, with the code as it is at a commit.
func (w *worker) brief(commit string) (agents.Brief, error) {
	tree, err := w.repo.Tree(w.ctx, commit)
	if err != nil {
		return agents.Brief{}, err
	}
	state := w.state()
	brief := agents.Brief{Contract: state.Contract, Tree: tree, Paths: without(tree.Paths(), state.Own), Language: w.project.Language, Framework: w.project.Framework}
	if state.Plan != nil {
		brief.Plan = *state.Plan
	}
	return brief, nil
}

func exists(tree fs.FS, path string) bool {
	_, err := fs.Stat(tree, path)
	return err == nil
}
