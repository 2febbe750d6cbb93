// Package lang is all that assay knows of a language: its outline, its projects
// and gates, its test results, and how tests and stubs are written in it. Each
// language has a folder, and is reached only through Support. The package gives
// commands and reads their output. It must run nothing of a project, and writes
// only to the scratch folder that it is given.
package lang

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang/golang"
	"assay/pipeline/lang/python"
	"assay/pipeline/lang/rust"
	"assay/pipeline/lang/script"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

// languages has one line for each language. Of two with as many files in a project, the earlier prevails.
var languages = []Support{
	golang.Go{},
	python.Python{},
	script.TypeScript(),
	script.JavaScript(),
	rust.Rust{},
}

// Support is what a language's folder provides.
type Support interface {
	Traits() toolchain.Traits
	sourceSupport
	importSupport
	projectSupport
	runnerSupport
}

// Of finds the language of a file by its extension.
func Of(file string) (Support, bool) {
	extension := path.Ext(file)
	return find(func(t toolchain.Traits) bool { return slices.Contains(t.Extensions, extension) })
}

// Named finds a language by its name, short name or chief program, in any case.
func Named(name string) (Support, bool) {
	name = strings.ToLower(name)
	return find(func(t toolchain.Traits) bool { return string(t.Name) == name || slices.Contains(t.Aliases, name) })
}

func find(matches func(toolchain.Traits) bool) (Support, bool) {
	for _, language := range languages {
		if matches(language.Traits()) {
			return language, true
		}
	}
	return nil, false
}

// TraitsOf is the zero Traits for a file in none of the languages.
func TraitsOf(file string) Traits { return traits(Of(file)) }

// TraitsNamed is the zero Traits for a name that is no language's.
func TraitsNamed(name string) Traits { return traits(Named(name)) }

func traits(language Support, found bool) Traits {
	if !found {
		return Traits{}
	}
	return language.Traits()
}

// LanguageOf tells a file's language by its extension.
func LanguageOf(file string) Language { return TraitsOf(file).Name }

// toolchains lists one language of each family.
func toolchains() []Support {
	return slices.DeleteFunc(slices.Clone(languages), func(l Support) bool { return l.Traits().Name != l.Traits().Family })
}

// Titles names all the languages, as in "Go, Python or Rust".
func Titles() string {
	var titles []string
	for _, language := range languages {
		titles = append(titles, language.Traits().Title)
	}
	slices.Sort(titles)
	last := len(titles) - 1
	return strings.Join(titles[:last], ", ") + " or " + titles[last]
}

// Mentioned is the first language that a text calls by its full name, or "".
func Mentioned(text string) Language {
	for _, word := range spell.WordsOf(strings.ToLower(text)) {
		if name := TraitsNamed(word).Name; string(name) == word {
			return name
		}
	}
	return ""
}

// MentionedOrDefault is Mentioned, or else the first of the languages.
func MentionedOrDefault(text string) Language {
	return cmp.Or(Mentioned(text), languages[0].Traits().Name)
}

// Known answers what the reader of specs asks about languages.
type Known struct{}

// Of is the name of a file's language, or "".
func (Known) Of(file string) string { return string(LanguageOf(file)) }

// Named is the name of the language that a word stands for, or "".
func (Known) Named(word string) string { return string(TraitsNamed(word).Name) }

// IsTest reports whether a file is a test, or is kept with tests.
func (Known) IsTest(file string) bool { return IsTest(file) }
