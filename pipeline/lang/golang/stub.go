package golang

import (
	"fmt"
	"go/ast"
	"strconv"
	"strings"

	"assay/pipeline/lang/syntax"
)

func (Go) Stub(text string, functions []syntax.Decl, truth bool) (string, error) {
	returns, err := goStubs(text, truth)
	for _, d := range functions {
		at := d.Body.Start
		text = text[:at+1] + " if true { " + returns[at] + " };" + text[at+1:]
	}
	return text, err
}

// goStubs gives the statements that return a wrong constant, by the offset of each function's body.
func goStubs(text string, truth bool) (map[int]string, error) {
	g, err := readGo(syntax.NewSource(text, Name))
	if err != nil {
		return nil, err
	}
	s := goStubber{goOutline: g, truth: truth, types: map[string]ast.Expr{}}
	var functions []*ast.FuncDecl
	ast.Inspect(g.tree, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.TypeSpec:
			s.types[node.Name.Name] = node.Type
		case *ast.FuncDecl:
			if node.Body != nil {
				functions = append(functions, node)
			}
			return false
		}
		return true
	})
	stubs := map[int]string{}
	for _, fn := range functions {
		stubs[g.offset(fn.Body.Pos())] = s.returning(fn.Type.Results)
	}
	return stubs, nil
}

type goStubber struct {
	goOutline
	truth bool
	types map[string]ast.Expr
}

// returning falls back on a zero value for a type that this file does not describe.
// It avoids new, which is a common name for a parameter.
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
