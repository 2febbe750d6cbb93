package lang

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"assay/pipeline/evidence"
)

func (f files) and(more files) files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

func TestPythonAndScriptLayouts(t *testing.T) {
	t.Setenv("PATH", "")
	const pytest, manage = "python3 -m pytest -q", "from django.core.management import execute_from_command_line"
	poetry := files{"pyproject.toml": "[tool.poetry.dependencies]\npython = '^3.9'\na = '^0.2.1'\nb = {version = '~1.2', extras = ['x']}\nc = {version = '1', optional = true}\n[tool.poetry.group.test.dependencies]\npytest = '*'\n"}
	versioned := files{"pyproject.toml": "[project]\nname = 'p'\n[tool.setuptools_scm]\nwrite_to = 'p/_version.py'", "p/a.py": ""}
	members := files{
		"p/core/package.json": `{"name": "core", "main": "dist/index.js", "scripts": {"build": "tsc", "test": "jest"}}`, "p/core/a.js": "",
		"p/app/package.json":   `{"name": "app", "scripts": {"test": "mocha"}, "dependencies": {"core": "*"}}`,
		"p/other/package.json": `{"name": "other", "scripts": {"test": "ava"}}`,
	}
	for name, c := range map[string]struct {
		content                               files
		changed, tools, gates, setup, missing string
	}{
		"Django site":        {content: files{"manage.py": manage, "shop/tests.py": ""}, tools: "pytest", gates: "python3 manage.py test --noinput"},
		"site in a folder":   {content: files{"requirements.txt": "django", "web/manage.py": manage, "web/shop/tests.py": ""}, gates: "python3 web/manage.py test --noinput ./web", setup: "-r requirements.txt"},
		"Django app":         {content: files{"setup.py": "", "tox.ini": "[testenv]\ndeps =\n  dj4: Django<5\n  x\ncommands = django-admin test --settings=t.settings"}, gates: "python3 -m django test --noinput --settings=t.settings", setup: "install -q x;"},
		"Django with pytest": {content: files{"manage.py": manage, "requirements.txt": "pytest-django"}, gates: pytest, setup: "-r requirements.txt pytest;"},
		"Poetry":             {content: poetry, tools: "poetry", gates: pytest, setup: "poetry install --no-interaction --no-root --with test"},
		"Poetry absent":      {content: poetry, gates: pytest, setup: "install -q 'a>=0.2.1,<0.3' 'b[x]~=1.2.0' pytest;"},
		"private index":      {content: files{"pyproject.toml": "[[tool.poetry.source]]\nname = 'own'\n" + poetry["pyproject.toml"]}, gates: pytest, missing: "poetry"},
		"PDM":                {content: files{"pyproject.toml": "[tool.pdm.dev-dependencies]\ndev = ['pytest']", "pdm.lock": ""}, tools: "pdm", gates: pytest, setup: "pdm install --frozen-lockfile"},
		"Hatch":              {content: files{"pyproject.toml": "[project.optional-dependencies]\nyaml = ['y']", "hatch.toml": "[envs.default]\ndependencies = ['pytest']\nfeatures = ['yaml']"}, gates: pytest, setup: "install -q pytest y;"},
		"included groups": {content: files{"pyproject.toml": "[project]\nname = 'p'\noptional-dependencies.x = ['y']\n[dependency-groups]\ndev = [{include-group = 'unit'}, 'ruff']\nunit = ['pytest', 'p[x]', {include-group = 'dev'}]\ndocs = ['z']\n[tool.ruff]"},
			gates: "ruff check --no-fix --output-format=concise .; " + pytest, setup: "install -q ruff pytest y;"},
		"generated version":  {content: versioned, tools: "pytest", gates: pytest, setup: " -e ."},
		"version, own .venv": {content: versioned.and(files{".venv/pyvenv.cfg": "home = /\nuv = 1", ".venv/bin/pytest": ""}), gates: pytest, setup: "uv pip install"},
		"uv workspace": {content: files{"pyproject.toml": "[dependency-groups]\ndev = ['pytest']\n[tool.uv.workspace]\nmembers = ['a']", "uv.lock": "", "a/pyproject.toml": "[project]\nname = 'a'\ndependencies = ['x']", "a/test_a.py": ""},
			changed: "a/a.py", tools: "uv", gates: "cd a && " + pytest, setup: "uv sync --frozen --all-packages --group dev"},
		"npm workspace": {content: members.and(files{"package.json": `{"workspaces": ["p/*"], "scripts": {"test": "npm test --workspaces"}}`}),
			changed: "p/core/a.js", gates: "cd p/core && npm run build; cd p/core && jest; cd p/app && mocha", setup: "npm install --no-package-lock --ignore-scripts"},
		"pnpm workspace": {content: members.and(files{"package.json": `{"scripts": {"pretest": "pnpm -r build", "test": "pnpm -r test"}}`, "pnpm-workspace.yaml": "packages: ['p/*']"}),
			changed: "p/app/a.js", tools: "pnpm", gates: "cd p/core && pnpm run build; cd p/app && mocha", setup: "pnpm install"},
		"one runner at the top": {content: files{"package.json": `{"workspaces": {"packages": ["p/*"]}, "scripts": {"test": "jest"}}`, "p/a/package.json": `{"name": "a"}`, "p/a/a.test.js": ""}, changed: "p/a/a.js", gates: "jest"},
		"tests of the build":    {content: files{"package.json": `{"main": "dist/a.js", "scripts": {"build": "tsc", "test": "ava"}}`, "test/a.js": `import a from "../dist/a.js"`}, gates: "npm run build; ava"},
		"Plug'n'Play": {content: files{"package.json": `{"scripts": {"test": "xo && TZ=UTC jest"}, "devDependencies": {"jest": "1"}}`, "yarn.lock": "\n__metadata:"},
			tools: "yarn", gates: "yarn exec xo; TZ=UTC yarn exec jest", setup: "yarn install --immutable"},
		"Bun":  {content: files{"package.json": `{"dependencies": {"x": "1"}}`, "bun.lock": ""}, tools: "bun", gates: "bun test", setup: "bun install"},
		"Flow": {content: files{"package.json": "{}", ".flowconfig": "", "node_modules/.bin/flow": ""}, gates: "flow check; node --test"},
	} {
		p := c.content.detect("python3 node npm "+c.tools, strings.Fields(c.changed)...)
		var gates []string
		for _, gate := range p.Gates {
			gates = append(gates, gate.Command)
		}
		if strings.Join(gates, "; ") != c.gates || strings.Join(p.Missing, " ") != c.missing || !strings.Contains(p.Setup, c.setup) || c.setup == "" && p.Setup != "" {
			t.Errorf("%s: got %q, set-up %q, missing %q", name, gates, p.Setup, p.Missing)
		}
	}
}

func TestPyenvShimsCountOnlyForTheChosenVersion(t *testing.T) {
	root := t.TempDir()
	program := &fstest.MapFile{Mode: 0o755}
	if err := os.CopyFS(root, fstest.MapFS{"shims/python3": program, "shims/pytest": program, "version": {Data: []byte("3.9.1\n")},
		"versions/3.9.1/bin/python3": program, "versions/3.9.1/bin/pytest": program, "versions/3.12.10/bin/python3": program}); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Join(root, "shims"))
	t.Setenv("PYENV_VERSION", "")
	for version, want := range map[string]string{"3.12": "unittest", "3.9.1": "pytest", "3.99": "pytest"} {
		if got := (files{"a.py": "", ".python-version": version + "\n"}).detect("python3 pytest").Framework; got != want {
			t.Errorf("%s: got %s", version, got)
		}
	}
}

func TestSiblingsComeFromTheSameCheckout(t *testing.T) {
	content := files{
		"app/requirements.txt": "-e ../libs/mid", "app/a.py": "",
		"libs/mid/pyproject.toml": "[project]\nname = 'm'\ndependencies = ['The-Core>=1']", "libs/core/setup.cfg": "name = the_core", "libs/core/src/core.py": "",
	}
	if env := content.detect("python3", "app/a.py").Env("/w", "/c"); !slices.Contains(env, "PYTHONPATH=/w/app:/w/libs/mid:/w/libs/core/src:/w/libs/core") {
		t.Errorf("got %q", env)
	}
	s := newSample(t, files{"package.json": `{"dependencies": {"lib": "file:lib"}}`, "lib/index.js": "new", "node_modules/lib/index.js": "old"})
	s.expect(s.Gates[0].Command+" && grep new node_modules/lib/index.js", evidence.Passed)
}

func TestPytestLooksNoFurtherThanTheCheckout(t *testing.T) {
	s := newSample(t, files{"pyproject.toml": "[tool.pytest.ini_options]\naddopts = '--stray'", "repo/.git": "", "repo/test_a.py": "def test_a(): pass\ndef test_b(): pass\n",
		"repo/conftest.py": "def pytest_runtest_makereport(item, call):\n    assert item.name != 'test_a' or call.when != 'call'\n"}, "pytest")
	s.dir = filepath.Join(s.dir, "repo")
	// The first test also makes pytest itself fail.
	s.expect("python3 -m pytest", evidence.Failed, "test_a.py test_a: failed", "test_a.py test_b: passed")
}

func TestDjangoLabels(t *testing.T) {
	p := files{"web/manage.py": "import django", "web/shop/tests.py": ""}.detect("python3")
	want := TestRef{File: "web/shop/tests.py", Name: "Cart::test_sum"}
	command := p.Select([]TestRef{want})
	if got, _ := p.NamedTest(command); got != want || !strings.HasSuffix(command, " shop.tests.Cart.test_sum") {
		t.Errorf("%s gives %+v", command, got)
	}
	text, _ := p.TestWriter(fstest.MapFS{}, nil, "web/shop/cart.py", "web/shop/test_cart.py").Begin("test_it", []string{"total"})
	contains(t, text, "from django.test import TestCase\n\nfrom shop.cart import total")
}

func TestBunResults(t *testing.T) {
	s := newSample(t, files{"package.json": "{}", "report.xml": `<testsuites><testsuite name="a.test.ts"><testsuite name="a &amp; b">
<testcase name="c" classname="x"><failure message="wrong&#10;sum">trace</failure></testcase></testsuite><testcase name="d" /></testsuite></testsuites>`,
		"node_modules/.bin/bun": "#!/bin/sh\n[ $1 = test ] || exec node \"$@\"\ncp report.xml \"${3#*=}\"; exit 1\n"}, "node")
	if err := os.Chmod(filepath.Join(s.dir, "node_modules/.bin/bun"), 0o755); err != nil {
		t.Fatal(err)
	}
	contains(t, s.expect("bun test", evidence.Failed, "a.test.ts a & b > c: failed", "a.test.ts d: passed").Detail, "wrong\nsum")
}

func TestDecoratorsAndFlowAreRead(t *testing.T) {
	for file, c := range map[string][2]string{
		"nest.ts": {"@Injectable()\nexport class S {\n  constructor(@Inject(\"DB\") private db: Db) {}\n  @Get(':id')\n  one(@Param('id') id: string) {}\n}\n", "S S.constructor(db) S.one(id)"},
		"flow.js": {"// @flow\nimport type {A} from './a';\nexport opaque type Id = string;\ntype P = {| +a: ?A |};\nexport function first<T>(xs: Array<T>, m: Map<A, T>): ?T {\n  return (xs[0]: any);\n}\n", "Id P first(xs,m)"},
	} {
		outline, err := Parse(file, []byte(c[0]))
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		var got []string
		for _, d := range outline.Decls {
			got = append(got, strings.TrimSuffix(d.Name+"("+strings.Join(d.Params, ",")+")", "()"))
		}
		if strings.Join(got, " ") != c[1] {
			t.Errorf("%s: got %q", file, got)
		}
	}
}

func TestNewProjectsAreEmptyAndKeepTestsApart(t *testing.T) {
	for target, want := range map[string]string{"app.py": "tests/test_app.py", "src/app.js": "test/app.test.js", "app.ts": "test/app.test.ts", "app.go": "app_test.go"} {
		content := files{}
		for _, file := range Scaffold(string(LanguageOf(target)), "notes") {
			content[file.Path] = file.Text
		}
		p := content.detect("go python3 pytest node npm", target)
		if got := p.TestPath(target, ""); got != want || !p.IsEmpty() || !strings.Contains(content["README.md"], "test") {
			t.Errorf("%s: tests go to %s, in %+v", target, got, p)
		}
		if content.and(files{target: ""}).detect("go python3 pytest node npm").IsEmpty() {
			t.Errorf("%s counts as no code", target)
		}
	}
}
