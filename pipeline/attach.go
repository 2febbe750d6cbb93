package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"assay/agents"
	"assay/pipeline/config"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/worktree/proc"
)

// attach gives the run its worktree, and takes in whatever a person did while it stood still.
func (w *worker) attach() error {
	state := w.state()
	sandbox, err := w.sandbox()
	if err != nil {
		return err
	}
	if w.team == nil {
		if w.team, err = agents.Load(os.DirFS(w.repo.Dir())); err != nil {
			return err
		}
	}
	if w.tree, err = w.repo.Acquire(w.ctx, config.StateDir(), state.ID, cmp.Or(state.Head, state.Verify)); err != nil {
		return err
	}
	if err := w.journal.Record(run.Event{Place: &run.Place{Worktree: w.tree.Dir, Sandbox: sandbox, Notes: w.tree.Notes}}); err != nil {
		return err
	}
	if state.Worktree != "" && state.Verify == "" {
		commit, err := w.tree.Capture(w.ctx, state.Head, w.message("Keep changes made by hand", nil))
		if err == nil && commit != "" {
			err = w.adopt(commit)
		}
		if err != nil {
			return err
		}
	}
	w.checkout, w.tree.Leased = trial.NewCheckout(w.tree), true
	if err := w.followBranch(); err != nil || state.Baseline == nil {
		return err
	}
	if err := w.detect(state.Base()); err != nil {
		return err
	}
	if action, _ := run.Next(w.state()); w.tree.Fresh && (action.Stage == run.StagePlan || action.Stage == run.StageChecks || action.Stage == run.StageImplement) {
		w.action = action
		return w.fetchNewDependencies(w.state().Head)
	}
	return nil
}

func (s *Service) sandbox() (run.Sandbox, error) {
	if s.Config.Sandbox.Off {
		return run.Sandbox{Level: "off", Open: []string{"files", "network", "environment"}}, nil
	}
	found := proc.Probe()
	if found.Level == "none" {
		return run.Sandbox{}, errors.New("no sandbox works on this machine, and a model's code is about to run. Install bubblewrap, or accept that with --no-sandbox")
	}
	return run.Sandbox{Level: found.Level, Confined: found.Confined, Open: found.Open}, nil
}

// park leaves the worktree at the branch's tip for a person to use, or gives it
// back when the run has no more need of it.
func (w *worker) park() error {
	if w.checkout == nil {
		return nil
	}
	w.ctx = context.WithoutCancel(w.ctx)
	state := w.state()
	if state.Verify == "" && state.Stop == nil && w.tree.Edited(w.ctx) {
		// A person edited it while the run went on. Resuming takes that in.
		return os.RemoveAll(w.scratch())
	}
	err := errors.Join(os.RemoveAll(w.scratch()), w.checkout.Reset(w.ctx, cmp.Or(state.Verify, state.Head)))
	if err == nil && state.DoneWithWorktree() {
		return w.tree.Release(w.ctx)
	}
	return err
}

// tellOfRescues says where to find what a person saved in the worktree while the run was using it.
func (w *worker) tellOfRescues() error {
	const mostNamed = 3
	if w.tree == nil {
		return nil
	}
	rescues := w.tree.Rescues()
	var notes []string
	for _, rescue := range rescues[:min(len(rescues), mostNamed)] {
		notes = append(notes, fmt.Sprintf("%s was changed in the worktree, and the run could not take that in. The changed version is kept as %s.", rescue.Name, rescue.Copy))
	}
	if more := len(rescues) - mostNamed; more > 0 {
		notes = append(notes, fmt.Sprintf("So are %d more, beside it.", more))
	}
	return w.journal.notice(notes...)
}
