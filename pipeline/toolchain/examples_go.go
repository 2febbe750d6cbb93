package toolchain

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/tools/go/ast/astutil"

	"assay/specs"
)

type goExamples struct {
	testFile
	pkg string
	// results holds the result type of each function that has just one.
	results map[string]string
	imports map[string]bool
	tests   strings.Builder
	// general is set once a test needs the comparison that takes any results.
	general bool
}

func newGoExamples(file testFile) *goExamples {
	g := &goExamples{testFile: file, pkg: goPackageName(file.tree, file.target), results: map[string]string{}, imports: map[string]bool{"testing": true}}
	if source, err := parser.ParseFile(token.NewFileSet(), "", readText(file.tree, file.target), parser.SkipObjectResolution); err == nil {
		for _, decl := range source.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Type.Results.NumFields() == 1 {
				g.results[fn.Name.Name] = types.ExprString(fn.Type.Results.List[0].Type)
			}
		}
	}
	return g
}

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
		text := readText(tree, file)
		if source, err := parser.ParseFile(token.NewFileSet(), "", text, parser.PackageClauseOnly); err == nil && !strings.Contains(text, "//go:build ignore") {
			return strings.TrimSuffix(source.Name.Name, "_test")
		}
	}
	if strings.HasPrefix(dir, "cmd/") || path.Base(target) == "main.go" {
		return "main"
	}
	if dir == "." {
		dir, _, _ = module.SplitPathVersion(modfile.ModulePath([]byte(readText(tree, "go.mod"))))
	}
	if name := strings.ToLower(strings.Join(wordsOf(path.Base(dir)), "")); token.IsIdentifier(name) {
		return name
	}
	return "app"
}

func (g *goExamples) add(criterion specs.Criterion) (string, error) {
	name := "Test" + pascalCase(g.stem) + pascalCase(criterion.ID)
	fmt.Fprintf(&g.tests, "\n// %s\nfunc %s(t *testing.T) {\ndefer recoverStemExample(t)\n", caption(criterion), name)
	for _, example := range criterion.Examples {
		statement, err := g.statement(example)
		if err != nil {
			return "", err
		}
		g.tests.WriteString(statement + "\n")
	}
	g.tests.WriteString("}\n")
	return name, nil
}

func (g *goExamples) statement(example specs.Example) (string, error) {
	calls, err := g.expressions(example.Call)
	if err != nil || len(calls) != 1 {
		return "", notExpression(example.Call)
	}
	call := calls[0]
	if example.Fails {
		g.general = true
		return g.failure(call, example.Raises), nil
	}
	wants, err := g.expressions(example.Want)
	if inner, found := strings.CutPrefix(example.Want, "("); err != nil && found {
		wants, err = g.expressions(strings.TrimSuffix(inner, ")"))
	}
	if err != nil && json.Valid([]byte(example.Want)) {
		wants, err = g.expressions(goList(example.Want))
	}
	if err != nil {
		return "", notExpression(example.Want)
	}
	want := strings.Join(wants, ", ")
	if verb := plainVerb(g.results[example.Func], want); verb != "" && isCallOf(call, example.Func) {
		message := quote(strings.ReplaceAll(call, "%", "%%") + " = " + verb + ", want " + strings.ReplaceAll(want, "%", "%%"))
		return fmt.Sprintf("if got := %s; %s {\nt.Errorf(%s, got)\n}", call, goDiffers(want), message), nil
	}
	if _, err := strconv.ParseInt(want, 0, 64); err != nil && !strings.ContainsFunc(want, func(r rune) bool { return !isDigit(r) }) {
		want = "uint64(" + want + ")"
	}
	g.general = true
	return fmt.Sprintf("resultsOfStem(%s).equal(t, %s)", call, want), nil
}

func (g *goExamples) failure(call, raises string) string {
	failed := fmt.Sprintf("resultsOfStem(%s).failure(t)", call)
	name := strings.TrimPrefix(raises, "*")
	last := name[strings.LastIndex(name, ".")+1:]
	condition := "!strings.Contains(err.Error(), " + quote(errorText(raises)) + ")"
	switch known, err := g.expressions(name); {
	case raises == "" || raises == "error":
		return "_ = " + failed
	case err != nil || !isQualified(name):
	case strings.HasSuffix(last, "Error"):
		condition = "!strings.HasSuffix(reflect.TypeOf(err).String(), " + quote("."+last) + ")"
	case last != name || strings.HasPrefix(strings.ToLower(last), "err"):
		condition = "!errors.Is(err, " + known[0] + ")"
	}
	return fmt.Sprintf("if err := %s; %s {\nt.Errorf(\"got error %%q, want %%s\", err, %s)\n}", failed, condition, quote(raises))
}

// plainVerb is the format verb for a result that == can compare with want.
func plainVerb(result, want string) string {
	_, notText := strconv.Unquote(want)
	_, notNumber := strconv.ParseInt(want, 0, 64)
	switch {
	case result == "string" && notText == nil && want[0] != '\'':
		return "%q"
	case (result == "int" || result == "int64") && notNumber == nil, result == "bool" && (want == "true" || want == "false"):
		return "%v"
	default:
		return ""
	}
}

func goDiffers(want string) string {
	switch want {
	case "true":
		return "!got"
	case "false":
		return "got"
	default:
		return "got != " + want
	}
}

func isCallOf(text, name string) bool {
	expr, _ := parser.ParseExpr(text)
	call, ok := expr.(*ast.CallExpr)
	return ok && types.ExprString(call.Fun) == name
}

// goList rewrites a list in JSON as a Go literal, which the comparison matches
// with a slice of any type.
func goList(text string) string {
	var items []json.RawMessage
	if !strings.HasPrefix(text, "[") || json.Unmarshal([]byte(text), &items) != nil {
		return text
	}
	var parts []string
	for _, item := range items {
		parts = append(parts, goList(string(item)))
	}
	return "[]any{" + strings.Join(parts, ", ") + "}"
}

// expressions parses a list of expressions and prints each again, so that no
// comment or stray bracket reaches the file. It notes the imports that they need.
func (g *goExamples) expressions(text string) ([]string, error) {
	files := token.NewFileSet()
	expr, err := parser.ParseExprFrom(files, "", "f("+text+")", parser.SkipObjectResolution)
	list, ok := expr.(*ast.CallExpr)
	if err != nil || !ok || !isCallOf("f("+text+")", "f") || len(list.Args) == 0 {
		return nil, notExpression(text)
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
func (g *goExamples) resolvePackage(cursor *astutil.Cursor) bool {
	selector, ok := cursor.Node().(*ast.SelectorExpr)
	if !ok {
		return true
	}
	qualifier := types.ExprString(selector.X)
	if qualifier == g.pkg {
		cursor.Replace(selector.Sel)
		return false
	}
	const standard = "bytes cmp context errors fmt io io/fs maps math math/big net net/http net/netip net/url os " +
		"path/filepath encoding/json regexp slices sort strconv strings time unicode unicode/utf8"
	for imported := range strings.FieldsSeq(standard) {
		if path.Base(imported) == qualifier {
			g.imports[imported] = true
		}
	}
	return true
}

func (g *goExamples) text() (string, error) {
	shared := helper("recover.go")
	if g.general {
		shared += "\n" + helper("results.go")
		for _, imported := range []string{"errors", "math", "reflect", "strings"} {
			g.imports[imported] = true
		}
	}
	var imports []string
	for _, imported := range slices.Sorted(maps.Keys(g.imports)) {
		imports = append(imports, quote(imported))
	}
	clause := "import " + imports[0]
	if len(imports) > 1 {
		clause = "import (\n" + strings.Join(imports, "\n") + "\n)"
	}
	stem := pascalCase(g.stem)
	names := strings.NewReplacer("recoverStemExample", "recover"+stem+"Example", "resultsOfStem", "resultsOf"+stem,
		"stemResults", strings.ToLower(stem[:1])+stem[1:]+"ExampleResults")
	source, err := format.Source([]byte("package " + g.pkg + "\n\n" + clause + "\n" + names.Replace(g.tests.String()+"\n"+shared)))
	return string(source), err
}
