package python

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"assay/pipeline/lang/toolchain"
)

func (Python) Env(p toolchain.Project, dir, cache string) toolchain.Env {
	env := toolchain.Env{
		Path: []string{filepath.Join(dir, ".venv/bin"), filepath.Join(dir, "venv/bin")},
		Vars: []string{
			// Bytecode is keyed by size and whole seconds, so it can outlive its source.
			"PYTHONDONTWRITEBYTECODE=1",
			"PYTHONUNBUFFERED=1",
			"RUFF_NO_CACHE=true",
			"MYPY_CACHE_DIR=" + os.DevNull,
			"PIP_CACHE_DIR=" + filepath.Join(cache, "pip"),
			"PIP_DISABLE_PIP_VERSION_CHECK=1",
			"UV_CACHE_DIR=" + filepath.Join(cache, "uv"),
		},
	}
	if bin := pyenvBin(dir); bin != "" && p.Language == string(Name) {
		env.Path = append(env.Path, bin)
	}
	if len(p.Roots) > 0 {
		var roots []string
		for _, root := range p.Roots {
			roots = append(roots, filepath.Join(dir, root))
		}
		env.Vars = append(env.Vars, "PYTHONPATH="+strings.Join(roots, ":"))
	}
	return env
}

func (Python) Readable(toolchain.Project) []string { return nil }

func (Python) Compile(string) string { return "" }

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
		version = toolchain.ReadText(os.DirFS(dir), ".python-version")
	}
	installed := os.DirFS(root)
	bin := "versions/" + strings.TrimSpace(cmp.Or(version, toolchain.ReadText(installed, "version"))) + "/bin"
	if !toolchain.Exists(installed, bin+"/python3") {
		return ""
	}
	return filepath.Join(root, bin)
}
