package pipeline

import (
	"context"
	"slices"

	"assay/pipeline/evidence"
	"assay/pipeline/rules"
	"assay/specs"
	"assay/worktree"
	"assay/worktree/patch"
)

// changes lists how a commit differs from the base. With no base, every file is new.
func (w *worker) changes(commit string) ([]rules.Path, error) {
	return w.changesSince(w.state().Base(), commit)
}

// changesSince remembers its last answer, which a trial asks for many times.
func (w *worker) changesSince(base, commit string) ([]rules.Path, error) {
	if base == "" {
		return changesBetween(w.ctx, w.repo, base, commit)
	}
	if last := w.bench.compared; last.base != base || last.commit != commit {
		paths, err := changesBetween(w.ctx, w.repo, base, commit)
		if err != nil {
			return nil, err
		}
		w.bench.compared = comparison{base, commit, paths}
	}
	return slices.Clone(w.bench.compared.paths), nil
}

// comparison is how one commit differs from another.
type comparison struct {
	base, commit string
	paths        []rules.Path
}

func changesBetween(ctx context.Context, repo *worktree.Repo, base, commit string) ([]rules.Path, error) {
	var paths []rules.Path
	if base == "" {
		tree, err := repo.Tree(ctx, commit)
		if err != nil {
			return nil, err
		}
		for _, path := range tree.Paths() {
			paths = append(paths, rules.Path{Name: path, Added: true})
		}
		return paths, nil
	}
	if base == commit {
		return nil, nil
	}
	changes, err := repo.Changes(ctx, base, commit)
	for _, c := range changes {
		paths = append(paths, rules.Path{Name: c.Path, From: c.From, Added: c.Added, Deleted: c.Deleted})
	}
	return paths, err
}

// changeBetween is a commit as the validator sees it.
func changeBetween(ctx context.Context, repo *worktree.Repo, base, commit string) (rules.Change, error) {
	change, err := treesOf(ctx, repo, base, commit)
	if err == nil {
		change.Changed, err = changesBetween(ctx, repo, base, commit)
	}
	return change, err
}

func treesOf(ctx context.Context, repo *worktree.Repo, base, commit string) (change rules.Change, err error) {
	head, err := repo.Tree(ctx, commit)
	if err != nil {
		return change, err
	}
	change.Head, change.Paths = head, head.Paths()
	if base != "" {
		change.Base, err = repo.Tree(ctx, base)
	}
	return change, err
}

// validate runs the validator on all that a layout adds to the base.
func (w *worker) validate(l layout) ([]evidence.Finding, error) {
	state := w.state()
	change, err := treesOf(w.ctx, w.repo, state.Base(), l.commit)
	if err == nil {
		change.Changed, err = w.changes(l.commit)
	}
	if err != nil {
		return nil, err
	}
	change.Head = patch.Overlay(change.Head, l.files)
	for _, file := range l.files {
		change.Changed = slices.DeleteFunc(change.Changed, func(p rules.Path) bool { return p.Name == file.Path })
		if added := !exists(change.Base, file.Path); !added || !file.Delete {
			change.Changed = append(change.Changed, rules.Path{Name: file.Path, Added: added, Deleted: file.Delete})
		}
	}
	change.Contract, change.Own, change.Released = &state.Contract, w.trusted(), state.Released()
	if state.Plan != nil && !state.Unbound {
		begun := specs.Plan{Foundation: state.Plan.Foundation, Deferred: state.Plan.Deferred}
		for i, step := range state.Plan.Steps {
			if state.Work[i].Rounds > 0 || i <= w.action.Step {
				begun.Steps = append(begun.Steps, step)
			}
		}
		change.Plan, change.Partial = &begun, len(begun.Steps) < len(state.Plan.Steps)
	}
	return rules.Check(change, w.Config.Rules), nil
}

// trusted lists the files that the validator need not read, since assay wrote
// all of them. A commit's word that the tester wrote a file earns it no trust.
func (w *worker) trusted() []string {
	state := w.state()
	return slices.DeleteFunc(slices.Clone(state.Own), func(path string) bool {
		return w.onBase(path) || state.Verify != "" && slices.ContainsFunc(state.Frozen.Checks, func(c evidence.Check) bool { return c.File == path && c.Source != "" })
	})
}
