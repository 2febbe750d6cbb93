package pipeline

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"assay/pipeline/run"
	"assay/specs"
)

// blockMissingTools blocks criteria whose checks need a program that is neither installed
// nor the project's own. No other criterion stays blocked for want of a program.
func (s *Service) blockMissingTools(contract specs.Contract) specs.Contract {
	return withoutToolBlocks(contract).BlockMissingTools(func(tool string) bool {
		project := os.DirFS(s.projectDir())
		return installed(tool) || exists(project, "node_modules/.bin/"+tool) || exists(project, ".venv/bin/"+tool) || exists(project, "venv/bin/"+tool)
	})
}

func withoutToolBlocks(contract specs.Contract) specs.Contract {
	ofTool := func(w specs.Warning) bool { return w.Rule == "missing-tool" }
	contract.Criteria = slices.Clone(contract.Criteria)
	for i, criterion := range contract.Criteria {
		if slices.ContainsFunc(contract.Warnings, func(w specs.Warning) bool { return ofTool(w) && strings.HasSuffix(w.Text, criterion.Blocked) }) {
			contract.Criteria[i].Blocked = ""
		}
	}
	contract.Warnings = slices.DeleteFunc(slices.Clone(contract.Warnings), ofTool)
	return contract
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
