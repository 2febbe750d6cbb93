package rust

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"assay/pipeline/lang/signs"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

func (Rust) Signs() *signs.Signs { return &known }

var known = signs.Signs{
	Tests: signs.Tests{
		Inline: func(text string, outline *syntax.File) []syntax.Decl {
			return testOnly(text, outline.Tests, outline.Decls)
		},
		ByName: true,
		Skip:   signs.New(`#\[(cfg_attr\(.*,\s*)?ignore\b|#!?\[cfg\((any\(\)|not\((test|all\(\))\)|false|FALSE)`, "ignore", "cfg("),
	},
	Cheats: signs.Cheats{
		Exit:             signs.New(`\bprocess::exit\(0\)`, "exit"),
		PatchesAssertion: signs.New(`\bmacro_rules!\s*assert(_eq|_ne)?\b`, "assert"),
		UnderTest:        signs.New(`\bcfg!\((not\()?test\)`, "cfg!"),
		TestMode:         signs.New(`\bcfg\(not\(test\)\)`, "cfg("),
	},
	Residue: signs.Residue{
		NotImplemented: signs.New(`^(todo|unimplemented)!\(`),
		EntryName:      signs.New(`^(main|lib|mod|build)\.`),
		EntryPoint:     signs.New(`(?m)^(async )?fn main\(`),
	},
	Tools: signs.Tools{
		RunnerLine: signs.New(`(?m)^\s*(test result: ok\.|test \S+ \.\.\. ok$)`, "ok"),
		Narrowing:  signs.Options(`--skip|--no-run`).Or(signs.New(`\b(autotests|test|harness) = false`)),
		RunnerFile: signs.New(`^Cargo\.toml$`),
		Manifests:  map[string]signs.Manifest{"Cargo.toml": {Dependencies: runtimeCrates, Runner: testsTurnedOff}},
	},
}

var underTest = signs.New(`#\[cfg\((all\()?test\b`)

// testOnly looks into modules and impl blocks too.
func testOnly(text string, tests []syntax.Test, decls []syntax.Decl) []syntax.Decl {
	var found []syntax.Decl
	for _, d := range decls {
		attributes, _, _ := strings.Cut(text[d.Code:d.Span.End], d.Signature)
		switch {
		case slices.ContainsFunc(found, func(outer syntax.Decl) bool { return outer.Span.Contains(d.Span) }):
		case underTest.Matches(attributes) || slices.ContainsFunc(tests, func(t syntax.Test) bool { return t.Span == d.Span }):
			found = append(found, d)
		default:
			found = append(found, testOnly(text, tests, d.Fields)...)
		}
	}
	slices.SortFunc(found, func(a, b syntax.Decl) int { return a.Span.Start - b.Span.Start })
	return found
}

func runtimeCrates(text string) []string {
	var manifest struct{ Dependencies map[string]any }
	_ = toml.Unmarshal([]byte(text), &manifest)
	return slices.Sorted(maps.Keys(manifest.Dependencies))
}

// testsTurnedOff gives the settings that keep cargo from running the library's tests, or from finding others.
func testsTurnedOff(text string) string {
	var manifest struct {
		Package struct{ Autotests *bool }
		Lib     struct{ Test, Harness *bool }
	}
	_ = toml.Unmarshal([]byte(text), &manifest)
	var off []string
	for name, on := range map[string]*bool{"autotests": manifest.Package.Autotests, "test": manifest.Lib.Test, "harness": manifest.Lib.Harness} {
		if on != nil && !*on {
			off = append(off, name+" = false")
		}
	}
	return strings.Join(spell.SortedSet(off), "\n")
}
