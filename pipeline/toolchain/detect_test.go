package toolchain

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func (f files) tree() fstest.MapFS {
	tree := fstest.MapFS{}
	for name, text := range f {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

func (f files) detect(tools string) Project {
	hints := Hints{Worktree: f.tree(), Installed: func(tool string) bool { return inWords(tools, tool) }}
	return Detect(f.tree(), slices.Sorted(maps.Keys(f)), hints)
}

func TestDetect(t *testing.T) {
	t.Setenv("GOMODCACHE", t.TempDir())
	for _, c := range []struct {
		name                         string
		content                      files
		tools, gates, setup, missing string
	}{
		{name: "linter not installed", content: files{"go.mod": goMod, ".golangci.yml": "", "web/a.js": ""}, tools: "go", gates: "go vet ./...; go test ./..."},
		{name: "module not downloaded", content: files{"go.mod": goMod + "require example.com/x v1.0.0\n"}, gates: "go vet ./...; go test ./...", setup: "go mod download", missing: "go"},
		{name: "ruff", content: files{"pyproject.toml": "[tool.ruff]"}, tools: "python3 pytest ruff mypy", gates: "ruff check --no-fix --output-format=concise .; python3 -m pytest -q"},
		{name: "unittest", content: files{"a.py": "", "tests/test_a.py": "import unittest"}, tools: "python3", gates: "python3 -m unittest discover -s tests"},
		{name: "pytest absent", content: files{"pytest.ini": ""}, tools: "python3", gates: "python3 -m pytest -q", missing: "pytest"},
		{name: "virtual environment", content: files{"requirements.txt": "x", ".venv/pyvenv.cfg": "", ".venv/bin/pytest": ""}, gates: "python3 -m pytest -q"},
		{name: "dependency groups", content: files{"pyproject.toml": "[dependency-groups]\ntest = ['pytest>=8', {include-group = 'x'}]"}, tools: "python3", gates: "python3 -m pytest -q", setup: "install -q 'pytest>=8'"},
		{name: "packages absent", content: files{"package.json": `{"devDependencies": {"vitest": "1"}}`}, tools: "node npm", gates: "vitest run", setup: "npm install --no-package-lock"},
		{name: "packages present", content: files{"package.json": `{"scripts": {"pretest": "x", "test": "jest"}, "devDependencies": {"jest": "1"}}`, "node_modules/jest/x": ""}, tools: "node", gates: "npm test"},
		{name: "make", content: files{"Makefile": "all test: a.o\n", "a.c": "", "gen.py": ""}, tools: "make", gates: "make test"},
		{name: "nothing", content: files{"README.md": ""}},
	} {
		p := c.content.detect(c.tools)
		var gates []string
		for _, gate := range p.Gates {
			gates = append(gates, gate.Command)
		}
		if strings.Join(gates, "; ") != c.gates || strings.Join(p.Missing, " ") != c.missing || !strings.Contains(p.Setup, c.setup) || c.setup == "" && p.Setup != "" {
			t.Errorf("%s: got %+v", c.name, p)
		}
		var again Project
		if data, _ := json.Marshal(p); json.Unmarshal(data, &again) != nil || !reflect.DeepEqual(p, again) {
			t.Errorf("%s: JSON gave back %+v", c.name, again)
		}
	}
}

func TestRunnerKeepsWhatLoadsTests(t *testing.T) {
	for script, want := range map[string]string{
		"eslint . && c8 mocha -r ts-node/register --reporter dot 'test/**'": "mocha -r ts-node/register",
		"TZ=UTC jest --coverage --config=unit.js":                           "TZ=UTC jest --config=unit.js",
		"node --import tsx --test src/*.test.ts":                            "node --import tsx --test",
		"node --experimental-vm-modules node_modules/jest/bin/jest.js":      "node --experimental-vm-modules node_modules/jest/bin/jest.js",
	} {
		if _, got := (packageJSON{Scripts: map[string]string{"test": script}}).runner(); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestScaffoldIsDetected(t *testing.T) {
	for _, language := range []string{golang, python, javascript, typescript} {
		content := files{}
		for _, file := range Scaffold(language, "My \"App\"") {
			content[file.Path] = file.Text
		}
		if p := content.detect("go python3 node npm"); p.Language != language || len(p.Missing) > 0 {
			t.Errorf("%s: got %+v", language, p)
		}
	}
}
