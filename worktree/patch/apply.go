package patch

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"assay/pipeline/lang"
)

// Apply returns the files that the edits really change, in the order of their
// first edit. If any edit is refused it returns none, and an error with every problem.
func Apply(tree fs.FS, edits []Edit, grant Grant) ([]File, error) {
	var targets []*target
	var problems []error
	for _, edit := range edits {
		name := path.Clean(edit.Path)
		i := slices.IndexFunc(targets, func(t *target) bool { return t.path == name })
		if i < 0 {
			t, err := open(Overlay(tree, changed(targets)), name, grant)
			if err != nil {
				problems = append(problems, fmt.Errorf("%q: %w", edit.Path, err))
				continue
			}
			i, targets = len(targets), append(targets, t)
		}
		if err := targets[i].apply(edit); err != nil {
			targets[i].refused = true
			problems = append(problems, fmt.Errorf("%s: %w", name, err))
		}
	}
	// Imports are settled last, since one file may need a package that a later edit creates.
	edited := Overlay(tree, changed(targets))
	for _, t := range targets {
		if t.tree = edited; t.refused {
			continue
		}
		if err := t.finish(); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", t.path, err))
		}
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	return changed(targets), nil
}

// target is one file on its way through the edits.
type target struct {
	tree     fs.FS
	grant    Grant
	path     string
	language lang.Language
	exists   bool
	refused  bool
	// original and text are without the byte order mark.
	mark, original, text string
	// replied holds the names that the edits declare.
	replied []string
	exports exports
	parsed  []*code
	// abridged is set once a reply has said that it leaves code out.
	abridged bool
}

const byteOrderMark = "\xef\xbb\xbf"

func open(tree fs.FS, name string, grant Grant) (*target, error) {
	if !lang.InProject(name) {
		return nil, errors.New("the path is outside the project; use a path inside it")
	}
	if !slices.ContainsFunc(grant.Paths, func(p string) bool { return path.Clean(p) == name }) {
		return nil, fmt.Errorf("the file may not be changed; change only: %s", strings.Join(grant.Paths, ", "))
	}
	content, err := fs.ReadFile(tree, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading the file: %w", err)
	}
	if slices.Contains(content, 0) {
		return nil, errors.New("the file is binary; leave it as it is")
	}
	t := &target{tree: tree, grant: grant, path: name, language: lang.LanguageOf(name), exists: err == nil}
	t.original = strings.TrimPrefix(string(content), byteOrderMark)
	t.mark, t.text = string(content[:len(content)-len(t.original)]), t.original
	return t, nil
}

func changed(targets []*target) []File {
	var files []File
	for _, t := range targets {
		if !t.exists || t.text != t.original {
			files = append(files, File{Path: t.path, Text: t.mark + t.text})
		}
	}
	return files
}

func (t *target) apply(edit Edit) error {
	text := toLF(strings.TrimPrefix(edit.Text, byteOrderMark))
	switch {
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return errors.New("the reply is not text; send UTF-8 source")
	case edit.Old != "":
		return t.replace(toLF(edit.Old), text)
	case strings.TrimSpace(text) == "" && path.Base(t.path) != "__init__.py" && len(t.grant.removedFrom(t.path)) == 0:
		return errors.New("the reply is empty; send the file's content")
	case t.language == "":
		return t.rewrite(text)
	}
	return t.merge(text)
}

// finish does what code can do for a source file, and holds the result to the guarantees.
func (t *target) finish() error {
	if t.language != "" && (t.text != t.original || len(t.grant.removedFrom(t.path)) > 0) {
		for _, step := range []func(*code) []change{t.removals, t.exportChanges, t.importChanges} {
			current, err := t.parse(t.text)
			if err != nil {
				return fmt.Errorf("the result does not parse: %w; send valid code", err)
			}
			t.text = splice(t.text, step(current))
		}
		if err := t.checkResult(); err != nil {
			return err
		}
	}
	if t.original != "" && !strings.HasSuffix(t.original, "\n") {
		t.text = strings.TrimRight(t.text, "\r\n")
	}
	return nil
}

func (t *target) checkResult() error {
	result, err := t.parse(t.text)
	if err != nil {
		return fmt.Errorf("the result does not parse: %w; send valid code", err)
	}
	kept := map[string]bool{}
	for _, name := range result.declared() {
		kept[name] = true
	}
	lost := slices.DeleteFunc(t.before().declared(), func(name string) bool {
		owner, _, _ := strings.Cut(name, ".")
		return kept[name] || t.removes(name) || t.removes(owner)
	})
	if len(lost) > 0 {
		return fmt.Errorf("the edit drops %s; keep what the task does not remove", strings.Join(lost, ", "))
	}
	return nil
}

// removals deletes what the grant lets go and no edit declares.
func (t *target) removals(current *code) []change {
	goes := func(name string) bool { return t.removes(name) && !slices.Contains(t.replied, name) }
	var changes []change
	for _, u := range current.units() {
		owner, _, _ := strings.Cut(u.Name, ".")
		if len(u.names) > 0 && !slices.ContainsFunc(u.names, func(n string) bool { return !goes(n) }) || u.Kind == lang.Method && goes(owner) {
			changes = append(changes, current.deletion(u.Span))
			continue
		}
		gone := slices.DeleteFunc(slices.Clone(u.members), func(m unit) bool { return !goes(m.Name) })
		for i, member := range gone {
			if i == 0 && len(gone) == len(u.members) && t.language == lang.Python && u.Docstring.End == 0 {
				changes = append(changes, change{member.Span.Start, member.Span.End, "pass"})
			} else {
				changes = append(changes, current.deletion(member.Span))
			}
		}
		changes = append(changes, unexports(u, goes)...)
	}
	return changes
}

// names reports whether list has name, perhaps without the type whose member it is.
func names(list []string, name string) bool {
	return name != "" && (slices.Contains(list, name) || slices.Contains(list, name[strings.LastIndexByte(name, '.')+1:]))
}

// removes takes a name without its type for a member's only where the file has nothing else by that name.
func (t *target) removes(name string) bool {
	list := t.grant.removedFrom(t.path)
	return slices.Contains(list, name) || names(list, name) && !slices.Contains(t.before().declared(), name[strings.LastIndexByte(name, '.')+1:])
}

func (t *target) planned(name string) bool { return names(t.grant.Planned, name) }

func (t *target) isScript() bool {
	return t.language == lang.JavaScript || t.language == lang.TypeScript
}

func (t *target) importChanges(current *code) []change {
	switch t.language {
	case lang.Go:
		return t.fixGoImports(current)
	case lang.Python:
		return current.addImports(missingPythonImports(t.before(), current), false, nil)
	}
	return nil
}
