package toolchain

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"assay/pipeline/evidence"
)

func (s survey) pythonProject() Project {
	tests := s.tests(python)
	p := Project{Language: python, Roots: s.pythonRoots(), TestDir: testDir(tests), Setup: s.pythonSetup()}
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
	available := s.pythonTool("pytest") || strings.Contains(p.Setup, "pytest") || (p.Setup != "" && s.requiresPytest(settings))
	if !available && !s.requiresPytest(settings) && s.allUnittest(tests) {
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

func (s survey) requiresPytest(settings string) bool {
	for _, file := range s.requirementFiles() {
		settings += readText(s.tree, file)
	}
	return strings.Contains(settings, "pytest") || s.has("pytest.ini", "pytest.toml", "conftest.py", "*/conftest.py")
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
	for _, pattern := range []string{"requirements.txt", "requirements[-_]dev.txt", "requirements[-_]test*.txt", "dev-requirements.txt", "test-requirements.txt"} {
		matches, _ := fs.Glob(s.tree, pattern)
		files = append(files, matches...)
	}
	return files
}

// pythonSetup makes a virtual environment only if the interpreter, which alone
// knows what it can import, lacks something that the project declares.
func (s survey) pythonSetup() string {
	wanted := declaredPackages(readText(s.tree, "pyproject.toml"))
	for _, file := range s.requirementFiles() {
		wanted = append(wanted, "-r", file)
	}
	if slices.Equal(wanted, []string{"pytest"}) && s.pythonTool("pytest") {
		return ""
	}
	if len(wanted) == 0 || s.hasVirtualEnv() {
		return ""
	}
	if s.has("uv.lock") && s.installed("uv") {
		return "uv sync --frozen"
	}
	list := shellJoin(wanted)
	return "python3 -m pip install -q --dry-run --no-index " + list + " 2>/dev/null || { " +
		"python3 -m venv --system-site-packages .venv && echo '*' >.venv/.gitignore && " +
		".venv/bin/python -m pip install -q " + list + "; }"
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

// declaredPackages lists what the code needs, and the first group for its tests.
func declaredPackages(text string) []string {
	var manifest pyproject
	if toml.Unmarshal([]byte(text), &manifest) != nil {
		return nil
	}
	wanted := manifest.Project.Dependencies
	for _, name := range []string{"test", "tests", "testing", "dev"} {
		if group := slices.Concat(manifest.Project.Extras[name], manifest.Groups[name]); len(group) > 0 {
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
