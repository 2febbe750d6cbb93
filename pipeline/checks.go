package pipeline

import (
	"io/fs"
	"maps"

	"assay/agents"
	"assay/pipeline/checks"
	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/worktree/patch"
)

// checks gives each criterion its checks, and freezes them.
func (w *worker) checks() (run.Event, error) {
	maker, err := w.maker()
	if err != nil {
		return run.Event{}, err
	}
	maker.WritesNamed, maker.Released = true, maker.State.Released()
	return maker.Make()
}

func (w *worker) maker() (checks.Maker, error) {
	layer, err := w.layer()
	if err != nil {
		return checks.Maker{}, err
	}
	home, err := w.cast.brief(layer.State.Home())
	if err != nil {
		return checks.Maker{}, err
	}
	maker := checks.Maker{Layer: layer, Index: home.Index, Runner: baseRunner{w}}
	if layer.State.Model != "" {
		maker.Tester = tester{w.cast}
	}
	return maker, nil
}

// layer lays the run's tests, which are written for the commit under judgement or else the base.
func (w *worker) layer() (checks.Layer, error) {
	state := w.state()
	home, err := w.repo.Tree(w.ctx, state.Home())
	if err != nil {
		return checks.Layer{}, err
	}
	layer := checks.Layer{State: state, Project: w.project, Home: home, Paths: home.Paths()}
	if state.Base() != "" {
		layer.Base, err = w.repo.Tree(w.ctx, state.Base())
	}
	return layer, err
}

func (w *worker) layChecks(tree fs.FS, list []evidence.Check) ([]patch.File, error) {
	layer, err := w.layer()
	if err != nil {
		return nil, err
	}
	return layer.Lay(tree, list)
}

// tester seats the model that writes tests.
type tester struct{ cast *cast }

func (t tester) WriteTest(order agents.TestOrder) (agents.Test, error) {
	seat, brief, err := t.sit()
	if err != nil {
		return agents.Test{}, err
	}
	if err := markWriting(t.cast.journal, order.Criterion.ID); err != nil {
		return agents.Test{}, err
	}
	return t.cast.team.WriteTest(t.cast.ctx, seat, brief, order)
}

func (t tester) UpdateTest(order agents.UpdateOrder) (agents.Test, error) {
	seat, brief, err := t.sit()
	if err != nil {
		return agents.Test{}, err
	}
	return t.cast.team.UpdateTest(t.cast.ctx, seat, brief, order)
}

func (t tester) sit() (seat agents.Seat, brief agents.Brief, err error) {
	if seat, err = t.cast.seat(agents.Tester); err == nil {
		brief, err = t.cast.brief(t.cast.journal.State().Home())
	}
	return seat, brief, err
}

// baseRunner runs things on the base, and lets other runs have the model meanwhile.
type baseRunner struct{ w *worker }

func (b baseRunner) HasTest(name string) bool { return b.w.bench().BaseHasTest(b.w.ctx, name) }

// Try runs the spec's commands apart from assay's tests, so that they are not red on those tests' account.
// One that is a gate, and passed as such, is not run again.
func (b baseRunner) Try(list []evidence.Check) (evidence.Results, error) {
	w, found := b.w, evidence.Results{}
	w.calls.Yield()
	for _, gate := range w.bench().Base.Gates {
		for _, check := range list {
			if check.Kind == evidence.Command && check.Command == gate.Command && gate.Result.Outcome == evidence.Passed {
				found[check.ID] = gate.Result
			}
		}
	}
	for _, withTest := range []bool{true, false} {
		group := evidence.Only(list, func(c evidence.Check) bool { return !found.Has(c) && c.HasTest() == withTest })
		more, err := w.bench().Try(w.ctx, "base", trial.Layout{Commit: w.state().Base()}, group)
		if err != nil {
			return nil, err
		}
		maps.Copy(found, more)
	}
	return found, nil
}

func (b baseRunner) Format(file patch.File, command string) (string, error) {
	return b.w.bench().Format(b.w.ctx, file, command)
}
