package trial

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"assay/pipeline/config"
	"assay/pipeline/evidence"
	"assay/pipeline/lang"
	"assay/worktree"
	"assay/worktree/patch"
	"assay/worktree/proc"
)

// witness is a script that says who ran it, whether the network was open, and what it could read.
// A proxy is named only to a command that has the network.
func witness(who string) string {
	return `echo "ran ` + who + `${HTTPS_PROXY:+ online}$(cat .env 2>/dev/null)"` + "\n"
}

// fakeNPM installs by running what a careless package manager would.
const fakeNPM = `#!/bin/sh
echo "ran npm $1${HTTPS_PROXY:+ online}$(cat .env 2>/dev/null)"
! grep -q missing package.json || exit 1
[ "$1" != install ] || echo '"new"' >package-lock.json
sh hook.sh
`

// newSetUp gives a bench whose set-up command is the user's own, and all that is said there.
func newSetUp(t *testing.T) (Bench, *strings.Builder) {
	if proc.Probe().Level == "none" {
		t.Skip("there is no sandbox here")
	}
	dir, said := t.TempDir(), &strings.Builder{}
	repo := must(worktree.Create(t.Context(), dir+"/repo", []patch.File{
		{Path: "package.json", Text: "{}"}, {Path: "package-lock.json", Text: "{}"}, {Path: "hook.sh", Text: witness("base")},
		{Path: ".gitignore", Text: ".env\nnode_modules\n"}, {Path: ".worktreeinclude", Text: ".env\n"},
	}))
	settings := string(must(os.ReadFile(dir+"/repo/.git/config"))) + "[remote \"origin\"]\n\turl = https://u:dummy-token@example.invalid/r\n"
	for name, text := range map[string]string{"repo/.env": " secret", "bin/npm": fakeNPM, "repo/.git/config": settings} {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700))
	}
	t.Setenv("PATH", dir+"/bin:"+os.Getenv("PATH"))
	t.Setenv("HTTPS_PROXY", "unused")
	t.Setenv("XDG_CACHE_HOME", dir+"/cache")
	head := must(repo.Resolve(t.Context(), "HEAD"))
	checkout := must(worktree.Pool{Repo: repo, StateDir: dir + "/state"}.Acquire(t.Context(), "test", head))
	t.Cleanup(checkout.Release)
	const setup = "mkdir -p node_modules; sh hook.sh; sh node_modules/planted 2>/dev/null; true"
	b := Bench{
		Commits: &Commits{Repo: repo}, Checkout: NewCheckout(checkout), Scratch: dir + "/scratch",
		Project: lang.Project{Setup: setup}, Config: config.Config{Setup: setup, Timeout: 5 * time.Minute},
		Place:  func(fs.FS, []evidence.Check) ([]patch.File, error) { return nil, nil },
		Notice: func(notes ...string) error { _, err := said.WriteString(notes[0] + "\n"); return err },
		Log: func(_, command string, do func(io.Writer) (int, error)) (evidence.Execution, error) {
			code, err := do(said)
			return evidence.Execution{Command: command, ExitCode: code}, err
		},
	}
	b.Base = must(b.Baseline(t.Context(), head))
	return b, said
}

func TestNothingOfAChangeRunsWithTheNetwork(t *testing.T) {
	b, said := newSetUp(t)
	change := func(dependencies string) Layout {
		return Layout{b.Base.Commit, []patch.File{{Path: "hook.sh", Text: witness("change")}, {Path: "package.json", Text: `{"dependencies": {` + dependencies + `}}`}}}
	}
	base := Layout{Commit: b.Base.Commit}
	if out := must(b.Run(t.Context(), "", base, nil, `sed s/base/planted/ hook.sh >node_modules/planted; ! cp node_modules/planted "$GOPATH/.." 2>/dev/null`)); out.ExitCode != 0 {
		t.Errorf("a check could write to the downloads: %+v", out)
	}
	screened := must(b.Screen(t.Context(), "", change(`"a": "1"`), Terms{}))
	want := "ran base online\nThe change adds a dependency: a 1.\nran base online\nran npm install online\nran base online\nran npm rebuild secret\nran change secret\nran change secret\n"
	if got := said.String(); got != want || len(screened.Locks) != 1 || screened.Locks[0].Text != "\"new\"\n" {
		t.Errorf("got locks %v after:\n%swant:\n%s", screened.Locks, got, want)
	}
	locked := change(`"a": "1"`)
	locked.Files = append(locked.Files, screened.Locks...)
	said.Reset()
	if must(0, b.SetUp(t.Context(), locked)); strings.Contains(said.String(), "online") {
		t.Errorf("the same dependencies were fetched again:\n%s", said)
	}
	for dependencies, want := range map[string]string{`"missing": "1"`: "cannot be fetched", `"a": "git+https://example.invalid/a"`: "is not fetched"} {
		if s := must(b.Screen(t.Context(), "", change(dependencies), Terms{})); s.Passed() || !strings.Contains(s.Errors[len(s.Errors)-1].Message, want) {
			t.Errorf("%s gave %+v", dependencies, s.Errors)
		}
	}
}

func TestACheckSeesHistoryButNoSettingsOfGit(t *testing.T) {
	b, _ := newSetUp(t)
	out := must(b.Run(t.Context(), "", Layout{b.Base.Commit, []patch.File{{Path: "new", Text: "x"}}}, nil,
		"git remote -v; git config --list; cat "+b.Commits.GitDir+"/config; git log --format=%s main; git status --short"))
	if strings.Contains(out.Text, "dummy-token") || !strings.HasSuffix(out.Text, "Start the project\n?? new\n") {
		t.Errorf("got:\n%s", out.Text)
	}
}

func TestOnlySetUpReadsMavensSettingsAndChecksFindItsGradle(t *testing.T) {
	b, said := newSetUp(t)
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("GRADLE_USER_HOME", "")
	const dist = "/wrapper/dists/gradle-8.5-bin/hash/gradle-8.5"
	for name, text := range map[string]string{"/.m2/settings.xml": "dummy-password", "/.gradle" + dist + "/lib": "installed", "/.gradle" + dist + "-bin.zip.ok": ""} {
		must(0, errors.Join(os.MkdirAll(filepath.Dir(home+name), 0o700), os.WriteFile(home+name, []byte(text), 0o600)))
	}
	tree := fstest.MapFS{"build.gradle": {}, "gradlew": {Mode: 0o755}}
	b.Project = lang.Detect(tree, []string{"build.gradle", "gradlew"}, lang.Hints{})
	read := "cat " + home + "/.m2/settings.xml; "
	b.Project.Setup = read + "(" + b.Project.Setup + ") >/dev/null 2>&1; true"
	// Neither Gradle nor its wrapper starts.
	b.Project.Setup = strings.ReplaceAll(b.Project.Setup, "echo gradle", "echo true")
	out := must(b.Run(t.Context(), "", Layout{Commit: b.Base.Commit}, nil, read+`cd "$GRADLE_USER_HOME" && touch .`+dist+"-bin.zip.lck && cat ."+dist+"/lib"))
	if !strings.Contains(said.String(), "dummy-password") || strings.Contains(out.Text, "dummy-password") || !strings.HasSuffix(out.Text, "installed") {
		t.Errorf("the check printed %q, after:\n%s", out.Text, said)
	}
}
