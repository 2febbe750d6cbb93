package lang

import (
	"strings"
	"testing"
	"testing/fstest"

	"assay/pipeline/lang/script"
)

func TestMergeImports(t *testing.T) {
	for _, c := range []struct{ name, path, host, fragment, want string }{
		{"group", "a.go", "package a\n\nimport \"os\"\n\nvar  x = 1\n", "import (\n\"os\"\ny \"a.b/yaml\"\n\"fmt\"\n)", "package a\n\nimport (\n\t\"fmt\"\n\t\"os\"\n\n\ty \"a.b/yaml\"\n)\n\nvar  x = 1\n"},
		{"taken", "a.go", "package a\n\nimport \"math/rand\"\n", "package a\nimport \"crypto/rand\"", "package a\n\nimport \"math/rand\"\n"},
		{"sorted list", "a.py", "from m import b, d\n", "from m import e, c, b, a", "from m import a, b, c, d, e\n"},
		{"tall list", "a.py", "from m import (\n    a,  # why\n)\n", "from m import b, c", "from m import (\n    a,  # why\n    b,\n    c,\n)\n"},
		{"docstring", "a.py", "\"\"\"Doc.\"\"\"\n\nX = 1\n", "import re", "\"\"\"Doc.\"\"\"\n\nimport re\n\nX = 1\n"},
		{"first", "a.py", "def f(): pass\n", "import re\nimport os", "import os\nimport re\n\n\ndef f(): pass\n"},
		{"sections", "a.py", "import re\n\nimport own\n", "import pytest\nimport sys\nimport os", "import os\nimport re\nimport sys\n\nimport pytest\n\nimport own\n"},
		{"future", "a.py", "import os\n", "from __future__ import annotations", "from __future__ import annotations\n\nimport os\n"},
		{"submodule", "a.py", "import a.b\r\nfrom c import d\r\n", "import a.b, a.c", "import a.b\r\nimport a.c\r\nfrom c import d\r\n"},
		{"local", "a.py", "import os\ndef f():\n    import re\n", "import re\ndef g():\n    import sys", "import os\nimport re\ndef f():\n    import re\n"},
		{"declared", "a.py", "def f(): pass\n", "from a import f", "def f(): pass\n"},
		{"as written", "a.js", "'use strict'\nconst a = require('a')\n", `const { c: d } = require("c");`, "'use strict'\nconst a = require('a')\nconst { c: d } = require('c')\n"},
		{"in part", "a.js", "import a from 'a';\nfunction c() {}\n", `import a, { b, c } from "a"`, "import a from 'a';\nimport { b } from 'a';\nfunction c() {}\n"},
		{"directive", "a.js", "#!/bin/node\n'use strict';\nf();\n", "require('a');", "#!/bin/node\n'use strict';\n\nrequire('a');\nf();\n"},
		{"types", "a.ts", "import type { A } from './a';\nimport x from 'x';\n", "import { b } from './a'\nimport type { B } from './a'", "import type { A, B } from './a';\nimport { b } from './a';\nimport x from 'x';\n"},
	} {
		if got, err := MergeImports(c.path, c.host, c.fragment); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v\nwant %q", c.name, got, err, c.want)
		}
	}
	if _, err := MergeImports("a.py", "def (", "import re"); err == nil {
		t.Error("a host that does not parse was accepted")
	}
}

func TestTidyFindsGoImports(t *testing.T) {
	tree := fstest.MapFS{
		"go.mod":         {Data: []byte("module m\n")},
		"p/other.go":     {Data: []byte("package p\nimport y \"a.b/yaml\"\nvar log = y.New()\n")},
		"p/own.go":       {Data: []byte("package p\nfunc Own() {}\n")},
		"kit/list/of.go": {Data: []byte("package list\nfunc Of() {}\n")},
	}
	for source, want := range map[string]string{
		"p; import \"os\"; var _ = strings.Fields":              "strings",
		"p; var _, _ = y.Marshal, log.Print":                    "a.b/yaml",
		"p; var _ = list.Of":                                    "m/kit/list",
		"p; var _ = list.New":                                   "container/list",
		"p; var _, _ = rand.Read, template.New":                 "crypto/rand text/template",
		"p; var _, _ = rand.IntN, template.HTML(1)":             "html/template math/rand/v2",
		"p; func f(url T) { url.Parse() }":                      "",
		"p; import (\"a.b/odd\"; _ \"embed\"); var _ = even.Is": "a.b/odd embed",
		"p_test; var _ = p.Own":                                 "m/p",
	} {
		file, err := Parse("a.go", []byte(Tidy(tree, "p/a.go", "", "package "+source)))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, imported := range file.Imports {
			got = append(got, imported.Path)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestTidyFormatsOnlyWhatWasFormatted(t *testing.T) {
	for _, c := range [][4]string{
		{"a.go", "package a\n", "package a\nvar  x = os.Args\n", "package a\n\nimport \"os\"\n\nvar x = os.Args\n"},
		{"a.go", "package a\r\n", "package a\r\nvar  x = 1\r\n", "package a\r\n\r\nvar x = 1\r\n"},
		{"a.go", "package  a\n", "package  a\n\nvar  x = os.Args\n", "package  a\n\nimport \"os\"\n\nvar  x = os.Args\n"},
		{"a.go", "", "package a\nfunc {", "package a\nfunc {"},
		{"a.py", "", "import  os\n", "import  os\n"},
		{"a.txt", "", " a ", " a "},
	} {
		if got := Tidy(fstest.MapFS{}, c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%q: got %q, want %q", c[2], got, c[3])
		}
	}
}

func TestIsESM(t *testing.T) {
	tree := fstest.MapFS{
		"package.json":     {Data: []byte(`{"type": "module"}`)},
		"old/package.json": {Data: []byte(`{}`)},
		"old/imports.js":   {Data: []byte("import{a} from 'a'")},
		"old/quotes.js":    {Data: []byte("exports.a = `\nexport default 1`; import('b')")},
	}
	for file, want := range map[string]bool{
		"src/new.js": true, "a.cjs": false, "old/new.js": false, "old/a.mjs": true, "old/a.ts": true, "old/imports.js": true, "old/quotes.js": false, "a.py": false,
	} {
		if script.IsESM(tree, file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}
