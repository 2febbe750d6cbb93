package disk

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyTheFoldersOfKilledProcessesAreSwept(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	used, remove, err := Temp()
	if err != nil {
		t.Fatal(err)
	}
	defer remove()
	left, others := filepath.Join(temp, "assay-AAAAAAAA.tmp"), filepath.Join(temp, "assay-1234")
	for _, dir := range []string{left, others} {
		if err := os.MkdirAll(filepath.Join(dir, "inner"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	sweep()
	for dir, want := range map[string]bool{used: true, others: true, left: false} {
		if _, err := os.Stat(dir); (err == nil) != want {
			t.Errorf("%s: %v", dir, err)
		}
	}
}
