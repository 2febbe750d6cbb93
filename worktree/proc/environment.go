package proc

import (
	"os"
	"slices"
	"strings"
)

// keptVariables choose tools and how they behave, and hold no secret.
var keptVariables = []string{
	"PATH", "USER", "LOGNAME", "SHELL", "LANG", "LANGUAGE", "LC_*", "TZ", "TERM", "NO_COLOR", "CI",
	"GOFLAGS", "GOTOOLCHAIN", "GOEXPERIMENT", "GOMAXPROCS", "GO111MODULE", "CGO_*",
	"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "PYENV_VERSION", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE", "PYTHONUTF8",
	"RUSTUP_TOOLCHAIN", "RUSTFLAGS", "RUST_BACKTRACE", "RBENV_VERSION", "NODENV_VERSION",
}

// fetchVariables say how to reach package registries.
var fetchVariables = []string{
	"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
	"GOPROXY", "GOSUMDB", "GONOSUMDB", "GONOPROXY", "GOPRIVATE", "GOINSECURE",
	"PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_TRUSTED_HOST", "PIP_DEFAULT_TIMEOUT",
	"UV_INDEX_URL", "UV_DEFAULT_INDEX", "UV_NATIVE_TLS", "NPM_CONFIG_REGISTRY", "npm_config_registry", "COREPACK_NPM_REGISTRY",
	"YARN_REGISTRY", "YARN_NPM_REGISTRY_SERVER", "MVNW_REPOURL",
}

// scrubbed returns the variables of assay's own environment that a command may see.
func scrubbed(policy Policy) []string {
	allowed := slices.Concat(keptVariables, policy.PassEnv)
	if policy.Network {
		allowed = append(allowed, fetchVariables...)
	}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.ContainsFunc(allowed, func(pattern string) bool {
			prefix, wild := strings.CutSuffix(pattern, "*")
			return name == pattern || wild && strings.HasPrefix(name, prefix)
		})
	})
}
