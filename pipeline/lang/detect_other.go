package lang

import (
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/toolchain"
)

// build is a kind of project that is known only by its test command.
type build struct{ manifest, tool, test string }

func otherBuild(s toolchain.Survey) (build, bool) {
	if slices.ContainsFunc(strings.Split(toolchain.ReadText(s.Tree, "Makefile"), "\n"), isTestTarget) && len(testsIn(s, string(Python))) == 0 {
		return build{tool: "make", test: "make test"}, true
	}
	for _, b := range []build{
		{"pom.xml", "mvn", "mvn --batch-mode --offline test"},
		{"build.gradle*", "gradle", "gradle --offline --no-daemon cleanTest test"},
		{"mix.exs", "mix", "mix test"},
		{"Package.swift", "swift", "swift test"},
		{"build.zig", "zig", "zig build test"},
	} {
		if s.Has(b.manifest) {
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

func otherProject(s toolchain.Survey) Project {
	b, found := otherBuild(s)
	if !found {
		return Project{}
	}
	p := toolchain.Project{Missing: s.Missing(b.tool)}
	p.AddGate(evidence.Suite, b.test)
	return Project(p)
}
