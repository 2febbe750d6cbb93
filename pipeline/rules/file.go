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
	"assay/pipeline/lang/signs"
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
	signs      *signs.Signs
}

// file is one changed path. Of a source file that holds tests there are two: its code, and its tests.
type file struct {
	Path
	before, now version
	// fresh tells for each line of now, from 1, whether the change adds it.
	fresh                              []bool
	test, wasTest, vendored, generated bool
	signs                              *signs.Signs
	// host is the code beside tests that are inside a source file.
	host *file
}

func newFiles(change Change, p Path) []*file {
	f := &file{Path: p, test: lang.IsTest(p.Name), vendored: lang.IsGenerated(p.Name, nil), signs: lang.SignsOf(p.Name)}
	if f.vendored {
		return []*file{f}
	}
	if !p.Deleted {
		f.now = load(change.Head, p.Name)
	}
	if change.Base != nil && (!p.Added || p.From != "") {
		f.before, f.wasTest = load(change.Base, f.oldName()), lang.IsTest(f.oldName())
	}
	f.generated = lang.IsGenerated(p.Name, []byte(f.now.text[:min(len(f.now.text), 2048)]))
	f.fresh = freshLines(f.before.text, f.now.text)
	tests := *f
	f.before, tests.before, tests.wasTest = f.before.split(f.oldName())
	f.now, tests.now, tests.test = f.now.split(f.Name)
	if !tests.test && !tests.wasTest {
		return []*file{f}
	}
	tests.test, tests.host = true, f
	return []*file{f, &tests}
}

// split parts a source file's code from its inline tests. Each keeps its lines.
func (v version) split(name string) (code, tests version, found bool) {
	if v.outline == nil || v.signs.Inline == nil || lang.IsTest(name) {
		return v, v, false
	}
	only := []byte(blank(v.text, lang.Span{End: len(v.text)}))
	var spans []lang.Span
	for _, d := range v.signs.Inline(v.text, v.outline) {
		spans = append(spans, d.Span)
		copy(only[d.Span.Start:], cut(v.text, d.Span))
	}
	return parse(name, blank(v.text, spans...)), parse(name, string(only)), len(spans) > 0
}

func readText(tree fs.FS, name string) (text string, exists bool) {
	data, err := fs.ReadFile(tree, name)
	if err != nil || bytes.IndexByte(data[:min(len(data), 8000)], 0) >= 0 {
		return "", err == nil
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), true
}

func load(tree fs.FS, name string) version {
	if text, exists := readText(tree, name); exists {
		return parse(name, text)
	}
	return version{}
}

func parse(name, text string) version {
	v := version{exists: true, text: text, code: text, bare: text, signs: lang.SignsOf(name)}
	switch {
	case v.signs.Read != nil && lang.IsTest(name):
		v.outline = v.signs.Read(text)
	case v.signs.Read == nil && lang.LanguageOf(name) != "":
		v.outline, v.err = lang.Parse(name, []byte(text))
	}
	if v.outline == nil {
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

// manifest is the zero Manifest for any other file.
func (f *file) manifest() signs.Manifest { return lang.Tools().Manifests[f.base()] }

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

// imports reports whether a declaration only gives a name to an import.
func (v version) imports(d lang.Decl) bool {
	return d.Kind == lang.Value && slices.ContainsFunc(v.outline.Imports, func(i lang.Import) bool { return d.Span.Contains(i.Span) && i.Span.Start <= d.Body.Start+len("await ") })
}

// unquoted is the text with its strings blanked, and its comments kept.
func (v version) unquoted() string { return blank(v.text, spansOf(v.outline.Strings)...) }

func holdsLine(span lang.Span, line int) bool { return span.Line <= line && line <= span.EndLine }

func cut(text string, span lang.Span) string { return text[span.Start:span.End] }

func isAny(f *file) bool        { return !f.vendored }
func isPresent(f *file) bool    { return !f.Deleted }
func isParsed(f *file) bool     { return f.now.outline != nil }
func isProduct(f *file) bool    { return isParsed(f) && !f.test }
func isTest(f *file) bool       { return f.test && f.now.exists }
func isParsedTest(f *file) bool { return isParsed(f) && f.test }

func isOldTest(f *file) bool { return f.before.exists && f.wasTest }

// isAuthored leaves out a tool's output, and fixtures, which may be wrong on purpose.
func isAuthored(f *file) bool {
	fixture := f.test && f.now.outline == nil && f.language() == "" || fixtureFolder.Matches(f.Name)
	return f.now.exists && !f.generated && !fixture
}

var fixtureFolder = signs.New(`(^|/)(testdata|tests?/data|_*fixtures?_*)/`)
