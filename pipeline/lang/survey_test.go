package lang

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"assay/pipeline/evidence"
	"assay/specs"
)

func (f files) changing(tools string, changed ...string) Project {
	hints := Hints{Changed: changed, Installed: func(tool string) bool { return slices.Contains(strings.Fields(tools), tool) }}
	return Detect(f.tree(), slices.Sorted(maps.Keys(f)), hints)
}

// suites lists the folder and the program of each gate that runs tests.
func suites(p Project) string {
	var found []string
	for _, gate := range p.Gates {
		if dir, rest := p.place(gate.Command); gate.Kind == evidence.Suite {
			found = append(found, dir+":"+strings.Fields(rest)[0])
		}
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

func crateNamed(name, more string) string { return "[package]\nname = \"" + name + "\"\n" + more }

func TestAChangeRunsTheGatesThatItCanAffect(t *testing.T) {
	modules := files{
		"go.work": "use (\n./a\n./b\n./c\n./d\n)", "a/go.mod": "module x.org/a", "a/a.go": "", "b/go.mod": "module x.org/b", "b/b.go": `import "x.org/a/sub"`,
		"c/go.mod": "module x.org/c\nrequire x.org/b v0.0.0", "c/c.go": "", "d/go.mod": "module x.org/d\nrequire x.org/ab v0.0.0", "d/d.go": "",
		"a/testdata/m/go.mod": "module bad", "a/testdata/m/m_test.go": "", "examples/e/go.mod": "module e\nrequire x.org/a v0.0.0", "examples/e/e.go": "",
	}
	mixed := files{
		"api/go.mod": "module api", "api/a_test.go": `open("../common/cases.json")`, "common/cases.json": "", "Makefile": "test:\n",
		"web/package.json": "{}", "web/a.test.js": `tag("api", "../apiary/a")`, "web/node_modules/x/package.json": "{}", "ios/Package.swift": "", "ios/Tests/a.swift": `"../api"`,
	}
	crates := files{
		"Cargo.toml": "[workspace]", "core/Cargo.toml": crateNamed("my-core", ""), "core/src/lib.rs": "",
		"cli/Cargo.toml": crateNamed("cli", "[dependencies]\nmy-core.workspace = true"), "cli/src/main.rs": "", "apart/Cargo.toml": crateNamed("apart", ""),
	}
	maven := files{"pom.xml": "<module>a</module>", "a/pom.xml": "", "a/src/main/A.java": "", "tool/pom.xml": "", "tool/src/main/T.java": ""}
	for _, c := range []struct {
		content       files
		changed, want string
	}{
		{modules, "a/a.go", "a:go b:go c:go"},
		{modules, "c/c.go", "c:go"},
		{modules, "d/data.json", "d:go"},
		{modules, "go.work", "a:go b:go c:go d:go"},
		{mixed, "web/a.js", "web:node"},
		{mixed, "api/a.go", "api:go"},
		{mixed, "web/a.js common/cases.json", ".:make api:go web:node"},
		{files{"go.work": "use .\nuse ./app", "go.mod": goMod, "a.go": "", "app/go.mod": "module app", "app/a.go": ""}, "a.go", ".:go app:go"},
		{files{"api/go.mod": goMod, "e2e/package.json": "{}", "e2e/a.test.js": `join(here, "..", "api")`}, "api/a.go", "api:go e2e:node"},
		{crates, "core/src/lib.rs", "cli:cargo core:cargo"},
		{crates, "cli/src/main.rs", "cli:cargo"},
		{maven, "tool/src/main/T.java", ".:mvn tool:mvn"},
		{files{"Makefile": "test:\n", "a.c": "", "package.json": "{}"}, "a.c", ".:make .:node"},
		{files{"Makefile": "test:\n", "a.go": "", "a_test.go": "", "go.mod": goMod}, "a.c", ".:go"},
		{files{"go.mod": goMod, ".tools/x/go.mod": "module x", ".tools/x/x_test.go": ""}, ".tools/x/x.go", ".:go .tools/x:go"},
		{files{"go.mod": goMod, "a.go": "", "package.json": "{}"}, "a.go", ".:go"},
		{files{"go.mod": goMod, "a.go": "", "b.go": "", "package.json": "{}", "a.test.js": ""}, "a.go", ".:go .:node"},
		{files{"a.py": "", "tests/test_a.py": "", "tests/requirements.txt": "", "docs/requirements.txt": "", "web/package.json": "{}"}, "a.py", ".:python3"},
	} {
		p := c.content.changing("go node cargo mvn python3 make", strings.Fields(c.changed)...)
		if got := suites(p); got != c.want || len(p.Missing) > 0 {
			t.Errorf("%s: got %q, want %q; missing %q", c.changed, got, c.want, p.Missing)
		}
	}
	contains(t, strings.Join(mixed.changing("go", "api/a.go").Limits, " "), "the Swift project in ios do not run, since swift is not installed")
	contains(t, strings.Join(files{"go/go.mod": goMod, "ruby/Gemfile": ""}.changing("go", "ruby/a.rb").Limits, " "), "No test command is known for the code in ruby")
	workspace := crates.changing("cargo", "core/src/lib.rs")
	if a, b := workspace.For("cd cli && true").Env("/w", "/c"), workspace.For("cd core && true").Env("/w", "/c"); !slices.Equal(a, b) {
		t.Errorf("the members of a workspace build apart: %q and %q", a, b)
	}
	if p := mixed.changing("go", "api/a.go", "web/a.js"); !slices.Equal(p.Missing, []string{"node"}) {
		t.Errorf("a project that changed needs %q", p.Missing)
	}
}

func TestAProjectThatAChangeBringsIsIncluded(t *testing.T) {
	base := files{"go.mod": goMod, "a.go": ""}
	later := files{"go.mod": goMod, "a.go": "", "tool/go.mod": "module tool", "tool/t.go": ""}
	if got := suites(base.changing("go", "tool/t.go").Including(later.changing("go", "tool/t.go"))); got != ".:go tool:go" {
		t.Errorf("got %q", got)
	}
}

func TestChecksRunInTheirOwnProject(t *testing.T) {
	s := newSample(t, files{
		"my api/go.mod": goMod, "my api/p/x.go": "package p\nfunc Two() int { return 2 }", "my api/p/x_test.go": goTests("p", "func TestOld(t *testing.T) {}"),
		"web/package.json": "{}", "web/x.cjs": "exports.two = () => 2;",
	}, "node")
	s.expectExamples("my api/p/x.go", returns("Two()", "2", true), returns("Two()", "3", false))
	s.expectExamples("web/x.cjs", returns("two()", "2", true), returns("two()", "3", false))
	for _, command := range []string{"cd 'my api' && go test -run TestOld ./p", "go test -run TestOld ./..."} {
		ref, _ := s.NamedTest(command)
		report := s.expect(command, evidence.Passed, "m/p TestOld: passed")
		again, _ := s.Again(report.Tests)
		if _, found := report.Find(ref); !found || again != "cd 'my api' && go test -run '^(TestOld)$' ./p" {
			t.Errorf("%s: %+v was not found, or %q is wrong", command, ref, again)
		}
	}
	refs := []TestRef{{File: "web/a.test.js"}, {File: "my api/a_test.go"}, {File: "web/b.test.js"}}
	if groups := ByPart(s.Project, refs, func(ref TestRef) TestRef { return ref }); len(groups) != 2 || len(groups[0]) != 2 {
		t.Errorf("got %+v", groups)
	}
	expecting := s.Expecting([]specs.Signature{{File: "my api/p/x.go", Name: "New", Text: "func New() int"}})
	text, _ := expecting.TestWriter(os.DirFS(s.dir), nil, "my api/p/x.go", "my api/p/n_test.go").Examples("TestNew", []specs.Example{returns("New()", "1", true).Example})
	contains(t, text, "got != 1")
}

func TestReportsOfEveryModuleCount(t *testing.T) {
	s := newSample(t, files{"pom.xml": "", "kept": `<testsuite><testcase classname="c" name="a"><failure/></testcase></testsuite>`})
	s.expect("mkdir -p libs/a/target/surefire-reports && cp kept libs/a/target/surefire-reports/TEST-c.xml", evidence.Failed, "c a: failed")
}
