package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/agents/setup"
	"assay/pipeline/config"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/trial"
	"assay/worktree"
	"assay/worktree/disk"
)

// Doctor says what a run here would lack, and how to mend it.
func (s *Service) Doctor() []setup.Diagnosis {
	repository := setup.Diagnosis{Name: "git", OK: true, Detail: "a repository at " + s.compiler.root}
	if errors.Is(s.repoErr, worktree.ErrNoRepository) {
		repository.Detail = "installed; this folder is in no repository, which `assay run` needs"
	} else if s.repoErr != nil {
		repository = setup.Diagnosis{Name: "git", Detail: s.repoErr.Error()}
	}
	sandbox := setup.Diagnosis{Name: "sandbox", OK: true}
	if found, err := sandboxOf(s.Config); err != nil {
		sandbox.OK, sandbox.Detail, sandbox.Mend = false, "none", err.Error()
	} else if sandbox.Detail = found.Level; len(found.Open) > 0 {
		sandbox.Detail += "; not confined: " + strings.Join(found.Open, ", ")
	}
	diagnoses := []setup.Diagnosis{repository, sandbox}
	if s.repoErr == nil && sandbox.OK {
		diagnoses = append(diagnoses, examiner{s.ctx, s.repo, s.Config, s.Say}.examineProjects()...)
	}
	return append(diagnoses, setup.Doctor(s.ctx, setup.Options{DataDir: config.DataDir(), Model: s.Config.Model})...)
}

// examiner tries the projects of a repository outside any run.
type examiner struct {
	ctx    context.Context
	repo   *worktree.Repo
	config config.Config
	say    func(line string)
}

// examineProjects sets up each project of the commit at HEAD, and runs its gates.
func (e examiner) examineProjects() []setup.Diagnosis {
	head, _, err := e.repo.Head(e.ctx)
	if err != nil || head == "" {
		return nil
	}
	tree, err := e.repo.Tree(e.ctx, head)
	if err != nil {
		return []setup.Diagnosis{{Name: "project", Detail: err.Error()}}
	}
	project := trial.ProjectOf(e.config, tree, lang.Hints{Worktree: os.DirFS(e.repo.Dir()), Everything: true})
	var diagnoses []setup.Diagnosis
	for _, part := range project.Parts {
		if len(part.Missing) > 0 && (part.Affected || part.HasTests) {
			diagnoses = append(diagnoses, setup.Diagnosis{Name: "project", Detail: part.Title() + " cannot run", Mend: "Install " + strings.Join(part.Missing, " and ") + "."})
		}
	}
	if len(project.Limits) > 0 {
		diagnoses = append(diagnoses, setup.Diagnosis{Name: "project", OK: true, Detail: strings.Join(project.Limits, " ")})
	}
	if len(project.Missing) > 0 || len(project.Gates) == 0 {
		return diagnoses
	}
	base, err := e.measureHead(project, head)
	if err != nil {
		return append(diagnoses, setup.Diagnosis{Name: "project", Detail: err.Error()})
	}
	for _, gate := range base.Gates {
		diagnoses = append(diagnoses, diagnose(gate, project.HasTests(gate.Gate)))
	}
	return diagnoses
}

// measureHead keeps its logs until the next time.
func (e examiner) measureHead(project lang.Project, head string) (evidence.Baseline, error) {
	logs := filepath.Join(e.repo.GitDir, "assay", "doctor")
	tree, err := poolOf(e.repo).Acquire(e.ctx, "doctor", head)
	if err != nil {
		return evidence.Baseline{}, err
	}
	defer tree.Release()
	scratch, remove, err := disk.Temp()
	if err != nil {
		return evidence.Baseline{}, err
	}
	defer remove()
	if err := errors.Join(os.RemoveAll(logs), os.MkdirAll(logs, 0o700)); err != nil {
		return evidence.Baseline{}, err
	}
	log := func(_, command string, do func(io.Writer) (int, error)) (evidence.Execution, error) {
		e.say("Running " + command)
		file, err := os.CreateTemp(logs, "*.log")
		if err != nil {
			return evidence.Execution{}, err
		}
		defer file.Close()
		code, err := do(file)
		return evidence.Execution{Command: command, ExitCode: code, Log: file.Name()}, err
	}
	bench := trial.Bench{Commits: &trial.Commits{Repo: e.repo}, Checkout: trial.NewCheckout(tree), Project: project, Config: e.config, Scratch: filepath.Join(scratch, "run"), Log: log}
	return bench.Baseline(e.ctx, head)
}

// diagnose says what a gate measured. One that fails can still judge a change, unless it measured nothing.
func diagnose(gate evidence.GateResult, hasTests bool) setup.Diagnosis {
	result, counts := gate.Result, map[evidence.Outcome]int{}
	for _, test := range result.Tests {
		counts[test.Outcome]++
	}
	var measured []string
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		measured = append(measured, fmt.Sprintf("%d %s", counts[outcome], outcome))
	}
	if len(gate.Unbuilt) > 0 && len(measured) > 0 {
		measured = append(measured, fmt.Sprintf("%d did not load", len(gate.Unbuilt)))
	}
	d := setup.Diagnosis{Name: string(gate.Kind), OK: true, Detail: gate.Command + ": " + cmp.Or(strings.Join(measured, ", "), string(result.Outcome))}
	if result.Outcome == evidence.Passed || !hasTests && result.Outcome == evidence.NoTests {
		return d
	}
	d.Mend = "See " + result.Ran[0].Log + ". What fails already is not held against a change."
	if d.OK = !gate.Dead && result.Outcome != evidence.NoTool; !d.OK {
		d.Mend = strings.TrimSpace("It can judge no change. See " + result.Ran[0].Log + ", and mend it or name other gates in .assay/config.toml. " + result.Sandbox)
	}
	return d
}
