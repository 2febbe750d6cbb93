// Package toolchain knows each language's tools: it detects a project's gates,
// turns a spec's examples into tests, and reads what test runners report. It
// gives commands and reads their output. It must not start a process, and
// writes only to the scratch folder that it is given.
package toolchain

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/specs"
	"assay/worktree/syntax"
)

// The values of Project.Language.
const (
	golang     = string(syntax.Go)
	python     = string(syntax.Python)
	javascript = string(syntax.JavaScript)
	typescript = string(syntax.TypeScript)
)

// The values of Project.Framework.
const (
	goTest   = "go test"
	pytest   = "pytest"
	unittest = "unittest"
	nodeTest = "node:test"
	jest     = "jest"
	vitest   = "vitest"
	mocha    = "mocha"
)

// Hints is what is known of a project beside its files.
type Hints struct {
	// Language and Files are the spec's. They decide between several languages.
	Language string
	Files    []string
	// Installed reports whether a program is on the PATH. Nil means that all are.
	Installed func(tool string) bool
	// Worktree shows what git does not, such as node_modules and .venv.
	Worktree fs.FS
}

// Project is a detected toolchain. Language is empty for any other project.
type Project struct {
	Language  string `json:"language"`
	Framework string `json:"framework,omitempty"`
	// Setup fetches dependencies, and is the only command that needs the network.
	Setup string          `json:"setup,omitempty"`
	Gates []evidence.Gate `json:"gates,omitempty"`
	// Missing lists the programs without which nothing can be checked.
	Missing []string `json:"missing,omitempty"`
	// Runner starts the test runner, before any selection of tests.
	Runner string `json:"runner,omitempty"`
	// Module is the Go module's path.
	Module string `json:"module,omitempty"`
	// ModuleCache is the user's Go module cache, if it has all that is required.
	ModuleCache string `json:"module_cache,omitempty"`
	// Roots are the folders that Python imports from, before any other.
	Roots []string `json:"roots,omitempty"`
	// ESM is set when a .js file is an ES module.
	ESM bool `json:"esm,omitempty"`
	// TestDir is where tests are kept. Empty means beside the code.
	TestDir string `json:"test_dir,omitempty"`
	// TestMark is .test or .spec, as in the project's JavaScript test files.
	TestMark string `json:"test_mark,omitempty"`

	expected []specs.Signature
}

// survey is a project's files while they are being looked over.
type survey struct {
	Hints
	tree  fs.FS
	paths []string
}

// Detect finds the toolchain of the project whose files are paths. One language
// runs the checks. The gates of the repository's own language, and of the others
// that the spec names, follow that one's.
func Detect(tree fs.FS, paths []string, hints Hints) Project {
	s := survey{Hints: hints, tree: tree, paths: paths}
	named, own := s.namedLanguages(), s.prevailing("")
	language := s.language(named)
	p, seen := s.project(language), []string{family(language)}
	for _, other := range append([]string{own}, named...) {
		if !slices.Contains(seen, family(other)) && (other == "" || s.declares(other) || len(s.tests(other)) > 0) {
			p.include(s.project(other))
			seen = append(seen, family(other))
		}
	}
	return p
}

func (s survey) project(language string) Project {
	switch language {
	case golang:
		return s.goProject()
	case python:
		return s.pythonProject()
	case javascript, typescript:
		return s.nodeProject(language)
	default:
		return s.otherProject()
	}
}

// include adds the gates of another toolchain, and what they need to run.
func (p *Project) include(other Project) {
	if p.Setup != "" && other.Setup != "" {
		p.Setup = "(" + p.Setup + ") && (" + other.Setup + ")"
	}
	p.Setup = cmp.Or(p.Setup, other.Setup)
	p.Module, p.ModuleCache = cmp.Or(p.Module, other.Module), cmp.Or(p.ModuleCache, other.ModuleCache)
	p.Gates = append(p.Gates, other.Gates...)
	p.Missing = append(p.Missing, other.Missing...)
	p.Roots = append(p.Roots, other.Roots...)
}

// family is the same for languages that share a toolchain.
func family(language string) string {
	if language == typescript {
		return javascript
	}
	return language
}

// namedLanguages lists the language of each source file that the spec names.
func (s survey) namedLanguages() []string {
	var named []string
	for _, file := range s.Files {
		if language := string(syntax.LanguageOf(file)); language != "" {
			named = append(named, language)
		}
	}
	return named
}

// language prefers those of the spec's files, and among them one with a manifest.
func (s survey) language(named []string) string {
	if len(named) == 0 {
		return s.prevailing(s.Language)
	}
	return named[max(0, slices.IndexFunc(named, s.declares))]
}

// prevailing is the wanted language if the project has it, else the language
// with a manifest and the most files.
func (s survey) prevailing(wanted string) string {
	counts := map[string]int{}
	for _, file := range s.paths {
		counts[string(syntax.LanguageOf(file))]++
	}
	if wanted != "" && counts[wanted] > 0 {
		return wanted
	}
	all := []string{golang, python, typescript, javascript}
	candidates := slices.DeleteFunc(slices.Clone(all), func(l string) bool { return !s.hasManifest(l) })
	if len(candidates) == 0 {
		if _, found := s.otherBuild(); found {
			return ""
		}
		candidates = slices.DeleteFunc(all, func(l string) bool { return counts[l] == 0 })
	}
	if len(candidates) == 0 {
		return wanted
	}
	return slices.MaxFunc(candidates, func(a, b string) int { return counts[a] - counts[b] })
}

// declares reports whether the project has a manifest for the language's toolchain.
func (s survey) declares(language string) bool {
	return s.hasManifest(language) || s.hasManifest(family(language))
}

func (s survey) hasManifest(language string) bool {
	switch language {
	case golang:
		return s.has("go.mod", "go.work")
	case python:
		return s.has("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "pytest.ini")
	case typescript:
		return s.has("tsconfig.json")
	default:
		return s.has("package.json")
	}
}

// has reports whether any of the patterns matches a tracked file.
func (s survey) has(patterns ...string) bool { return matchesAny(s.tree, patterns) }

// provided reports whether any of the patterns matches a file in the worktree.
func (s survey) provided(patterns ...string) bool {
	return s.Worktree != nil && matchesAny(s.Worktree, patterns)
}

func (s survey) installed(tool string) bool { return s.Installed == nil || s.Installed(tool) }

func (s survey) missing(tools ...string) []string {
	var absent []string
	for _, tool := range tools {
		if !s.installed(tool) {
			absent = append(absent, tool)
		}
	}
	return absent
}

// tests lists the test files that are written in one of the languages.
func (s survey) tests(languages ...string) []string {
	var found []string
	for _, file := range s.paths {
		if slices.Contains(languages, string(syntax.LanguageOf(file))) && syntax.IsTest(file) {
			found = append(found, file)
		}
	}
	return found
}

// testDir is the folder that most tests are in, unless they sit beside the code.
func testDir(tests []string) string {
	counts, best := map[string]int{}, ""
	for _, file := range tests {
		dir := path.Dir(file)
		if !slices.ContainsFunc(strings.Split(dir, "/"), isTestFolder) || strings.Contains(dir, "fixtures") {
			dir = ""
		}
		if counts[dir]++; counts[dir] > counts[best] {
			best = dir
		}
	}
	return best
}

func isTestFolder(name string) bool {
	return slices.Contains([]string{"test", "tests", "testing", "spec", "__tests__"}, name)
}

func (p *Project) addGate(kind evidence.GateKind, command string) {
	p.Gates = append(p.Gates, evidence.Gate{Kind: kind, Command: command})
}

func matchesAny(tree fs.FS, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := fs.Glob(tree, pattern)
		return len(matches) > 0
	})
}

func exists(tree fs.FS, name string) bool {
	_, err := fs.Stat(tree, name)
	return err == nil
}

// readText is empty for a file that cannot be read.
func readText(tree fs.FS, name string) string {
	data, _ := fs.ReadFile(tree, name)
	return string(data)
}
