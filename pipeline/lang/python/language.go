// Package python is what assay knows of Python.
package python

import (
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/toolchain"
)

// Name is the language's name in specs and journals.
const Name syntax.Language = "python"

// Python is the language.
type Python struct{}

var traits = toolchain.Traits{
	Name: Name, Family: Name, Title: "Python", Aliases: []string{"python3", "py", "pytest"}, Extensions: []string{".py", ".pyi"}, Comment: "#", Function: "def",
	Manifests:    []string{"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "pytest.ini"},
	Dependencies: []string{"pyproject.toml", "setup.py", "setup.cfg", "requirements*.txt"},
	RunnerConfigs: []string{"conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "noxfile.py", "sitecustomize.py",
		"usercustomize.py", ".coveragerc", ".flake8", "mypy.ini", "ruff.toml", ".ruff.toml"},
	Indented: true, Interpreted: true, MethodsInside: true,
	Programs:     []string{"python", "python3", "pip"},
	Starts:       []string{"python3?(?: -m)?", "uvicorn(?: --factory)?", "flask --app"},
	StartEnds:    []string{"run", "--factory"},
	Constructors: []string{"__init__", "__new__", "__post_init__"},
}

func (Python) Traits() toolchain.Traits { return traits }

func (Python) IsTest(file string) bool {
	stem := spell.Stem(file)
	return strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test") || spell.OneOf(stem, "test", "tests", "conftest") || spell.Under(file, "test", "tests")
}
