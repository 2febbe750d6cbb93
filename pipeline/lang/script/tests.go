package script

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
)

// tests places and writes tests.
type tests struct{}

func (Script) Tests() testgen.Tests { return tests{} }

const unit = "  "

// Path is in the project's folder of tests.
func (tests) Path(p toolchain.Project, target, name string) string {
	stem := spell.Stem(target)
	if suffix, named := strings.CutPrefix(name, spell.SnakeCase(stem)); named && strings.Contains(stem, ".") {
		name = stem + suffix
	}
	return path.Join(testgen.Folder(p, target), strings.ReplaceAll(name, "_", "-")+p.TestMark+scriptExtension(target))
}

// Name is the test's title, after those of its suites.
func (tests) Name(file *syntax.File, test syntax.Test) string {
	name := ""
	for _, suite := range suites(file) {
		if suite.Span.Contains(test.Span) {
			name += suite.Name + toolchain.Nesting
		}
	}
	return name + test.Name
}

// suites lists the groups of tests, the outer before the inner.
func suites(file *syntax.File) []syntax.Test {
	var found []syntax.Test
	for _, call := range file.Calls {
		if !spell.OneOf(call.Callee, "describe", "suite", "context", "test.describe") {
			continue
		}
		i, _ := slices.BinarySearchFunc(file.Strings, call.Span.Start, func(s syntax.Token, at int) int { return s.Span.Start - at })
		if i < len(file.Strings) && file.Strings[i].Span.Start == call.Span.Start+len(call.Callee+"(") {
			found = append(found, syntax.Test{Name: file.Strings[i].Text, Span: call.Span})
		}
	}
	return found
}

// Gap is one blank line.
func (tests) Gap() string { return "\n" }

// Head is the imports.
func (tests) Head(source testgen.Source) string { return source.ImportLines() }

type writer struct {
	testgen.Site
	framework  string
	esm, typed bool
}

// Writer writes for the runner that the site's tests use.
func (tests) Writer(site testgen.Site) testgen.Writer {
	w, extension := writer{Site: site, framework: site.Project.Framework}, path.Ext(site.Path)
	for _, imported := range site.Model.Imports {
		if _, known := assertions[imported.Path]; known {
			w.framework = imported.Path
		}
	}
	w.typed = strings.Contains(extension, "ts")
	w.esm = IsESM(site.Tree, site.Target) || w.framework == vitest || w.framework == bunTest
	if lines := site.Host.ImportLines(); lines != "" {
		w.esm = strings.Contains("\n"+lines, "\nimport ")
	}
	return w
}

func (w writer) Fits(names []string) bool { return w.Free(names, w.isOwn) }

func (w writer) ImportsTarget() bool { return slices.ContainsFunc(w.Host.Imports, w.isTarget) }

const longestTitle = 72

func (w writer) Name(function, phrase string) string {
	suite, title := w.suite(function), strings.ReplaceAll(phrase, toolchain.Nesting, " over ")
	for long := len(title) > longestTitle; strings.Contains(title, " ") && (len(title) > longestTitle || long && testgen.IsSmall(title[strings.LastIndexByte(title, ' ')+1:])); {
		cut := strings.LastIndex(title, ", ")
		if cut < longestTitle/2 || len(title) <= longestTitle {
			cut = strings.LastIndexByte(title, ' ')
		}
		title = title[:cut]
	}
	if title == "" || function != "" && !strings.Contains(suite+" "+title, function) {
		title = strings.TrimSuffix(function+": "+title, ": ")
	}
	return strings.TrimPrefix(suite+toolchain.Nesting+title, toolchain.Nesting)
}

// suite is the outermost group that tests a function, a new one where tests are in groups, or "".
func (w writer) suite(function string) string {
	var outer []string
	for _, suite := range suites(w.Host.File) {
		if suite.Span.Start > 0 && w.Host.Text[suite.Span.Start-1] != '\n' || strings.Contains(suite.Name, toolchain.Nesting) {
			continue
		}
		if slices.Contains(spell.WordsOf(suite.Name), function) {
			return suite.Name
		}
		outer = append(outer, suite.Name)
	}
	loose := slices.ContainsFunc(w.Model.Tests, func(t syntax.Test) bool { return tests{}.Name(w.Model.File, t) == t.Name })
	switch {
	case loose || len(w.Model.Tests) == 0:
		return ""
	case len(outer) == 1:
		return outer[0]
	}
	return cmp.Or(function, spell.Stem(w.Target))
}

// testOpening finds how a test is begun: its keyword, and its function's head without async.
var testOpening = regexp.MustCompile(`^((?:\w+\.)?(?:test|it))\((?:[^\n]*?['"` + "`" + `]), (?:async )?((?:function ?\(t?\)|(?:\(t?\)|t) =>) ?\{)\n`)

// callback begins a function of no name. Tests that have no arrow may be linted, or run, as ES5.
func (w writer) callback(parameter string) string {
	if len(w.Model.Tests) > 0 && !strings.Contains(w.Model.Text, "=>") {
		return "function (" + parameter + ") {"
	}
	return "(" + parameter + ") => {"
}

// opening is the first line of a test.
func (w writer) opening(name, modifier string) string {
	keyword, head := "test", w.callback("")
	if w.framework == mocha {
		keyword = "it"
	}
	ownContext := strings.HasPrefix(assertions[w.framework].same, "t.")
	if ownContext {
		head = w.callback("t")
	}
	for _, test := range w.Model.Tests {
		if match := testOpening.FindStringSubmatch(w.Model.Cut(test.Span)); match != nil {
			if keyword = match[1]; ownContext == !strings.Contains(match[2], "()") {
				head = match[2]
			}
			break
		}
	}
	parts := strings.Split(name, toolchain.Nesting)
	return keyword + "(" + spell.Quote(parts[len(parts)-1]) + ", " + modifier + head
}

func (w writer) Begin(name string, names []string) (header, opening string) {
	opening = w.opening(name, "")
	if w.Model.Text == "" || strings.Contains(w.Model.Text, "async ") {
		opening = w.opening(name, "async ")
	}
	return w.head(testgen.Importable(names)), opening
}

func (w writer) Enclose(name, test string) string {
	suite, _, nested := strings.Cut(name, toolchain.Nesting)
	if !nested {
		return test
	}
	head := w.callback("")
	if strings.Contains(w.Model.Text, ", function () {") {
		head = "function () {"
	}
	return "describe(" + spell.Quote(suite) + ", " + head + "\n" + testgen.Nested(test, unit) + "});\n"
}

// lastSemicolon ends a line that the next cannot be taken to continue.
var lastSemicolon = regexp.MustCompile(`;(\n\s*(?:[\w}]|//|\z))`)

func (w writer) Restyle(code testgen.Source) string {
	text := code.Like(w.Model)
	bare := slices.ContainsFunc(w.Model.Tests, func(t syntax.Test) bool { return strings.HasPrefix(w.Model.Text[t.Span.End:], "\n") })
	if bare && !slices.ContainsFunc(code.Strings, func(s syntax.Token) bool { return strings.Contains(s.Text, ";\n") }) {
		text = lastSemicolon.ReplaceAllString(text, "$1")
	}
	return text
}

// formatters are tried in order: the first that the project depends on is its own.
// fixers are a formatter, and then a linter that mends what it can. Of each, the first that the project has is run.
var fixers = [][]struct{ dependency, command string }{
	{{"prettier", "prettier --write"}, {"@biomejs/biome", "biome format --write"}},
	{{"xo", "xo --fix"}, {"standard", "standard --fix"}, {"eslint", "eslint --fix"}},
}

func (w writer) Formatter() string {
	var commands []string
	for _, choices := range fixers {
		for _, fixer := range choices {
			if w.Says(spell.Quote(fixer.dependency)+": \"", "package.json") {
				commands = append(commands, fixer.command+" "+cmdline.Quote("./"+w.Path))
				break
			}
		}
	}
	return strings.Join(commands, "; ")
}
