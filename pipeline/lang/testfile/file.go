// Package testfile moves single tests into and out of test files, in any
// language. It changes no other line of a file but its imports. It is pure.
package testfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testgen"
)

// File is a test file, or a fragment of one: a test with the imports, helpers and suite that it needs.
type File struct {
	testgen.Source
	Path     string
	language testgen.Tests
	// crlf is set when the lines ended in CR LF. Text never does.
	crlf bool
	// mark is its byte order mark, which Text lacks.
	mark string
}

// Read outlines a test file. An empty text is a file with nothing in it.
func Read(path, text string) (File, error) {
	language, known := lang.TestsOf(path)
	if !known {
		return File{Source: testgen.Source{File: &lang.File{}}}, fmt.Errorf("assay writes no tests in files like %s", path)
	}
	f := File{Path: path, language: language, crlf: strings.Contains(text, "\r\n") && strings.Count(text, "\r\n") == strings.Count(text, "\n")}
	if f.crlf {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	rest := strings.TrimPrefix(text, "\ufeff")
	f.mark = text[:len(text)-len(rest)]
	return f.with(rest)
}

func (f File) with(text string) (File, error) {
	if f.Source = (testgen.Source{File: &lang.File{}}); strings.TrimSpace(text) == "" {
		return f, nil
	}
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	outline, err := lang.ParseFragment(f.Path, []byte(text))
	if err == nil {
		f.Source = testgen.Source{Text: text, File: outline}
	}
	return f, err
}

// String is the file's text, with its own line endings and byte order mark.
func (f File) String() string {
	if f.crlf {
		return f.mark + strings.ReplaceAll(f.Text, "\n", "\r\n")
	}
	return f.mark + f.Text
}

// NameOf is what the runner calls a test.
func (f File) NameOf(test lang.Test) string { return f.language.Name(f.File, test) }

// Find gives the test of a name, which may leave out the test's suites. Of two it is the last, which hides the other.
func (f File) Find(name string) (found lang.Test, ok bool) {
	for _, test := range slices.Backward(f.Tests) {
		if test.Name != "" && strings.HasSuffix(name, spell.ShortName(test.Name)) {
			if f.NameOf(test) == name {
				return test, true
			}
			if !ok && test.Name == name {
				found, ok = test, true
			}
		}
	}
	return found, ok
}

// TestText is the lines of a test, or "" if the file lacks it.
func (f File) TestText(name string) string {
	test, ok := f.Find(name)
	if !ok {
		return ""
	}
	return f.Cut(f.linesOf(test))
}

// linesOf covers a test and its comment, in whole lines.
func (f File) linesOf(test lang.Test) lang.Span {
	if holder, isSuite := f.holder(test); !isSuite {
		return f.Lines(holder.Span)
	}
	return f.Lines(test.Span)
}

// holder is the top-level declaration that a test is, or the suite that it is in.
func (f File) holder(test lang.Test) (holder lang.Decl, isSuite bool) {
	for _, d := range f.Decls {
		if d.Kind != lang.Method && d.Span.Contains(test.Span) {
			before := f.Text[min(d.Code, test.Span.Start):test.Span.Start]
			return d, d.Kind == lang.Type || strings.Contains(before, "(")
		}
	}
	return lang.Decl{Span: test.Span}, false
}

// InSuite reports whether a test is inside a class or a group.
func (f File) InSuite(test lang.Test) bool {
	_, isSuite := f.holder(test)
	return isSuite
}

// title is a class's name, or the first string of a group of tests.
func (f File) title(suite lang.Decl) string {
	if i := slices.IndexFunc(f.Strings, func(s lang.Token) bool { return suite.Span.Contains(s.Span) }); suite.Name == "" && i >= 0 {
		return f.Strings[i].Text
	}
	return suite.Name
}

func (f File) testsIn(span lang.Span) []lang.Test {
	return slices.DeleteFunc(slices.Clone(f.Tests), func(t lang.Test) bool { return !span.Contains(t.Span) })
}

// Rename gives a test the last part of another name, and says what the runner then calls it.
func (f File) Rename(test lang.Test, name string) (File, string, error) {
	own := spell.ShortName(test.Name)
	named := func(t lang.Token) bool { return test.Span.Contains(t.Span) && (t.Text == own || t.Text == test.Name) }
	at, spelled := test.Span, name[strings.LastIndexByte(name, ':')+1:]
	if i := slices.IndexFunc(f.Strings, named); i >= 0 && !slices.ContainsFunc(f.Decls, func(d lang.Decl) bool { return d.Name == test.Name }) {
		parts := strings.Split(name, " > ")
		at, spelled = f.Strings[i].Span, spell.Quote(parts[len(parts)-1])
	} else if i := slices.IndexFunc(f.Names, named); i >= 0 {
		at = f.Names[i].Span
	} else {
		return f, "", errors.New("the name of the test is not written out")
	}
	index := slices.Index(f.Tests, test)
	renamed, err := f.with(f.Text[:at.Start] + spelled + f.Text[at.End:])
	if err != nil || len(renamed.Tests) != len(f.Tests) {
		return f, "", fmt.Errorf("%q is no name for a test", name)
	}
	return renamed, renamed.NameOf(renamed.Tests[index]), nil
}

// Head is the package clause and the imports.
func (f File) Head() string { return f.language.Head(f.Source) }

// Rewrap takes a test out of its suite, if it has one, and puts what wrap makes of it in the place of both.
func (f File) Rewrap(test lang.Test, wrap func(bare string) string) (File, error) {
	holder, _ := f.holder(test)
	wrapped, err := f.replace(f.Lines(holder.Span), wrap(Dedent(f.Cut(f.linesOf(test)))))
	if err == nil && len(wrapped.Tests) == 0 {
		err = errors.New("it holds no test")
	}
	return wrapped, err
}
