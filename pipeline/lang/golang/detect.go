package golang

import (
	"go/version"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/toolchain"
)

// download falls back on just what the packages import, which the user's module cache may hold when there is no network.
const download = "go mod download || go list -deps -test ./... >/dev/null"

// Detect has no build gate: go vet and go test each compile every package. Each
// module of a workspace is a project, and a go.work by itself has no gates.
func (Go) Detect(s toolchain.Survey) toolchain.Project {
	p := toolchain.Project{Language: string(Name), Framework: goTest, Runner: "go test", Missing: s.Missing("go")}
	if s.Has("go.work") && !s.Has("go.mod") {
		return p
	}
	manifest := toolchain.ReadText(s.Tree, "go.mod")
	p.Module = modfile.ModulePath([]byte(manifest))
	p.Name = p.Module
	vendored, linted := s.Has("vendor/modules.txt"), false
	for outer := &s; outer != nil; outer = outer.Outer {
		linted = linted || outer.Has(".golangci.*")
		if work := toolchain.ReadText(outer.Tree, "go.work"); work != "" && isMember(work, outer.Dir, s.Dir) {
			manifest, vendored = manifest+"\n"+work, outer.Has("vendor/modules.txt")
		} else if work != "" {
			p.Vars = []string{"GOWORK=off"}
		}
	}
	if needsNewerGo(manifest, "go") {
		p.Vars = append(p.Vars, "GOTOOLCHAIN=auto")
	}
	if strings.Contains(manifest, "require") && !vendored {
		p.Setup = download
	} else if needsNewerGo(manifest, "go") || needsNewerGo(manifest, "toolchain") {
		p.Setup = "go version"
	}
	if s.Dir != "." && !slices.ContainsFunc(slices.Concat(s.Paths, s.Files, s.Changed), func(file string) bool { return path.Ext(file) == ".go" }) {
		return toolchain.Project{Language: p.Language, Name: p.Name}
	}
	p.AddGate(evidence.TypeCheck, "go vet ./...")
	if linted && s.Installed("golangci-lint") {
		p.AddGate(evidence.Lint, "golangci-lint run --fix=false --allow-parallel-runners --max-same-issues=0 --max-issues-per-linter=0 ./...")
	} else if linted {
		p.Limits = []string{"The project's linter does not run, since golangci-lint is not installed."}
	}
	p.AddGate(evidence.Suite, "go test ./...")
	return p
}

// isMember reports whether the text of the go.work in one folder uses the module in another.
func isMember(text, workDir, dir string) bool {
	work, err := modfile.ParseWork("go.work", []byte(text), nil)
	return err != nil || slices.ContainsFunc(work.Use, func(use *modfile.Use) bool { return path.Join(workDir, use.Path) == path.Clean(dir) })
}

// needsNewerGo reports whether a go or toolchain line names a later version than the one that is installed.
func needsNewerGo(manifest, directive string) bool {
	for line := range strings.Lines(manifest) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == directive && installedGo() != "" &&
			version.Compare("go"+strings.TrimPrefix(words[1], "go"), installedGo()) > 0 {
			return true
		}
	}
	return false
}

// installedGo is a version such as go1.22.3, or "".
var installedGo = sync.OnceValue(func() string {
	ask := exec.Command("go", "env", "GOVERSION")
	ask.Dir, ask.Env = "/", append(os.Environ(), "GOTOOLCHAIN=local")
	answer, _ := ask.Output()
	name, _, _ := strings.Cut(strings.TrimSpace(string(answer)), " ")
	return name
})

func userModuleCache() string {
	if cache := goSetting("GOMODCACHE"); cache != "" {
		return cache
	}
	if folders := filepath.SplitList(goSetting("GOPATH")); len(folders) > 0 {
		return filepath.Join(folders[0], "pkg", "mod")
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, "go", "pkg", "mod")
}

// goSetting reads the user's environment, then what `go env -w` has stored.
func goSetting(name string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	for line := range strings.Lines(toolchain.ReadText(os.DirFS(config), "go/env")) {
		if value, found := strings.CutPrefix(line, name+"="); found {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
