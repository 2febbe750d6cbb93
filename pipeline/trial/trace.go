package trial

import (
	"context"
	"io"
	"io/fs"
	"maps"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/worktree/patch"
)

// Lines says, by file, whether a check runs each line of code. A file that could not be observed throughout is left out.
func (b Bench) Lines(ctx context.Context, l Layout, check evidence.Check, files []string) (map[string]map[int]bool, error) {
	tree, err := b.Commits.Tree(ctx, l.Commit)
	if err != nil {
		return nil, err
	}
	var meter *lang.Meter
	if b.Project, meter = b.Project.Metering(patch.Overlay(tree, l.Files), b.Checkout.Dir(), files); len(meter.Files) == 0 {
		return nil, nil
	}
	err = b.tryAltered(ctx, "lines of "+check.Criterion, l, check)
	maps.DeleteFunc(meter.Lines, func(file string, _ map[int]bool) bool { return meter.Lost[file] })
	return meter.Lines, err
}

// Calls lists the arguments with which a check calls the function that ends at a line of a file.
func (b Bench) Calls(ctx context.Context, l Layout, check evidence.Check, file string, endLine int) ([]string, error) {
	tree, err := b.Commits.Tree(ctx, l.Commit)
	if err != nil {
		return nil, err
	}
	text, _ := fs.ReadFile(patch.Overlay(tree, l.Files), file)
	probe, ok := lang.Probe(file, string(text), endLine)
	if !ok {
		return nil, nil
	}
	var printed head
	keep := b.Log
	b.Log = func(label, command string, do func(io.Writer) (int, error)) (evidence.Execution, error) {
		return keep(label, command, func(log io.Writer) (int, error) { return do(io.MultiWriter(log, &printed)) })
	}
	l.Files = patch.Layered(l.Files, []patch.File{{Path: file, Text: probe}})
	err = b.tryAltered(ctx, "arguments in "+check.Criterion, l, check)
	return lang.ProbedCalls(printed.text.String()), err
}

// tryAltered runs a check only to watch it, and leaves nothing that was built for that.
func (b Bench) tryAltered(ctx context.Context, label string, l Layout, check evidence.Check) error {
	if _, err := b.try(b.runner(ctx, label, screenFloor), l, []evidence.Check{check}, true); err != nil {
		return err
	}
	return b.Checkout.Scrub(ctx, l.Commit)
}
