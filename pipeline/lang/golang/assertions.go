package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

// failingIfs finds the if statements of a test that can only fail it.
func failingIfs(test string) []syntax.Span {
	source, err := parser.ParseFile(token.NewFileSet(), "", traits.Opening+test, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	offset := func(pos token.Pos) int { return int(pos-source.FileStart) - len(traits.Opening) }
	var spans []syntax.Span
	for node := range ast.Preorder(source) {
		if statement, ok := node.(*ast.IfStmt); ok && onlyFails(statement) {
			spans = append(spans, syntax.Span{Start: offset(statement.Pos()), End: offset(statement.End())})
		}
	}
	return spans
}

// onlyFails reports whether an if statement does nothing but report a failure.
func onlyFails(statement *ast.IfStmt) bool {
	if statement.Init != nil {
		if assign, ok := statement.Init.(*ast.AssignStmt); !ok || assign.Tok != token.DEFINE || mayEndTest(assign) {
			return false
		}
	}
	return statement.Else == nil && !mayEndTest(statement.Cond) &&
		!slices.ContainsFunc(statement.Body.List, func(inner ast.Stmt) bool { return !reportsFailure(inner) })
}

func reportsFailure(statement ast.Stmt) bool {
	expr, ok := statement.(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := expr.X.(*ast.CallExpr)
	return ok && spell.OneOf(types.ExprString(call.Fun), "t.Error", "t.Errorf", "t.Fatal", "t.Fatalf", "t.Fail", "t.FailNow") &&
		!slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return mayEndTest(arg) })
}

// mayEndTest reports whether code exits, holds statements of its own, or is
// given the test, and so could skip it.
func mayEndTest(code ast.Node) bool {
	for node := range ast.Preorder(code) {
		switch node := node.(type) {
		case *ast.FuncLit:
			return true
		case *ast.Ident:
			if spell.OneOf(node.Name, "t", "Exit", "Goexit") {
				return true
			}
		}
	}
	return false
}
