package pipeline

import (
	"io/fs"
	"maps"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
	"assay/worktree/patch"
)

// checkFiles lists what must change in a tree for it to hold these checks,
// and no other test of assay's.
func (w *worker) checkFiles(tree fs.FS, checks []evidence.Check) ([]patch.File, error) {
	state := w.state()
	var files []patch.File
	for _, path := range state.Own {
		text, old := w.baseText(path)
		files = append(files, patch.File{Path: path, Text: text, Delete: !old})
	}
	files = patch.Layered(files, writtenTests(tree, state.Contract, checks))
	examples := map[string][]specs.Criterion{}
	for _, check := range checks {
		if criterion, ok := state.Contract.Criterion(check.Criterion); ok && check.Target != "" {
			examples[check.Target] = append(examples[check.Target], criterion)
		}
	}
	for _, target := range slices.Sorted(maps.Keys(examples)) {
		file, _, err := w.examples(target, examples[target])
		if err != nil {
			return nil, err
		}
		files = patch.Layered(files, []patch.File{file})
	}
	files = append(files, updates(tree, state.Frozen.Updated)...)
	return slices.DeleteFunc(files, func(f patch.File) bool {
		text, err := fs.ReadFile(tree, f.Path)
		return f.Delete && err != nil || !f.Delete && err == nil && string(text) == f.Text
	}), nil
}

// writtenTests gives the files of the tester's tests. Those that commands place in one file are joined.
func writtenTests(tree fs.FS, contract specs.Contract, checks []evidence.Check) []patch.File {
	var files []patch.File
	written := evidence.Only(checks, func(c evidence.Check) bool { return c.Source != "" })
	for _, check := range written {
		i := slices.IndexFunc(files, func(f patch.File) bool { return f.Path == check.File })
		if i < 0 {
			files = append(files, patch.File{Path: check.File, Text: check.Source})
		} else if files[i].Text != check.Source {
			files[i] = joinTest(tree, files[i], check)
		}
	}
	for _, check := range written {
		i := slices.IndexFunc(files, func(f patch.File) bool { return f.Path == check.File })
		files[i] = sign(files[i], signatureOf(contract, check))
	}
	return files
}

// joinTest adds a check's test to a file. One that cannot be added is left out, and so matches no test.
func joinTest(tree fs.FS, file patch.File, check evidence.Check) patch.File {
	grant := patch.Grant{Paths: []string{file.Path}, Planned: []string{strings.ReplaceAll(check.Test, "::", ".")}}
	joined, err := patch.Apply(patch.Overlay(tree, []patch.File{file}), []patch.Edit{{Path: file.Path, Text: check.Source}}, grant)
	if err != nil || len(joined) == 0 {
		return file
	}
	return joined[0]
}

func updates(tree fs.FS, updated []run.TestFile) []patch.File {
	var files []patch.File
	for _, file := range updated {
		text, err := fs.ReadFile(patch.Overlay(tree, files), file.Path)
		if err == nil && digest(string(text)) == file.Was {
			files = patch.Layered(files, []patch.File{{Path: file.Path, Text: file.Text}})
		}
	}
	return files
}
