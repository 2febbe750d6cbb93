package pipeline

import (
	"cmp"
	"context"
	"errors"
	"os"

	"assay/agents"
	"assay/pipeline/config"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/worktree"
	"assay/worktree/proc"
)

// attach gives the run its checkouts, and takes in whatever a person did while it stood still.
func (w *worker) attach() error {
	state := w.state()
	sandbox, err := sandboxOf(w.Config)
	if err != nil {
		return err
	}
	if w.cast.team == nil {
		if w.cast.team, err = agents.Load(os.DirFS(w.repo.Dir())); err != nil {
			return err
		}
	}
	if w.tree, err = poolOf(w.repo).Acquire(w.ctx, state.ID, cmp.Or(state.Head, state.Home())); err != nil {
		return err
	}
	w.checkout = trial.NewCheckout(w.tree)
	w.handover = &handover{repo: w.repo, journal: w.journal, checkout: w.checkout, message: func(subject string) string { return w.scribe.message(subject, nil) }}
	place := run.Place{Sandbox: sandbox, Notes: w.tree.Notes}
	if state.Branch != "" {
		if w.handover.personal, err = poolOf(w.repo).Open(w.ctx, state.ID, state.Head); err != nil {
			return err
		}
		place.Worktree = w.handover.personal.Dir
	}
	if err := w.journal.Record(run.Event{Place: &place}); err != nil {
		return err
	}
	if err := w.handover.takeEdits(w.ctx); err != nil {
		return err
	}
	if err := w.handover.followBranch(w.ctx); err != nil || state.Baseline == nil {
		return err
	}
	return w.followChange()
}

// detach leaves the run's worktree fit for a person to use, and lets go of both checkouts.
func (w *worker) detach() error {
	if w.tree == nil {
		return nil
	}
	defer w.tree.Release()
	return errors.Join(os.RemoveAll(w.journal.scratch()), w.handover.leave(context.WithoutCancel(w.ctx), w.tree))
}
func sandboxOf(settings config.Config) (run.Sandbox, error) {
	if settings.Sandbox.Off {
		return run.Sandbox{Level: "off", Open: []string{"files", "network", "environment"}}, nil
	}
	found := proc.Probe()
	if found.Level == "none" {
		return run.Sandbox{}, errors.New("no sandbox works on this machine, and a model's code is about to run. Install bubblewrap, or accept that with --no-sandbox")
	}
	return run.Sandbox{Level: found.Level, Confined: found.Confined, Open: found.Open}, nil
}

func poolOf(repo *worktree.Repo) worktree.Pool {
	return worktree.Pool{Repo: repo, StateDir: config.StateDir()}
}
