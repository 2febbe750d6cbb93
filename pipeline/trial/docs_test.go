package trial

import (
	"testing"
	"testing/fstest"

	"assay/pipeline/rules"
)

func TestTheSuiteRunsAgainOnlyForDocsThatItMayRead(t *testing.T) {
	for _, c := range []struct {
		changed, file, text string
		again               bool
	}{
		{"README.md", "calc.py", "def half(n): ...", false},
		{"calc.py", "calc.py", "def half(n): ...", true},
		{"README.md", "pyproject.toml", `readme = "README.md"`, false},
		{"README.md", "pyproject.toml", `addopts = "--doctest-glob=*.md"`, true},
		{"README.md", "package.json", `"test": "runmd README.md"`, true},
		{"README.md", "src/lib.rs", `#![doc = include_str!("../README.md")]`, true},
		{"docs/use.md", "test_docs.py", `for page in root.glob("*.md"):`, true},
	} {
		if got := testsMayRead([]rules.Path{{Name: c.changed}}, fstest.MapFS{c.file: {Data: []byte(c.text)}}, []string{c.file}, nil); got != c.again {
			t.Errorf("%s beside %s: got %v", c.changed, c.text, got)
		}
	}
}
