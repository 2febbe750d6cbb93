package python

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"assay/pipeline/evidence"
	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/toolchain"
)

func (Python) Detect(s toolchain.Survey) toolchain.Project {
	tests := s.Tests
	p := toolchain.Project{Language: string(Name), Roots: pythonRoots(s), TestDir: toolchain.TestDir(tests)}
	if len(tests) > 0 && !slices.ContainsFunc(tests, func(file string) bool { return strings.Contains(file, "/") }) {
		p.TestDir = "."
	}
	if !hasVirtualEnv(s) {
		p.Missing = s.Missing("python3")
	}
	settings := toolchain.ReadText(s.Tree, "pyproject.toml") + toolchain.ReadText(s.Tree, "setup.cfg") + toolchain.ReadText(s.Tree, "tox.ini")
	if (strings.Contains(settings, "[tool.mypy") || strings.Contains(settings, "[mypy") || s.Has("mypy.ini", ".mypy.ini")) && pythonTool(s, "mypy") {
		p.AddGate(evidence.TypeCheck, mypyCommand(settings+toolchain.ReadText(s.Tree, "mypy.ini"), p.Roots))
	}
	if (strings.Contains(settings, "[tool.ruff") || s.Has("ruff.toml", ".ruff.toml")) && pythonTool(s, "ruff") {
		p.AddGate(evidence.Lint, "ruff check --no-fix --output-format=concise .")
	} else if (strings.Contains(settings, "[flake8]") || s.Has(".flake8")) && pythonTool(s, "flake8") {
		p.AddGate(evidence.Lint, "flake8 --extend-exclude=.venv,venv")
	}
	needed := requiresPytest(s, settings+toolchain.ReadText(s.Tree, "setup.py")) || !allUnittest(s, tests)
	var available bool
	if p.Setup, available = pythonSetup(s, needed); !available && !needed {
		p.Framework, p.Runner = unittest, "python3 -m unittest"
		p.AddGate(evidence.Suite, unittestCommand(s, p.TestDir))
		return p
	}
	p.Framework, p.Runner = pytest, "python3 -m pytest -q"
	if !available {
		p.Missing = append(p.Missing, "pytest")
	}
	p.AddGate(evidence.Suite, p.Runner)
	return p
}

func pythonRoots(s toolchain.Survey) []string {
	inSource := func(file string) bool { return strings.HasPrefix(file, "src/") && strings.HasSuffix(file, ".py") }
	if (slices.ContainsFunc(s.Paths, inSource) || slices.ContainsFunc(s.Files, inSource)) && !s.Has("src/__init__.py") {
		return []string{"src", "."}
	}
	return []string{"."}
}

func hasVirtualEnv(s toolchain.Survey) bool { return s.Provided(".venv/pyvenv.cfg", "venv/pyvenv.cfg") }

// pythonTool looks only in the virtual environment, unless there is none or it
// sees the system's packages.
func pythonTool(s toolchain.Survey, name string) bool {
	if !hasVirtualEnv(s) {
		return s.Installed(name)
	}
	open := strings.Contains(toolchain.ReadText(s.Worktree, ".venv/pyvenv.cfg")+toolchain.ReadText(s.Worktree, "venv/pyvenv.cfg"), "site-packages = true")
	return s.Provided(".venv/bin/"+name, "venv/bin/"+name) || open && s.Installed(name)
}

// pytestIsApart reports whether the pytest on the PATH has an environment of its
// own, as from pipx or Homebrew, from which python3 cannot import it.
func pytestIsApart() bool {
	program, _ := exec.LookPath("pytest")
	program, err := filepath.EvalSymlinks(program)
	bin := filepath.Dir(program)
	if err != nil || !toolchain.Exists(os.DirFS(filepath.Dir(bin)), "pyvenv.cfg") {
		return false
	}
	interpreter, _ := exec.LookPath("python3")
	home, _ := filepath.EvalSymlinks(filepath.Dir(interpreter))
	return home != bin
}

func requiresPytest(s toolchain.Survey, settings string) bool {
	return strings.Contains(settings+requirements(s), "pytest") || s.Has("pytest.ini", "pytest.toml", "conftest.py", "*/conftest.py")
}

// allUnittest samples the tests, which is enough to tell a project's habit.
func allUnittest(s toolchain.Survey, tests []string) bool {
	return !slices.ContainsFunc(tests[:min(len(tests), 10)], func(file string) bool {
		text := toolchain.ReadText(s.Tree, file)
		return strings.Contains(text, "import pytest") || strings.Contains("\n"+text, "\ndef test")
	})
}

func unittestCommand(s toolchain.Survey, dir string) string {
	if dir == "" || dir == "." || toolchain.Exists(s.Tree, dir+"/__init__.py") {
		return "python3 -m unittest"
	}
	return "python3 -m unittest discover -s " + cmdline.Quote(dir)
}

func mypyCommand(settings string, roots []string) string {
	if strings.Contains(settings, "\nfiles") {
		return "mypy"
	}
	return "mypy " + roots[0]
}

func requirementFiles(s toolchain.Survey) []string {
	var files []string
	for _, pattern := range []string{"requirements.txt", `requirements[\-_]dev.txt`, `requirements[\-_]test*.txt`, "dev-requirements.txt", "test-requirements.txt", "requirements/test*.txt"} {
		matches, _ := fs.Glob(s.Tree, pattern)
		files = append(files, matches...)
	}
	return files
}

// requirements is the text of all the requirement files.
func requirements(s toolchain.Survey) string {
	var text strings.Builder
	for _, file := range requirementFiles(s) {
		text.WriteString(toolchain.ReadText(s.Tree, file))
	}
	return text.String()
}

// pythonSetup makes a virtual environment only if the interpreter, which alone
// knows what it can import, lacks something that the project needs. It also
// reports whether python3 can import pytest afterwards.
func pythonSetup(s toolchain.Survey, needsPytest bool) (command string, hasPytest bool) {
	if hasVirtualEnv(s) {
		return "", pythonTool(s, "pytest")
	}
	manifest := parsePyproject(toolchain.ReadText(s.Tree, "pyproject.toml"))
	wanted := append(manifest.packages(), setuptoolsPackages(s.Tree)...)
	for _, file := range requirementFiles(s) {
		wanted = append(wanted, "-r", file)
	}
	importable := s.Installed("pytest") && !pytestIsApart()
	declared := strings.Contains(strings.Join(wanted, " ")+requirements(s), "pytest")
	switch {
	case importable && slices.Equal(wanted, []string{"pytest"}):
		return "", true
	case len(wanted) > 0 && s.Has("uv.lock") && s.Installed("uv"):
		return manifest.uvSync(), strings.Contains(toolchain.ReadText(s.Tree, "uv.lock"), `name = "pytest"`)
	case needsPytest && !importable && !declared && (len(wanted) > 0 || s.Installed("pytest")):
		wanted = append(wanted, "pytest")
	case len(wanted) == 0:
		return "", importable
	}
	list := cmdline.Join(wanted)
	return "python3 -m pip install -q --dry-run --no-index " + list + " 2>/dev/null || { " +
		"python3 -m venv --system-site-packages .venv && echo '*' >.venv/.gitignore && " +
		".venv/bin/python -m pip install -q " + list + "; }", importable || needsPytest
}

// requirement is an entry of a list of dependencies. A table, which includes
// another group, decodes as an empty one.
type requirement struct{ text string }

func (r *requirement) UnmarshalText(text []byte) error {
	r.text = string(text)
	return nil
}

type pyproject struct {
	Project struct {
		Dependencies []requirement            `toml:"dependencies"`
		Extras       map[string][]requirement `toml:"optional-dependencies"`
	} `toml:"project"`
	Groups map[string][]requirement `toml:"dependency-groups"`
}

// testGroups are the names of the extras and groups that hold what tests need.
var testGroups = []string{"test", "tests", "testing", "dev"}

// parsePyproject is empty for text that is not valid.
func parsePyproject(text string) pyproject {
	var manifest pyproject
	if toml.Unmarshal([]byte(text), &manifest) != nil {
		return pyproject{}
	}
	return manifest
}

// uvSync names the extras and groups for tests, which uv would leave out.
func (m pyproject) uvSync() string {
	command := "uv sync --frozen"
	for _, name := range testGroups {
		if len(m.Project.Extras[name]) > 0 {
			command += " --extra " + name
		}
		if len(m.Groups[name]) > 0 {
			command += " --group " + name
		}
	}
	return command
}

// packages lists what the code needs, and the first group for its tests.
func (m pyproject) packages() []string {
	wanted := m.Project.Dependencies
	for _, name := range testGroups {
		if group := slices.Concat(m.Project.Extras[name], m.Groups[name]); len(group) > 0 {
			wanted = append(wanted, group...)
			break
		}
	}
	var packages []string
	for _, entry := range wanted {
		if entry.text != "" && !strings.HasPrefix(entry.text, "-") {
			packages = append(packages, entry.text)
		}
	}
	return packages
}
