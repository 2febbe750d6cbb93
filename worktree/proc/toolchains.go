package proc

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
)

// toolchains is what must stay readable for compilers and runners to work, and
// the variables that lead to it whatever HOME is.
type toolchains struct{ paths, env []string }

// toolHome is a place where a tool keeps programs or downloads.
type toolHome struct {
	// variable, when set, overrides path, which is relative to the home folder.
	variable, path string
	// parts are all that is shown of a folder that also holds credentials.
	parts []string
}

var toolHomes = []toolHome{
	{"GOPATH", "go", []string{"pkg/mod", "pkg/sumdb", "bin"}},
	{"CARGO_HOME", ".cargo", []string{"bin", "registry", "git", "config.toml"}},
	{"PYTHONUSERBASE", ".local", []string{"bin", "lib"}},
	{"GRADLE_USER_HOME", ".gradle", []string{"caches", "wrapper", "jdks"}},
	{"GOENV", ".config/go/env", nil}, {"GOENV", "Library/Application Support/go/env", nil},
	{"RUSTUP_HOME", ".rustup", nil}, {"PYENV_ROOT", ".pyenv", nil}, {"RBENV_ROOT", ".rbenv", nil},
	{"NVM_DIR", ".nvm", []string{"versions", "alias"}}, {"VOLTA_HOME", ".volta", nil}, {"NODENV_ROOT", ".nodenv", nil},
	{"FNM_DIR", ".local/share/fnm", nil}, {"PNPM_HOME", ".local/share/pnpm", nil}, {"BUN_INSTALL", ".bun", nil},
	{"COREPACK_HOME", ".cache/node/corepack", nil}, {"PLAYWRIGHT_BROWSERS_PATH", ".cache/ms-playwright", nil},
	{"ASDF_DATA_DIR", ".asdf", nil}, {"MISE_DATA_DIR", ".local/share/mise", nil}, {"SDKMAN_DIR", ".sdkman", []string{"candidates"}},
	{"UV_PYTHON_INSTALL_DIR", ".local/share/uv/python", nil}, {"UV_TOOL_DIR", ".local/share/uv/tools", nil},
	{"GOROOT", "", nil}, {"GOMODCACHE", "", nil}, {"JAVA_HOME", "", nil}, {"VIRTUAL_ENV", "", nil}, {"CONDA_PREFIX", "", nil},
	{"", ".local/share/pipx/venvs", nil}, {"", ".local/pipx/venvs", nil}, {"", "Library/Python", nil},
	{"", ".m2/repository", nil}, {"", ".tool-versions", nil}, {"", "sdk", nil},
}

// fetchSettings say where packages come from and whom to trust.
var fetchSettings = []toolHome{
	{"NPM_CONFIG_USERCONFIG", ".npmrc", nil}, {"PIP_CONFIG_FILE", ".config/pip/pip.conf", nil}, {"PIP_CONFIG_FILE", ".pip/pip.conf", nil},
	{"SSL_CERT_FILE", "", nil}, {"SSL_CERT_DIR", "", nil}, {"NODE_EXTRA_CA_CERTS", "", nil}, {"REQUESTS_CA_BUNDLE", "", nil},
	{"CURL_CA_BUNDLE", "", nil}, {"GIT_SSL_CAINFO", "", nil}, {"PIP_CERT", "", nil},
}

// linkedPrograms are often symlinks from a folder on PATH into an installation elsewhere.
var linkedPrograms = []string{"go", "node", "npm", "python3", "pytest"}

func findToolchains(home string, network bool) toolchains {
	var found toolchains
	homes := toolHomes
	if network {
		homes = slices.Concat(homes, fetchSettings)
	}
	for _, tool := range homes {
		found.addHome(tool, home)
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		found.addPrograms(dir)
	}
	for _, name := range linkedPrograms {
		if path, err := exec.LookPath(name); err == nil {
			if target, err := filepath.EvalSymlinks(path); err == nil && target != path {
				found.addPrograms(filepath.Dir(target))
			}
		}
	}
	return found
}

func (t *toolchains) addHome(tool toolHome, home string) {
	value := os.Getenv(tool.variable)
	if value == "" && tool.path != "" && home != "" {
		value = filepath.Join(home, tool.path)
	}
	parts := tool.parts
	if parts == nil {
		parts = []string{"."}
	}
	used := os.Getenv(tool.variable) != ""
	for _, root := range filepath.SplitList(value) {
		for _, part := range parts {
			if path := filepath.Join(root, part); harmless(path) {
				t.paths, used = append(t.paths, path), true
			}
		}
	}
	if used && tool.variable != "" {
		t.env = append(t.env, tool.variable+"="+value)
	}
}

// addPrograms shows a folder of programs and the libraries beside it. The folder
// above is shown whole only if it is plainly one tool's installation.
func (t *toolchains) addPrograms(dir string) {
	if !filepath.IsAbs(dir) {
		return
	}
	t.paths = append(t.paths, dir)
	above := filepath.Dir(dir)
	switch filepath.Base(dir) {
	case ".bin":
		t.paths = append(t.paths, above)
	case "bin":
		t.paths = append(t.paths, filepath.Join(above, "lib"), filepath.Join(above, "libexec"))
		for _, mark := range []string{"pyvenv.cfg", "conda-meta", "pkg/tool", "include/node", "Cellar"} {
			if _, err := os.Stat(filepath.Join(above, mark)); err == nil {
				t.paths = append(t.paths, above)
			}
		}
	}
}

var credential = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)^[^=\n]*(auth|token|password|secret|key)\w*"?\s*=\s*[^=\s]|://[^/\s]+@`)
})

var certificate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*CERTIFICATE-----.*?-----END `)
})

// harmless reports whether path is a folder, or a file that holds no credential.
func harmless(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return err == nil && info.IsDir()
	}
	text, err := os.ReadFile(path)
	return err == nil && !bytes.Contains(text, []byte("PRIVATE KEY")) && !credential().Match(certificate().ReplaceAll(text, nil))
}
