package lang

import "testing"

func TestAFolderCanBeNamedInAnyUsualWay(t *testing.T) {
	for _, glob := range []string{"migrations", "./migrations", "migrations/", "./migrations/**", "*.sql"} {
		if !Covers(glob, "migrations/old/1.sql") || Covers(glob, "src/main.go") {
			t.Errorf("%s matches the wrong files", glob)
		}
	}
}
