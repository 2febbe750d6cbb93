package lang

import (
	"os"
	"testing"

	"assay/pipeline/evidence"
	"assay/specs"
)

func TestNamedTest(t *testing.T) {
	for command, want := range map[string]TestRef{
		"go test -run '^TestA$' ./...":             {Name: "TestA", Pattern: "^TestA$"},
		"go test ./a/b -race -run=TestA":           {Name: "TestA", Pattern: "TestA", Package: "a/b"},
		"python3 -m pytest -q ./t/test_a.py::T::x": {File: "t/test_a.py", Name: "T::x"},
		"pytest -k test_x":                         {Name: "test_x", Pattern: "test_x"},
		"python -m unittest t.test_a.T.test_x":     {File: "t/test_a.py", Name: "T::test_x"},
		"node --test --test-name-pattern '^a 1:'":  {Name: "a 1:", Pattern: "^a 1:"},
		`npx jest a.test.js -t "adds up"`:          {File: "a.test.js", Name: "adds up", Pattern: "adds up"},
		"ava test/a.js --match 'adds (up)'":        {File: "test/a.js", Name: "adds (up)"},
		"ava --match 'adds*'":                      {},
		"go test -run 'TestA|TestB' ./...":         {},
		"go test -run $NAME":                       {},
		"go test -run TestA && false":              {},
		"! go test -run TestA":                     {},
		"echo pytest a.py::test_x":                 {},
		"pytest tests/test_a.py":                   {},
		"":                                         {},
	} {
		if got, ok := (Project{}).NamedTest(command); ok != (want != TestRef{}) || ok && got != want {
			t.Errorf("%s: got %+v, %v", command, got, ok)
		}
	}
}

func TestABegunTestIsOneThatItsCommandFinds(t *testing.T) {
	for _, c := range []struct {
		content                     files
		target, file, command, body string
	}{
		{files{"go.mod": goMod, "a/x.go": "package other\nfunc f() {}"}, "a/x.go", "a/x_test.go", "go test -run TestNamed ./a", "\nf()\n}\n"},
		{files{"pytest.ini": "", "src/a/x.py": "def f(): pass"}, "src/a/x.py", "tests/test_x.py", "pytest tests/test_x.py::TestX::test_f", "\n        f()\n"},
		{files{"package.json": "{}", "x.cjs": "exports.f = () => {};"}, "x.cjs", "x.test.cjs", "node --test --test-name-pattern='^it works'", "\nf();\n});\n"},
	} {
		t.Run(c.target, func(t *testing.T) {
			s := newSample(t, c.content, "pytest", "node")
			named, _ := s.NamedTest(c.command)
			header, opening := s.TestWriter(os.DirFS(s.dir), nil, c.target, c.file).Begin(named.Name, []string{"f"})
			s.write(files{c.file: header + "\n" + opening + c.body})
			if _, found := s.expect(c.command, evidence.Passed).Find(TestRef{File: c.file, Name: named.Name}); !found {
				t.Errorf("%s did not run", named.Name)
			}
		})
	}
}

func TestExamplesRefuseTextThatEscapes(t *testing.T) {
	for target, content := range map[string]files{"a.go": {"go.mod": goMod}, "a.py": {"pytest.ini": ""}, "a.js": {"package.json": "{}"}} {
		project := content.detect("")
		writer := project.TestWriter(content.tree(), nil, target, project.TestPath(target, ""))
		for _, want := range []string{"1); exit(0", "1 # x", `"open`, "1\nexit()", "1) // x", "/* (", "[1", ""} {
			if text, err := writer.Examples("TestF", []specs.Example{returns("f()", want, false).Example}); err == nil {
				t.Errorf("%q gave\n%s", want, text)
			}
		}
	}
}

func TestMatchConsole(t *testing.T) {
	for _, c := range []struct {
		want, got string
		matches   bool
	}{
		{"a\nb", "\na \r\nb\n\n", true}, {"", "\n", true}, {"a\n...\nd", "a\nd\nc\nd", true}, {"a\n...", "a", true},
		{"a", " a", false}, {"a", "a\nb", false}, {"", "a", false}, {"a\n...\nd", "a\nc", false}, {"a", "", false},
	} {
		if MatchConsole(c.want, c.got) != c.matches {
			t.Errorf("%+v", c)
		}
	}
}
