package pipeline

import (
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/specs"
	"assay/worktree/patch"
)

// A test file that a run delivers ends in a comment that says what it was made
// for. By that alone `assay verify` knows it again, in any clone and with no base.

const testSignature = "assay: the tester wrote "

func examplesSignature(contract specs.Contract) string {
	return fmt.Sprintf("assay: made from the examples of the spec %q.", contract.Slug())
}

// wording ends a test's signature, so that the test of a criterion that has
// since been reworded, or of another spec's, is never credited.
func wording(contract specs.Contract, criterion specs.Criterion) string {
	return fmt.Sprintf(" for %.8s.", digest(contract.Slug()+"\n"+criterion.Text+"\n"+criterion.Command))
}

func signatureOf(contract specs.Contract, check evidence.Check) string {
	criterion, _ := contract.Criterion(check.Criterion)
	return testSignature + strconv.Quote(check.Test) + wording(contract, criterion)
}

// sign adds a signature to a file that lacks it.
func sign(file patch.File, signature string) patch.File {
	opening, gap := "// ", "\n\n"
	if lang.LanguageOf(file.Path) == lang.Python {
		opening, gap = "# ", "\n\n\n"
	}
	if !strings.Contains(file.Text, signature) {
		file.Text = strings.TrimRight(file.Text, "\n") + gap + opening + signature + "\n"
	}
	return file
}

// signedTest names the test in a file that the tester wrote for a criterion as it is worded now.
func signedTest(file patch.File, contract specs.Contract, criterion specs.Criterion) (string, bool) {
	for line := range strings.Lines(file.Text) {
		_, signed, found := strings.Cut(strings.TrimSpace(line), testSignature)
		if quoted, current := strings.CutSuffix(signed, wording(contract, criterion)); found && current {
			name, err := strconv.Unquote(quoted)
			return name, err == nil
		}
	}
	return "", false
}

// testHome is the tree beside whose files new tests go. For a commit under
// judgement it leaves out this spec's example files, which are made afresh.
func (w *worker) testHome() (fs.FS, error) {
	state := w.state()
	tree, err := w.repo.Tree(w.ctx, judged(state))
	if err != nil || state.Verify == "" {
		return tree, err
	}
	if w.home == nil {
		tests, err := w.changedFiles(state.Verify, lang.IsTest)
		if err != nil {
			return nil, err
		}
		var made []patch.File
		for _, file := range tests {
			if strings.Contains(file.Text, examplesSignature(state.Contract)) && !w.onBase(file.Path) {
				made = append(made, patch.File{Path: file.Path, Delete: true})
			}
		}
		w.home = patch.Overlay(tree, made)
	}
	return w.home, nil
}

// baseText reads a file of the base, if there is a base and it has the file.
func (w *worker) baseText(path string) (string, bool) {
	return w.commits.Read(w.ctx, w.state().Base(), path)
}

func (w *worker) onBase(path string) bool {
	_, ok := w.baseText(path)
	return ok
}
