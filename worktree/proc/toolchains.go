package proc

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// toolchains is what must stay readable for compilers and runners to work, and
// the variables that lead to it whatever HOME is.
type toolchains struct {
	paths, env []string
	// programs are the folders of programs that have been looked at.
	programs []string
}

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
	{"", ".local/share/pyapp", nil}, {"", ".local/share/hatch/pythons", nil}, {"", ".local/share/pdm/python", nil}, {"", ".local/share/pypoetry/python", nil},
	{"", ".python-version", nil}, {"", ".ruby-version", nil}, {"", ".node-version", nil}, {"", ".config/mise/config.toml", nil}, {"", ".jdks", nil},
	{"", ".local/share/pipx/venvs", nil}, {"", ".local/pipx/venvs", nil}, {"", "Library/Python", nil},
	{"", ".m2/repository", nil}, {"", ".tool-versions", nil}, {"", "sdk", nil},
}

// fetchSettings say where packages come from and whom to trust.
var fetchSettings = []toolHome{
	{"NPM_CONFIG_USERCONFIG", ".npmrc", nil}, {"PIP_CONFIG_FILE", ".config/pip/pip.conf", nil}, {"PIP_CONFIG_FILE", ".pip/pip.conf", nil},
	{"UV_CONFIG_FILE", ".config/uv/uv.toml", nil},
}

// toolVariables name installations and libraries, and fetchPaths certificates and local packages.
var (
	toolVariables = []string{
		"GOROOT", "GOMODCACHE", "JAVA_HOME", "MAVEN_HOME", "GRADLE_HOME", "ANDROID_HOME", "DOTNET_ROOT", "VIRTUAL_ENV", "CONDA_PREFIX",
		"CPATH", "LIBRARY_PATH", "LD_LIBRARY_PATH", "PKG_CONFIG_PATH", "SDKROOT", "DEVELOPER_DIR", "ASDF_DIR",
	}
	fetchPaths = []string{"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "PIP_CERT", "PIP_FIND_LINKS", "UV_FIND_LINKS", "CARGO_HTTP_CAINFO"}
)

func findToolchains(home string, policy Policy) toolchains {
	var found toolchains
	homes, variables := toolHomes, toolVariables
	if policy.Network {
		homes, variables = slices.Concat(homes, fetchSettings), slices.Concat(variables, fetchPaths)
	}
	for _, tool := range homes {
		found.addHome(tool, home)
	}
	for _, name := range variables {
		found.addHome(toolHome{variable: name}, home)
	}
	// A registry may be a folder.
	for _, match := range fileURL().FindAllStringSubmatch(strings.Join(scrubbed(Policy{Network: policy.Network}), "\n"), -1) {
		found.paths = append(found.paths, match[1])
	}
	for _, dir := range slices.Concat(filepath.SplitList(os.Getenv("PATH")), policy.Programs) {
		found.addPrograms(dir)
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
			if path := filepath.Join(root, part); filepath.IsAbs(path) && harmless(path) {
				t.paths, used = append(t.paths, path), true
			}
		}
	}
	if used && tool.variable != "" {
		t.env = append(t.env, tool.variable+"="+value)
	}
}

// installMarks are files by which a folder is plainly one tool's installation.
var installMarks = []string{"pyvenv.cfg", "conda-meta", "pkg/tool", "include/node", "Cellar", "lib/jrt-fs.jar", "jre", "bin/m2.conf", "bin/port"}

// addPrograms shows a folder of programs, the libraries beside it, and the programs that it links to.
func (t *toolchains) addPrograms(dir string) {
	if !filepath.IsAbs(dir) || slices.Contains(t.programs, dir) {
		return
	}
	t.programs, t.paths = append(t.programs, dir), append(t.paths, dir)
	above := filepath.Dir(dir)
	switch filepath.Base(dir) {
	case ".bin":
		t.paths = append(t.paths, above)
		return
	case "bin":
		beside := []string{"lib", "lib64", "libexec", "include"}
		if slices.ContainsFunc(installMarks, func(mark string) bool { _, err := os.Stat(filepath.Join(above, mark)); return err == nil }) {
			beside = []string{"."}
		} else if filepath.Base(above) != ".local" {
			beside = append(beside, "share")
		}
		for _, name := range beside {
			t.paths = append(t.paths, filepath.Join(above, name))
		}
	}
	for _, l := range linksOut(dir) {
		t.paths = append(t.paths, l.Name)
		if modules, _, found := strings.Cut(l.Target, "/node_modules/"); found {
			t.paths = append(t.paths, modules+"/node_modules")
		} else if folder := filepath.Dir(l.Target); filepath.Base(folder) == "bin" {
			t.addPrograms(folder)
		}
	}
}

// knownLinks holds what linksOut found for a folder when it had a time of change.
var knownLinks sync.Map

// linksOut lists a folder's symlinks to programs outside it and /usr.
func linksOut(dir string) (links []link) {
	info, err := os.Stat(dir)
	if err != nil {
		return nil
	}
	key := dir + info.ModTime().String()
	if known, ok := knownLinks.Load(key); ok {
		return known.([]link)
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type() != fs.ModeSymlink {
			continue
		}
		name := filepath.Join(dir, entry.Name())
		if target, err := filepath.EvalSymlinks(name); err == nil && !within("/usr", target) && filepath.Dir(target) != dir {
			if info, err := os.Stat(target); err == nil && !info.IsDir() {
				links = append(links, link{name, target})
			}
		}
	}
	knownLinks.Store(key, links)
	return links
}

var fileURL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`file://(/[^\s,|]+)`) })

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
