package toolchain

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Env is the environment for every command in the worktree folder dir. It puts
// that folder's code and tools first, and keeps what tools cache under cache.
func (p Project) Env(dir, cache string) []string {
	var folders []string
	for _, bin := range []string{".venv/bin", "venv/bin", "node_modules/.bin"} {
		folders = append(folders, filepath.Join(dir, bin))
	}
	if bin := pyenvBin(dir); bin != "" && p.Language == python {
		folders = append(folders, bin)
	}
	env := []string{
		"PATH=" + strings.Join(append(folders, os.Getenv("PATH")), ":"),
		// Runners neither watch files nor write new snapshots under CI.
		"CI=true",
		// Bytecode is keyed by size and whole seconds, so it can outlive its source.
		"PYTHONDONTWRITEBYTECODE=1",
		"PYTHONUNBUFFERED=1",
		"RUFF_NO_CACHE=true",
		"MYPY_CACHE_DIR=" + os.DevNull,
		"PIP_CACHE_DIR=" + filepath.Join(cache, "pip"),
		"PIP_DISABLE_PIP_VERSION_CHECK=1",
		"UV_CACHE_DIR=" + filepath.Join(cache, "uv"),
		"npm_config_cache=" + filepath.Join(cache, "npm"),
		"npm_config_update_notifier=false",
		// Cargo trusts modification times, so worktrees cannot share its output.
		"CARGO_TARGET_DIR=" + filepath.Join(cache, "cargo-target", fmt.Sprintf("%.8x", sha256.Sum256([]byte(dir)))),
	}
	if strings.Contains(p.Setup, cargoFetch) {
		env = append(env, "CARGO_HOME="+filepath.Join(cache, "cargo"))
	}
	if len(p.Roots) > 0 {
		var roots []string
		for _, root := range p.Roots {
			roots = append(roots, filepath.Join(dir, root))
		}
		env = append(env, "PYTHONPATH="+strings.Join(roots, ":"))
	}
	return append(env, p.goEnv(cache)...)
}

// pyenvBin is the folder of the interpreter that pyenv would choose in dir, if
// python3 is pyenv's. Its shim takes longer to find it than Python takes to start.
func pyenvBin(dir string) string {
	program, err := exec.LookPath("python3")
	root, shimmed := strings.CutSuffix(program, "/shims/python3")
	if err != nil || !shimmed {
		return ""
	}
	version := os.Getenv("PYENV_VERSION")
	for ; version == "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		version = readText(os.DirFS(dir), ".python-version")
	}
	installed := os.DirFS(root)
	bin := "versions/" + strings.TrimSpace(cmp.Or(version, readText(installed, "version"))) + "/bin"
	if !exists(installed, bin+"/python3") {
		return ""
	}
	return filepath.Join(root, bin)
}

// goEnv leaves out -trimpath, which breaks tests that find their data by
// runtime.Caller. The standard library and modules are shared without it.
func (p Project) goEnv(cache string) []string {
	env := []string{
		"GOCACHE=" + filepath.Join(cache, "go-build"),
		"GOLANGCI_LINT_CACHE=" + filepath.Join(cache, "golangci-lint"),
		"GOFLAGS=" + strings.TrimSpace(goSetting("GOFLAGS")+" -buildvcs=false -modcacherw"),
	}
	if p.ModuleCache != "" {
		return append(env, "GOMODCACHE="+p.ModuleCache)
	}
	downloaded := url.URL{Scheme: "file", Path: filepath.Join(userModuleCache(), "cache", "download")}
	return append(env,
		"GOPATH="+filepath.Join(cache, "go"),
		"GOMODCACHE="+filepath.Join(cache, "go", "pkg", "mod"),
		"GOPRIVATE="+goSetting("GOPRIVATE"),
		"GOPROXY="+downloaded.String()+"|"+cmp.Or(goSetting("GOPROXY"), "https://proxy.golang.org,direct"))
}

// Readable lists the folders that Env leads to outside dir and cache. The
// sandbox finds the toolchains themselves.
func (p Project) Readable() []string {
	if cache := cmp.Or(p.ModuleCache, userModuleCache()); exists(os.DirFS(cache), ".") {
		return []string{cache}
	}
	return nil
}
