package toolchain

import (
	"slices"
	"strings"

	"assay/pipeline/evidence"
)

const cargoFetch = "cargo fetch"

// build is a kind of project that is known only by its test command.
type build struct{ manifest, tool, test, setup string }

func (s survey) otherBuild() (build, bool) {
	if slices.ContainsFunc(strings.Split(readText(s.tree, "Makefile"), "\n"), isTestTarget) && !s.has("Cargo.toml") {
		if len(s.tests(python)) == 0 {
			return build{tool: "make", test: "make test"}, true
		}
	}
	for _, b := range []build{
		{"Cargo.toml", "cargo", "cargo test --offline --no-fail-fast", cargoFetch},
		{"pom.xml", "mvn", "mvn --batch-mode --offline test", ""},
		{"build.gradle*", "gradle", "gradle --offline --no-daemon cleanTest test", ""},
		{"mix.exs", "mix", "mix test", ""},
		{"Package.swift", "swift", "swift test", ""},
		{"build.zig", "zig", "zig build test", ""},
	} {
		if s.has(b.manifest) {
			return b, true
		}
	}
	return build{}, false
}

func isTestTarget(line string) bool {
	targets, rest, found := strings.Cut(line, ":")
	return found && !strings.HasPrefix(line, "\t") && !strings.HasPrefix(rest, "=") &&
		!strings.ContainsAny(targets, "#=") && slices.Contains(strings.Fields(targets), "test")
}

func (s survey) otherProject() Project {
	b, found := s.otherBuild()
	if !found {
		return Project{}
	}
	p := Project{Missing: s.missing(b.tool)}
	if strings.Contains(readText(s.tree, "Cargo.lock"), "\nsource = ") || !s.has("Cargo.lock") {
		p.Setup = b.setup
	}
	p.addGate(evidence.Suite, b.test)
	return p
}
