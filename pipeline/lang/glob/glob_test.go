package glob

import "testing"

func TestMatch(t *testing.T) {
	for _, c := range []struct{ pattern, match, other string }{
		{"*.go", "a.go", "dir/a.go"},
		{"src/**/*.sql", "src/a/b/1.sql", "lib/a/1.sql"},
		{"**/old", "old", "older"},
		{"*.{js,ts}", "a.ts", "a.go"},
		{"{{name}}/*.py", "{{name}}/a.py", "other/a.py"},
		{"a{*", "a{b", "ab"},
		{Quote(`[id]/a*?\`), `[id]/a*?\`, `i/abc\`},
	} {
		if !Match(c.match, c.pattern) || Match(c.other, c.pattern) {
			t.Errorf("%s must match %s and not %s", c.pattern, c.match, c.other)
		}
	}
}
