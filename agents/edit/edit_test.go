package edit

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"
)

func write(text string) []Edit { return []Edit{{Kind: Write, Text: text}} }

func swap(old, text string) []Edit { return []Edit{{Kind: Replace, Old: old, Text: text}} }

func applied(file, before string, edits []Edit) (string, error) {
	tree := fstest.MapFS{}
	if before != "" {
		tree[file] = &fstest.MapFile{Data: []byte(before)}
	}
	got, err := Apply(tree, file, edits, Task{})
	return got.Text, err
}

const (
	pyPair  = "import os\n\n\n@cache\ndef one():\n    return os.sep\n\n\ndef two():\n    return 2\n"
	pyClass = "class Box(Base):\n    \"\"\"A box.\"\"\"\n\n    def size(self):\n        \"\"\"Its size.\"\"\"\n        return 1\n\n    def name(self):\n        return 'b'\n"
	goPair  = "package p\n\n// One is one.\nfunc One() int { return 1 }\n\nfunc Two() int { return 2 }\n"
	tsPair  = "export interface Str {\n  a: number\n}\n\nexport const Str = make()\n"
)

func TestAnEditChangesOnlyWhatItNames(t *testing.T) {
	for name, c := range map[string]struct {
		file, before string
		edits        []Edit
		// The result is before, with from in the place of to.
		from, to string
	}{
		"a decorator goes":          {"a.py", pyPair, write("def one():\n    return os.sep\n"), "@cache\n", ""},
		"a base class goes":         {"a.py", pyClass, write("class Box:\n    def name(self):\n        return 'b'\n"), "(Base)", ""},
		"an import goes":            {"a.py", pyPair, swap("import os\n\n\n", ""), "import os\n\n\n", ""},
		"an import comes":           {"a.py", pyPair, write("import re\n\ndef two():\n    return 2\n"), "import os\n", "import os\nimport re\n"},
		"an entry of __all__ goes":  {"a.py", "__all__ = ['a', 'b']\n\n\ndef a():\n    pass\n", write("__all__ = ['a']\n"), ", 'b'", ""},
		"a lone method":             {"a.py", pyClass, write("def size(self):\n    return 2\n"), "return 1", "return 2"},
		"an indented method":        {"a.py", pyClass, write("    def name(self):\n        return 'c'\n"), "'b'", "'c'"},
		"a demo is left out":        {"a.py", pyPair, write("def two():\n    return 3\n\nprint(two())\n"), "return 2", "return 3"},
		"an export goes":            {"a.js", "export function a() {}\n\nexport function b() {}\n", write("function a() {}\n"), "export function a", "function a"},
		"an interface, not a const": {"a.ts", tsPair, write("export interface Str {\n  a: string\n}\n"), "number", "string"},
		"an interface, not a class": {"a.ts", "interface A {}\n\nclass A {}\n", write("interface A<T> {}\n"), "interface A", "interface A<T>"},
		"the code of overloads":     {"a.ts", "function f(a: 1): 1\nfunction f(a) {}\n", write("function f(a, b) {}\n"), "f(a) ", "f(a, b) "},
		"a comment stays":           {"a.go", goPair, write("func One() int { return 11 }\n"), "return 1 ", "return 11 "},
		"a wrong package clause":    {"a.go", goPair, write("package main\n\nfunc Two() int { return 22 }\n\nfunc main() {}\n"), "return 2 ", "return 22 "},
		"a declaration is removed":  {"a.go", goPair, []Edit{{Kind: Remove, Name: "One"}}, "// One is one.\nfunc One() int { return 1 }\n\n", ""},
		"lines at another depth":    {"a.py", pyClass, swap("return 1\n", "if True:\n    return 1\n"), "        return 1", "        if True:\n            return 1"},
		"lines at the right depth":  {"a.py", pyClass, swap("return 1\n", "        return 2\n"), "return 1", "return 2"},
		"part of a line":            {"a.txt", "a b c\n", []Edit{{Kind: Replace, Old: "b", Text: "x", Inline: true}}, "b", "x"},
		"line endings stay":         {"a.txt", "a\r\nb\r\n", swap("b\n", "c\nd\n"), "b", "c\r\nd"},
		"mixed endings stay":        {"a.txt", "a\r\nb\nc\r\nd\r\n", write("a\nb\nc\nx\n"), "d", "x"},
		"a byte order mark stays":   {"a.py", "\ufeffdef a():\r\n    return 0\r\n", write("def a():\n    return 1\n"), "0", "1"},
		"Latin-1 code":              {"a.py", "A = 'caf\xe9'\n\n\ndef a():\n    return 0\n", write("def a():\n    return 1\n"), "0", "1"},
		"Latin-1 as it was shown":   {"a.py", "A = 'caf\xe9'\n\n\ndef a():\n    return 0\n", write("A = 'caf\ufffd'\n\n\ndef a():\n    return 1\n"), "0", "1"},
		"other bytes stay":          {"a.txt", "caf\xe9\nb\n", swap("b\n", "c\n"), "\nb", "\nc"},
		"twice, told by name":       {"a.py", "def a():\n    return 0\n\n\ndef b():\n    return 0\n", []Edit{{Kind: Replace, Name: "a", Old: "    return 0\n", Text: "    return 1\n"}}, "return 0", "return 1"},
	} {
		if got, err := applied(c.file, c.before, c.edits); err != nil || got != strings.Replace(c.before, c.from, c.to, 1) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestAnEditThatIsNotExactIsRefusedWithItsReason(t *testing.T) {
	for want, c := range map[string]struct {
		file, before string
		edits        []Edit
	}{
		"occurs 2 times":          {"a.txt", "x\ny\nx\n", swap("x\n", "z\n")},
		"after `x` comes `y`":     {"a.txt", "x\ny\n", swap("x\nq\n", "z\n")},
		"numbered":                {"a.py", pyPair, write("1: def two():\n2:     return 3\n")},
		"in place of real":        {"a.py", pyPair, write("def two():\n    # ... rest of the code\n    return 3\n")},
		"would not be JSON":       {"a.ipynb", "", write("print(1)\n")},
		"does not parse":          {"a.go", goPair, write("func One() int { return 1 +\n")},
		"loses most of the file":  {"a.txt", "a\nb\nc\nd\n", write("a\n")},
		"outside the project":     {"../a.txt", "", write("a\n")},
		"binary or UTF-16":        {"a.txt", "a\x00b\x00", write("a\n")},
		"only ASCII":              {"a.txt", "caf\xe9\nb\n", swap("b\n", "é\n")},
		"characters must stay":    {"a.txt", "caf\xe9\nb\n", write("cafe\nc\n")},
		"encrypted with":          {"a.txt", "\x00GITCRYPT\x00abc", write("a\n")},
		"Git LFS":                 {"a.csv", "version https://git-lfs.github.com/spec/v1\n", write("a\n")},
		"a filter may be":         {".gitattributes", "*.key filter=git-crypt\n", swap("", "a.key -filter\n")},
		"declares no Three":       {"a.go", goPair, []Edit{{Kind: Remove, Name: "Three"}}},
		"no line is `return 404`": {"a.go", goPair, append(swap("func Two() int { return 2 }\n", ""), swap("return 404\n", "")...)},
	} {
		if got, err := applied(c.file, c.before, c.edits); err == nil || !strings.Contains(err.Error(), want) || got != "" {
			t.Errorf("%s: got %q, %v", want, got, err)
		}
	}
	if _, err := applied("a.go", goPair, write("func Two() int { return 2 }\n")); !errors.Is(err, ErrUnchanged) {
		t.Errorf("a copy gave %v", err)
	}
}

func TestGoGetsItsImportsAndItsPackage(t *testing.T) {
	tree := fstest.MapFS{"a.go": {Data: []byte(goPair)}}
	got, err := Apply(tree, "b.go", write("package main\nfunc Name() string { return strings.ToUpper(\"a\") }\n"), Task{})
	if err != nil || !strings.HasPrefix(got.Text, "package p\n\nimport \"strings\"\n") {
		t.Errorf("got %q, %v", got.Text, err)
	}
}

func TestRenameTakesWholeWordsAndSparesProse(t *testing.T) {
	tree := fstest.MapFS{"a.js": {Data: []byte("load(); reload(); load_all()\n")}, "README.md": {Data: []byte("To load it, call `load`.\n")}, "b.js": {Data: []byte("loader()\n")}}
	got := Rename(tree, []string{"a.js", "README.md", "b.js"}, "load", "fetch")
	if len(got) != 2 || got[0].Text != "fetch(); reload(); load_all()\n" || got[1].Text != "To load it, call `fetch`.\n" {
		t.Errorf("got %+v", got)
	}
}
