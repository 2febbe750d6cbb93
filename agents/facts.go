package agents

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"assay/pipeline/lang"
	"assay/specs"
)

// facts is what documentation may say: the names in the changed files and the verified criteria, and the examples that were run.
type facts struct {
	changed    change
	code       string
	names      map[string]bool
	examples   []specs.Example
	console    []string
	exclusions []specs.Item
}

func newFacts(brief Brief, changed change, proved []specs.Criterion) facts {
	f := facts{changed: changed, names: map[string]bool{}, exclusions: brief.Contract.Exclusions}
	f.code = brief.Contract.Title + "\n" + lang.ModulePath(brief.Tree)
	for _, file := range changed.work() {
		if text := brief.read(file.path); text != "" {
			f.code += "\n" + file.path + "\n" + text
		}
		f.code += "\n" + strings.Join(file.lines, "\n")
	}
	for _, k := range proved {
		f.examples = append(f.examples, k.Examples...)
		f.console = append(f.console, k.Command)
		for _, step := range k.Console {
			f.console = append(f.console, step.Command)
			f.console = append(f.console, strings.Split(step.Output, "\n")...)
		}
	}
	ran := slices.Concat(f.console, each(f.examples, exampleText), each(proved, func(k specs.Criterion) string { return k.Text }))
	for _, name := range identifier().FindAllString(f.code+" nil null None true false True False "+strings.Join(ran, " "), -1) {
		f.names[name] = true
	}
	return f
}

var (
	// codeWord matches what can only be a name from code: snake_case, camelCase, an error's class or a call.
	codeWord    = regexp.MustCompile(`\b(?:[A-Za-z]\w*_\w+|[a-z]{2,}[A-Z][a-z]\w*|\w+(?:Error|Exception)\b|\w+\([^s])`)
	literalCall = regexp.MustCompile(`\w\((?:[^)]*[^\w)])?["'\d{][^)]*\)`)
	address     = regexp.MustCompile(`https?://[^\s)>"'` + "`]*[\\w/]")
)

// check gives every reason to refuse a text.
func (f facts) check(text string) error {
	const fewestWords = 3
	if len(strings.Fields(text)) < fewestWords || strings.HasPrefix(text, "{") {
		return errors.New("it is not a description")
	}
	source := []byte(text)
	problems := f.checkLines(text, "")
	walk := func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			problems = append(problems, f.checkNode(node, source)...)
		}
		return ast.WalkContinue, nil
	}
	return errors.Join(ast.Walk(parseMarkdown(source), walk), refusal(problems))
}

func refusal(problems []string) error {
	if len(problems) == 0 {
		return nil
	}
	return errors.New(strings.Join(distinct(problems), "; "))
}

// checkAdded holds the lines that an edit adds to a page to the same facts, and to the names that the page has.
func (f facts) checkAdded(page, text string) error {
	f.code, f.names = f.code+page, maps.Clone(f.names)
	for _, name := range identifier().FindAllString(page, -1) {
		f.names[name] = true
	}
	return refusal(f.checkLines(text, page))
}

// checkLines checks the lines of a text that a page does not have already.
func (f facts) checkLines(text, page string) (problems []string) {
	for line := range strings.Lines(text) {
		if !strings.Contains(page, strings.TrimSpace(line)) {
			problems = append(problems, f.checkLine(line)...)
		}
	}
	return problems
}

func (f facts) checkNode(node ast.Node, source []byte) []string {
	switch node.Kind() {
	case ast.KindFencedCodeBlock, ast.KindCodeBlock:
		return []string{"it has a code block, which no check ran"}
	case ast.KindHTMLBlock, ast.KindImage:
		return []string{"it has HTML or an image"}
	case ast.KindText:
		if text, ok := node.(*ast.Text); ok && node.Parent().Kind() == ast.KindCodeSpan {
			return f.checkSpan(string(text.Segment.Value(source)))
		}
	}
	return nil
}

func (f facts) checkSpan(code string) []string {
	// No check can run a service.
	if started, ok := lang.Started(code); ok {
		return f.unknown(identifier().FindAllString(started, -1))
	}
	program, _, hasArguments := strings.Cut(strings.TrimPrefix(code, "$ "), " ")
	isCommand := hasArguments && (lang.IsProgram(program) || program == "make" || program == "curl")
	if isCommand && !slices.Contains(f.console, strings.TrimPrefix(code, "$ ")) {
		return []string{fmt.Sprintf("no check ran %s", span(code))}
	}
	return f.unknown(identifier().FindAllString(code, -1))
}

func (f facts) checkLine(line string) []string {
	problems := f.unknown(each(codeWord.FindAllString(line, -1), identifier().FindString))
	for _, link := range address.FindAllString(line, -1) {
		if !strings.Contains(f.code, link) {
			problems = append(problems, "the change has no address "+link)
		}
	}
	for _, excluded := range f.exclusions {
		phrase := `(?i)\b` + regexp.QuoteMeta(strings.TrimRight(excluded.Text, ". ")) + `\b`
		if named, _ := regexp.MatchString(phrase, line); named {
			problems = append(problems, fmt.Sprintf("it mentions %q, which is out of scope", excluded.Text))
		}
	}
	rest := line
	for _, example := range f.examples {
		if _, after, shown := strings.Cut(line, example.Call); shown && strings.Contains(after, example.Want) {
			rest = strings.ReplaceAll(rest, example.Call, "")
		}
	}
	if literalCall.MatchString(rest) {
		problems = append(problems, "it shows an example that no check ran")
	}
	return problems
}

func (f facts) unknown(names []string) []string {
	var problems []string
	for _, name := range names {
		if !f.names[name] {
			problems = append(problems, "the change has no "+span(name))
		}
	}
	return problems
}
