package golang

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"assay/pipeline/lang/toolchain"
)

// Env leaves out -trimpath, which breaks tests that find their data by
// runtime.Caller. The standard library and modules are shared without it.
func (Go) Env(_ toolchain.Project, _, cache string) toolchain.Env {
	downloaded := url.URL{Scheme: "file", Path: filepath.Join(userModuleCache(), "cache", "download")}
	return toolchain.Env{Vars: []string{
		"GOCACHE=" + filepath.Join(cache, "go-build"),
		"GOLANGCI_LINT_CACHE=" + filepath.Join(cache, "golangci-lint"),
		"GOFLAGS=" + strings.TrimSpace(goSetting("GOFLAGS")+" -buildvcs=false -modcacherw"),
		"GOPATH=" + filepath.Join(toolchain.Downloads(cache), "go"),
		"GOBIN=" + filepath.Join(cache, "go", "bin"),
		"GOMODCACHE=" + filepath.Join(toolchain.Downloads(cache), "go", "pkg", "mod"),
		"GOPRIVATE=" + goSetting("GOPRIVATE"),
		"GOPROXY=" + downloaded.String() + "|" + cmp.Or(goSetting("GOPROXY"), "https://proxy.golang.org,direct"),
	}}
}

func (Go) Readable(toolchain.Project) []string {
	if cache := userModuleCache(); toolchain.Exists(os.DirFS(cache), ".") {
		return []string{cache}
	}
	return nil
}

func (Go) Compile(command string) string {
	if strings.Contains(command, " -race") {
		return "go list -race -e -export -test -deps ./... >/dev/null"
	}
	return "go list -e -export -test -deps ./... >/dev/null"
}
