package lang

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var outlines = []struct{ path, src, decls, imports string }{
	{"a.go", "package a\nimport y \"gopkg.in/yaml.v3\"\nconst (\n\tA = iota\n\tb\n)\ntype S[T any] struct{}\nfunc (s *S[T]) Push(v T) {}\n",
		"+value A; value b; +type S; +method S.Push(v)", "gopkg.in/yaml.v3[y]"},
	{"a.py", "from x import (a, b as c)\nA, _b = 1, 2\n@dataclass\nclass S:\n    n: int\n    async def get(self, k, *rest): return f\"{k[\"a\"]!r:>{n}} {{\"\ntype P[T] = list[T]\nmatch A:\n    case [1, *_] if (lambda: 1)(): pass\n",
		"+value A; value _b; +type S; +method S.get(k,rest); +type P; statement ", "x[a c]"},
	{"a.js", "const { a, b: c } = require('x')\nconst re = /[/{]/g\nfunction f(n = 1) { return `${n / 2}}` }\nconst g = async x => x\nexports.h = function (z) {}\nmodule.exports.f = f\n",
		"value re; +function f(n); function g(x); +function h(z); +statement ", "x[a c]"},
	{"a.ts", "import d, { type T } from 'x'\nexport class S<K> {\n  m: Map<K, number>\n  private p(): { a: 1 } { return { a: 1 } }\n  get size(): number { return 1 }\n}\ntype U = Array<1>\nexport const f = <T,>(a: Map<T, T>, b?: T): T => b!\n",
		"+type S; method S.p(); +method S.size(); type U; +function f(a,b)", "x[d T]"},
	{"b.ts", "function f(): 'a' | 'b' { return 'a' }; const a = 1\n", "function f(); value a", ""},
	{"b.js", "let a = n < 1, b = class { async#c() {} }, d = n > 1\n", "value a; type b; method b.#c(); value d", ""},
	{"b.d.ts", "#!/bin/node\nexport const a: 1\nexport namespace n { let b: 1; export { b as c } }\n", "+value a; +type n", ""},
	{"b.py", "a = b = lambda c=1: c; d: int\n", "+value a; +value b; +value d", ""},
	{"a.jsx", "export default function App({ n }) {\n  return <p title=\"(\">it's {n > 1 ? <b/> : ')'}</p>\n}\n", "+function App({ n })", ""},
}

func TestOutline(t *testing.T) {
	for _, c := range outlines {
		file, err := Parse(c.path, []byte(c.src))
		if err != nil {
			t.Errorf("%s: %v", c.path, err)
			continue
		}
		var decls, imports []string
		for _, d := range file.Decls {
			text := string(d.Kind) + " " + d.Name
			if d.Exported {
				text = "+" + text
			}
			if d.Kind == Function || d.Kind == Method {
				text += "(" + strings.Join(d.Params, ",") + ")"
			}
			decls = append(decls, text)
		}
		for _, i := range file.Imports {
			imports = append(imports, fmt.Sprintf("%s%v", i.Path, i.Names))
		}
		if got := strings.Join(decls, "; "); got != c.decls || strings.Join(imports, " ") != c.imports {
			t.Errorf("%s: got %s and %v\nwant %s and %s", c.path, got, imports, c.decls, c.imports)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for _, c := range [][2]string{
		{"a.go", "package a\nfunc {"}, {"a.js", "let a\nlet ="}, {"a.js", "\nlet a: number"}, {"a.py", "\nx = (1"}, {"a.py", "x = 1\n  y = 2"},
		{"a.py", "\ndef f()\n  pass"}, {"a.py", "\nHere is the code"}, {"a.py", "\nreturn 1"}, {"a.py", "x = 1\nelse: pass"}, {"a.py", "\nx = 'a\n'"},
	} {
		_, err := Parse(c[0], []byte(c[1]))
		if e, ok := errors.AsType[*Error](err); !ok || e.Line != 2 {
			t.Errorf("%q: got %v, want an error on line 2", c[1], err)
		}
	}
}

func TestCallsAndTests(t *testing.T) {
	for path, src := range map[string]string{
		"a_test.go": "package a\nfunc TestX(t *T) { if n == 3 { a.f(\"x\\n\", 2) } }",
		"test_a.py": "def test_x():\n    if n == 3: a.f(\"x\\n\", 2)\n",
		"a.test.js": "describe('s', () => { it('x', () => { if (n == 3) a.f(\"x\\n\", 2) }) })",
	} {
		file, err := Parse(path, []byte(src))
		if err != nil {
			t.Fatal(err)
		}
		call := file.Calls[len(file.Calls)-1]
		if !IsTest(path) || len(file.Tests) != 1 || call.Callee != "a.f" ||
			!slices.Equal(call.Args, []string{`"x\n"`, "2"}) || file.Strings[len(file.Strings)-1].Text != "x\n" {
			t.Errorf("%s: %+v", path, file)
		}
	}
}

func TestStub(t *testing.T) {
	for _, c := range [][3]string{
		{"a.go", "package a\nfunc f() ([]string, bool, error) { panic(1) }", `var stub2 error; return []string{"stub"}, true, stub2`},
		{"a.py", "class S:\n    def f(self, n):\n        return n % 2 == 0\n", "        return True\n        return n"},
		{"a.py", "def f(s) -> str: return s\n", `return "stub"; return s`},
		{"a.ts", "const f = (n: number): number[] => [n]", "=> ([113] as any)"},
		{"a.js", "function f(a) { return a + 1 }", "return 113;"},
	} {
		got, err := Stub(c[0], []byte(c[1]), []string{"f"}, true)
		if _, broken := Parse(c[0], got); err != nil || broken != nil || !strings.Contains(string(got), c[2]) {
			t.Errorf("%s: %v, %v in\n%s", c[0], err, broken, got)
		}
	}
}

func TestPaths(t *testing.T) {
	generated := func(path string) bool { return IsGenerated(path, nil) }
	for _, c := range []struct {
		is      func(string) bool
		yes, no string
	}{
		{IsSecret, "app/.env.local", ".env.example"}, {IsSecret, "credentials.json", "secrets.go"}, {IsDoc, "README", "requirements.txt"},
		{generated, "a/vendor/b.go", "vendor.go"}, {IsRunnerConfig, "a/conftest.py", "package.json"}, {IsTest, "tests/a.py", "contest.py"},
	} {
		if !c.is(c.yes) || c.is(c.no) {
			t.Errorf("want %s and not %s", c.yes, c.no)
		}
	}
	if !IsGenerated("a.go", []byte("// Code generated by x. DO NOT EDIT.\n")) {
		t.Error("the generated marker was missed")
	}
}

func FuzzParse(f *testing.F) {
	for i, c := range outlines {
		f.Add(uint8(i), c.src)
	}
	f.Fuzz(func(t *testing.T, kind uint8, src string) {
		file, err := Parse(outlines[int(kind)%len(outlines)].path, []byte(src))
		if err != nil {
			return
		}
		for _, d := range file.Decls {
			if d.Span.Start > d.Code || d.Code > d.Span.End || d.Span.End > len(src) || d.Body.End > 0 && !d.Span.Contains(d.Body) {
				t.Fatalf("bad spans: %+v", d)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, c := range outlines {
		b.Run(c.path, func(b *testing.B) {
			for b.Loop() {
				if _, err := Parse(c.path, []byte(c.src)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
