package pipeline

import (
	"os"
	"os/exec"
	"slices"

	"assay/pipeline/run"
	"assay/specs"
)

// blockMissingTools blocks criteria whose checks need a program that is neither installed
// nor the project's own.
func (s *Service) blockMissingTools(contract specs.Contract) specs.Contract {
	return contract.BlockMissingTools(func(tool string) bool {
		project := os.DirFS(s.projectDir())
		return installed(tool) || exists(project, "node_modules/.bin/"+tool) || exists(project, ".venv/bin/"+tool) || exists(project, "venv/bin/"+tool)
	})
}

func installed(tool string) bool {
	_, err := exec.LookPath(tool)
	return err == nil
}

// noteInstalledTools revises the contract if a program that blocked a criterion
// has been installed since. Otherwise it gives nil.
func (w *worker) noteInstalledTools() *run.Revision {
	revision := w.state().Revision
	before := revision.Contract.Criteria
	revision.Contract = w.blockMissingTools(revision.Contract)
	if slices.EqualFunc(before, revision.Contract.Criteria, func(was, now specs.Criterion) bool { return was.Blocked == "" || was.Blocked == now.Blocked }) {
		return nil
	}
	return &revision
}
