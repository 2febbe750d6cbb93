package golang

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

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

type goExamples struct {
	testgen.File
	pkg string
	// anyType is how the module's version of Go spells the empty interface.
	anyType string
	// results holds the result type of each function that has just one.
	results map[string]string
	imports map[string]bool
	tests   strings.Builder
	helpers []string
}

func newGoExamples(file testgen.File, foreseen []string) *goExamples {
	g := &goExamples{File: file, pkg: goPackageName(file.Tree, file.Target), anyType: goAnyType(file.Tree), results: map[string]string{}, imports: map[string]bool{"testing": true}}
	g.readResults(toolchain.ReadText(file.Tree, file.Target))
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

func (g *goExamples) Add(criterion specs.Criterion) (string, error) {
	name := "Test" + spell.PascalCase(g.Stem) + spell.PascalCase(criterion.ID)
	fmt.Fprintf(&g.tests, "\n// %s\nfunc %s(t *testing.T) {\ndefer recoverStemExample(t)\n", testgen.Caption(criterion), name)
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
		return "", testgen.NotExpression(example.Call)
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
		return "", testgen.NotExpression(example.Want)
	}
	want := strings.Join(wants, ", ")
	if verb := plainVerb(g.results[example.Func], want); verb != "" && isCallOf(call, example.Func) {
		message := spell.Quote(strings.ReplaceAll(call, "%", "%%") + " = " + verb + ", want " + strings.ReplaceAll(want, "%", "%%"))
		return fmt.Sprintf("if got := %s; %s {\nt.Errorf(%s, got)\n}", call, goDiffers(want), message), nil
	}
	if _, err := strconv.ParseInt(want, 0, 64); err != nil && !strings.ContainsFunc(want, func(r rune) bool { return !spell.IsDigit(r) }) {
		want = "uint64(" + want + ")"
	}
	g.use("equal", "errors", "math", "reflect")
	return fmt.Sprintf("resultsOfStem(%s).equal(t, %s)", call, want), nil
}

func (g *goExamples) failure(call, raises string) string {
	failed := fmt.Sprintf("resultsOfStem(%s).failure(t)", call)
	name := strings.TrimPrefix(raises, "*")
	last := name[strings.LastIndex(name, ".")+1:]
	condition := "!strings.Contains(err.Error(), " + spell.Quote(testgen.ErrorText(raises)) + ")"
	switch {
	case raises == "" || raises == "error":
		return "_ = " + failed
	case !spell.IsQualified(name):
	case strings.HasSuffix(last, "Error"):
		g.imports["reflect"] = true
		condition = "!strings.HasSuffix(reflect.TypeOf(err).String(), " + spell.Quote("."+last) + ")"
	case last != name || strings.HasPrefix(strings.ToLower(last), "err"):
		if known, err := g.expressions(name); err == nil {
			g.imports["errors"] = true
			condition = "!errors.Is(err, " + known[0] + ")"
		}
	}
	return fmt.Sprintf("if err := %s; %s {\nt.Errorf(\"got error %%q, want %%s\", err, %s)\n}", failed, condition, spell.Quote(raises))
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

func (g *goExamples) Text() (string, error) {
	shared := helper("recover.go")
	if len(g.helpers) > 0 {
		shared += "\n" + helper("results.go")
	}
	for _, name := range spell.SortedSet(g.helpers) {
		shared += "\n" + helper(name+".go")
	}
	shared = strings.NewReplacer("]any", "]"+g.anyType, "...any", "..."+g.anyType).Replace(shared)
	var imports []string
	for _, imported := range slices.Sorted(maps.Keys(g.imports)) {
		imports = append(imports, spell.Quote(imported))
	}
	clause := "import " + imports[0]
	if len(imports) > 1 {
		clause = "import (\n" + strings.Join(imports, "\n") + "\n)"
	}
	stem := spell.PascalCase(g.Stem)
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
