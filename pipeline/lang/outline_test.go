package lang

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/pipeline/lang/python"
	"assay/pipeline/lang/script"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

var outlineFolder = flag.String("outlines", "", "hold the outlines of every file in this folder against the languages' own parsers, in place of a sample")

func TestPythonOutlinesAgreeWithAst(t *testing.T) {
	library := printed(t, "python3", "-c", "import os; print(os.path.dirname(os.__file__))")
	compareOutlines(t, python.Name, library, "python3", "-W", "ignore", "testdata/outline.py")
}

func TestJavaScriptOutlinesAgreeWithAcorn(t *testing.T) {
	npm, err := exec.LookPath("npm")
	if npm, _ = filepath.EvalSymlinks(npm); err != nil || filepath.Base(npm) != "npm-cli.js" {
		t.Skip("npm's own code was not found")
	}
	compareOutlines(t, script.JavaScriptName, filepath.Dir(filepath.Dir(npm)), "node", "--expose-internals", "testdata/outline-js.cjs")
}

func TestTypeScriptOutlinesAgreeWithItsCompiler(t *testing.T) {
	modules := os.Getenv("ASSAY_TEST_NODE_MODULES")
	if modules == "" {
		t.Skip("ASSAY_TEST_NODE_MODULES is not set")
	}
	compareOutlines(t, script.TypeScriptName, modules, "node", "testdata/outline-ts.cjs")
}

func printed(t *testing.T, program string, args ...string) string {
	out, err := exec.Command(program, args...).Output()
	if err != nil {
		t.Skip(program + " is not installed")
	}
	return strings.TrimSpace(string(out))
}

// compareOutlines wants every fact that the parser prints, and no other top-level statement.
func compareOutlines(t *testing.T, language Language, folder string, parser ...string) {
	t.Parallel()
	cmd := exec.Command(parser[0], parser[1:]...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(installedCode(language, folder), "\n")), os.Stderr
	out, err := cmd.Output()
	var found map[string][]string
	if err = cmp.Or(err, json.Unmarshal(out, &found)); err != nil || len(found) == 0 {
		t.Fatalf("the parser read %d files: %v", len(found), err)
	}
	for name, want := range found {
		text, _ := os.ReadFile(name)
		source, err := outline(name, string(text), false)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		got := facts(source)
		missing := slices.DeleteFunc(slices.Clone(want), func(fact string) bool { return got[fact] })
		for _, fact := range want {
			delete(got, fact)
		}
		extra := slices.DeleteFunc(slices.Sorted(maps.Keys(got)), func(fact string) bool { return !strings.HasPrefix(fact, "statement ") })
		if len(missing)+len(extra) > 0 {
			t.Errorf("%s: lacks %q, and has %q", name, missing[:min(len(missing), 2)], extra[:min(len(extra), 2)])
		}
	}
	t.Log(len(found), "files")
}

// installedCode is an even sample of the smaller files, unless all are asked for.
func installedCode(language Language, folder string) []string {
	const sample, largest = 60, 60 << 10
	var files []string
	_ = fs.WalkDir(os.DirFS(cmp.Or(*outlineFolder, folder)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && spell.OneOf(entry.Name(), "site-packages", "test") && *outlineFolder == "" {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() && LanguageOf(name) == language {
			files = append(files, filepath.Join(cmp.Or(*outlineFolder, folder), name))
		}
		return err
	})
	if *outlineFolder != "" {
		return files
	}
	var chosen []string
	for i := 0; i < len(files); i += 1 + len(files)/sample {
		if info, err := os.Stat(files[i]); err == nil && info.Size() < largest {
			chosen = append(chosen, files[i])
		}
	}
	return chosen
}

// facts spells an outline as the parsers in testdata do.
func facts(s *syntax.Source) map[string]bool {
	found := map[string]bool{}
	for _, i := range s.File.Imports {
		if found["import "+i.Path] = true; i.Top {
			found[fmt.Sprintf("statement %d-%d", i.Span.Line, i.Span.EndLine)] = true
		}
	}
	var outer Span
	for _, d := range s.File.Decls {
		fact, lines := strings.TrimSpace(string(d.Kind)+" "+d.Name), fmt.Sprintf(" %d-%d", s.Line(d.Code), d.Span.EndLine)
		if d.Kind != Method || !outer.Contains(d.Span) {
			found["statement"+lines], outer = true, d.Span
		}
		if d.Kind == Function || d.Kind == Method {
			var params []string
			for _, param := range d.Params {
				if spell.HasPrefix(param, "{", "[") {
					param = "_"
				}
				params = append(params, param)
			}
			fact += "(" + strings.Join(params, ",") + ")"
		}
		if d.Overload && s.File.Language == script.TypeScriptName {
			fact = "overload " + fact
		}
		if d.TypeOnly {
			fact = "type-only " + fact
		}
		found[fact+lines] = true
	}
	return found
}

func TestDeclarationsOfOneNameAreToldApart(t *testing.T) {
	for path, c := range map[string]struct{ src, want string }{
		"a.ts": {"export interface A {}\nexport const A = 1\ntype B = 1\nclass B {}\nfunction f(a: 1): 1\nfunction f(a: 2): { b: 2 }\nfunction f(a) { return a }\n",
			"type A only; value A; type B only; type B; function f overload; function f overload; function f"},
		"a.py": {"@typing.overload\ndef f(a: int): ...\n@cache\ndef f(a): return a\n", "function f overload; function f"},
	} {
		file, err := Parse(path, []byte(c.src))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, d := range file.Decls {
			got = append(got, string(d.Kind)+" "+d.Name+map[bool]string{true: " only"}[d.TypeOnly]+map[bool]string{true: " overload"}[d.Overload])
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q", path, got)
		}
	}
}
