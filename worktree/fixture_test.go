package worktree

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/worktree/patch"
)

// TestMain hides the developer's git configuration, so there is no identity.
func TestMain(m *testing.M) {
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Exit(m.Run())
}

type fixture struct {
	testing.TB
	*Repo
	state, base string
}

// sh runs a script as the user would, with an identity.
func sh(t testing.TB, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_AUTHOR_NAME=Ada", "GIT_AUTHOR_EMAIL=ada@example.com",
		"GIT_COMMITTER_NAME=Ada", "GIT_COMMITTER_EMAIL=ada@example.com", "GIT_ALLOW_PROTOCOL=file")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

const (
	fill = `mkdir -p lib; echo one >a.txt; echo two >lib/b.txt; echo 'echo hi' >run.sh; chmod +x run.sh
		echo '*.log' >.gitignore; git add -A; git commit -qm first
	`
	plain = "git init -qb main .\n" + fill
)

// setUp runs script in a new folder, and opens the folder in which it ends.
func setUp(t testing.TB, script string) fixture {
	t.Helper()
	dir := sh(t, t.TempDir(), "{\n"+script+"\n} >&2 2>/dev/null\npwd")
	f := fixture{TB: t, Repo: must(Open(t.Context(), dir[strings.LastIndex(dir, "\n")+1:])), state: t.TempDir()}
	f.base, _, _ = f.Head(t.Context())
	return f
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func (f fixture) commit(parent string, files ...patch.File) string {
	return must(f.Commit(f.Context(), NewCommit{Parent: parent, From: parent, Files: files, Message: "Change"}))
}

func (f fixture) pool() Pool { return Pool{Repo: f.Repo, StateDir: f.state} }

func (f fixture) acquire(owner string) *Trial {
	trial := must(f.pool().Acquire(f.Context(), owner, f.base))
	f.Cleanup(trial.Release)
	return trial
}

func (f fixture) open(owner string) *Personal {
	personal := must(f.pool().Open(f.Context(), owner, f.base))
	f.Cleanup(personal.Release)
	return personal
}

func (f fixture) read(commit, name string) string {
	return string(must(fs.ReadFile(must(f.Tree(f.Context(), commit)), name)))
}

// edited lists the paths that a person has edited.
func (f fixture) edited(p *Personal) (paths []string) {
	if commit := must(p.Edits(f.Context(), "Edits")); commit != "" {
		for _, change := range must(f.changes(f.Context(), p.Base(), commit)) {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// users describes all that is the user's: files, index, HEAD, stash and configuration.
func (f fixture) users() string {
	return sh(f, f.Root, `find . -name .git -prune -o -type f -exec cksum {} + | sort
		cksum "$(git rev-parse --git-path index)" "$(git rev-parse --git-path config)"; git rev-parse HEAD; git stash list`)
}

func file(name, text string) patch.File { return patch.File{Path: name, Text: text} }

func onDisk(dir, name string) string {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return "(none)"
	}
	return string(data)
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func same[T comparable](t testing.TB, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}
