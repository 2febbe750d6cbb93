package pipeline

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
	"assay/worktree"
	"assay/worktree/patch"
)

// bench is what the worktree holds now.
type bench struct {
	// safe is set once a person's edits have been taken in, and the worktree may be changed.
	safe bool
	// commit is checked out, with laid files written over it. It is empty once
	// a command may have left something behind.
	commit string
	laid   bool
	built  bool
	setUp  bool
	logs   int

	// provided lists the ignored files that a set-up or a person put there.
	provided []string
	listed   bool
	compared comparison
}

// checkOut makes the worktree exactly a commit.
func (w *worker) checkOut(commit string) error {
	if w.bench.commit == commit && !w.bench.laid {
		return nil
	}
	w.bench.commit, w.bench.laid, w.bench.built = "", false, false
	if err := w.tree.Reset(w.ctx, commit); err != nil {
		return err
	}
	w.bench.commit = commit
	if w.bench.listed {
		return nil
	}
	return w.keepIgnored()
}

// keepIgnored spares the ignored files that are there now from every later scrub.
func (w *worker) keepIgnored() (err error) {
	w.bench.provided, err = w.tree.Ignored(w.ctx)
	w.bench.listed = err == nil
	return err
}

// scrub checks a commit out without the ignored files that commands have made,
// so that nothing passes on what was built from other code.
func (w *worker) scrub(commit string) error {
	w.bench.commit = ""
	if err := w.checkOut(commit); err != nil {
		return err
	}
	return w.tree.Scrub(w.ctx, w.bench.provided)
}

// layout is a commit, and files to write over it.
type layout struct {
	commit string
	files  []patch.File
}

// lay puts a layout in the worktree, with the files of just these checks.
func (w *worker) lay(l layout, checks []evidence.Check) error {
	var err error
	if w.bench.commit == l.commit {
		err = w.tree.Undo()
	} else {
		err = w.checkOut(l.commit)
	}
	if err != nil {
		return err
	}
	files, err := w.checkFiles(l.commit, checks)
	if err != nil {
		return err
	}
	w.bench.laid, w.bench.built = true, false
	return w.tree.Write(overlay(l.files, files))
}

// checkFiles lists what must change in a commit for it to hold these checks,
// and no other test of assay's.
func (w *worker) checkFiles(commit string, checks []evidence.Check) ([]patch.File, error) {
	state := w.state()
	tree, err := w.repo.Tree(w.ctx, commit)
	if err != nil {
		return nil, err
	}
	var files []patch.File
	for _, path := range state.Own {
		text, old := w.baseText(path)
		files = append(files, patch.File{Path: path, Text: text, Delete: !old})
	}
	files = overlay(files, writtenTests(tree, state.Contract, checks))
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
		files = overlay(files, []patch.File{file})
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
	written := only(checks, func(c evidence.Check) bool { return c.Source != "" })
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
			files = overlay(files, []patch.File{{Path: file.Path, Text: file.Text}})
		}
	}
	return files
}

// commit puts a layout and its checks on a parent. It returns the layout's own
// commit when there is nothing to add to it.
func (w *worker) commit(parent string, l layout, checks []evidence.Check, message string) (string, error) {
	files, err := w.checkFiles(l.commit, checks)
	if files = overlay(l.files, files); err != nil || len(files) == 0 {
		return l.commit, err
	}
	return w.repo.Commit(w.ctx, worktree.NewCommit{Parent: parent, From: l.commit, Files: files, Message: message})
}

const longestSubject = 60

// message is a commit message built by code: one short line, and trailers.
func (w *worker) message(subject string, criteria []string) string {
	subject = strings.Join(strings.FieldsFunc(subject, func(r rune) bool { return r <= ' ' || !strconv.IsPrint(r) }), " ")
	if runes := []rune(subject); len(runes) > longestSubject {
		subject = string(runes[:longestSubject-1]) + "…"
	}
	state := w.state()
	message := fmt.Sprintf("%s\n\nAssay-Run: %s\nAssay-Spec: %s\n", subject, state.ID, state.Contract.Hash)
	if len(criteria) > 0 {
		message += "Assay-Criteria: " + strings.Join(criteria, ", ") + "\n"
	}
	return message
}

// overlay joins two lists of files, the later winning.
func overlay(under, over []patch.File) []patch.File {
	kept := slices.DeleteFunc(slices.Clone(under), func(u patch.File) bool {
		return slices.ContainsFunc(over, func(o patch.File) bool { return o.Path == u.Path })
	})
	return append(kept, over...)
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}
