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
	"assay/worktree/proc"
)

// detector finds the project in a run's commits.
type detector struct {
	ctx    context.Context
	repo   *trial.Commits
	config config.Config
	// start is where the run began, base what its change is measured from, and tip the change's latest commit.
	start, base, tip string
	// given is a commit that may bring the project or the settings that the base lacks. The commit "" brings nothing.
	given string
	// language is the one asked for. named are the spec's files, and planned the plan's.
	language       string
	named, planned []string
}

func detectorOf(ctx context.Context, repo *trial.Commits, state run.State, settings config.Config) detector {
	d := detector{
		ctx: ctx, repo: repo, config: settings, start: state.Start, base: state.Base(), tip: cmp.Or(state.Verify, state.Head),
		given: state.Verify, language: state.Language, named: state.Contract.Files,
	}
	if state.Contract.LanguageFrom != specs.FromAside {
		d.language = cmp.Or(state.Contract.Language, state.Language)
	}
	if state.Plan != nil {
		d.planned = state.Plan.Files()
	}
	return d
}

// detect finds the project's toolchain and gates. They are the base's, so that a
// change cannot choose its own, unless the change brings the project with it.
func (d detector) detect(base string) (project lang.Project, err error) {
	for _, commit := range []string{base, d.given} {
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
	if base == "" || d.brings(base, hasProject) {
		return lang.Project{}, nil
	}
	setupAt := func(commit string) string {
		text, _ := d.repo.Read(d.ctx, commit, config.ProjectFile)
		return config.SetupIn(text)
	}
	if d.config.Setup != "" && d.config.Setup == setupAt(d.given) {
		d.config.Setup = setupAt(base)
	}
	return d.projectAt(base)
}

func (d detector) holds(commit string, found func(paths []string) bool) bool {
	tree, err := d.repo.Tree(d.ctx, commit)
	return err == nil && found(tree.Paths())
}

// brings reports whether the given commit holds something that an earlier one does not.
func (d detector) brings(earlier string, found func(paths []string) bool) bool {
	return d.holds(d.given, found) && !d.holds(earlier, found)
}

// bringsProject reports whether a commit under judgement is the first to hold a project.
func (d detector) bringsProject() bool {
	return d.brings(d.start, hasProject)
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
	hints := lang.Hints{Changed: changed, Language: d.language, Files: d.named, Worktree: os.DirFS(d.repo.Dir()), Installed: proc.Installed}
	project := trial.ProjectOf(d.config, tree, hints)
	if d.bringsSettings() {
		detected := lang.Detect(tree, tree.Paths(), hints).Gates
		project.Gates = slices.Concat(project.Gates, slices.DeleteFunc(detected, func(g evidence.Gate) bool { return slices.Contains(project.Gates, g) }))
	}
	return project, nil
}

// changed lists the files that the plan names, and those that differ from the base.
func (d detector) changed() (files []string, err error) {
	files = slices.Clone(d.planned)
	paths, err := d.repo.Paths(d.ctx, d.base, cmp.Or(d.tip, d.base))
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
	if d.tip == w.state().Base() || len(w.Config.Gates) > 0 {
		return nil
	}
	later, err := d.projectAt(d.tip)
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
	return d.base != "" && d.brings(d.base, hasSettings)
}
