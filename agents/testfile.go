package agents

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"assay/agents/reply"
	"assay/pipeline/lang"
	"assay/worktree/patch"
)

// testCode is a parsed block of a tester's reply.
type testCode struct {
	*lang.File
	source string
}

// findTests gives the last block of a reply that parses and holds a test.
func findTests(file, text string) (testCode, error) {
	problem := errors.New("it holds no test")
	for _, code := range slices.Backward(reply.Code(text, file)) {
		outline, source, err := reply.Outline(file, dedent(code))
		if err != nil {
			problem = fmt.Errorf("the test does not parse: %w", err)
		} else if len(outline.Tests) > 0 {
			return testCode{outline, source}, nil
		}
	}
	return testCode{}, problem
}

var assertion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[^#/\n]*?(\bassert|\bexpect\(|\.raises\(|\brequire\.|\.(Fatalf?|Errorf?|Fail|FailNow)\().*`)
})

// readTest builds a test file from the order's header and a reply's imports,
// helpers and one test. The reply's package clause and build tags are not taken.
func readTest(brief Brief, order TestOrder, text string, leastAssertions int) (patch.File, error) {
	code, err := findTests(order.Path, text)
	if err != nil {
		return patch.File{}, err
	}
	header, _, err := reply.Outline(order.Path, order.Header)
	if err != nil {
		return patch.File{}, fmt.Errorf("the file's header does not parse: %w", err)
	}
	test := code.Tests[max(slices.IndexFunc(code.Tests, func(t lang.Test) bool { return sameTest(t.Name, order.Name) }), 0)]
	taken := each(header.Decls, func(d lang.Decl) string { return d.Name })
	body, err := code.around(test, slices.Concat(taken, signatureNames(planSignatures(brief.Plan))))
	if err != nil {
		return patch.File{}, err
	}
	if !sameTest(test.Name, order.Name) {
		body = renameTest(body, code.source[test.Span.Start:test.Span.End], test.Name, order)
	}
	if found := len(distinct(each(assertion().FindAllString(body, -1), strings.TrimSpace))); found < leastAssertions {
		return patch.File{}, fmt.Errorf("the test has %d different assertions, and needs %d", found, leastAssertions)
	}
	if code.Language == lang.Go && code.Package == header.Package+"_test" {
		body = regexp.MustCompile(`\b`+header.Package+`\.([A-Z])`).ReplaceAllString(body, "$1")
	}
	head, err := code.addImports(order.Path, order.Header)
	if err != nil {
		return patch.File{}, err
	}
	return settleTest(brief, order.Path, strings.TrimSpace(strings.TrimSpace(head)+gap(code.Language)+body)+"\n")
}

// addImports puts the imports that a file lacks before its first declaration.
func (c testCode) addImports(file, source string) (string, error) {
	outline, err := lang.Parse(file, []byte(source))
	if err != nil {
		return "", fmt.Errorf("the test does not parse: %w", err)
	}
	imports := c.importsBeyond(outline)
	if imports == "" {
		return source, nil
	}
	at := len(source)
	if first := slices.IndexFunc(outline.Decls, func(d lang.Decl) bool { return holdsTest(outline, d.Span) || d.Kind != lang.Statement }); first >= 0 {
		at = outline.Decls[first].Span.Start
	}
	return strings.TrimRight(source[:at], "\n") + "\n" + imports + gap(c.Language) + source[at:], nil
}

func gap(language lang.Language) string {
	if language == lang.Python {
		return "\n\n\n"
	}
	return "\n\n"
}

// around gives a test with the helpers beside it, and without other tests or imports.
func (c testCode) around(test lang.Test, taken []string) (string, error) {
	var kept []string
	for _, decl := range c.Decls {
		text := c.source[decl.Span.Start:decl.Span.End]
		switch {
		case decl.Kind == lang.Method && c.Language != lang.Go:
			// It comes with its class.
		case overlaps(decl.Span, test.Span):
			for _, other := range c.Tests {
				if !overlaps(other.Span, test.Span) {
					text = strings.Replace(text, c.source[other.Span.Start:other.Span.End], "", 1)
				}
			}
			kept = append(kept, text)
		case holdsTest(c.File, decl.Span), holdsImport(c.File, decl.Span), decl.Kind == lang.Statement:
		case decl.Name == "main", slices.Contains(taken, decl.Name):
			// A copy of the code under test would be tested in its place.
		case c.Language == lang.Go:
			return "", fmt.Errorf("%s is declared at the top level, where it could collide with another test file; move it inside the test", decl.Name)
		default:
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, gap(c.Language)), nil
}

// importsBeyond writes the reply's imports that a file does not have yet.
func (c testCode) importsBeyond(file *lang.File) string {
	var bound, lines []string
	for _, held := range file.Imports {
		bound = append(bound, held.Names...)
	}
	for _, name := range file.Names {
		// This finds the names that a destructuring binds, too.
		if file.Language != lang.Python && slices.ContainsFunc(file.Decls, func(d lang.Decl) bool { return overlaps(d.Span, name.Span) && !holdsTest(file, d.Span) }) {
			bound = append(bound, name.Text)
		}
	}
	for _, wanted := range c.Imports {
		if slices.ContainsFunc(c.Decls, func(d lang.Decl) bool {
			return d.Kind != lang.Statement && d.Kind != lang.Value && overlaps(d.Span, wanted.Span)
		}) {
			continue
		}
		names := slices.DeleteFunc(slices.Clone(wanted.Names), func(name string) bool { return slices.Contains(bound, name) })
		held := slices.ContainsFunc(file.Imports, func(i lang.Import) bool { return i.Path == wanted.Path })
		switch {
		case c.Language == lang.Go:
			if !held && (path.Base(wanted.Path) != file.Package || !strings.Contains(wanted.Path, "/") && c.Package != file.Package+"_test") {
				lines = append(lines, goImport(wanted))
			}
		case len(names) == 0:
		case len(names) == len(wanted.Names):
			lines = append(lines, c.source[wanted.Span.Start:wanted.Span.End])
		case c.Language == lang.Python:
			lines = append(lines, "from "+wanted.Path+" import "+strings.Join(names, ", "))
		default:
			lines = append(lines, "import { "+strings.Join(names, ", ")+" } from "+strconv.Quote(wanted.Path)+";")
		}
	}
	return strings.Join(lines, "\n")
}

func goImport(i lang.Import) string {
	if len(i.Names) == 1 && i.Names[0] != path.Base(i.Path) {
		return "import " + i.Names[0] + " " + strconv.Quote(i.Path)
	}
	return "import " + strconv.Quote(i.Path)
}

// settleTest sees that a test file parses, and has Go's imports and format mended.
func settleTest(brief Brief, file, text string) (patch.File, error) {
	if _, err := lang.Parse(file, []byte(text)); err != nil {
		return patch.File{}, fmt.Errorf("the test does not parse: %w", err)
	}
	if lang.LanguageOf(file) != lang.Go {
		return patch.File{Path: file, Text: text}, nil
	}
	without := patch.Overlay(brief.Tree, []patch.File{{Path: file, Delete: true}})
	files, err := patch.Apply(without, []patch.Edit{{Path: file, Text: text}}, patch.Grant{Paths: []string{file}})
	if err != nil {
		return patch.File{}, err
	}
	return files[0], nil
}

// sameTest compares names that a runner may qualify with a class, suite or subtest.
func sameTest(a, b string) bool {
	a, b = strings.ReplaceAll(a, "::", "."), strings.ReplaceAll(b, "::", ".")
	return qualifies(a, b) || qualifies(b, a)
}

func qualifies(long, short string) bool {
	return long == short || strings.HasPrefix(long, short+"/") || strings.HasPrefix(long, short+"[") ||
		slices.ContainsFunc([]string{".", " > "}, func(joint string) bool { return strings.HasSuffix(long, joint+short) })
}

// renameTest gives a test the name that was ordered.
func renameTest(body, test, name string, order TestOrder) string {
	if language := lang.LanguageOf(order.Path); language == lang.Go || language == lang.Python {
		own := func(name string) string { return name[strings.LastIndexAny(name, ".:")+1:] }
		return reply.RenameIn(order.Path, body, own(name), own(order.Name))
	}
	outline, err := lang.Parse(order.Path, []byte(test))
	if err != nil || len(outline.Strings) == 0 {
		return body
	}
	title := outline.Strings[0].Span
	return strings.Replace(body, test, test[:title.Start]+strconv.Quote(order.Name)+test[title.End:], 1)
}

func overlaps(a, b lang.Span) bool { return a.Start < b.End && b.Start < a.End }

func holdsTest(outline *lang.File, s lang.Span) bool {
	return slices.ContainsFunc(outline.Tests, func(t lang.Test) bool { return overlaps(s, t.Span) })
}

func holdsImport(outline *lang.File, s lang.Span) bool {
	return slices.ContainsFunc(outline.Imports, func(i lang.Import) bool { return overlaps(s, i.Span) })
}
