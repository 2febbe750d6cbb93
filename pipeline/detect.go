package pipeline

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"assay/pipeline/config"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/run"
	"assay/pipeline/trial"
	"assay/specs"
	"assay/worktree"
)

// detector finds the project in a run's commits.
type detector struct {
	ctx    context.Context
	repo   *trial.Commits
	state  run.State
	config config.Config
}

// detect finds the project's toolchain and gates. They are the base's, so that a
// change cannot choose its own, unless the change brings the project with it.
func (d detector) detect(base string) (project lang.Project, err error) {
	for _, commit := range []string{base, d.state.Verify} {
		if commit == "" {
			continue
		}
		if project, err = d.projectAt(commit); err != nil || d.holds(commit, hasProject) {
			break
		}
	}
	return project, err
}

// trusted is the project with nothing in it that the change wrote, not even the set-up command of a commit under judgement.
func (d detector) trusted(base string) (lang.Project, error) {
	if base == "" || d.state.Verify != "" && !d.holds(base, hasProject) && d.holds(d.state.Verify, hasProject) {
		return lang.Project{}, nil
	}
	setupAt := func(commit string) string {
		text, _ := d.repo.Read(d.ctx, commit, config.ProjectFile)
		return config.SetupIn(text)
	}
	if d.config.Setup != "" && d.config.Setup == setupAt(d.state.Verify) {
		d.config.Setup = setupAt(base)
	}
	return d.projectAt(base)
}

func (d detector) holds(commit string, found func(paths []string) bool) bool {
	tree, err := d.repo.Tree(d.ctx, commit)
	return err == nil && found(tree.Paths())
}

// bringsProject reports whether a commit under judgement is the first to hold a project.
func (d detector) bringsProject() bool {
	return d.state.Verify != "" && !d.holds(d.state.Start, hasProject) && d.holds(d.state.Verify, hasProject)
}

func hasProject(paths []string) bool {
	return slices.ContainsFunc(paths, func(p string) bool {
		return lang.IsManifest(p) || lang.IsRunnerConfig(p) && !strings.HasPrefix(p, ".") || lang.LanguageOf(p) != ""
	})
}

func (d detector) projectAt(commit string) (lang.Project, error) {
	tree, err := d.repo.Tree(d.ctx, commit)
	if err != nil {
		return lang.Project{}, err
	}
	changed, err := d.changed()
	if err != nil {
		return lang.Project{}, err
	}
	contract := d.state.Contract
	if contract.LanguageFrom == specs.FromAside {
		contract.Language = ""
	}
	hints := lang.Hints{Changed: changed, Language: cmp.Or(contract.Language, d.state.Language), Files: contract.Files, Worktree: os.DirFS(d.repo.Dir()), Installed: installed}
	project := projectOf(d.config, tree, hints)
	if d.bringsSettings() {
		detected := lang.Detect(tree, tree.Paths(), hints).Gates
		project.Gates = slices.Concat(project.Gates, slices.DeleteFunc(detected, func(g evidence.Gate) bool { return slices.Contains(project.Gates, g) }))
	}
	return project, nil
}

// tip is the latest commit of the change, or "" while there is none.
func (d detector) tip() string { return cmp.Or(d.state.Verify, d.state.Head) }

// changed lists the files that the plan names, and those that differ from the base.
func (d detector) changed() (files []string, err error) {
	if d.state.Plan != nil {
		files = slices.Clone(d.state.Plan.Files())
	}
	paths, err := d.repo.Paths(d.ctx, d.state.Base(), cmp.Or(d.tip(), d.state.Base()))
	for _, p := range paths {
		files = append(files, p.Name, cmp.Or(p.From, p.Name))
	}
	return slices.Compact(files), err
}

// followChange finds the projects that the change reaches by now. A commit is compared only with
// a base that ran its gates, so the base is measured again for any more. Gates also change with the configuration.
func (w *worker) followChange() error {
	known := slices.Clone(w.project.Gates)
	for _, gate := range w.state().Baseline.Gates {
		known = append(known, gate.Gate)
	}
	if err := w.findProject(w.state().Base()); err != nil {
		return err
	}
	if slices.ContainsFunc(w.project.Gates, func(gate evidence.Gate) bool { return !slices.Contains(known, gate) }) {
		if err := w.stage(run.Action{Stage: run.StageBaseline}); err != nil {
			return err
		}
	}
	d := w.detector()
	if d.tip() == w.state().Base() || len(w.Config.Gates) > 0 {
		return nil
	}
	later, err := d.projectAt(d.tip())
	w.project = w.project.Including(later)
	return err
}

// limitsOf says what cannot work for a spec in a project.
func limitsOf(project lang.Project, contract specs.Contract) []string {
	var unproved []string
	for _, criterion := range contract.Criteria {
		if (criterion.Check == specs.CheckNone || criterion.Check == specs.CheckExample) && criterion.Command == "" && len(criterion.Console) == 0 {
			unproved = append(unproved, criterion.ID)
		}
	}
	if project.Language != "" || len(unproved) == 0 || slices.ContainsFunc(contract.Files, project.CanTest) {
		return project.Limits
	}
	return append(slices.Clip(project.Limits), "Nothing can prove "+strings.Join(unproved, ", ")+", since assay cannot run one test of this project by itself. Give each a `check:` command.")
}

// bringsSettings reports whether a commit under judgement adds assay's settings.
// Its gates then join the detected ones, so that it cannot take any away.
func (d detector) bringsSettings() bool {
	hasSettings := func(paths []string) bool { return slices.Contains(paths, config.ProjectFile) }
	return d.state.Verify != "" && d.state.Base() != "" && !d.holds(d.state.Base(), hasSettings) && d.holds(d.state.Verify, hasSettings)
}

// projectOf lays the configured commands over the detected ones.
func projectOf(settings config.Config, tree *worktree.Tree, hints lang.Hints) lang.Project {
	hints.Installed = installed
	project := lang.Detect(tree, tree.Paths(), hints)
	if settings.Setup != "" {
		project.Setup, project.Build = settings.Setup, ""
	}
	if len(settings.Gates) > 0 {
		project.Gates, project.Limits = settings.Gates, nil
	}
	return project
}
