package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"assay/pipeline/config"
	"assay/pipeline/journal"
	"assay/pipeline/lang"
	"assay/pipeline/merge"
	"assay/pipeline/models"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/worktree"
)

// worker is this process's hold on one run.
type worker struct {
	Options
	store   journal.Store
	reviser reviser
	scribe  scribe
	cast    *cast
	ctx     context.Context
	cancel  context.CancelFunc
	repo    *worktree.Repo
	commits *trial.Commits
	journal record
	calls   *models.Recorder
	done    chan struct{}
	err     error

	tree     *worktree.Trial
	checkout *trial.Checkout
	project  lang.Project
	handover *handover
	action   run.Action
}

func (s *Service) newWorker(writer *journal.Writer, repo *worktree.Repo) *worker {
	w := &worker{Options: s.Options, store: s.store, repo: repo, commits: &trial.Commits{Repo: repo}, journal: record{writer, s.Observe, s.live.notify}, done: make(chan struct{})}
	w.ctx, w.cancel = context.WithCancel(s.ctx)
	w.calls = s.models.Recorder(w.journal, s.live.notify)
	w.reviser = reviser{s.compiler.in(repo), w.journal, w.calls}
	w.reviser.ctx = w.ctx
	w.scribe = scribe{w.ctx, repo.History(), w.journal}
	w.cast = &cast{ctx: w.ctx, repo: repo, journal: w.journal, calls: w.calls, project: &w.project}
	return w
}

func (w *worker) state() run.State { return w.journal.State() }

// work takes the run as far as it can go. It returns an error only when even
// the stop could not be recorded.
func (w *worker) work(slots chan struct{}) error {
	defer w.cancel()
	err := w.loop(slots)
	interrupted := w.ctx.Err() != nil
	if err := w.detach(); err != nil {
		w.Say("tidy the worktree: " + err.Error())
	}
	if err == nil || w.state().Status() == string(run.Merged) {
		return nil
	}
	stop := run.Stop{Kind: run.Broken, Message: err.Error()}
	if strings.Contains(strings.ToLower(stop.Message), "no space left") && !strings.Contains(stop.Message, "assay resume") {
		stop.Message += "\nFree some disk space, then run `assay resume`."
	}
	if interrupted {
		stop = run.Stop{Kind: run.Interrupted}
	}
	return w.journal.Record(run.Event{Stop: &stop})
}

func (w *worker) loop(slots chan struct{}) error {
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	case <-w.ctx.Done():
		return w.ctx.Err()
	}
	if state := w.state(); state.Merging != nil {
		// Merges into one branch take turns, so that none is checked against a tip that another is about to move.
		unlock, err := w.repo.Lock(w.ctx, "merge-"+state.Target)
		if err != nil {
			return err
		}
		defer unlock()
	}
	if w.state().Contract.Hash == "" {
		if err := w.stage(run.Action{Stage: run.StageSpec}); err != nil {
			return err
		}
	}
	if err := w.attach(); err != nil {
		return err
	}
	for {
		if err := w.handover.followBranch(w.ctx); err != nil {
			return err
		}
		action, more := run.Next(w.state())
		if !more {
			return nil
		}
		if action.Stage == run.StageChecks || action.Stage == run.StageTest {
			if err := w.followChange(); err != nil || w.state().Stop != nil {
				return err
			}
		}
		if err := w.stage(action); err != nil {
			return err
		}
	}
}

// A stageFunc does one stage and returns its result as one event.
type stageFunc func(*worker) (run.Event, error)

// building does the stages of a run that writes code.
var building = map[run.Stage]stageFunc{
	run.StageSpec:      draftContract,
	run.StageBaseline:  (*worker).baseline,
	run.StagePlan:      (*worker).plan,
	run.StageChecks:    (*worker).checks,
	run.StageImplement: func(w *worker) (run.Event, error) { return w.implementer().implement() },
	run.StageTest:      (*worker).test,
	run.StageReview:    func(w *worker) (run.Event, error) { return review(w.cast, w.action.Step) },
	run.StageDocument:  (*worker).document,
	run.StageReconcile: (*worker).finish,
	run.StageRebase:    func(w *worker) (run.Event, error) { return w.merger().Rebase(w.ctx) },
	run.StageMerge:     func(w *worker) (run.Event, error) { return w.merger().Land(w.ctx) },
}

func draftContract(w *worker) (run.Event, error) { return w.reviser.draftContract() }

// A messageFunc makes a commit message from a subject and the criteria that the commit meets.
type messageFunc func(subject string, criteria []string) string

func (w *worker) detector() detector {
	return detectorOf(w.ctx, w.commits, w.state(), w.Config)
}

func (w *worker) implementer() implementer { return implementer{w.cast, w.scribe, w.bench(), w.action} }

func (w *worker) merger() merge.Merger {
	return merge.Merger{State: w.state(), Bench: w.bench(), Subject: w.scribe.subject, Message: w.scribe.message, Redo: w.implementer().redo}
}

func (w *worker) stage(action run.Action) error {
	if w.state().WritesCode() {
		return w.perform(action, building[action.Stage])
	}
	return w.perform(action, verifying[action.Stage])
}

// perform records nothing of a stage that was cut short but its calls and logs.
func (w *worker) perform(action run.Action, do stageFunc) error {
	w.action = action
	if err := errors.Join(w.ctx.Err(), w.journal.Record(run.Event{Began: &run.StageRun{Action: action}})); err != nil {
		return err
	}
	event, err := do(w)
	w.calls.EndStage()
	if err == nil && event.Stop == nil {
		err = cmp.Or(w.ctx.Err(), diskFull(w.tree))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", action.Stage, err)
	}
	if event.Ended == nil {
		event.Ended = &run.Ending{}
	}
	// The event comes first, so that the branch is never ahead of the record.
	head := w.state().Head
	if err := w.journal.Record(event); err != nil || w.state().Head == head || w.handover == nil {
		return err
	}
	return w.handover.moveBranch(w.ctx)
}

// leastFree is the disk space below which a command may have failed for want of it.
const leastFree = 1 << 20

// diskFull keeps what was measured on a full disk out of the record.
func diskFull(tree *worktree.Trial) error {
	if tree == nil {
		return nil
	}
	for _, dir := range []string{tree.Root, config.CacheDir(), os.TempDir()} {
		var disk unix.Statfs_t
		if unix.Statfs(dir, &disk) == nil && disk.Blocks > 0 && disk.Bavail*uint64(disk.Bsize) < leastFree {
			return fmt.Errorf("the disk that holds %s is full. Free some space, then run `assay resume`", dir)
		}
	}
	return nil
}

func exists(tree fs.FS, path string) bool {
	_, err := fs.Stat(tree, path)
	return err == nil
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}
