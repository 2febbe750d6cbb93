package locate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// mostNearFiles is how many test files or documents are outlined for one answer.
const mostNearFiles = 30

// Tests lists the existing tests that are nearest to places and to a text, the nearest first.
func (x *Index) Tests(places []Place, text string, most int) []Place {
	names := mapped(places, subjectOf)
	words, files := termsIn(strings.Join(names, " ")+"\n"+text), x.having(testFile)
	scores := words.scores(inParallel(files, func(f *file) string { return f.text() }))
	nearness := map[*file]float64{}
	for i, f := range files {
		scores[i] += 0.01 + shareNamed(f.text(), names)
		for n, place := range places {
			nearness[f] = max(nearness[f], kinship(f.path, place.File)/float64(n+1))
		}
		scores[i] += nearness[f]
		nearness[f] += scores[i]
	}
	tests := filter(unitsOf(best(files, scores, mostNearFiles)), isTest)
	scores = words.scores(mapped(tests, func(u *unit) string { return u.text }))
	for i, titled := range words.scores(mapped(tests, func(u *unit) string { return u.Name })) {
		scores[i] += titled/2 + shareNamed(tests[i].text, names) + nearness[tests[i].file]/2
	}
	return mapped(best(tests, scores, most), func(u *unit) Place { return u.because(whyNear(u, names, "uses ")) })
}

// subjectOf is the name by which a test would use a place.
func subjectOf(p Place) string {
	if short := lang.ShortName(p.Name); short == "default" || slices.Contains(constructors, short) || strings.HasPrefix(short, "__") {
		return strings.TrimSuffix(strings.TrimSuffix(p.Name, short), ".")
	}
	return p.Name
}

// isTest tells a test from a helper. A test that is a call has a title and no signature.
func isTest(u *unit) bool {
	return u.callable() && (u.signature == "" || strings.HasPrefix(strings.ToLower(u.short()), "test")) || isMarkedTest(u)
}

var testMark = regexp.MustCompile(`(?m)^\s*(?:#\[(?:\w+::)?test\b|@Test\b)`)

// isMarkedTest reports whether an attribute says that a function is a test, which may then lie in a source file.
func isMarkedTest(u *unit) bool {
	head, _, _ := strings.Cut(u.text, u.short()+"(")
	return u.callable() && testMark.MatchString(head)
}

// kinship is how much the path of a test says that it is for a source file.
func kinship(test, source string) (score float64) {
	subject := func(file string) string {
		words := parts(lang.Stem(file))
		return strings.ToLower(strings.Join(filter(words, func(w string) bool { return stem(w) != "test" && w != "spec" }), ""))
	}
	if subject(test) == subject(source) {
		score += 0.6
	}
	if dir := path.Dir(source); path.Dir(test) == dir || path.Dir(path.Dir(test)) == dir {
		score += 0.4
	}
	return score
}

// history matches the documents that tell of past versions, which a change seldom outdates.
var history = regexp.MustCompile(`(?i)change(s|log)|history|news|release|versions|migrat`)

// Docs lists the sections of the project's documents that speak of names or of a text, the likeliest first.
func (x *Index) Docs(names []string, text string, most int) []Place {
	words, files := termsIn(strings.Join(names, " ")+"\n"+text), x.having(docFile)
	scores := words.scores(inParallel(files, func(f *file) string { return f.text() }))
	for i, f := range files {
		scores[i] += 2 * shareNamed(f.text(), names)
	}
	passages := unitsOf(best(files, scores, mostNearFiles))
	scores = words.scores(mapped(passages, func(u *unit) string { return u.text }))
	for i, u := range passages {
		scores[i] += shareNamed(u.text, names) + shareNamed(u.Name, names)
		if history.MatchString(u.File) {
			scores[i] /= 2
		}
	}
	return mapped(best(passages, scores, most), func(u *unit) Place { return u.because(whyNear(u, names, "speaks of ")) })
}

// shareNamed is how many of the names a text holds, from 0 to 1. Earlier names count for more.
func shareNamed(text string, names []string) float64 {
	held, all := 0.0, 0.0
	for i, name := range names {
		all += 1 / float64(i+1)
		if hasName(text, lang.ShortName(name)) {
			held += 1 / float64(i+1)
		}
	}
	return held / max(all, 1)
}

func whyNear(u *unit, names []string, verb string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return hasName(u.text, lang.ShortName(name)) }); i >= 0 {
		return verb + names[i]
	}
	return sharesWords
}

func unitsOf(files []*file) []*unit {
	return slices.Concat(inParallel(files, func(f *file) []*unit { return f.outline().units })...)
}
