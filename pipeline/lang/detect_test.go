package lang

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"assay/pipeline/lang/spell"
)

func (f files) tree() fstest.MapFS {
	tree := fstest.MapFS{}
	for name, text := range f {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

func (f files) detect(tools string, named ...string) Project {
	hints := Hints{Files: named, Worktree: f.tree(), Installed: func(tool string) bool { return spell.InWords(tools, tool) }}
	return Detect(f.tree(), slices.Sorted(maps.Keys(f)), hints)
}

func TestDetect(t *testing.T) {
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("PATH", "")
	for _, c := range []struct {
		name                         string
		content                      files
		tools, gates, setup, missing string
		named                        []string
	}{
		{name: "linter not installed", content: files{"go.mod": goMod, ".golangci.yml": "", "web/a.js": ""}, tools: "go", gates: "go vet ./...; go test ./..."},
		{name: "module not downloaded", content: files{"go.mod": goMod + "require example.com/x v1.0.0\n"}, gates: "go vet ./...; go test ./...", setup: "go mod download", missing: "go"},
		{name: "ruff", content: files{"pyproject.toml": "[tool.ruff]"}, tools: "python3 pytest ruff mypy", gates: "ruff check --no-fix --output-format=concise .; python3 -m pytest -q"},
		{name: "unittest", content: files{"a.py": "", "tests/test_a.py": "import unittest"}, tools: "python3", gates: "python3 -m unittest discover -s tests"},
		{name: "pytest absent", content: files{"pytest.ini": ""}, tools: "python3", gates: "python3 -m pytest -q", missing: "pytest"},
		{name: "virtual environment", content: files{"requirements.txt": "x", ".venv/pyvenv.cfg": "", ".venv/bin/pytest": ""}, gates: "python3 -m pytest -q"},
		{name: "dependency groups", content: files{"pyproject.toml": "[dependency-groups]\ntest = ['pytest>=8', {include-group = 'x'}]"}, tools: "python3", gates: "python3 -m pytest -q", setup: "install -q 'pytest>=8'"},
		{name: "requirements for tests", content: files{"a.py": "", "requirements-dev.txt": "pytest", "requirements_tests.txt": "x"}, tools: "python3", gates: "python3 -m pytest -q", setup: "-r requirements-dev.txt -r requirements_tests.txt;"},
		{name: "folder of requirements", content: files{"a.py": "", "requirements/tests.txt": "pytest", "requirements/docs.txt": "x"}, tools: "python3", gates: "python3 -m pytest -q", setup: "install -q -r requirements/tests.txt;"},
		{name: "setup.py", content: files{"setup.py": "EXTRAS = {'tests': [\n'pytest', # 'old'\n], 'lint': ['y']}\nsetup(install_requires=[\"x[a]>=1\"])"}, tools: "python3", gates: "python3 -m pytest -q", setup: "install -q pytest 'x[a]>=1';"},
		{name: "setup.cfg", content: files{"setup.cfg": "[aliases]\ntest = other\n[options]\ninstall_requires =\n  x>=1 # why\n\n[options.extras_require]\ntests = pytest\ndocs = y\n"}, tools: "python3", gates: "python3 -m pytest -q", setup: "install -q 'x>=1' pytest;"},
		{name: "pytest not declared", content: files{"pytest.ini": "", "requirements.txt": "x"}, tools: "python3", gates: "python3 -m pytest -q", setup: "-r requirements.txt pytest;"},
		{name: "uv extras", content: files{"pyproject.toml": "[project.optional-dependencies]\ndev = ['pytest']", "uv.lock": `name = "pytest"`}, tools: "python3 uv", gates: "python3 -m pytest -q", setup: "uv sync --frozen --extra dev"},
		{name: "uv without pytest", content: files{"pyproject.toml": "[project]\ndependencies = ['x']", "uv.lock": ""}, tools: "python3 uv pytest", gates: "python3 -m unittest", setup: "uv sync --frozen"},
		{name: "script named before Go", content: files{"go.mod": goMod}, named: []string{"static/app.js", "server.go"}, tools: "go", gates: "go vet ./...; go test ./..."},
		{name: "only a script named", content: files{"go.mod": goMod}, named: []string{"static/app.js"}, tools: "node", gates: "node --test; go vet ./...; go test ./...", missing: "go"},
		{name: "two manifests", content: files{"go.mod": goMod + "require example.com/x v1.0.0\n", "a.js": "", "package.json": `{"devDependencies": {"jest": "1"}}`}, named: []string{"a.ts", "server.go"}, tools: "go node npm", gates: "jest; go vet ./...; go test ./...", setup: "/dev/null) && npm install"},
		{name: "script in a crate", content: files{"Cargo.toml": ""}, named: []string{"gen.py"}, tools: "python3 cargo", gates: "python3 -m unittest; cargo test --offline --no-fail-fast", setup: "cargo fetch"},
		{name: "packages absent", content: files{"package.json": `{"devDependencies": {"vitest": "1"}}`}, tools: "node npm", gates: "vitest run", setup: "npm install --no-package-lock"},
		{name: "packages present", content: files{"package.json": `{"scripts": {"pretest": "x", "test": "jest"}, "devDependencies": {"jest": "1"}}`, "node_modules/jest/x": ""}, tools: "node", gates: "x && jest"},
		{name: "make", content: files{"Makefile": "all test: a.o\n", "a.c": "", "gen.py": ""}, tools: "make", gates: "make test"},
		{name: "nothing", content: files{"README.md": ""}},
	} {
		p := c.content.detect(c.tools, c.named...)
		var gates []string
		for _, gate := range p.Gates {
			gates = append(gates, gate.Command)
		}
		if strings.Join(gates, "; ") != c.gates || strings.Join(p.Missing, " ") != c.missing || !strings.Contains(p.Setup, c.setup) || c.setup == "" && p.Setup != "" {
			t.Errorf("%s: got %+v", c.name, p)
		}
	}
}

func TestPytestInItsOwnEnvironmentIsNotImportable(t *testing.T) {
	bin, tool := t.TempDir(), t.TempDir()
	if err := errors.Join(
		os.CopyFS(tool, fstest.MapFS{"pyvenv.cfg": {}, "bin/pytest": {Mode: 0o755}, "bin/python3": {Mode: 0o755}}),
		os.WriteFile(filepath.Join(bin, "python3"), nil, 0o755),
		os.Symlink(filepath.Join(tool, "bin", "pytest"), filepath.Join(bin, "pytest")),
	); err != nil {
		t.Fatal(err)
	}
	const tools = "python3 pytest"
	plain, configured := files{"a.py": ""}, files{"pytest.ini": ""}
	t.Setenv("PATH", bin)
	if p := plain.detect(tools); p.Framework != "unittest" || p.Setup != "" {
		t.Errorf("with no need of pytest: got %+v", p)
	}
	contains(t, configured.detect(tools).Setup, "pip install -q pytest;")
	t.Setenv("PATH", filepath.Join(tool, "bin"))
	if p := plain.detect(tools); p.Framework != "pytest" || p.Setup != "" {
		t.Errorf("inside that environment: got %+v", p)
	}
}

func TestScaffoldIsDetected(t *testing.T) {
	for _, language := range []string{"go", "python", "javascript", "typescript"} {
		content := files{}
		for _, file := range Scaffold(language, "My \"App\"") {
			content[file.Path] = file.Text
		}
		if p := content.detect("go python3 node npm"); p.Language != language || len(p.Missing) > 0 {
			t.Errorf("%s: got %+v", language, p)
		}
	}
}
