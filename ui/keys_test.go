package ui

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestNoKeyHasTwoMeaningsOnOneScreen(t *testing.T) {
	table := keyTable()
	for i, a := range table {
		for _, b := range table[:i] {
			if a.scope&b.scope != 0 && slices.ContainsFunc(a.keys, func(key string) bool { return slices.Contains(b.keys, key) }) {
				t.Errorf("%q and %q share a key", a.help, b.help)
			}
		}
	}
}

func TestKeysPageMatchesTheTable(t *testing.T) {
	const path, opening, closing = "../docs/keys.md", "<!-- From ui/keys.go, by: go test ./ui -update -->\n", "\n<!-- End of the generated part -->"
	var want strings.Builder
	group := ""
	for _, b := range keyTable() {
		if b.group != group {
			group = b.group
			fmt.Fprintf(&want, "\n## %s\n\n| Key | Does |\n| --- | --- |\n", group)
		}
		fmt.Fprintf(&want, "| `%s` | %s |\n", strings.Join(b.keys, "` `"), b.help)
	}
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(page), opening)
	got, after, _ := strings.Cut(rest, closing)
	if flag.Lookup("update").Value.String() == "true" {
		if err := os.WriteFile(path, []byte(before+opening+want.String()+closing+after), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if got != want.String() {
		t.Error("docs/keys.md is out of date: run go test ./ui -update")
	}
}
