package python

import (
	"os"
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
			"UV_PYTHON_INSTALL_DIR=" + filepath.Join(toolchain.Downloads(cache), "python"),
			"UV_LINK_MODE=copy",
			// The run commands of uv and Hatch take the environment that set-up made.
			"UV_NO_SYNC=1",
			"HATCH_ENV_TYPE_VIRTUAL_PATH=" + filepath.Join(dir, ".venv"),
		},
	}
	// A shim takes longer to find the interpreter than that takes to start.
	if bin := pyenvBin(pinnedVersion(dir)); bin != "" && p.Language == string(Name) {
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
