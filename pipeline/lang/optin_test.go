package lang

import "testing"

func TestTestsThatAPlainRunLeavesOutMakeNoSuiteDead(t *testing.T) {
	for name, c := range map[string]struct {
		content files
		want    bool
	}{
		"plain Go":   {files{"go.mod": goMod, "a_test.go": "package a\n"}, true},
		"tagged Go":  {files{"go.mod": goMod, "a_test.go": "//go:build e2e\n\npackage a\n"}, false},
		"plain Rust": {files{"Cargo.toml": crateNamed("a", "[[test]]\nname = 'b'"), "tests/b.rs": ""}, true},
		"a feature":  {files{"Cargo.toml": crateNamed("a", "[[test]]\nname = 'b'\nrequired-features = ['gui']"), "tests/b.rs": ""}, false},
	} {
		if parts := c.content.changing("go cargo").Parts; len(parts) != 1 || parts[0].HasTests != c.want {
			t.Errorf("%s: got %+v", name, parts)
		}
	}
}
