package pipeline

import (
	"cmp"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"assay/agents/repomap"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/run"
	"assay/specs"
	"assay/worktree/patch"
)

// exampleChecks turns every literal example into a test, by code alone.
func (w *worker) exampleChecks() ([]evidence.Check, error) {
	state := w.state()
	tree, err := w.repo.Tree(w.ctx, judged(state))
	if err != nil {
		return nil, err
	}
	var checks []evidence.Check
	byTarget, targets := map[string][]specs.Criterion{}, map[string]string{}
	for _, criterion := range state.Contract.Criteria {
		if len(criterion.Examples) == 0 || criterion.Blocked != "" {
			continue
		}
		name := criterion.Examples[0].Func
		if _, known := targets[name]; !known {
			targets[name] = w.declaringFile(tree, tree.Paths(), name)
		}
		target := cmp.Or(targets[name], w.sourceFile(criterion.ID, nil))
		_, _, err := w.examples(target, []specs.Criterion{criterion})
		switch {
		case target != "" && err == nil:
			byTarget[target] = append(byTarget[target], criterion)
		case criterion.Check == specs.CheckExample:
			why := "no file declares " + name
			if target != "" {
				why = "its example cannot become a test: " + err.Error()
			}
			checks = append(checks, evidence.Check{Criterion: criterion.ID, Kind: specs.CheckExample, Origin: evidence.FromSpec, Unusable: why})
		}
	}
	for _, target := range slices.Sorted(maps.Keys(byTarget)) {
		_, refs, err := w.examples(target, byTarget[target])
		if err != nil {
			return nil, err
		}
		for i, ref := range refs {
			checks = append(checks, evidence.Check{
				Criterion: byTarget[target][i].ID, Kind: specs.CheckExample, Origin: evidence.FromSpec, File: ref.File, Test: ref.Name, Target: target,
			})
		}
	}
	return checks, nil
}

func (w *worker) examples(target string, criteria []specs.Criterion) (patch.File, []lang.TestRef, error) {
	tree, err := w.testHome()
	if err != nil {
		return patch.File{}, nil, err
	}
	file, refs, err := w.project.Expecting(signaturesOf(w.state())).Examples(tree, target, criteria)
	return sign(patch.File{Path: file.Path, Text: file.Text}, examplesSignature(w.state().Contract)), refs, err
}

// signaturesOf lists the spec's signatures, then the plan's.
func signaturesOf(state run.State) []specs.Signature {
	signatures := state.Contract.Signatures
	if state.Plan != nil {
		for _, step := range state.Plan.Steps {
			signatures = slices.Concat(signatures, step.Signatures)
		}
	}
	return signatures
}

// declaringFile finds the source file that declares a name, or is to: by the
// spec's word, then by what is there, then by the plan's.
func (w *worker) declaringFile(tree fs.FS, paths []string, name string) string {
	state := w.state()
	declares := func(signatures []specs.Signature) string {
		for _, s := range signatures {
			if s.File != "" && (s.Name == name || strings.HasSuffix(name, "."+s.Name) || strings.HasPrefix(name, s.Name+".")) {
				return s.File
			}
		}
		return ""
	}
	planned, preferred := "", state.Contract.Files
	if state.Plan != nil {
		preferred = state.Plan.Files()
		for _, step := range state.Plan.Steps {
			planned = cmp.Or(planned, declares(step.Signatures))
		}
	}
	if named := declares(state.Contract.Signatures); named != "" && (exists(tree, named) || slices.Contains(preferred, named) && state.Plan != nil) {
		return named
	}
	if near := repomap.Locate(tree, slices.DeleteFunc(slices.Clone(preferred), func(f string) bool { return !exists(tree, f) }), name); len(near) > 0 {
		return near[0]
	}
	if planned != "" {
		return planned
	}
	return append(repomap.Locate(tree, paths, name), "")[0]
}

// sourceFile is the first file in the project's language that is planned for a
// criterion or, with no plan, among others.
func (w *worker) sourceFile(criterion string, others []string) string {
	state := w.state()
	files := slices.Concat(others, state.Contract.Files)
	if state.Plan != nil {
		files = state.Plan.FilesOf(criterion)
	}
	if i := slices.IndexFunc(files, lang.IsSource); i >= 0 {
		return files[i]
	}
	return ""
}
