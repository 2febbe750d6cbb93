package lang

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

// projectSupport finds and runs the tools of a language's projects.
type projectSupport interface {
	Detect(s toolchain.Survey) toolchain.Project
	// Scaffold is the least that an empty repository needs before code can be tested.
	Scaffold(name string) []NewFile
	// Env is asked for every project, since any command may start this language's tools.
	Env(p toolchain.Project, dir, cache string) toolchain.Env
	// Readable lists the folders that Env leads to outside dir and cache.
	Readable(p toolchain.Project) []string
	// Compile is the command that Project.Compile gives.
	Compile(command string) string
}

// Project is a detected toolchain. Language is empty for any other project.
type Project toolchain.Project

func (p Project) facts() toolchain.Project { return toolchain.Project(p) }

// Detect finds the toolchain of the project whose files are paths. One language
// runs the checks. The gates of the repository's own language, and of the others
// that the spec names, follow that one's.
func Detect(tree fs.FS, paths []string, hints Hints) Project {
	s := toolchain.Survey{Hints: hints, Tree: tree, Paths: paths}
	named, own := namedLanguages(s), prevailing(s, "")
	language := leading(s, named)
	p, seen := project(s, language), []Language{family(language)}
	for _, other := range append([]string{own}, named...) {
		if !slices.Contains(seen, family(other)) && (other == "" || declares(s, other) || len(testsIn(s, other)) > 0) {
			p.include(project(s, other))
			seen = append(seen, family(other))
		}
	}
	return p
}

func project(s toolchain.Survey, name string) Project {
	language, found := Named(name)
	if !found {
		return otherProject(s)
	}
	s.Tests = testsIn(s, name)
	return Project(language.Detect(s))
}

func family(language string) Language { return TraitsNamed(language).Family }

// testsIn lists the test files that the language's tools run.
func testsIn(s toolchain.Survey, language string) []string {
	wanted := family(language)
	return slices.DeleteFunc(slices.Clone(s.Paths), func(file string) bool { return TraitsOf(file).Family != wanted || !IsTest(file) })
}

// declares reports whether the project has a manifest for the language's toolchain.
func declares(s toolchain.Survey, language string) bool {
	return hasManifest(s, language) || hasManifest(s, string(family(language)))
}

func hasManifest(s toolchain.Survey, language string) bool {
	return s.Has(TraitsNamed(language).Manifests...)
}

// Scaffold is the least that an empty repository needs before code in the
// language can be tested. It is empty for a language that is not known.
func Scaffold(language, name string) []NewFile {
	if support, found := Named(language); found {
		return support.Scaffold(cmp.Or(strings.ToLower(strings.Join(spell.WordsOf(name), "-")), "app"))
	}
	return nil
}

// include adds the gates of another toolchain, and what they need to run.
func (p *Project) include(other Project) {
	if p.Setup != "" && other.Setup != "" {
		p.Setup = "(" + p.Setup + ") && (" + other.Setup + ")"
	}
	p.Setup = cmp.Or(p.Setup, other.Setup)
	p.Module = cmp.Or(p.Module, other.Module)
	p.Gates = append(p.Gates, other.Gates...)
	p.Missing = append(p.Missing, other.Missing...)
	p.Roots = append(p.Roots, other.Roots...)
}

// namedLanguages lists the language of each source file that the spec names.
func namedLanguages(s toolchain.Survey) []string {
	var named []string
	for _, file := range s.Files {
		if language := string(LanguageOf(file)); language != "" {
			named = append(named, language)
		}
	}
	return named
}

// leading prefers those of the spec's files, and among them one with a manifest.
func leading(s toolchain.Survey, named []string) string {
	if len(named) == 0 {
		return prevailing(s, s.Language)
	}
	return named[max(0, slices.IndexFunc(named, func(l string) bool { return declares(s, l) }))]
}

// prevailing is the wanted language if the project has it, else the language
// with a manifest and the most files.
func prevailing(s toolchain.Survey, wanted string) string {
	counts := map[string]int{}
	for _, file := range s.Paths {
		counts[string(LanguageOf(file))]++
	}
	if wanted != "" && counts[wanted] > 0 {
		return wanted
	}
	var all []string
	for _, language := range languages {
		all = append(all, string(language.Traits().Name))
	}
	candidates := slices.DeleteFunc(slices.Clone(all), func(l string) bool { return !hasManifest(s, l) })
	if len(candidates) == 0 {
		if _, found := otherBuild(s); found {
			return ""
		}
		candidates = slices.DeleteFunc(all, func(l string) bool { return counts[l] == 0 })
	}
	if len(candidates) == 0 {
		return wanted
	}
	return slices.MaxFunc(candidates, func(a, b string) int { return counts[a] - counts[b] })
}
