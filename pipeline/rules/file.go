package rules

import (
	"bytes"
	"cmp"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"assay/pipeline/lang"
)

// version is a file on one side of a change.
type version struct {
	exists bool
	// text is empty for a binary file.
	text string
	// outline is nil unless the file is source code that parses.
	outline *lang.File
	err     error
	// code is text with its comments blanked, and bare with its strings blanked
	// too. Offsets and lines are the same in all three.
	code, bare string
}

// file is one changed path.
type file struct {
	Path
	before, now version
	// fresh tells for each line of now, from 1, whether the change adds it.
	fresh                     []bool
	test, vendored, generated bool
}

func newFile(change Change, p Path) *file {
	f := &file{Path: p, test: lang.IsTest(p.Name), vendored: lang.IsGenerated(p.Name, nil)}
	if f.vendored {
		return f
	}
	if !p.Deleted {
		f.now = load(change.Head, p.Name)
	}
	if change.Base != nil && (!p.Added || p.From != "") {
		f.before = load(change.Base, f.oldName())
	}
	f.generated = lang.IsGenerated(p.Name, []byte(f.now.text[:min(len(f.now.text), 2048)]))
	f.fresh = freshLines(f.before.text, f.now.text)
	return f
}

func readText(tree fs.FS, name string) (text string, exists bool) {
	data, err := fs.ReadFile(tree, name)
	if err != nil || bytes.IndexByte(data[:min(len(data), 8000)], 0) >= 0 {
		return "", err == nil
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), true
}

func load(tree fs.FS, name string) version {
	var v version
	v.text, v.exists = readText(tree, name)
	v.code, v.bare = v.text, v.text
	if !v.exists || lang.LanguageOf(name) == "" {
		return v
	}
	if v.outline, v.err = lang.Parse(name, []byte(v.text)); v.err != nil {
		return v
	}
	comments := spansOf(v.outline.Comments)
	for _, d := range v.outline.Decls {
		comments = append(comments, d.Docstring)
	}
	v.code = blank(v.text, comments...)
	v.bare = blank(v.code, spansOf(v.outline.Strings)...)
	return v
}

func spansOf(tokens []lang.Token) []lang.Span {
	spans := make([]lang.Span, len(tokens))
	for i, token := range tokens {
		spans[i] = token.Span
	}
	return spans
}

// blank overwrites spans with spaces, and keeps their line breaks.
func blank(text string, spans ...lang.Span) string {
	out := []byte(text)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			if out[i] != '\n' {
				out[i] = ' '
			}
		}
	}
	return string(out)
}

func freshLines(before, now string) []bool {
	fresh := make([]bool, strings.Count(now, "\n")+2)
	line, offset := 1, 0
	for _, edit := range udiff.Lines(before, now) {
		line += strings.Count(before[offset:edit.Start], "\n")
		for range strings.Lines(edit.New) {
			fresh[min(line, len(fresh)-1)] = true
			line++
		}
		offset = edit.End
	}
	return fresh
}

func (f *file) oldName() string { return cmp.Or(f.From, f.Name) }

func (f *file) base() string { return path.Base(f.Name) }

func (f *file) language() lang.Language { return lang.LanguageOf(f.Name) }

func (f *file) traits() lang.Traits { return lang.TraitsOf(f.Name) }

// adds reports whether the change adds one of the span's lines.
func (f *file) adds(span lang.Span) bool {
	return slices.Contains(f.fresh[span.Line:min(span.EndLine+1, len(f.fresh))], true)
}

// addedLines yields the added lines of now's text, code or bare, with their numbers.
func (f *file) addedLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(text) {
			if number++; f.fresh[number] && !yield(number, strings.TrimSuffix(line, "\n")) {
				return
			}
		}
	}
}

func (f *file) firstAdded() int { return max(slices.Index(f.fresh, true), 0) }

// newDecls lists the named declarations that the file did not have before.
func (f *file) newDecls() []lang.Decl {
	old := map[string]bool{"": true}
	if f.before.outline != nil {
		for _, d := range f.before.outline.Decls {
			old[d.Name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(f.now.outline.Decls), func(d lang.Decl) bool { return old[d.Name] })
}

// around returns the innermost declaration that holds span, or an empty one.
func (v version) around(span lang.Span) lang.Decl {
	for _, d := range slices.Backward(v.outline.Decls) {
		if d.Span.Contains(span) {
			return d
		}
	}
	return lang.Decl{}
}

func cut(text string, span lang.Span) string { return text[span.Start:span.End] }

func isAny(f *file) bool        { return !f.vendored }
func isPresent(f *file) bool    { return !f.Deleted }
func isParsed(f *file) bool     { return f.now.outline != nil }
func isProduct(f *file) bool    { return isParsed(f) && !f.test }
func isTest(f *file) bool       { return f.test && f.now.exists }
func isParsedTest(f *file) bool { return isParsed(f) && f.test }

func isOldTest(f *file) bool { return f.before.exists && lang.IsTest(f.oldName()) }

// isAuthored leaves out a tool's output, and fixtures, which may be wrong on purpose.
func isAuthored(f *file) bool {
	fixture := f.test && f.language() == "" || fixtureFolder.matches(f.Name)
	return f.now.exists && !f.generated && !fixture
}

var fixtureFolder = newPattern(`(^|/)(testdata|tests?/data|_*fixtures?_*)/`)
