package pipeline

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/worktree"
	"assay/worktree/patch"
)

// assumedGate is what time limits follow from in a project with no code, whose first build has all its dependencies to compile.
const assumedGate = 15 * time.Second

// baseline runs the project's gates on the base, before any model time is spent.
func (w *worker) baseline() (run.Event, error) {
	event := run.Event{Baseline: &evidence.Baseline{Commit: w.state().Base()}}
	if w.state().Plan == nil {
		defer w.calls.Preload(w.ctx, agents.Planner)()
	}
	if err := scaffold(w.reviser, w.scribe.message, &event); err != nil {
		return event, err
	}
	if err := w.findProject(event.Baseline.Commit); err != nil {
		return event, err
	}
	bench := w.bench()
	if bench.Project.IsEmpty() {
		bench.Project.Gates = nil
	}
	measured, err := w.measureBase(bench, event.Baseline.Commit)
	if scaffolded := event.Baseline.Commit != w.state().Base(); scaffolded || bench.Project.IsEmpty() {
		measured.Baseline.Slowest = max(measured.Baseline.Slowest, assumedGate)
	}
	measured.Revision = event.Revision
	return measured, err
}

func (w *worker) findProject(base string) (err error) {
	if w.project, err = w.detector().detect(base); err == nil && len(w.project.Missing) > 0 {
		err = fmt.Errorf("this project needs %s, which is not installed. Install it, then run `assay resume`", strings.Join(w.project.Missing, " and "))
	}
	return cmp.Or(err, w.journal.notice(limitsOf(w.project, w.state().Contract)...))
}

// measureBase ends at a dead suite, unless no model's time is at stake.
func (w *worker) measureBase(bench trial.Bench, commit string) (run.Event, error) {
	if base, id := earlierBaseline(w.store, w.state(), commit, bench.Project.Gates); id != "" {
		bench.Project.Gates = nil
		_, err := bench.Baseline(w.ctx, commit)
		return run.Event{Baseline: &base, Ended: &run.Ending{Note: "as measured by run " + id}}, err
	}
	base, err := bench.Baseline(w.ctx, commit)
	if err == nil && w.state().Model != "" {
		err = bench.RefuseDead(w.ctx, base)
	}
	return run.Event{Baseline: &base, Ended: &run.Ending{Note: english.Plural(len(base.Gates), "gate", "")}}, err
}

// scaffold gives a repository with no code a minimal project, unless the spec is about other kinds of file.
func scaffold(r reviser, message messageFunc, event *run.Event) error {
	state := r.journal.State()
	tree, err := r.repo.Tree(r.ctx, state.Base())
	if err != nil {
		return err
	}
	hasWork := slices.ContainsFunc(tree.Paths(), func(p string) bool {
		return !lang.IsDoc(p) && !strings.HasPrefix(p, ".") && !strings.HasPrefix(p, "docs/") && p != "LICENSE"
	})
	language := cmp.Or(state.Contract.Language, state.Language)
	if hasProject(tree.Paths()) || language == "" && (hasWork || len(state.Contract.Files) > 0) {
		return nil
	}
	if language == "" {
		book, err := r.rulebook()
		if err != nil {
			return err
		}
		revision := state.Revision
		assumed := book.Assume("default-language")
		revision.Contract.Assumptions = append(slices.Clip(revision.Contract.Assumptions), assumed)
		language, event.Revision = string(lang.MentionedOrDefault(assumed.Text)), &revision
	}
	var files []patch.File
	for _, f := range lang.Scaffold(language, state.Contract.ProjectName()) {
		if old, err := fs.ReadFile(tree, f.Path); err != nil {
			files = append(files, patch.File{Path: f.Path, Text: f.Text})
		} else if _, section, ok := strings.Cut(f.Text, "\n\n"); ok && lang.IsDoc(f.Path) {
			files = append(files, patch.File{Path: f.Path, Text: strings.TrimRight(string(old), "\n") + "\n\n" + section})
		}
	}
	event.Baseline.Commit, err = r.repo.Commit(r.ctx, worktree.NewCommit{Parent: state.Start, From: state.Start, Files: files, Message: message("Start a "+language+" project", nil)})
	return err
}
