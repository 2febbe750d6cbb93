package golang

import (
	"fmt"
	"go/ast"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"assay/pipeline/lang/syntax"
)

func (Go) Stub(text string, functions []syntax.Decl, truth bool) (string, error) {
	g, err := readGo(syntax.NewSource(text, Name))
	if err != nil {
		return "", err
	}
	s := goStubber{goOutline: g, truth: truth, types: map[string]ast.Expr{}}
	bodies := map[int]*ast.FuncDecl{}
	ast.Inspect(g.tree, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.TypeSpec:
			s.types[node.Name.Name] = node.Type
		case *ast.FuncDecl:
			if node.Body != nil {
				bodies[g.offset(node.Body.Pos())] = node
			}
			return false
		}
		return true
	})
	for _, d := range functions {
		text = s.stub(text, bodies[d.Body.Start])
	}
	return text, nil
}

// stub renames each parameter or result that hides a name which the stub needs,
// as url does in (url *url.URL). The old body gets a variable of the old name.
func (s goStubber) stub(text string, fn *ast.FuncDecl) string {
	statement := "if true { " + s.returning(fn.Type.Results) + " };"
	needed := strings.FieldsFunc(statement, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	var hiding []*ast.Ident
	for _, list := range []*ast.FieldList{fn.Recv, fn.Type.Params, fn.Type.Results} {
		if list == nil {
			continue
		}
		for _, field := range list.List {
			for _, name := range field.Names {
				if name.Name != "_" && slices.Contains(needed, name.Name) {
					hiding = append(hiding, name)
					statement += fmt.Sprintf(" %[1]s := stubbed_%[1]s; _ = %[1]s;", name.Name)
				}
			}
		}
	}
	at := s.offset(fn.Body.Pos()) + 1
	text = text[:at] + " " + statement + text[at:]
	for _, name := range slices.Backward(hiding) {
		at := s.offset(name.Pos())
		text = text[:at] + "stubbed_" + text[at:]
	}
	return text
}

type goStubber struct {
	goOutline
	truth bool
	types map[string]ast.Expr
}

// returning falls back on a zero value for a type that this file does not describe.
func (s goStubber) returning(results *ast.FieldList) string {
	if results == nil {
		return "return"
	}
	var variables, values []string
	for _, field := range results.List {
		for range max(len(field.Names), 1) {
			value := s.constant(field.Type, 0)
			if value == "" {
				name, t := fmt.Sprint("stub", len(values)), field.Type
				if value = name; isPointer(t) {
					value, t = "&"+name, t.(*ast.StarExpr).X
				}
				variables = append(variables, "var "+name+" "+s.written(t).Text+"; ")
			}
			values = append(values, value)
		}
	}
	return strings.Join(variables, "") + "return " + strings.Join(values, ", ")
}

func isPointer(t ast.Expr) bool {
	_, ok := t.(*ast.StarExpr)
	return ok
}

// constant is a non-zero expression that can be assigned to t, or "".
func (s goStubber) constant(t ast.Expr, depth int) string {
	name := s.written(t).Text
	if underlying, ok := s.types[name]; ok {
		t = underlying
	}
	if depth > 3 {
		return ""
	}
	switch t := t.(type) {
	case *ast.ArrayType:
		if element := s.constant(t.Elt, depth+1); element != "" && t.Len == nil {
			return name + "{" + element + "}"
		}
	case *ast.MapType:
		if key, value := s.constant(t.Key, depth+1), s.constant(t.Value, depth+1); key != "" && value != "" {
			return name + "{" + key + ": " + value + "}"
		}
	}
	switch s.written(t).Text {
	case "string", "any", "interface{}":
		return syntax.StubString
	case "bool":
		return strconv.FormatBool(s.truth)
	case "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64", "uintptr", "byte", "rune",
		"float32", "float64", "complex64", "complex128", "time.Duration":
		return syntax.StubNumber
	}
	return ""
}
