// Package jvm is what assay knows of Maven and Gradle.
package jvm

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/toolchain"
)

// What marks a project, its code and its commands.
var (
	Manifests  = []string{"pom.xml", "settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"}
	Extensions = []string{".java", ".kt", ".groovy", ".scala"}
	Programs   = []string{"mvn", "mvnw", "gradle", "gradlew"}
)

// IsTest reports whether a file is in one of the source sets that hold tests.
func IsTest(file string) bool {
	_, below, found := strings.Cut("/"+file, "/src/")
	set, _, inside := strings.Cut(below, "/")
	return found && inside && (strings.HasSuffix(set, "Test") || set == "testFixtures" || set == "it" && slices.Contains(Extensions, path.Ext(file)))
}

// Detect gives a build one gate, which goes on to its other modules after one fails. A module has no name, and so is no project of its own.
func Detect(s toolchain.Survey) (p toolchain.Project) {
	tool, wrapper, test := "gradle", "gradlew", "--offline --no-daemon --no-build-cache --continue --console=plain cleanTest test"
	if s.Has("pom.xml") && (s.Has("mvnw") || s.Installed("mvn") || !s.Has("*.gradle", "*.gradle.kts")) {
		tool, wrapper, test = "mvn", "mvnw", "--batch-mode --offline --fail-at-end -Dmaven.test.failure.ignore=true test"
	} else if slices.ContainsFunc(s.Paths, func(file string) bool { return strings.Contains("/"+file, "/src/commonMain/") }) {
		test = strings.Replace(test, "cleanTest test", "cleanJvmTest jvmTest", 1)
	}
	if !isModule(s) {
		p.Name = path.Base(s.Dir)
	}
	program := tool
	switch info, err := fs.Stat(s.Tree, wrapper); {
	case err != nil || info.Mode()&0o100 == 0:
		p.Missing = s.Missing(tool)
	case tool == "gradle" && s.Installed(tool):
		// The wrapper fetches Gradle from a site of its own, which a network that serves the dependencies may still refuse.
		program = "$(./gradlew --version >/dev/null 2>&1 && echo ./gradlew || echo gradle)"
	default:
		program = "./" + wrapper
	}
	if p.Setup = mavenSetup(program); tool == "gradle" {
		p.Setup, p.Build = gradleSetup(program, nil), shareGradle
	}
	p.AddGate(evidence.Suite, program+" "+test)
	return p
}

// isModule reports whether the build around a folder takes it in.
func isModule(s toolchain.Survey) bool {
	if s.Outer == nil || !s.Has("pom.xml") {
		return s.Outer != nil && (!s.Has("settings.gradle*") || path.Base(s.Dir) == "buildSrc")
	}
	return slices.ContainsFunc(s.Outer.Paths, func(file string) bool {
		return path.Base(file) == "pom.xml" && strings.Contains(toolchain.ReadText(s.Outer.Tree, file), path.Base(s.Dir)+"</module>")
	})
}
