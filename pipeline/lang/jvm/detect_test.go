package jvm

import (
	"strings"
	"testing"
	"testing/fstest"

	"assay/pipeline/lang/toolchain"
)

func TestDetect(t *testing.T) {
	for _, c := range []struct{ files, tools, start, end, missing string }{
		{"pom.xml", "mvn", "mvn ", " test", ""},
		{"pom.xml mvnw", "", "./mvnw ", " test", ""},
		{"pom.xml build.gradle", "gradle", "gradle ", " test", ""},
		{"build.gradle.kts", "mvn", "gradle ", " test", "gradle"},
		{"settings.gradle gradlew", "", "./gradlew ", " test", ""},
		{"settings.gradle gradlew", "gradle", "$(./gradlew ", " test", ""},
		{"build.gradle.kts src/commonMain/A.kt", "gradle", "gradle ", " jvmTest", ""},
	} {
		s, tree := toolchain.Survey{Dir: ".", Paths: strings.Fields(c.files)}, fstest.MapFS{}
		for _, file := range s.Paths {
			tree[file] = &fstest.MapFile{Mode: 0o755}
		}
		s.Tree, s.Hints.Installed = tree, func(tool string) bool { return tool == c.tools }
		p := Detect(s)
		if gate := p.Gates[0].Command; !strings.HasPrefix(gate, c.start) || !strings.HasSuffix(gate, c.end) || strings.Join(p.Missing, " ") != c.missing {
			t.Errorf("%s with %q: got %q, missing %q", c.files, c.tools, gate, p.Missing)
		}
	}
}

func TestIsTest(t *testing.T) {
	for file, want := range map[string]bool{"a/src/jvmTest/A.kt": true, "src/testFixtures/A.java": true, "src/it/A.java": true, "src/main/ATest.java": false} {
		if IsTest(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}
