package toolchain

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/specs"
)

type goExamples struct {
	testFile
	pkg string
	// anyType is how the module's version of Go spells the empty interface.
	anyType string
	// results holds the result type of each function that has just one.
	results map[string]string
	imports map[string]bool
	tests   strings.Builder
	helpers []string
}

func newGoExamples(file testFile, foreseen []string) *goExamples {
	g := &goExamples{testFile: file, pkg: goPackageName(file.tree, file.target), anyType: goAnyType(file.tree), results: map[string]string{}, imports: map[string]bool{"testing": true}}
	g.readResults(readText(file.tree, file.target))
	for _, line := range foreseen {
		g.readResults("package p\n" + line)
	}
	return g
}

// readResults notes the result types of the functions in some source, over any noted before.
func (g *goExamples) readResults(text string) {
	source, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		return
	}
	for _, decl := range source.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil {
			if delete(g.results, fn.Name.Name); fn.Type.Results.NumFields() == 1 {
				g.results[fn.Name.Name] = types.ExprString(fn.Type.Results.List[0].Type)
			}
		}
	}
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
		g.use("failure", "strings")
		return g.failure(call, example.Raises), nil
	}
	wants, err := g.expressions(example.Want)
	if inner, found := strings.CutPrefix(example.Want, "("); err != nil && found {
		wants, err = g.expressions(strings.TrimSuffix(inner, ")"))
	}
	if err != nil && json.Valid([]byte(example.Want)) {
		wants, err = g.expressions(g.list(example.Want))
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
	g.use("equal", "errors", "math", "reflect")
	return fmt.Sprintf("resultsOfStem(%s).equal(t, %s)", call, want), nil
}

func (g *goExamples) failure(call, raises string) string {
	failed := fmt.Sprintf("resultsOfStem(%s).failure(t)", call)
	name := strings.TrimPrefix(raises, "*")
	last := name[strings.LastIndex(name, ".")+1:]
	condition := "!strings.Contains(err.Error(), " + quote(errorText(raises)) + ")"
	switch {
	case raises == "" || raises == "error":
		return "_ = " + failed
	case !isQualified(name):
	case strings.HasSuffix(last, "Error"):
		g.imports["reflect"] = true
		condition = "!strings.HasSuffix(reflect.TypeOf(err).String(), " + quote("."+last) + ")"
	case last != name || strings.HasPrefix(strings.ToLower(last), "err"):
		if known, err := g.expressions(name); err == nil {
			g.imports["errors"] = true
			condition = "!errors.Is(err, " + known[0] + ")"
		}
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

func (g *goExamples) text() (string, error) {
	shared := helper("recover.go")
	if len(g.helpers) > 0 {
		shared += "\n" + helper("results.go")
	}
	for _, name := range sortedSet(g.helpers) {
		shared += "\n" + helper(name+".go")
	}
	shared = strings.NewReplacer("]any", "]"+g.anyType, "...any", "..."+g.anyType).Replace(shared)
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

// use includes a helper and the packages that it needs.
func (g *goExamples) use(name string, imports ...string) {
	g.helpers = append(g.helpers, name)
	for _, imported := range imports {
		g.imports[imported] = true
	}
}
