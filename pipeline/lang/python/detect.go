package python

import (
	"cmp"
	"slices"
	"strings"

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
	settings := readAll(s.Tree, "pyproject.toml", "setup.cfg", "tox.ini")
	runner, dir := djangoRunner(s)
	needed := runner == "" && (requiresPytest(s, settings+readAll(s.Tree, "setup.py", "hatch.toml")) || !allUnittest(s, tests))
	env, manifest := environmentOf(s, needed), readPyproject(s.Tree)
	p.Setup, p.Name = env.setup, cmp.Or(manifest.Project.Name, manifest.Tool.Poetry.Name, setuptoolsName(s.Tree))
	p.Requires = required(s, manifest)
	if !hasVirtualEnv(s) {
		p.Missing = append(s.Missing("python3"), strings.Fields(env.missing)...)
	}
	if (strings.Contains(settings, "[tool.mypy") || strings.Contains(settings, "[mypy") || s.Has("mypy.ini", ".mypy.ini")) && env.has("mypy") {
		p.AddGate(evidence.TypeCheck, mypyCommand(settings+toolchain.ReadText(s.Tree, "mypy.ini"), p.Roots))
	}
	if (strings.Contains(settings, "[tool.ruff") || s.Has("ruff.toml", ".ruff.toml")) && env.has("ruff") {
		p.AddGate(evidence.Lint, "ruff check --no-fix --output-format=concise .")
	} else if (strings.Contains(settings, "[flake8]") || s.Has(".flake8")) && env.has("flake8") {
		p.AddGate(evidence.Lint, "flake8 --extend-exclude=.venv,venv")
	}
	switch available := env.has(pytest); {
	case runner != "":
		if p.Framework, p.Runner = django, runner; dir != "." {
			p.Roots, runner = []string{dir, "."}, runner+" "+cmdline.Quote("./"+dir)
		}
	case !available && !needed:
		p.Framework, p.Runner, runner = unittest, "python3 -m unittest", unittestCommand(s, p.TestDir)
	default:
		if p.Framework, p.Runner = pytest, "python3 -m pytest -q"; !available {
			p.Missing = append(p.Missing, pytest)
		}
		if runner = p.Runner; len(tests) == 0 && p.Name != "" {
			// Beside the code they would be packaged with it.
			p.TestDir = "tests"
		}
	}
	if len(tests) > 0 || manifest.Tool.UV.Workspace == nil {
		p.AddGate(evidence.Suite, runner)
	}
	return p
}

func pythonRoots(s toolchain.Survey) []string {
	inSource := func(file string) bool { return strings.HasPrefix(file, "src/") && strings.HasSuffix(file, ".py") }
	if slices.ContainsFunc(slices.Concat(s.Paths, s.Files, s.Changed), inSource) && !s.Has("src/__init__.py") {
		return []string{"src", "."}
	}
	return []string{"."}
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
