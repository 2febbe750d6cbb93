package pipeline

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"assay/agents/setup"
	"assay/pipeline/config"
	"assay/pipeline/lang"
	"assay/worktree"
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
	diagnoses := append([]setup.Diagnosis{repository, sandbox}, s.examineProject()...)
	return append(diagnoses, setup.Doctor(s.ctx, setup.Options{DataDir: config.DataDir(), Model: s.Config.Model})...)
}

func (s *Service) examineProject() []setup.Diagnosis {
	if s.repoErr != nil {
		return nil
	}
	head, _, err := s.repo.Head(s.ctx)
	if err != nil || head == "" {
		return nil
	}
	tree, err := s.repo.Tree(s.ctx, head)
	if err != nil {
		return []setup.Diagnosis{{Name: "project", Detail: err.Error()}}
	}
	project := projectOf(s.Config, tree, lang.Hints{Worktree: os.DirFS(s.repo.Dir())})
	if len(project.Missing) > 0 {
		return []setup.Diagnosis{{Name: "project", Detail: project.Language, Mend: "Install " + strings.Join(project.Missing, " and ") + "."}}
	}
	var gates []string
	for _, gate := range project.Gates {
		gates = append(gates, gate.Command)
	}
	return []setup.Diagnosis{{Name: "project", OK: true, Detail: "gates: " + cmp.Or(strings.Join(gates, "; "), "none found")}}
}
