package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"strings"

	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
)

// signatures holds the result types of a package's functions, and of its methods as Type.Method.
type signatures map[string][]string

// readSignatures reads the site's package, then what is expected in it.
func readSignatures(site testgen.Site) signatures {
	s, dir := signatures{}, path.Dir(site.Target)
	entries, _ := fs.ReadDir(site.Tree, dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			s.read(toolchain.ReadText(site.Tree, path.Join(dir, name)))
		}
	}
	for _, line := range site.Expected("func") {
		s.read("package p\n" + line)
	}
	return s
}

func (s signatures) read(text string) {
	source, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		return
	}
	for _, decl := range source.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Type.Results == nil {
			continue
		}
		name := fn.Name.Name
		if fn.Recv.NumFields() == 1 {
			name = ownerName(types.ExprString(fn.Recv.List[0].Type)) + "." + name
		}
		s[name] = nil
		for _, field := range fn.Type.Results.List {
			for range max(len(field.Names), 1) {
				s[name] = append(s[name], types.ExprString(field.Type))
			}
		}
	}
}

// ownerName is a type's name, without pointer or type arguments.
func ownerName(written string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(written, "*"), "[")
	return name
}

// resultsOf gives the types of an expression's values. It is nil when they are not known.
func (s signatures) resultsOf(expr ast.Expr) []string {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.CompositeLit:
		return []string{types.ExprString(expr.Type)}
	case *ast.UnaryExpr:
		if inner := s.resultsOf(expr.X); expr.Op == token.AND && len(inner) == 1 {
			return []string{"*" + inner[0]}
		}
	case *ast.CallExpr:
		return s.resultsOfCall(ast.Unparen(expr.Fun))
	}
	return nil
}

func (s signatures) resultsOfCall(function ast.Expr) []string {
	switch function := function.(type) {
	case *ast.StarExpr, *ast.ArrayType:
		return []string{types.ExprString(function)}
	case *ast.Ident:
		if function.Name == "len" {
			return []string{"int"}
		}
		if basicOf(function.Name) != nil {
			return []string{function.Name}
		}
		return s[function.Name]
	case *ast.SelectorExpr:
		if owner := s.resultsOf(function.X); len(owner) == 1 && s[ownerName(owner[0])+"."+function.Sel.Name] != nil {
			return s[ownerName(owner[0])+"."+function.Sel.Name]
		}
		if name := function.Sel.Name; name == "String" || name == "Error" || name == "Sprint" {
			return []string{"string"}
		}
	}
	return nil
}

// basicOf is nil for any type but a predeclared number, string or boolean.
func basicOf(name string) *types.Basic {
	if object, ok := types.Universe.Lookup(name).(*types.TypeName); ok {
		basic, _ := object.Type().(*types.Basic)
		return basic
	}
	return nil
}

// isConstantOf reports whether want is a constant that a basic type can hold.
func isConstantOf(want, basic string) bool {
	_, err := types.Eval(token.NewFileSet(), nil, token.NoPos, "[]"+basic+"{"+want+"}")
	return err == nil
}
