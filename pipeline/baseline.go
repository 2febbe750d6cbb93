package pipeline

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"assay/agents"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/worktree"
	"assay/worktree/patch"
)

// baseline runs the project's gates on the base, before any model time is spent.
func (w *worker) baseline() (run.Event, error) {
	state := w.state()
	event := run.Event{Baseline: &evidence.Baseline{Commit: state.Start}}
	if state.Verify == "" && state.Plan == nil {
		defer w.calls.Preload(w.ctx, agents.Planner)()
	}
	err := w.detect(state.Start)
	if err == nil && state.Verify == "" {
		err = w.scaffold(&event)
	}
	base := event.Baseline
	switch {
	case err != nil:
		return event, err
	case len(w.project.Missing) > 0:
		return event, fmt.Errorf("this project needs %s, which is not installed. Install it, then run `assay resume`", strings.Join(w.project.Missing, " and "))
	case base.Commit == "":
		*base, event.Ended = trial.Unmeasured(base.Commit), &run.Ending{Note: "base not checked"}
		return event, nil
	case w.bringsProject():
		*base, event.Ended = trial.Unmeasured(base.Commit), &run.Ending{Note: "the base has no project"}
		return event, nil
	}
	*base, err = w.bench().Baseline(w.ctx, base.Commit)
	event.Ended = &run.Ending{Note: english.Plural(len(base.Gates), "gate", "")}
	return event, err
}

// detect finds the project's toolchain and gates. They are the base's, so that a
// change cannot choose its own, unless the change brings the project with it.
func (w *worker) detect(base string) error {
	state := w.state()
	for _, commit := range []string{base, state.Verify} {
		if commit == "" {
			continue
		}
		tree, err := w.repo.Tree(w.ctx, commit)
		if err != nil {
			return err
		}
		if w.project, err = w.projectAt(commit); err != nil || hasProject(tree.Paths()) {
			return err
		}
	}
	return nil
}

// bringsProject reports whether a commit under judgement is the first to hold a project.
func (w *worker) bringsProject() bool {
	has := func(commit string) bool {
		tree, err := w.repo.Tree(w.ctx, commit)
		return err == nil && hasProject(tree.Paths())
	}
	state := w.state()
	return state.Verify != "" && !has(state.Start) && has(state.Verify)
}

func hasProject(paths []string) bool {
	return slices.ContainsFunc(paths, func(p string) bool {
		return lang.IsManifest(p) || lang.IsRunnerConfig(p) && !strings.HasPrefix(p, ".") || lang.LanguageOf(p) != ""
	})
}

func (w *worker) projectAt(commit string) (lang.Project, error) {
	tree, err := w.repo.Tree(w.ctx, commit)
	if err != nil {
		return lang.Project{}, err
	}
	contract := w.state().Contract
	hints := lang.Hints{Language: contract.Language, Files: contract.Files, Worktree: os.DirFS(w.tree.Dir), Installed: installed}
	project := w.projectOf(tree, hints)
	if w.bringsSettings() {
		detected := lang.Detect(tree, tree.Paths(), hints).Gates
		project.Gates = slices.Concat(project.Gates, slices.DeleteFunc(detected, func(g evidence.Gate) bool { return slices.Contains(project.Gates, g) }))
	}
	return project, nil
}

// bringsSettings reports whether a commit under judgement adds assay's settings.
// Its gates then join the detected ones, so that it cannot take any away.
func (w *worker) bringsSettings() bool {
	const settings = ".assay/config.toml"
	state := w.state()
	if state.Verify == "" || state.Base() == "" || w.onBase(settings) {
		return false
	}
	tree, err := w.repo.Tree(w.ctx, state.Verify)
	return err == nil && exists(tree, settings)
}

// projectOf lays the configured commands over the detected ones.
func (s *Service) projectOf(tree *worktree.Tree, hints lang.Hints) lang.Project {
	hints.Installed = installed
	project := lang.Detect(tree, tree.Paths(), hints)
	project.Setup = cmp.Or(s.Config.Setup, project.Setup)
	if len(s.Config.Gates) > 0 {
		project.Gates = s.Config.Gates
	}
	return project
}

// scaffold gives a repository with no code a minimal project, unless the spec is about other kinds of file.
func (w *worker) scaffold(event *run.Event) error {
	state := w.state()
	tree, err := w.repo.Tree(w.ctx, state.Start)
	if err != nil {
		return err
	}
	hasWork := slices.ContainsFunc(tree.Paths(), func(p string) bool {
		return !lang.IsDoc(p) && !strings.HasPrefix(p, ".") && !strings.HasPrefix(p, "docs/") && p != "LICENSE"
	})
	language := state.Contract.Language
	if hasProject(tree.Paths()) || language == "" && (hasWork || len(state.Contract.Files) > 0) {
		return nil
	}
	if language == "" {
		book, err := w.rulebook()
		if err != nil {
			return err
		}
		revision := state.Revision
		assumed := book.Assume("default-language")
		revision.Contract.Assumptions = append(slices.Clip(revision.Contract.Assumptions), assumed)
		language, event.Revision = string(cmp.Or(lang.Mentioned(assumed.Text), lang.Go)), &revision
	}
	var files []patch.File
	for _, f := range lang.Scaffold(language, state.Contract.Slug()) {
		if !exists(tree, f.Path) {
			files = append(files, patch.File{Path: f.Path, Text: f.Text})
		}
	}
	event.Baseline.Commit, err = w.repo.Commit(w.ctx, worktree.NewCommit{Parent: state.Start, From: state.Start, Files: files, Message: w.message("Start a "+language+" project", nil)})
	if err != nil {
		return err
	}
	return w.detect(event.Baseline.Commit)
}
