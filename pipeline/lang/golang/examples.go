package golang

import (
	"embed"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

// helpers compare results whose types code cannot tell.
//
//go:embed helpers
var helpers embed.FS

// examples is one test while it is being written.
type examples struct {
	writer
	signatures signatures
	// anyType is how the module's version of Go spells the empty interface.
	anyType          string
	imports, helpers []string
}

func (w writer) Examples(name string, list []specs.Example) (string, error) {
	g := &examples{writer: w, signatures: readSignatures(w.Site), anyType: goAnyType(w.Tree)}
	text := "func " + name + "(t *testing.T) {\n"
	for _, example := range list {
		statement, err := g.statement(example)
		if err != nil {
			return "", err
		}
		text += statement + "\n"
	}
	text += "}\n"
	// The helpers are named for their file, since a package may have several.
	stem := spell.PascalCase(strings.TrimSuffix(spell.Stem(w.Path), "_test"))
	names := strings.NewReplacer("resultsOfStem", "resultsFor"+stem, "stemResults", "listOf"+stem+"Results")
	for _, helper := range spell.SortedSet(g.helpers) {
		text += "\n" + strings.NewReplacer("]any", "]"+g.anyType, "...any", "..."+g.anyType).Replace(toolchain.ReadText(helpers, "helpers/"+helper+".go.txt"))
	}
	return w.head(g.imports) + "\n" + names.Replace(text), nil
}

func (g *examples) statement(example specs.Example) (string, error) {
	calls, err := g.expressions(example.Call)
	if err != nil || len(calls) != 1 {
		return "", testgen.NotExpression(example.Call)
	}
	// The head of an if statement needs brackets around a literal.
	call, results := literalReceiver.ReplaceAllString(calls[0], "($1)."), g.typesOf(calls[0])
	if example.Fails {
		return g.failure(g.qualify(call), results, example.Raises), nil
	}
	wants, err := g.expressions(example.Want)
	if inner, found := strings.CutPrefix(example.Want, "("); err != nil && found {
		wants, err = g.expressions(strings.TrimSuffix(inner, ")"))
	}
	if err != nil && json.Valid([]byte(example.Want)) {
		wants, err = g.expressions(g.list(example.Want, results))
	}
	if err != nil {
		return "", testgen.NotExpression(example.Want)
	}
	if statement, ok := g.comparison(call, results, wants); ok {
		return statement, nil
	}
	want := strings.Join(wants, ", ")
	if _, err := strconv.ParseInt(want, 0, 64); err != nil && isConstantOf(want, "uint64") && !strings.ContainsAny(want, ".'") {
		want = "uint64(" + want + ")"
	}
	g.helpers, g.imports = append(g.helpers, "results", "equal"), append(g.imports, "errors", "math", "reflect")
	return g.qualify(fmt.Sprintf("resultsOfStem(%s).equal(t, %s)", call, want)), nil
}

func (g *examples) typesOf(text string) []string {
	expr, err := parser.ParseExpr(text)
	if err != nil {
		return nil
	}
	return g.signatures.resultsOf(expr)
}

// comparison is the plain statement for a call whose result types are known.
func (g *examples) comparison(call string, results, wants []string) (string, bool) {
	if len(wants) == len(results)-1 {
		wants = append(slices.Clone(wants), map[string]string{"error": "nil", "bool": "true"}[results[len(wants)]])
	}
	if len(wants) != len(results) {
		return "", false
	}
	var names, conditions, verbs []string
	for i, result := range results {
		name := "got"
		switch {
		case result == "error" && !slices.Contains(names, "err"):
			name = "err"
		case i > 0 && i == len(results)-1 && result == "bool":
			name = "ok"
		case i > 0:
			name += strconv.Itoa(i + 1)
		}
		condition := g.differs(name, result, wants[i])
		if condition == "" {
			return "", false
		}
		verb := "%v"
		if result == "string" || result == "[]string" {
			verb = "%q"
		}
		names, conditions, verbs = append(names, name), append(conditions, condition), append(verbs, verb)
	}
	if assertion := g.testify(call, results, wants[0], conditions[0]); assertion != "" {
		return g.qualify(assertion), true
	}
	got := strings.Join(names, ", ")
	message := literal(escaped(call) + " = " + strings.Join(verbs, ", ") + ", want " + escaped(strings.Join(wants, ", ")))
	return fmt.Sprintf("if %s := %s; %s {\nt.Errorf(%s, %s)\n}", got, g.qualify(call), g.qualify(strings.Join(conditions, " || ")), message, got), true
}

var (
	literalReceiver = regexp.MustCompile(`^([\w.]+\{.*?\})\.`)
	fraction        = regexp.MustCompile(`\d\.\d|\de-\d`)
	hollow          = regexp.MustCompile(`.\{.*(\{\}|\bnil\b)`)
)

// differs is the condition under which a value of a type is not want, or "" if no plain one says so.
func (g *examples) differs(got, result, want string) string {
	listed := spell.HasPrefix(result, "[]", "map[")
	switch basic := basicOf(result) != nil && isConstantOf(want, result); {
	case want == "":
	case basic && result == "bool":
		return map[string]string{"true": "!" + got, "false": got}[want]
	case basic && result == "float64" && fraction.MatchString(want):
		if number, err := strconv.ParseFloat(want, 64); err == nil {
			g.imports = append(g.imports, "math")
			return fmt.Sprintf("math.IsNaN(%s) || math.Abs(%s-%s) > %.0e", got, want, got, testgen.Tolerance(number))
		}
	case listed && (want == "nil" || want == result+"{}"):
		return "len(" + got + ") != 0"
	case basic, want == "nil" && (result == "error" || result[0] == '*'), result == "time.Duration" && strings.Contains(want, "time."):
		return got + " != " + want
	case result == "error" && spell.IsQualified(want):
		g.imports = append(g.imports, "errors")
		return "!errors.Is(" + got + ", " + want + ")"
	case slices.Equal(g.typesOf(want), []string{result}) && !hollow.MatchString(want) && (!fraction.MatchString(want) || result == "[]string"):
		g.imports = append(g.imports, "reflect")
		return "!reflect.DeepEqual(" + got + ", " + want + ")"
	}
	return ""
}

// testify is the assertion for one result in a file that uses that library, or "".
func (g *examples) testify(call string, results []string, want, condition string) string {
	i := slices.IndexFunc(g.Model.Imports, func(i syntax.Import) bool { return spell.HasSuffix(i.Path, "/testify/assert", "/testify/require") })
	if i < 0 || len(results) > 1 {
		return ""
	}
	method, known := map[string]string{"got": "False", "!got": "True", "len(got) != 0": "Empty", "got != nil": "Nil", "err != nil": "NoError"}[condition]
	switch result := results[0]; {
	case known:
	case strings.HasPrefix(condition, "!reflect."), result == "string", result == "int":
		method, call = "Equal", want+", "+call
	case strings.HasPrefix(condition, "got != "):
		method, call = "Equal", result+"("+want+"), "+call
	default:
		return ""
	}
	return g.Model.Imports[i].Names[0] + "." + method + "(t, " + call + ")"
}

func (g *examples) failure(call string, results []string, raises string) string {
	start := strings.Repeat("_, ", max(len(results)-1, 0)) + "err := " + call
	if len(results) == 0 || results[len(results)-1] != "error" {
		g.helpers, g.imports = append(g.helpers, "results", "failure"), append(g.imports, "strings")
		start = "err := resultsOfStem(" + call + ").failure(t)"
	}
	name := strings.TrimPrefix(raises, "*")
	last := spell.ShortName(name)
	condition := "err == nil || !strings.Contains(err.Error(), " + spell.Quote(testgen.ErrorText(raises)) + ")"
	switch {
	case raises == "" || raises == "error":
		return fmt.Sprintf("if %s; err == nil {\nt.Errorf(%s)\n}", start, literal(escaped(call)+" gave no error"))
	case !spell.IsQualified(name):
	case strings.HasSuffix(last, "Error"):
		condition = `!strings.HasSuffix(fmt.Sprintf("%T", err), ` + spell.Quote("."+last) + ")"
	case last != name || strings.HasPrefix(strings.ToLower(last), "err"):
		if known, err := g.expressions(name); err == nil {
			condition = "!errors.Is(err, " + g.qualify(known[0]) + ")"
		}
	}
	g.imports = append(g.imports, "errors", "fmt", "strings")
	return fmt.Sprintf("if %s; %s {\nt.Errorf(%s, err)\n}", start, condition, literal(escaped(call)+" gave error %v, want "+escaped(raises)))
}

func escaped(text string) string { return strings.ReplaceAll(text, "%", "%%") }

// literal writes a string, raw where that spares escapes.
func literal(text string) string {
	if strings.ContainsAny(text, `"\`) && strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return spell.Quote(text)
}

// qualify names the package under test before each of its names, for a test outside it.
func (g *examples) qualify(text string) string {
	expr, err := parser.ParseExpr(text)
	if g.qualifier == "" || err != nil {
		return text
	}
	var places []int
	var visit func(node ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			ast.Inspect(node.X, visit)
			return false
		case *ast.KeyValueExpr:
			ast.Inspect(node.Value, visit)
			return false
		case *ast.Ident:
			if node.IsExported() {
				places = append(places, int(node.Pos())-1)
			}
		}
		return true
	}
	ast.Inspect(expr, visit)
	for _, at := range slices.Backward(places) {
		text = text[:at] + g.qualifier + text[at:]
	}
	return text
}
