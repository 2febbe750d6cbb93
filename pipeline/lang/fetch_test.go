package lang

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"assay/pipeline/lang/toolchain"
)

// Whatever a change could run or point at is spelled EVIL, and must reach neither the files nor the commands that get the network.
func TestFetchTakesOnlyNamesAndVersions(t *testing.T) {
	type files = map[string]string
	const pom = "<project><dependencyManagement><dependencies></dependencies></dependencyManagement>%s</project>"
	for name, c := range map[string]struct {
		base, change   files
		added, refused string
		holds          []string
	}{
		"npm": {
			files{"package.json": `{"scripts": {"test": "mocha"}, "dependencies": {"a": "1"}}`, "package-lock.json": "{}"},
			files{
				"package.json": `{"packageManager": "EVIL", "overrides": {"a": "EVIL"}, "scripts": {"postinstall": "EVIL"}, "dependencies": {"a": "1", "@s/b": "^2 || 3",
					"c": "github:EVIL/c", "d": "EVIL/d", "e": "EVIL.tgz", "f": "file:./EVIL", "g": "file:../EVIL", "h": "npm:i@1", "j": "npm:k@https://EVIL"}}`,
				".npmrc": "git=EVIL", ".pnpmfile.cjs": "EVIL", "EVIL/package.json": "", "package-lock.json": `{"resolved": "https://EVIL.test/a.tgz"}`,
			},
			"@s/b ^2 || 3, f file:./EVIL, h npm:i@1", "c from github:EVIL/c, d from EVIL/d, e from EVIL.tgz, g from file:../EVIL, j from npm:k@https://EVIL",
			[]string{"npm install --ignore-scripts", `"mocha"`, `"@s/b"`},
		},
		"a member of a Yarn workspace": {
			files{"package.json": `{"workspaces": ["p/*"]}`, "yarn.lock": "#\n__metadata:\n"},
			files{"p/a/package.json": `{"name": "a", "scripts": {"prepare": "EVIL"}, "devDependencies": {"b": "workspace:*", "c": "exec:EVIL.js"}}`, ".yarnrc.yml": "plugins: [EVIL]"},
			"b workspace:*", "c from exec:EVIL.js", []string{"\nYARN_ENABLE_IMMUTABLE_INSTALLS=false yarn install --mode=skip-build", `"name": "a"`},
		},
		"a lock file alone": {
			files{"package.json": "{}", "pnpm-lock.yaml": "a@1"}, files{"pnpm-lock.yaml": "a@2"}, "", "", []string{"a@2", "pnpm install --ignore-scripts"},
		},
		"a test's input": {files{}, files{"test/fixtures/package.json": `{"dependencies": {"EVIL": "1"}}`}, "", "", nil},
		"pip": {
			files{"requirements.txt": "six\n"},
			files{
				"requirements.txt": "six\nrich[jupyter]>=13 ; python_version>'3' # why\n-e .\n./EVIL\n--index-url https://EVIL\nEVIL.tar.gz\nx[a] @ https://EVIL\n",
				"setup.py":         "EVIL(); setup(install_requires=['attrs'])",
			},
			"attrs, rich[jupyter]>=13 ; python_version>'3'", "--index-url https://EVIL, EVIL.tar.gz, x[a] @ https://EVIL", []string{"--only-binary :all: attrs 'rich"},
		},
		"pyproject": {
			files{},
			files{"pyproject.toml": "[build-system]\nbuild-backend = 'EVIL'\n[project]\ndependencies = ['a', 'b', 'c', 'e @ https://EVIL']\n" +
				"[tool.uv.sources]\nb = {git = 'https://EVIL'}\nc = {path = 'EVIL'}\n[tool.poetry.dependencies]\nd = '^1.2'\n"},
			"a, d>=1.2,<2", "b from https://EVIL, e @ https://EVIL", nil,
		},
		"uv's lock file": {
			files{"pyproject.toml": "[project]\nname = 'p'\ndependencies = ['a']\n", "uv.lock": ""},
			files{"pyproject.toml": "[build-system]\nbuild-backend = 'EVIL'\n[project]\nname = 'p'\ndependencies = ['a', 'b>1']\n[dependency-groups]\ndocs = ['c']\n[tool.uv]\nindex-url = 'EVIL'\n", "uv.toml": "EVIL"},
			"b>1", "", []string{"uv lock -q --no-build", "['a', 'b>1']", "docs = ['c']"},
		},
		"uv from a URL": {
			files{"pyproject.toml": "[project]\n", "uv.lock": ""},
			files{"pyproject.toml": "[project]\ndependencies = ['a']\n[dependency-groups]\ndocs = ['c @ https://EVIL']\n"}, "a", "", nil,
		},
		"go": {
			files{"go.mod": "module m\n"}, files{"go.mod": "module m\nrequire a.test/b v1.0.0\n", "m.go": "EVIL"},
			"a.test/b v1.0.0", "", []string{"go get -- a.test/b/...@v1.0.0", "%[,|]direct"},
		},
		"cargo": {
			files{"Cargo.toml": ""},
			files{"Cargo.toml": "[target.x.build-dependencies]\ncc = '1'\nb = {package = 'real', version = '2'}", "build.rs": "EVIL", ".cargo/config.toml": "EVIL", "rust-toolchain.toml": "EVIL"},
			"cc 1, real 2", "", []string{"cargo fetch", "build.rs"},
		},
		"cargo from git": {
			files{"Cargo.toml": ""}, files{"Cargo.toml": "[patch.crates-io]\na = {git = 'https://EVIL'}"}, "", "a from https://EVIL", nil,
		},
		"maven": {
			files{"pom.xml": fmt.Sprintf(pom, ""), "m/pom.xml": fmt.Sprintf(pom, "")},
			files{"m/pom.xml": fmt.Sprintf(pom, "<properties><v>2</v><p>EVIL</p></properties><build>EVIL</build>"+
				"<dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId><version>${v}</version><systemPath>EVIL</systemPath></dependency></dependencies>"), ".mvn/extensions.xml": "EVIL"},
			"g:a:2", "", []string{"</dependencyManagement><dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId><version>2</version>", "\n$(./mvnw"},
		},
		"gradle": {
			files{"settings.gradle": ""},
			files{"app/build.gradle": "EVIL.execute()\ndependencies { api('org.g:a:1') }", "gradle/libs.versions.toml": "[versions]\nv = '2'\n[libraries]\nb = {module = 'g:b', version.ref = 'v'}"},
			"org.g:a:1, g:b:2", "", []string{"-Dassay.added=org.g:a:1", "-Dassay.added=g:b:2"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			base, head := fstest.MapFS{}, fstest.MapFS{}
			for file, text := range c.base {
				base[file], head[file] = &fstest.MapFile{Data: []byte(text)}, &fstest.MapFile{Data: []byte(text)}
			}
			for file, text := range c.change {
				head[file] = &fstest.MapFile{Data: []byte(text)}
			}
			f := Fetch(toolchain.Change{Base: base, Head: head, Paths: slices.Sorted(maps.Keys(c.change))})
			if added, refused := strings.Join(f.Added, ", "), strings.Join(f.Refused, ", "); added != c.added || refused != c.refused {
				t.Errorf("added %s\nrefused %s", added, refused)
			}
			online := ""
			if len(f.Commands) > 0 {
				online = fmt.Sprint(f.Files, "\n", strings.Join(f.Commands, "\n"))
			}
			if strings.Contains(online, "EVIL") || slices.ContainsFunc(c.holds, func(text string) bool { return !strings.Contains(online, text) }) {
				t.Errorf("want %q, and nothing of the change's own, in:\n%s", c.holds, online)
			}
		})
	}
}
