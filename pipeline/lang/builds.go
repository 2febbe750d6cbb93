package lang

import (
	"path"
	"slices"
	"strings"
	"sync"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/glob"
	"assay/pipeline/lang/jvm"
	"assay/pipeline/lang/toolchain"
)

// kind is a toolchain: the family of a language, or a build tool that is known only by its commands.
type kind struct {
	name                            string
	manifests, extensions, programs []string
	detect                          func(toolchain.Survey) toolchain.Project
}

// makeKind has no manifest, since a Makefile mostly stands beside another.
const makeKind = "make"

var kinds = sync.OnceValue(func() (all []kind) {
	for _, head := range toolchains() {
		k := kind{name: string(head.Traits().Name), detect: func(s toolchain.Survey) toolchain.Project { return dialect(s, head.Traits().Name).Detect(s) }}
		for _, language := range languages {
			if t := language.Traits(); string(t.Family) == k.name {
				k.manifests, k.extensions = append(k.manifests, t.Manifests...), append(k.extensions, t.Extensions...)
				k.programs = append(append(k.programs, string(t.Name)), t.Aliases...)
			}
		}
		all = append(all, k)
	}
	return append(all,
		kind{"Java", jvm.Manifests, jvm.Extensions, jvm.Programs, jvm.Detect},
		build("Elixir", "mix.exs", "mix test", ".ex", ".exs"),
		build("Swift", "Package.swift", "swift test --disable-sandbox", ".swift"),
		build("Zig", "build.zig", "zig build test", ".zig"),
		kind{"Ruby", []string{"Gemfile"}, []string{".rb"}, []string{"bundle", "rake", "rspec"}, byMakefile},
		kind{"PHP", []string{"composer.json"}, []string{".php"}, []string{"composer", "phpunit"}, byMakefile},
		kind{"Perl", []string{"Makefile.PL", "Build.PL", "cpanfile", "dist.ini"}, []string{".pm", ".pl", ".t"}, []string{"prove"}, byProve},
		kind{name: makeKind, extensions: []string{".c", ".h", ".cc", ".cpp", ".hpp"}, detect: runBy("make test")},
	)
})

func build(name, manifest, test string, extensions ...string) kind {
	return kind{name, []string{manifest}, extensions, strings.Fields(test)[:1], runBy(test)}
}

func runBy(test string) func(toolchain.Survey) toolchain.Project {
	return func(s toolchain.Survey) toolchain.Project {
		p := toolchain.Project{Missing: s.Missing(strings.Fields(test)[0])}
		p.AddGate(evidence.Suite, test)
		return p
	}
}

// byMakefile is for a toolchain that has no one test command.
func byMakefile(s toolchain.Survey) toolchain.Project {
	if hasTestTarget(toolchain.ReadText(s.Tree, "Makefile")) {
		return runBy("make test")(s)
	}
	return toolchain.Project{Limits: []string{noTests(s.Dir)}}
}

// byProve runs the tests where Perl keeps them, unless a Makefile says how.
func byProve(s toolchain.Survey) toolchain.Project {
	if hasTestTarget(toolchain.ReadText(s.Tree, "Makefile")) || !slices.ContainsFunc(s.Tests, func(file string) bool { return strings.HasPrefix(file, "t/") }) {
		return byMakefile(s)
	}
	return runBy("prove -lr t")(s)
}

func noTests(dir string) string {
	if dir == "." {
		dir = "this repository"
	}
	return "No test command is known for the code in " + dir + ", so its old tests do not run. Name one under [gates] in .assay/config.toml."
}

// kindOf names the toolchain that a source file, a manifest or a runner's settings belong to, or is "".
func kindOf(file string) string {
	base := path.Base(file)
	for _, k := range kinds() {
		t := TraitsNamed(k.name)
		if slices.Contains(k.extensions, path.Ext(base)) || slices.Contains(k.manifests, base) || glob.Match(base, t.Dependencies...) || glob.Match(base, t.RunnerConfigs...) {
			return k.name
		}
	}
	return ""
}

// dialect chooses among a family's languages: that of the spec's files, the one
// that the spec asks for if the project has it, or the one with a manifest and the most files.
func dialect(s toolchain.Survey, family Language) Support {
	for _, file := range s.Files {
		if language, found := Of(file); found && language.Traits().Family == family {
			return language
		}
	}
	counts := map[Language]int{}
	for _, file := range s.Paths {
		counts[LanguageOf(file)]++
	}
	rank := func(language Support) []int {
		t := language.Traits()
		wanted := string(t.Name) == s.Language && (counts[t.Name] > 0 || !s.Has(TraitsNamed(string(family)).Manifests...))
		return []int{weight(t.Family == family), weight(wanted), weight(s.Has(t.Manifests...)), counts[t.Name], weight(t.Name == family && !s.Has(t.Manifests...))}
	}
	return slices.MaxFunc(languages, func(a, b Support) int { return slices.Compare(rank(a), rank(b)) })
}

func weight(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func hasTestTarget(makefile string) bool {
	return slices.ContainsFunc(strings.Split(makefile, "\n"), func(line string) bool {
		targets, rest, found := strings.Cut(line, ":")
		return found && !strings.HasPrefix(line, "\t") && !strings.HasPrefix(rest, "=") &&
			!strings.ContainsAny(targets, "#=") && slices.Contains(strings.Fields(targets), "test")
	})
}
