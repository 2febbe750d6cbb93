package golang

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/toolchain"
)

// download falls back on just what the packages import, which the user's module cache may hold when there is no network.
const download = "go mod download || go list -deps -test ./... >/dev/null"

// Detect has no build gate: go vet and go test each compile every package.
func (Go) Detect(s toolchain.Survey) toolchain.Project {
	p := toolchain.Project{Language: string(Name), Framework: goTest, Runner: "go test", Missing: s.Missing("go")}
	packages := "./..."
	if manifest, err := modfile.Parse("go.mod", []byte(toolchain.ReadText(s.Tree, "go.mod")), nil); err == nil && manifest.Module != nil {
		p.Module = manifest.Module.Mod.Path
		if len(manifest.Require) > 0 && !s.Has("vendor/modules.txt") {
			p.Setup = download
		}
	} else if used := workspacePackages(s); len(used) > 0 {
		packages, p.Setup = cmdline.Join(used), download
	}
	p.AddGate(evidence.TypeCheck, "go vet "+packages)
	if s.Has(".golangci.*") && s.Installed("golangci-lint") {
		p.AddGate(evidence.Lint, "golangci-lint run --fix=false --allow-parallel-runners --max-same-issues=0 --max-issues-per-linter=0 "+packages)
	}
	p.AddGate(evidence.Suite, "go test "+packages)
	return p
}

func workspacePackages(s toolchain.Survey) []string {
	work, err := modfile.ParseWork("go.work", []byte(toolchain.ReadText(s.Tree, "go.work")), nil)
	if err != nil {
		return nil
	}
	var patterns []string
	for _, use := range work.Use {
		patterns = append(patterns, "./"+strings.TrimPrefix(use.Path, "./")+"/...")
	}
	return patterns
}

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
