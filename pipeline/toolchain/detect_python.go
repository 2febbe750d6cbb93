package toolchain

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"assay/pipeline/evidence"
)

func (s survey) pythonProject() Project {
	tests := s.tests(python)
	p := Project{Language: python, Roots: s.pythonRoots(), TestDir: testDir(tests)}
	if len(tests) > 0 && !slices.ContainsFunc(tests, func(file string) bool { return strings.Contains(file, "/") }) {
		p.TestDir = "."
	}
	if !s.hasVirtualEnv() {
		p.Missing = s.missing("python3")
	}
	settings := readText(s.tree, "pyproject.toml") + readText(s.tree, "setup.cfg") + readText(s.tree, "tox.ini")
	if (strings.Contains(settings, "[tool.mypy") || strings.Contains(settings, "[mypy") || s.has("mypy.ini", ".mypy.ini")) && s.pythonTool("mypy") {
		p.addGate(evidence.TypeCheck, mypyCommand(settings+readText(s.tree, "mypy.ini"), p.Roots))
	}
	if (strings.Contains(settings, "[tool.ruff") || s.has("ruff.toml", ".ruff.toml")) && s.pythonTool("ruff") {
		p.addGate(evidence.Lint, "ruff check --no-fix --output-format=concise .")
	} else if (strings.Contains(settings, "[flake8]") || s.has(".flake8")) && s.pythonTool("flake8") {
		p.addGate(evidence.Lint, "flake8 --extend-exclude=.venv,venv")
	}
	needed := s.requiresPytest(settings) || !s.allUnittest(tests)
	var available bool
	if p.Setup, available = s.pythonSetup(needed); !available && !needed {
		p.Framework, p.Runner = unittest, "python3 -m unittest"
		p.addGate(evidence.Suite, s.unittestCommand(p.TestDir))
		return p
	}
	p.Framework, p.Runner = pytest, "python3 -m pytest -q"
	if !available {
		p.Missing = append(p.Missing, "pytest")
	}
	p.addGate(evidence.Suite, p.Runner)
	return p
}

func (s survey) pythonRoots() []string {
	inSource := func(file string) bool { return strings.HasPrefix(file, "src/") && strings.HasSuffix(file, ".py") }
	if (slices.ContainsFunc(s.paths, inSource) || slices.ContainsFunc(s.Files, inSource)) && !s.has("src/__init__.py") {
		return []string{"src", "."}
	}
	return []string{"."}
}

func (s survey) hasVirtualEnv() bool { return s.provided(".venv/pyvenv.cfg", "venv/pyvenv.cfg") }

// pythonTool looks only in the virtual environment, unless there is none or it
// sees the system's packages.
func (s survey) pythonTool(name string) bool {
	if !s.hasVirtualEnv() {
		return s.installed(name)
	}
	open := strings.Contains(readText(s.Worktree, ".venv/pyvenv.cfg")+readText(s.Worktree, "venv/pyvenv.cfg"), "site-packages = true")
	return s.provided(".venv/bin/"+name, "venv/bin/"+name) || open && s.installed(name)
}

// pytestIsApart reports whether the pytest on the PATH has an environment of its
// own, as from pipx or Homebrew, from which python3 cannot import it.
func pytestIsApart() bool {
	program, _ := exec.LookPath("pytest")
	program, err := filepath.EvalSymlinks(program)
	bin := filepath.Dir(program)
	if err != nil || !exists(os.DirFS(filepath.Dir(bin)), "pyvenv.cfg") {
		return false
	}
	interpreter, _ := exec.LookPath("python3")
	home, _ := filepath.EvalSymlinks(filepath.Dir(interpreter))
	return home != bin
}

func (s survey) requiresPytest(settings string) bool {
	return strings.Contains(settings+s.requirements(), "pytest") || s.has("pytest.ini", "pytest.toml", "conftest.py", "*/conftest.py")
}

// allUnittest samples the tests, which is enough to tell a project's habit.
func (s survey) allUnittest(tests []string) bool {
	return !slices.ContainsFunc(tests[:min(len(tests), 10)], func(file string) bool {
		text := readText(s.tree, file)
		return strings.Contains(text, "import pytest") || strings.Contains("\n"+text, "\ndef test")
	})
}

func (s survey) unittestCommand(dir string) string {
	if dir == "" || dir == "." || exists(s.tree, dir+"/__init__.py") {
		return "python3 -m unittest"
	}
	return "python3 -m unittest discover -s " + shellQuote(dir)
}

func mypyCommand(settings string, roots []string) string {
	if strings.Contains(settings, "\nfiles") {
		return "mypy"
	}
	return "mypy " + roots[0]
}

func (s survey) requirementFiles() []string {
	var files []string
	for _, pattern := range []string{"requirements.txt", `requirements[\-_]dev.txt`, `requirements[\-_]test*.txt`, "dev-requirements.txt", "test-requirements.txt"} {
		matches, _ := fs.Glob(s.tree, pattern)
		files = append(files, matches...)
	}
	return files
}

// requirements is the text of all the requirement files.
func (s survey) requirements() string {
	var text strings.Builder
	for _, file := range s.requirementFiles() {
		text.WriteString(readText(s.tree, file))
	}
	return text.String()
}

// pythonSetup makes a virtual environment only if the interpreter, which alone
// knows what it can import, lacks something that the project needs. It also
// reports whether python3 can import pytest afterwards.
func (s survey) pythonSetup(needsPytest bool) (command string, hasPytest bool) {
	if s.hasVirtualEnv() {
		return "", s.pythonTool("pytest")
	}
	manifest := parsePyproject(readText(s.tree, "pyproject.toml"))
	wanted := manifest.packages()
	for _, file := range s.requirementFiles() {
		wanted = append(wanted, "-r", file)
	}
	importable := s.installed("pytest") && !pytestIsApart()
	declared := strings.Contains(strings.Join(wanted, " ")+s.requirements(), "pytest")
	switch {
	case importable && slices.Equal(wanted, []string{"pytest"}):
		return "", true
	case len(wanted) > 0 && s.has("uv.lock") && s.installed("uv"):
		return manifest.uvSync(), strings.Contains(readText(s.tree, "uv.lock"), `name = "pytest"`)
	case needsPytest && !importable && !declared && (len(wanted) > 0 || s.installed("pytest")):
		wanted = append(wanted, "pytest")
	case len(wanted) == 0:
		return "", importable
	}
	list := shellJoin(wanted)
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
