package agents

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/agents/edit"
	"assay/agents/locate"
	"assay/agents/reply"
	"assay/pipeline/lang"
	"assay/specs"
	"assay/worktree/patch"
)

// workspace is the implementer's edits so far, and the project as they leave it.
type workspace struct {
	// Brief follows the edits.
	Brief
	order Order
	grant grant
	files []patch.File
	// edits counts those that applied.
	edits int
}

func newWorkspace(brief Brief, order Order, g grant) *workspace {
	w := &workspace{Brief: brief, order: order, grant: g}
	for _, file := range order.Step.Delete {
		if slices.Contains(brief.Paths, file) {
			w.keep(patch.File{Path: file, Delete: true})
		}
	}
	for _, file := range order.Step.Files {
		// An empty file leaves no trace in a reply.
		if path.Base(file) == "__init__.py" && !slices.Contains(brief.Paths, file) {
			w.keep(patch.File{Path: file})
		}
	}
	return w
}

func (w *workspace) keep(files ...patch.File) {
	w.files, w.Brief = patch.Layered(w.files, files), w.With(files)
}

// known is what a reply's reader may take for granted.
func (w *workspace) known() reply.Files {
	known := reply.Files{Paths: slices.Concat(w.Paths, w.order.Step.Files)}
	if len(w.order.Step.Files) == 1 {
		known.Sole = w.order.Step.Files[0]
	}
	return known
}

// unchanged lists the step's files that no edit has reached. A repair need reach none.
func (w *workspace) unchanged() []string {
	if w.order.Repair {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(w.order.Step.Files), func(file string) bool {
		return slices.ContainsFunc(w.files, func(f patch.File) bool { return f.Path == file })
	})
}

func (w *workspace) checkWritable(file string) error {
	if !w.grant.writes(file) {
		return fmt.Errorf("the grant in %s does not cover it", overridesDir)
	}
	if w.order.Barred != nil && !slices.Contains(w.order.Step.Files, file) {
		if why := w.order.Barred(file); why != "" {
			return errors.New(why)
		}
	}
	return nil
}

// edit makes all the edits to one file, or none, and returns what the model should hear.
func (w *workspace) edit(file string, edits []edit.Edit) (notes []string, err error) {
	// As in an editor, an edit to a symbolic link is one to the file that it leads to.
	file = patch.Follow(w.Tree, file)
	if err := w.checkWritable(file); err != nil {
		return nil, err
	}
	before := w.read(file)
	applied, err := edit.Apply(w.Tree, file, edits, edit.Task{Words: wordsOf(w.Contract) + w.order.Hint, Program: runsCommand(w.Contract, w.order.Step)})
	if err == nil && lang.IsTest(file) {
		err = onlyAdds(file, before, applied.Text)
	}
	if err != nil {
		return nil, err
	}
	was := declarations(w.Brief, file)
	w.keep(applied.File)
	w.edits++
	return append(applied.Notes, w.callersOfChanged(file, was)...), nil
}

const mostCallers = 15

// callersOfChanged lists the uses of each function that has gone, or has other parameters.
func (w *workspace) callersOfChanged(file string, was []lang.Decl) []string {
	var notes []string
	now := declarations(w.Brief, file)
	for _, old := range was {
		same := func(d lang.Decl) bool {
			return d.Name == old.Name && (oneLine(d.Signature) == oneLine(old.Signature) || old.Kind != lang.Function && old.Kind != lang.Method)
		}
		if slices.ContainsFunc(now, same) {
			continue
		}
		uses := slices.DeleteFunc(w.Index.References(old.Name), func(m locate.Match) bool { return m.File == file && m.In == old.Name })
		if len(uses) > 0 {
			notes = append(notes, "The signature of "+old.Name+" changed. It is used at:\n"+listMatches(uses, mostCallers))
		}
	}
	return notes
}

// rename carries a name that the spec asks for through code, tests and docs. A changelog is history, and stays.
func (w *workspace) rename(from, to string) (string, error) {
	if identifier().FindString(from) != from || identifier().FindString(to) != to || from == to {
		return "", errors.New("it takes two different plain names, the old and the new")
	}
	if !slices.Contains(identifier().FindAllString(wordsOf(w.Contract)+w.order.Hint, -1), to) {
		return "", fmt.Errorf("the spec does not give the name %s; edit each place", to)
	}
	files := distinct(each(w.Index.Search(from), func(m locate.Match) string { return m.File }))
	files = slices.DeleteFunc(files, func(file string) bool {
		return isChangelog(file) || !w.grant.writes(file) || !lang.IsTest(file) && w.checkWritable(file) != nil
	})
	renamed := edit.Rename(w.Tree, files, from, to)
	if len(renamed) == 0 {
		return "", fmt.Errorf("no file has the name %s", from)
	}
	w.keep(renamed...)
	w.edits++
	return fmt.Sprintf("Renamed %s to %s in %s.", from, to, strings.Join(each(renamed, func(f patch.File) string { return f.Path }), ", ")), nil
}

// runsCommand reports whether a step is checked at a console, where a main is no mere demo.
func runsCommand(c specs.Contract, step specs.Step) bool {
	return slices.ContainsFunc(c.Criteria, func(k specs.Criterion) bool { return len(k.Console) > 0 && slices.Contains(step.Criteria, k.ID) })
}

// onlyAdds refuses a change to a test file that alters one of its tests, or a helper of theirs.
func onlyAdds(file, before, after string) error {
	now := testPieces(file, after)
	for _, text := range testPieces(file, before) {
		if !slices.Contains(now, text) {
			return fmt.Errorf("existing tests must stay as they are, and %s changed; only add tests", span(clipLine(text)))
		}
	}
	return nil
}

// testPieces are a file's tests and its declarations that hold none or, with no outline, its lines.
func testPieces(file, text string) []string {
	outline, err := lang.Parse(file, []byte(text))
	if err != nil {
		return distinct(each(strings.Split(text, "\n"), oneLine))
	}
	spans := each(outline.Tests, func(t lang.Test) lang.Span { return t.Span })
	taken := slices.Concat(spans, each(outline.Imports, func(i lang.Import) lang.Span { return i.Span }))
	for _, decl := range outline.Decls {
		if decl.Kind != lang.Statement && !slices.ContainsFunc(taken, func(s lang.Span) bool { return s.Start < decl.Span.End && decl.Span.Start < s.End }) {
			spans = append(spans, decl.Span)
		}
	}
	return each(spans, func(s lang.Span) string { return oneLine(text[s.Start:s.End]) })
}
