// Package checks gives each criterion its checks, freezes them, and lays their
// tests into the project's test files. It changes no repository: it returns files.
package checks

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/pipeline/lang/testfile"
	"assay/pipeline/run"
	"assay/specs"
	"assay/worktree/patch"
)

// Layer lays a run's tests into trees.
type Layer struct {
	State   run.State
	Project lang.Project
	// Home is the code that tests are written for, and Paths its files: the base, or a commit under judgement.
	Home  fs.FS
	Paths []string
	// Base is nil when there is none.
	Base fs.FS
}

// Lay lists what must change in a tree for it to hold the tests of just these
// checks, and the released tests as the tester updated them. Every other line of
// a test file stays as the tree has it. Laying twice changes nothing.
func (l Layer) Lay(tree fs.FS, checks []evidence.Check) ([]patch.File, error) {
	paths := slices.Clone(l.State.Own)
	for _, check := range evidence.Only(checks, evidence.Check.HasTest) {
		paths = append(paths, check.File)
	}
	for _, update := range l.State.Frozen.Updated {
		paths = append(paths, update.Path)
	}
	slices.Sort(paths)
	var files []patch.File
	for _, path := range slices.Compact(paths) {
		before, existed := read(tree, path)
		after, err := l.layFile(path, before, evidence.Only(checks, func(c evidence.Check) bool { return c.File == path }))
		if err != nil {
			return nil, err
		}
		_, old := read(l.Base, path)
		if !old {
			after = lang.Rehome(tree, path, after)
		}
		if after != before && patch.CheckEncoding(before, after) == nil {
			files = append(files, patch.File{Path: path, Text: after, Delete: after == "" && existed && !old})
		}
	}
	return l.anchored(tree, files, paths), nil
}

func (l Layer) layFile(path, text string, checks []evidence.Check) (string, error) {
	if isWhole(path) {
		return l.layWhole(path, text, checks), nil
	}
	old, onBase := read(l.Base, path)
	original, _ := testfile.Read(path, old)
	file, _ := testfile.Read(path, text)
	switch {
	case file.Text == "" && (strings.TrimSpace(text) != "" || len(checks) == 0):
		// It does not parse or is gone, which the runner and the validator report.
		return text, nil
	case !onBase && isExampleFile(l.State.Contract, text):
		file = original
	}
	for _, test := range l.State.Placed {
		_, isOld := original.Find(test.Name)
		if test.File == path && !isOld && !slices.ContainsFunc(checks, func(c evidence.Check) bool { return c.Test == test.Name }) {
			file = attempt(file)(file.Without(test.Name, original))
		}
	}
	for _, update := range l.State.Frozen.Updated {
		if update.Path == path {
			file = withUpdate(file, original, update)
		}
	}
	for i, check := range checks {
		if slices.ContainsFunc(checks[:i], func(c evidence.Check) bool { return c.Test == check.Test }) {
			continue
		}
		source, err := l.sourceOf(check, checks)
		if err != nil {
			return "", err
		}
		file = attempt(file)(join(file, original, source, check.Test))
	}
	if file.Text == original.Text {
		return old, nil
	}
	return file.String(), nil
}

// attempt keeps a file as it was when an edit fails. A test that cannot be added is left out, and so matches no test.
func attempt(before testfile.File) func(testfile.File, error) testfile.File {
	return func(after testfile.File, err error) testfile.File {
		if err != nil {
			return before
		}
		return after
	}
}

func join(file, original testfile.File, source, name string) (testfile.File, error) {
	fragment, err := testfile.Read(file.Path, source)
	known := original.Helpers()
	if err == nil && file.Text != "" && file.Text != fragment.Text {
		fragment, err = fragment.Fragment(name, known)
	}
	if err == nil {
		// A declaration of an imported name would be tested in its place.
		file, err = file.WithoutHelpers(func(helper string) bool {
			_, imported := fragment.Binding(helper)
			return imported && !slices.Contains(known, helper)
		})
	}
	if err != nil {
		return file, err
	}
	return file.Join(fragment, name)
}

// withUpdate replaces each released test that is still as the base has it.
func withUpdate(file, original testfile.File, update run.TestFile) testfile.File {
	from, err := testfile.Read(update.Path, update.Text)
	if err != nil {
		return file
	}
	for _, test := range from.Tests {
		name := from.NameOf(test)
		if was := original.TestText(name); isAmong(from, test, update.Tests) && was != "" && was == file.TestText(name) {
			file = attempt(file)(file.Replace(name, from.TestText(name), from))
		}
	}
	return file
}

// sourceOf is the fragment that holds a check's test. Checks of examples that have one name share one.
func (l Layer) sourceOf(check evidence.Check, all []evidence.Check) (string, error) {
	if !check.IsExample() {
		return check.Source, nil
	}
	var examples []specs.Example
	for _, other := range all {
		if other.File == check.File && other.Test == check.Test {
			criterion, _ := l.State.Contract.Criterion(other.Criterion)
			examples = append(examples, criterion.Examples...)
		}
	}
	source, err := l.examples(check, examples)
	if formatted, ok := l.State.Frozen.Formatted[digest(source)]; ok {
		return formatted, nil
	}
	return source, err
}

func (l Layer) examples(check evidence.Check, examples []specs.Example) (string, error) {
	writer := l.writer(check.Target, check.File)
	text, err := writer.Examples(check.Test, examples)
	if err != nil {
		return "", err
	}
	return finish(writer, check.File, text, check.Test)
}

// finish cuts a text down to one test's fragment, in the style of its site.
func finish(writer lang.TestWriter, path, text, name string) (string, error) {
	fragment, err := testfile.Read(path, text)
	if err == nil {
		fragment, err = fragment.Fragment(name, nil)
	}
	if err != nil {
		return "", err
	}
	return writer.Restyle(fragment.Source), nil
}

func (l Layer) writer(target, file string) lang.TestWriter {
	expected := slices.Clone(signaturesOf(l.State))
	if l.State.Plan != nil {
		for _, planned := range l.State.Plan.Files() {
			expected = append(expected, specs.Signature{File: planned})
		}
	}
	return l.Project.Expecting(expected).TestWriter(l.home(), l.Paths, target, file)
}

// home leaves out the files that are made afresh.
func (l Layer) home() fs.FS {
	var gone []patch.File
	for _, path := range l.State.Frozen.Replaced {
		gone = append(gone, patch.File{Path: path, Delete: true})
	}
	return patch.Overlay(l.Home, gone)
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

func read(tree fs.FS, path string) (text string, exists bool) {
	if tree == nil {
		return "", false
	}
	data, err := fs.ReadFile(tree, path)
	return string(data), err == nil
}

func readTests(tree fs.FS, path string) testfile.File {
	text, _ := read(tree, path)
	file, _ := testfile.Read(path, text)
	return file
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
