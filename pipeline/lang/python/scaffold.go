package python

import "assay/pipeline/lang/toolchain"

func (Python) Scaffold(name string) []toolchain.NewFile {
	return []toolchain.NewFile{
		{Path: ".gitignore", Text: "__pycache__/\n.pytest_cache/\n.venv/\ndist/\n"},
		{Path: "pyproject.toml", Text: "[project]\nname = \"" + name + "\"\n" + newManifest},
		{Path: "tests/conftest.py", Text: newConftest},
		toolchain.Readme(name, "python3 -m venv .venv && . .venv/bin/activate", "pip install -e '.[dev]'", "pytest"),
	}
}

// newManifest builds whatever layout the code comes to have: modules, packages or src/.
const newManifest = `version = "0.1.0"
requires-python = ">=3.9"
dependencies = []

[project.optional-dependencies]
dev = ["pytest"]

[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[tool.hatch.build.targets.wheel]
include = ["/*.py", "/*/"]
exclude = ["/.*", "/docs", "/specs", "/tests"]
sources = ["src"]

[tool.pytest.ini_options]
pythonpath = [".", "src"]
`

const newConftest = `import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    """Runs each test in an empty folder that is also its home, away from real data."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for kind in ("CACHE", "CONFIG", "DATA", "STATE"):
        monkeypatch.delenv(f"XDG_{kind}_HOME", raising=False)
    monkeypatch.setenv("PYTHONPATH", f"{ROOT}{os.pathsep}{ROOT / 'src'}")
`
