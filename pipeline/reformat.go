package pipeline

import (
	"context"
	"io/fs"
	"slices"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/worktree/patch"
)

// lintedOnly gives a step's last attempt if its checks passed and a linter failed, and it is all the implementer's own.
func lintedOnly(state run.State, step int) (*run.Attempt, bool) {
	tip := state.Work[step].Tip
	if tip == nil || tip.Trial == nil || tip.Trial.Checks.AnyFailed() || state.InheritsCode || state.Tweak+state.Hint != "" {
		return nil, false
	}
	return tip, slices.ContainsFunc(tip.Trial.Gates, func(g evidence.GateResult) bool { return g.Kind == evidence.Lint && g.Result.Outcome.Broken() }) &&
		slices.ContainsFunc(evidence.Errors(tip.Trial.Findings), func(f evidence.Finding) bool { return f.Rule == evidence.RuleGate })
}

// reformatted gives the files of an attempt that the project's own formatter writes otherwise.
// A file that it would have changed on the base too is left, so that no old line changes.
func reformatted(ctx context.Context, bench trial.Bench, attempt *run.Attempt) (files []patch.File, err error) {
	base, err := bench.Commits.Tree(ctx, bench.Base.Commit)
	if err != nil {
		return nil, err
	}
	tree, err := bench.Commits.Tree(ctx, attempt.Commit)
	if err != nil {
		return nil, err
	}
	for _, path := range attempt.Trial.Changed {
		text, missing := fs.ReadFile(tree, path)
		if missing != nil || !bench.Project.CanTest(path) {
			continue
		}
		command := bench.Project.TestWriter(tree, nil, path, path).Formatter()
		if command == "" {
			continue
		}
		if old, absent := fs.ReadFile(base, path); absent == nil {
			if clean, err := bench.Format(ctx, patch.File{Path: path, Text: string(old)}, command); err != nil {
				return nil, err
			} else if clean != string(old) {
				continue
			}
		}
		formatted, err := bench.Format(ctx, patch.File{Path: path, Text: string(text)}, command)
		if err != nil {
			return nil, err
		}
		if formatted != "" && formatted != string(text) {
			files = append(files, patch.File{Path: path, Text: formatted})
		}
	}
	return files, nil
}
