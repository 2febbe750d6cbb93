package golang

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

// tests places and writes tests.
type tests struct{}

func (Go) Tests() testgen.Tests { return tests{} }

// Path is beside the code.
func (tests) Path(_ toolchain.Project, target, name string) string {
	return path.Join(path.Dir(target), name+"_test.go")
}

// Name is the function's name.
func (tests) Name(_ *syntax.File, test syntax.Test) string { return test.Name }

// Gap is one blank line.
func (tests) Gap() string { return "\n" }

// Head is the package clause and the imports.
func (tests) Head(source testgen.Source) string {
	return head(source.Package, slices.Collect(strings.Lines(source.ImportLines())))
}

func head(pkg string, imports []string) string {
	lines := slices.DeleteFunc(spell.SortedSet(imports), func(line string) bool { return line == "\n" })
	block := strings.Join(lines, "")
	if len(lines) > 1 {
		block = "(\n" + block + ")"
	}
	if len(lines) > 0 {
		block = "import " + block
	}
	return grouped("package " + pkg + "\n\n" + block)
}

type writer struct {
	testgen.Site
	// pkg is the package under test. qualifier is how a test in another package names it, with the dot.
	pkg, qualifier string
}

// Writer writes in the package of the site's file.
func (tests) Writer(site testgen.Site) testgen.Writer {
	w := writer{Site: site, pkg: goPackageName(site.Tree, site.Target)}
	if _, err := fs.Stat(site.Tree, site.Target); err != nil && slices.ContainsFunc(site.Project.Expected, w.makesProgram) {
		w.pkg = "main"
	}
	if w.isOutside() {
		w.qualifier = w.pkg + "."
		if i := slices.IndexFunc(site.Host.Imports, w.isTarget); i >= 0 {
			w.qualifier = strings.TrimLeft(site.Host.Imports[i].Names[0]+".", ".")
		}
	}
	return w
}

// makesProgram reports whether something that is planned makes the target's folder a program.
func (w writer) makesProgram(s specs.Signature) bool {
	return s.File != "" && path.Dir(s.File) == path.Dir(w.Target) && (s.Name == "main" || path.Base(s.File) == "main.go")
}

// Rehome puts a new test file into the package that the code beside it has turned out to be in.
func (tests) Rehome(tree fs.FS, file, text string) string {
	clause := func(text string) *ast.Ident {
		if source, err := parser.ParseFile(token.NewFileSet(), "", text, parser.PackageClauseOnly); err == nil && !strings.Contains(text, "//go:build ignore") {
			return source.Name
		}
		return nil
	}
	own := clause(text)
	entries, _ := fs.ReadDir(tree, path.Dir(file))
	for _, entry := range entries {
		if name := entry.Name(); own != nil && !strings.HasSuffix(own.Name, "_test") && path.Ext(name) == ".go" && !(Go{}).IsTest(name) {
			if code := clause(toolchain.ReadText(tree, path.Join(path.Dir(file), name))); code != nil {
				return text[:own.Pos()-1] + code.Name + text[own.End()-1:]
			}
		}
	}
	return text
}

func (w writer) isOutside() bool { return w.Host.Package == w.pkg+"_test" }

func (w writer) isTarget(i syntax.Import) bool {
	return i.Path == path.Join(w.Project.Module, path.Dir(w.Target))
}

func (w writer) Fits(names []string) bool {
	if path.Dir(w.Path) != path.Dir(w.Target) || strings.Contains(w.Host.Text, "//go:build") || strings.Contains(w.Host.Text, "// +build") {
		return false
	}
	hidden := slices.ContainsFunc(names, func(name string) bool { return !ast.IsExported(strings.TrimPrefix(name, w.pkg+".")) })
	return w.Host.Package == w.pkg || w.isOutside() && !hidden && slices.ContainsFunc(w.Host.Imports, w.isTarget)
}

// ImportsTarget is false, since a file imports a whole package.
func (writer) ImportsTarget() bool { return false }

func (writer) Name(function, phrase string) string {
	return "Test" + spell.PascalCase(function+" "+testgen.KeyWords(function, phrase))
}

func (w writer) Begin(name string, _ []string) (header, opening string) {
	return w.head(nil), "func " + name + "(t *testing.T) {"
}

// head has the imports of the file, or the testify of its model, and more.
func (w writer) head(more []string) string {
	imports := append(slices.Collect(strings.Lines(w.Host.ImportLines())), "\"testing\"\n")
	for _, imported := range w.Model.Imports {
		if strings.Contains(imported.Path, "/testify/") && w.Host.Text == "" {
			imports = append(imports, w.Model.Cut(imported.Span)+"\n")
		}
	}
	for _, imported := range more {
		if _, bound := w.Host.Binding(path.Base(imported)); !bound {
			imports = append(imports, spell.Quote(imported)+"\n")
		}
	}
	if w.isOutside() {
		return head(w.Host.Package, imports)
	}
	return head(w.pkg, imports)
}

func (writer) Enclose(_, test string) string { return test }

func (writer) Restyle(code testgen.Source) string {
	return cmp.Or(formatted(code.Text), code.Text)
}

// Formatter is empty, since Restyle is gofmt.
func (writer) Formatter() string { return "" }
