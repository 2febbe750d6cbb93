package lang

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"assay/pipeline/lang/syntax"
)

// sourceSupport reads and rewrites one file of a language.
type sourceSupport interface {
	// IsTest reports whether a file of this language is a test, or is kept with tests.
	IsTest(file string) bool
	// Outline fills in source.File. A fragment may use names that it does not declare.
	Outline(source *syntax.Source, path string, fragment bool) error
	// Stub makes each of the functions, which come last first, return a wrong constant.
	Stub(text string, functions []Decl, truth bool) (string, error)
}

// ErrLanguage is returned for a file in none of the languages.
var ErrLanguage = errors.New("not a " + Titles() + " file")

// Parse outlines a file. The error is ErrLanguage or an *Error. A language with
// no parser written in Go is held to its tokens, brackets and statement shapes,
// so a few invalid expressions pass.
func Parse(path string, src []byte) (*File, error) { return parse(path, src, false) }

// ParseFragment is Parse for part of a file, which may export, use or repeat
// names whose declarations are elsewhere.
func ParseFragment(path string, src []byte) (*File, error) { return parse(path, src, true) }

func parse(path string, src []byte, fragment bool) (*File, error) {
	s, err := outline(path, string(src), fragment)
	if err != nil {
		return nil, err
	}
	return s.File, nil
}

func outline(path, text string, fragment bool) (*syntax.Source, error) {
	language, found := Of(path)
	if !found {
		return nil, ErrLanguage
	}
	s := syntax.NewSource(text, language.Traits().Name)
	if err := language.Outline(s, path, fragment); err != nil {
		return nil, err
	}
	slices.SortStableFunc(s.File.Imports, func(a, b Import) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	slices.SortStableFunc(s.File.Calls, func(a, b Call) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return s, nil
}

// Stub makes the named functions and methods return a wrong constant at once;
// the name of a type stands for its methods. Booleans become truth and Go errors
// nil. The old body stays below the return, so imports stay in use. Constructors,
// and names that the file does not declare, are left alone.
func Stub(path string, src []byte, names []string, truth bool) ([]byte, error) {
	file, err := Parse(path, src)
	if err != nil {
		return nil, err
	}
	language, _ := Of(path)
	var functions []Decl
	for _, d := range slices.Backward(file.Decls) {
		named := slices.ContainsFunc(names, func(name string) bool { return d.Is(name) || strings.HasPrefix(d.Name, name+".") })
		if named && (d.Kind == Function || d.Kind == Method) && d.Body.End > 0 && !slices.Contains(language.Traits().Constructors, d.ShortName()) {
			functions = append(functions, d)
		}
	}
	text, err := language.Stub(string(src), functions, truth)
	return []byte(text), err
}
