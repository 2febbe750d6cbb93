package golang

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"assay/pipeline/lang/syntax"
)

func TestStubsCompile(t *testing.T) {
	const head = "package a\nimport \"container/list\"\ntype names []string\nvar _ list.List\n"
	for _, function := range []string{
		"func F() (list *list.List) { list = nil; return }",
		"func F(list int) (*list.List, error) { list, n := 1, 2; _ = n; panic(list) }",
		"func (names names) F() names { return names }",
		"func F[T any](list ...T) (out *list.List, first T) { return nil, list[0] }",
		"func F(true, string int) (bool, []string) { return true > string, nil }",
		"func F(_ int) (_ chan int) { return }",
	} {
		source := syntax.NewSource(head+function, Name)
		if err := (Go{}).Outline(source, "a.go", false); err != nil {
			t.Fatal(err)
		}
		text, err := Go{}.Stub(source.Text, source.File.Decls[2:], true)
		if err != nil {
			t.Fatal(err)
		}
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "a.go", text, 0)
		if err == nil {
			_, err = (&types.Config{Importer: importer.ForCompiler(files, "source", nil)}).Check("a", files, []*ast.File{file}, nil)
		}
		if err != nil || !strings.Contains(text, "if true {") {
			t.Errorf("%v in\n%s", err, text)
		}
	}
}
