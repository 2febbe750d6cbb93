package golang

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"assay/pipeline/lang/syntax"
)

type goOutline struct {
	*syntax.Source
	tree *ast.File
}

func readGo(s *syntax.Source) (goOutline, error) {
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, "", s.Text, parser.ParseComments|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		// Go 1.27 allows generic methods, which an older parser reads and then refuses.
		i := slices.IndexFunc(list, func(e *scanner.Error) bool { return e.Msg != "method must have no type parameters" })
		if err = nil; i >= 0 {
			return goOutline{}, &syntax.Error{Line: s.Line(list[i].Pos.Offset), Message: list[i].Msg}
		}
	}
	return goOutline{s, tree}, err
}

func (Go) Outline(s *syntax.Source, _ string, _ bool) error {
	g, err := readGo(s)
	if err != nil {
		return err
	}
	s.File.Package = g.tree.Name.Name
	for _, group := range g.tree.Comments {
		for _, comment := range group.List {
			s.File.Comments = append(s.File.Comments, g.written(comment))
		}
	}
	for _, decl := range g.tree.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			g.function(decl)
		case *ast.GenDecl:
			g.general(decl)
		}
		ast.Inspect(decl, g.visit)
	}
	return nil
}

func (g goOutline) offset(pos token.Pos) int { return min(int(pos-g.tree.FileStart), len(g.Text)) }

func (g goOutline) written(node ast.Node) syntax.Token {
	return g.Token(g.offset(node.Pos()), g.offset(node.End()))
}

func (g goOutline) function(fn *ast.FuncDecl) {
	d := syntax.Decl{Name: goFuncName(fn), Kind: syntax.Function, Exported: fn.Name.IsExported(), Signature: g.written(fn.Type).Text}
	for _, field := range fn.Type.Params.List {
		for _, name := range field.Names {
			d.Params = append(d.Params, name.Name)
		}
		if len(field.Names) == 0 {
			d.Params = append(d.Params, "_")
		}
	}
	if fn.Body != nil {
		d.Body = g.written(fn.Body).Span
	}
	g.Place(&d, g.offset(fn.Pos()), g.offset(fn.End()))
	if fn.Recv != nil {
		d.Kind = syntax.Method
	} else if rest, ok := strings.CutPrefix(d.Name, "Test"); ok && rest != "Main" && strings.IndexFunc(rest, unicode.IsLower) != 0 {
		g.File.Tests = append(g.File.Tests, syntax.Test{Name: d.Name, Span: d.Span})
	}
	g.File.Decls = append(g.File.Decls, d)
}

func goFuncName(fn *ast.FuncDecl) string {
	receiver := ""
	if fn.Recv != nil && len(fn.Recv.List) > 0 {
		ast.Inspect(fn.Recv.List[0].Type, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && receiver == "" {
				receiver = name.Name + "."
			}
			return receiver == ""
		})
	}
	return receiver + fn.Name.Name
}

func (g goOutline) general(decl *ast.GenDecl) {
	var whole syntax.Decl
	g.Place(&whole, g.offset(decl.Pos()), g.offset(decl.End()))
	for _, spec := range decl.Specs {
		d, at := whole, g.written(spec).Span
		if decl.Lparen.IsValid() {
			d = syntax.Decl{Group: whole.Span}
			g.Place(&d, at.Start, at.End)
		}
		var names []*ast.Ident
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			g.imported(spec)
		case *ast.TypeSpec:
			names, d.Kind = []*ast.Ident{spec.Name}, syntax.Type
			switch t := spec.Type.(type) {
			case *ast.StructType:
				d.Body = g.written(t.Fields).Span
			case *ast.InterfaceType:
				d.Body = g.written(t.Methods).Span
			}
		case *ast.ValueSpec:
			names, d.Kind = spec.Names, syntax.Value
			if len(spec.Values) > 0 {
				d.Body = g.Span(g.offset(spec.Values[0].Pos()), at.End)
			}
		}
		if d.Body.End > 0 {
			at.End = d.Body.Start
		}
		d.Signature = decl.Tok.String() + " " + strings.TrimRight(g.Text[at.Start:at.End], "= \t\r\n")
		for _, name := range names {
			d.Name, d.Exported = name.Name, name.IsExported()
			g.File.Decls = append(g.File.Decls, d)
		}
	}
}

func (g goOutline) imported(spec *ast.ImportSpec) {
	i, written := specOf(spec), g.written(spec)
	binding := syntax.Binding{Name: i.name(), Text: written.Text, Span: written.Span}
	g.File.Imports = append(g.File.Imports, syntax.Import{Path: i.path, Names: []string{i.name()}, Span: written.Span, Top: true, Bindings: []syntax.Binding{binding}})
}

// PackageName is the name that a Go import path binds by convention.
func PackageName(importPath string) string {
	parts := strings.Split(importPath, "/")
	name := parts[len(parts)-1]
	if len(parts) > 1 && len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" {
		name = parts[len(parts)-2]
	}
	name = strings.TrimPrefix(name, "go-")
	if i := strings.IndexAny(name, ".-"); i > 0 {
		return name[:i]
	}
	return name
}

func (g goOutline) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.Ident:
		g.File.Names = append(g.File.Names, g.written(node))
	case *ast.BasicLit:
		g.literal(node)
	case *ast.CallExpr:
		call := syntax.Call{Callee: g.written(node.Fun).Text, Span: g.written(node).Span}
		for _, arg := range node.Args {
			call.Args = append(call.Args, g.written(arg).Text)
		}
		g.File.Calls = append(g.File.Calls, call)
	}
	return true
}

func (g goOutline) literal(literal *ast.BasicLit) {
	if literal.Kind != token.STRING && literal.Kind != token.CHAR {
		return
	}
	t := g.written(literal)
	t.Text, _ = strconv.Unquote(literal.Value)
	g.File.Strings = append(g.File.Strings, t)
}
