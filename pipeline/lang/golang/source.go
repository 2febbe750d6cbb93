package golang

import (
	"encoding/json"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/ast/astutil"

	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
)

// goPackageName is the package of target or its neighbours, else the name that
// its folder or module suggests.
func goPackageName(tree fs.FS, target string) string {
	dir := path.Dir(target)
	files := []string{target}
	entries, _ := fs.ReadDir(tree, dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".go") {
			files = append(files, path.Join(dir, entry.Name()))
		}
	}
	for _, file := range files {
		text := toolchain.ReadText(tree, file)
		if source, err := parser.ParseFile(token.NewFileSet(), "", text, parser.PackageClauseOnly); err == nil && !strings.Contains(text, "//go:build ignore") {
			return strings.TrimSuffix(source.Name.Name, "_test")
		}
	}
	if strings.HasPrefix(dir, "cmd/") || path.Base(target) == "main.go" {
		return "main"
	}
	if dir == "." {
		dir = ModulePath(tree)
	}
	if name := PackageName(dir); token.IsIdentifier(name) {
		return name
	}
	return "main"
}

func goAnyType(tree fs.FS) string {
	manifest, err := modfile.ParseLax("go.mod", []byte(toolchain.ReadText(tree, "go.mod")), nil)
	if err == nil && (manifest.Go == nil || version.Compare("go"+manifest.Go.Version, "go1.18") < 0) {
		return "interface{}"
	}
	return "any"
}

// list rewrites a list in JSON as a Go literal: of the result's type if that is
// a flat list, or else one that the general comparison matches with any slice.
func (g *examples) list(text string, results []string) string {
	var items []json.RawMessage
	if !strings.HasPrefix(text, "[") || json.Unmarshal([]byte(text), &items) != nil {
		return text
	}
	var parts []string
	for _, item := range items {
		parts = append(parts, g.list(string(item), nil))
	}
	element, all := g.anyType, strings.Join(parts, ", ")
	if len(results) > 0 && strings.HasPrefix(results[0], "[]") && isConstantOf(all, results[0][2:]) {
		element = results[0][2:]
	}
	return "[]" + element + "{" + all + "}"
}

// expressions parses a list of expressions and prints each again, so that no
// comment or stray bracket reaches the file. It notes the imports that they need.
func (g *examples) expressions(text string) ([]string, error) {
	files := token.NewFileSet()
	expr, err := parser.ParseExprFrom(files, "", "f("+text+")", parser.SkipObjectResolution)
	list, ok := expr.(*ast.CallExpr)
	if err != nil || !ok || types.ExprString(list.Fun) != "f" || files.Position(list.Rparen).Offset != len("f("+text) || len(list.Args) == 0 {
		return nil, testgen.NotExpression(text)
	}
	var printed []string
	for _, arg := range list.Args {
		var out strings.Builder
		if err := format.Node(&out, files, astutil.Apply(arg, g.resolvePackage, nil)); err != nil {
			return nil, err
		}
		printed = append(printed, out.String())
	}
	return printed, nil
}

// resolvePackage drops the test's own package from a name, and imports others.
func (g *examples) resolvePackage(cursor *astutil.Cursor) bool {
	selector, ok := cursor.Node().(*ast.SelectorExpr)
	if !ok {
		return true
	}
	qualifier := types.ExprString(selector.X)
	if qualifier == g.pkg {
		cursor.Replace(selector.Sel)
		return false
	}
	if token.IsIdentifier(qualifier) && !token.IsExported(qualifier) && selector.Sel.IsExported() {
		if imported := standardPackage(qualifier, selector.Sel.Name); imported != "" {
			g.imports = append(g.imports, imported)
		}
	}
	return true
}
