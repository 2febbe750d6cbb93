package pipeline

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/pipeline/run"
)

// specProject makes a repository in a new folder. The paths of its files start one folder above it.
func specProject(t *testing.T, files map[string]string) string {
	t.Helper()
	outer := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	for name, text := range files {
		file := filepath.Join(outer, name)
		err := os.MkdirAll(filepath.Dir(file), 0o700)
		if target, isLink := strings.CutPrefix(text, "-> "); err == nil && isLink {
			err = os.Symlink(target, file)
		} else if err == nil {
			err = os.WriteFile(file, []byte(text), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	root := filepath.Join(outer, "repo")
	git := exec.Command("sh", "-ec", "git init -qb main; git add -A; git -c user.name=t -c user.email=t@example.com commit -qm Start")
	git.Dir = root
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return root
}

func TestWhatALinkReaches(t *testing.T) {
	root := specProject(t, map[string]string{
		"repo/docs/Parcel API.md": "a", "repo/docs/api.html": "<p>b", "repo/openapi.yaml": "openapi: 3.0.0", "repo/README.md": "c", "repo/package.json": "{}", "repo/main.go": "package main",
		"repo/docs/api-keys.md": "d", "repo/.kiro/specs/a/design.md": "e", "repo/logo.png": "\x00",
		"repo/.env": "x", "repo/token.txt": "x", "repo/secrets/notes.md": "x", "repo/.gitignore": "local.txt", "repo/local.txt": "x",
		"repo/inner.md": "-> .env", "repo/outer.md": "-> ../private.md", "private.md": "x",
	})
	service := New(t.Context(), Options{Dir: root})
	for words, want := range map[string]string{
		"[it](docs/Parcel%20API.md#top)":        "docs/Parcel API.md",
		"[it](<docs/Parcel API.md> \"title\")":  "docs/Parcel API.md",
		"A client for `docs/Parcel API.md`":     "docs/Parcel API.md",
		"A client for docs/api.html.":           "docs/api.html",
		"[it]: /docs/api-keys.md":               "docs/api-keys.md",
		"#[[file:.kiro/specs/a/design.md]]":     ".kiro/specs/a/design.md",
		"It serves openapi.yaml":                "openapi.yaml",
		"As described in README.md":             "README.md",
		"README.md says how, in `package.json`": "",
		"Update docs/api.html":                  "",
		"It makes `report.pdf`":                 "",
		"[code](main.go) ![logo](logo.png)":     "",
		"It calls https://parcels.test/v1":      "",
		"See `api.pdf`":                         "no such file",
		"[it](logo.png)":                        "binary",
		"[it](docs)":                            "folder",
		"[it](https://parcels.test/api.md)":     "network",
		"[it](.env)":                            "secrets",
		"[it](.git/config)":                     "secrets",
		"[it](secrets/notes.md)":                "secrets",
		"It reads token.txt":                    "secrets",
		"[it](inner.md)":                        "secrets",
		"[it](local.txt)":                       "git ignores",
		"[it](../private.md)":                   "outside",
		"[it](outer.md)":                        "outside",
		"[it](" + root + "/../private.md)":      "outside",
	} {
		contract, err := service.Preview(run.Request{Text: "# Client\n\n" + words + "\n\n## Acceptance criteria\n- Lends\n"})
		got := strings.Join(linkNotices(contract), "")
		for _, document := range contract.Documents {
			got += document.File
		}
		if err != nil || !strings.Contains(got, want) || want == "" && got != "" || strings.Contains(want, ".") != (len(contract.Documents) == 1) {
			t.Errorf("%s: got %q, %v; want %q", words, got, err, want)
		}
		if again, err := service.Preview(run.Request{Text: contract.Markdown()}); err != nil || again.Hash != contract.Hash {
			t.Errorf("%s: the normalised spec reads differently: %v", words, err)
		}
	}
}
