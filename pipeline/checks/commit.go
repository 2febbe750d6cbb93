package checks

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/testfile"
	"assay/pipeline/run"
	"assay/specs"
	"assay/worktree/patch"
)

// TrailerKey begins the lines of a commit message by which `assay verify` finds a criterion's test.
const TrailerKey = "Assay-Test"

// Trailers has a line for each test, with a mark for each criterion that it checks.
func Trailers(contract specs.Contract, checks []evidence.Check) string {
	var tests []string
	marks := map[string][]string{}
	for _, check := range evidence.Only(checks, evidence.Check.HasTest) {
		criterion, _ := contract.Criterion(check.Criterion)
		test := check.File + ": " + check.Test
		if marks[test] == nil && !strings.ContainsFunc(test, func(r rune) bool { return !strconv.IsPrint(r) }) {
			tests = append(tests, test)
		}
		marks[test] = append(marks[test], markOf(contract, criterion, check.Origin))
	}
	var lines strings.Builder
	for _, test := range tests {
		fmt.Fprintf(&lines, "%s: %s [%s]\n", TrailerKey, test, strings.Join(marks[test], " "))
	}
	return lines.String()
}

// markOf stands for a criterion's words, so that the test of one that has since
// been reworded, or of another spec's, is never credited.
func markOf(contract specs.Contract, criterion specs.Criterion, origin evidence.Origin) string {
	words := contract.Slug() + "\n" + criterion.Text + "\n" + criterion.Command
	if origin == evidence.FromSpec {
		words += "\nexamples"
	}
	return digest(words)[:8]
}

// Commit is what a commit under judgement brings. It is empty in a run.
type Commit struct {
	// Sources are the source files that it changes, and Tests all its test files.
	Sources []string
	Tests   []patch.File
	// Trailers are the values of TrailerKey in its history, newest first.
	Trailers []string
}

// find gives the test that the commit has for a criterion. A test of the base's is never taken for one.
func (c Commit) find(l Layer, criterion specs.Criterion, origin evidence.Origin) (evidence.TestID, bool) {
	mark := markOf(l.State.Contract, criterion, origin)
	for _, trailer := range slices.Concat(c.Trailers, c.comments()) {
		at := max(strings.LastIndex(trailer, " ["), 0)
		file, name, _ := strings.Cut(trailer[:at], ": ")
		if strings.Contains(trailer[at:], mark) && slices.ContainsFunc(c.Tests, func(f patch.File) bool { return f.Path == file }) &&
			readTests(l.Home, file).TestText(name) != "" && readTests(l.Base, file).TestText(name) == "" {
			return evidence.TestID{File: file, Name: name}, true
		}
	}
	return evidence.TestID{}, false
}

// A branch with no trailers says the same in a comment at the end of each file of assay's.

// comments reads those of the tester's files as trailers.
func (c Commit) comments() []string {
	var trailers []string
	for _, file := range c.Tests {
		for _, comment := range strings.Split(file.Text, "assay: the tester wrote ")[1:] {
			quoted, _ := strconv.QuotedPrefix(comment)
			name, _ := strconv.Unquote(quoted)
			mark, _, _ := strings.Cut(strings.TrimPrefix(comment[len(quoted):], " for "), ".")
			trailers = append(trailers, file.Path+": "+name+" ["+mark+"]")
		}
	}
	return trailers
}

func isExampleFile(contract specs.Contract, text string) bool {
	return strings.Contains(text, fmt.Sprintf("assay: made from the examples of the spec %q.", contract.Slug()))
}

// exampleFiles lists the files that hold only this spec's examples, which are made afresh.
func (c Commit) exampleFiles(l Layer) []string {
	var paths []string
	for _, file := range c.Tests {
		if _, old := read(l.Base, file.Path); !old && isExampleFile(l.State.Contract, file.Text) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// Edits reads what a person did to the checks' tests between two trees. A test
// of the tester's may be edited or dropped. It names the others that changed, which are laid again.
func Edits(checks []evidence.Check, before, after fs.FS) (edits []run.Command, undone []evidence.TestID) {
	for _, check := range evidence.Only(checks, evidence.Check.HasTest) {
		text, _ := read(after, check.File)
		was := readTests(before, check.File)
		now, err := testfile.Read(check.File, text)
		id := evidence.TestID{File: check.File, Name: check.Test}
		old, edited := fragmentText(was, check.Test), fragmentText(now, check.Test)
		if isWhole(check.File) {
			old, _ = read(before, check.File)
			edited, err = text, nil
		}
		switch {
		case err != nil, old == "", old == edited:
		case check.IsWritten() && edited == "":
			edits = append(edits, run.Command{Kind: run.DropTest, Subject: check.Criterion})
		case check.IsWritten():
			edits = append(edits, run.Command{Kind: run.EditTest, Subject: check.Criterion, Text: edited})
		case !slices.Contains(undone, id):
			undone = append(undone, id)
		}
	}
	return edits, undone
}

func fragmentText(file testfile.File, name string) string {
	fragment, err := file.Fragment(name, nil)
	if err != nil {
		return ""
	}
	return fragment.Text
}
