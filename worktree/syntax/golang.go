package syntax

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strconv"
	"strings"
	"unicode"
)

type goOutline struct {
	*source
	tree *ast.File
}

func readGo(s *source) (goOutline, error) {
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, "", s.text, parser.ParseComments|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return goOutline{}, &Error{Line: s.line(list[0].Pos.Offset), Message: list[0].Msg}
	}
	return goOutline{s, tree}, err
}

func parseGo(s *source) error {
	g, err := readGo(s)
	if err != nil {
		return err
	}
	s.file.Package = g.tree.Name.Name
	for _, group := range g.tree.Comments {
		for _, comment := range group.List {
			s.file.Comments = append(s.file.Comments, g.written(comment))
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

func (g goOutline) offset(pos token.Pos) int { return min(int(pos-g.tree.FileStart), len(g.text)) }

func (g goOutline) written(node ast.Node) Token {
	return g.token(g.offset(node.Pos()), g.offset(node.End()))
}

func (g goOutline) function(fn *ast.FuncDecl) {
	d := Decl{Name: goFuncName(fn), Kind: Function, Exported: fn.Name.IsExported(), Signature: g.written(fn.Type).Text}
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
	g.place(&d, g.offset(fn.Pos()), g.offset(fn.End()))
	if fn.Recv != nil {
		d.Kind = Method
	} else if rest, ok := strings.CutPrefix(d.Name, "Test"); ok && rest != "Main" && strings.IndexFunc(rest, unicode.IsLower) != 0 {
		g.file.Tests = append(g.file.Tests, Test{Name: d.Name, Span: d.Span})
	}
	g.file.Decls = append(g.file.Decls, d)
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
	var whole Decl
	g.place(&whole, g.offset(decl.Pos()), g.offset(decl.End()))
	for _, spec := range decl.Specs {
		d, at := whole, g.written(spec).Span
		if decl.Lparen.IsValid() {
			d = Decl{Group: whole.Span}
			g.place(&d, at.Start, at.End)
		}
		var names []*ast.Ident
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			g.imported(spec)
		case *ast.TypeSpec:
			names, d.Kind = []*ast.Ident{spec.Name}, Type
			switch t := spec.Type.(type) {
			case *ast.StructType:
				d.Body = g.written(t.Fields).Span
			case *ast.InterfaceType:
				d.Body = g.written(t.Methods).Span
			}
		case *ast.ValueSpec:
			names, d.Kind = spec.Names, Value
			if len(spec.Values) > 0 {
				d.Body = g.span(g.offset(spec.Values[0].Pos()), at.End)
			}
		}
		if d.Body.End > 0 {
			at.End = d.Body.Start
		}
		d.Signature = decl.Tok.String() + " " + strings.TrimRight(g.text[at.Start:at.End], "= \t\r\n")
		for _, name := range names {
			d.Name, d.Exported = name.Name, name.IsExported()
			g.file.Decls = append(g.file.Decls, d)
		}
	}
}

func (g goOutline) imported(spec *ast.ImportSpec) {
	path, _ := strconv.Unquote(spec.Path.Value)
	name := PackageName(path)
	if spec.Name != nil {
		name = spec.Name.Name
	}
	g.file.Imports = append(g.file.Imports, Import{Path: path, Names: []string{name}, Span: g.written(spec).Span, Top: true})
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
		g.file.Names = append(g.file.Names, g.written(node))
	case *ast.BasicLit:
		g.literal(node)
	case *ast.CallExpr:
		call := Call{Callee: g.written(node.Fun).Text, Span: g.written(node).Span}
		for _, arg := range node.Args {
			call.Args = append(call.Args, g.written(arg).Text)
		}
		g.file.Calls = append(g.file.Calls, call)
	}
	return true
}

func (g goOutline) literal(literal *ast.BasicLit) {
	if literal.Kind != token.STRING && literal.Kind != token.CHAR {
		return
	}
	t := g.written(literal)
	t.Text, _ = strconv.Unquote(literal.Value)
	g.file.Strings = append(g.file.Strings, t)
}
