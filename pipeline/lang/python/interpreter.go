package python

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"assay/pipeline/lang/toolchain"
)

// isInstalled sees through pyenv's shims, which stand for the programs of every version.
func isInstalled(s toolchain.Survey, name string) bool {
	program, _ := exec.LookPath(name)
	if dir, err := os.Getwd(); err == nil && filepath.Base(filepath.Dir(program)) == "shims" {
		if bin := pyenvBin(cmp.Or(toolchain.ReadText(s.Tree, ".python-version"), pinnedVersion(dir))); bin != "" {
			return s.Installed(name) && toolchain.Exists(os.DirFS(bin), name)
		}
	}
	return s.Installed(name)
}

// isImportable is false for a program with an environment of its own, as from pipx or Homebrew.
func isImportable(s toolchain.Survey, name string) bool {
	program, _ := exec.LookPath(name)
	program, err := filepath.EvalSymlinks(program)
	bin := filepath.Dir(program)
	if err != nil || !toolchain.Exists(os.DirFS(filepath.Dir(bin)), "pyvenv.cfg") {
		return isInstalled(s, name)
	}
	interpreter, _ := exec.LookPath("python3")
	home, _ := filepath.EvalSymlinks(filepath.Dir(interpreter))
	return home == bin && s.Installed(name)
}

// pinnedVersion is the text of the nearest .python-version at or above dir.
func pinnedVersion(dir string) (version string) {
	for ; version == "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		version = toolchain.ReadText(os.DirFS(dir), ".python-version")
	}
	return version
}

// pyenvBin is the folder of the interpreter that pyenv has for a pinned version, if python3 is pyenv's.
// A version that it lacks, which may be meant for another tool, gives way to the global one.
func pyenvBin(pinned string) string {
	program, err := exec.LookPath("python3")
	root, shimmed := strings.CutSuffix(program, "/shims/python3")
	if err != nil || !shimmed {
		return ""
	}
	installed := os.DirFS(root)
	for _, version := range strings.Fields(strings.ReplaceAll(os.Getenv("PYENV_VERSION"), ":", " ") + " " + pinned + " " + toolchain.ReadText(installed, "version")) {
		if version == "system" {
			break
		}
		if found := matching(installed, "versions/"+version+"/bin/python3", "versions/"+version+".*/bin/python3"); len(found) > 0 {
			latest := slices.MaxFunc(found, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
			return filepath.Join(root, filepath.Dir(latest))
		}
	}
	return ""
}
