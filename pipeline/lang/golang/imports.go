package golang

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/imports"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/toolchain"
)

// importSpec has an empty alias unless one is written.
type importSpec struct{ alias, path string }

func specOf(spec *ast.ImportSpec) importSpec {
	imported := importSpec{path: strings.Trim(spec.Path.Value, "\"`")}
	if spec.Name != nil {
		imported.alias = spec.Name.Name
	}
	return imported
}

func (i importSpec) name() string { return cmp.Or(i.alias, PackageName(i.path)) }

func (Go) AddImport(host, _ *syntax.Source, imported syntax.Import) string {
	spec := importSpec{path: imported.Path}
	if b := imported.Bindings[0]; strings.HasPrefix(b.Text, b.Name) {
		spec.alias = b.Name
	}
	return editImports(host.Text, []importSpec{spec}, nil)
}

func (Go) ImportAdvice(tree fs.FS, _ []string) string {
	return "Go module: " + ModulePath(tree)
}

// ModulePath is that of the module at the top of a tree, or "".
func ModulePath(tree fs.FS) string {
	return modfile.ModulePath([]byte(toolchain.ReadText(tree, "go.mod")))
}

func (Go) Tidy(tree fs.FS, file, before, after string) string {
	// Resolving objects tells a package's name from a variable's.
	source, err := parser.ParseFile(token.NewFileSet(), "", after, 0)
	if err != nil {
		return after
	}
	add, drop := neededImports(source, newResolver(tree, file, source.Name.Name))
	after = editImports(after, add, drop)
	if strings.TrimSpace(before) == "" || formatted(before) == before {
		return formatted(after)
	}
	return after
}

func formatted(text string) string {
	if clean, err := format.Source([]byte(text)); err == nil {
		return string(clean)
	}
	return ""
}

func neededImports(source *ast.File, r resolver) (add, drop []importSpec) {
	used := qualifiers(source)
	var unused []importSpec
	imported := map[string]bool{}
	for _, spec := range source.Imports {
		i := specOf(spec)
		imported[i.name()] = true
		if used[i.name()] == nil && !spell.OneOf(i.alias, "_", ".") && i.path != "C" {
			unused = append(unused, i)
		}
	}
	unexplained := false
	for _, name := range slices.Sorted(maps.Keys(used)) {
		if imported[name] || r.isGlobal(name) {
			continue
		}
		spec, found := r.resolve(name, used[name])
		if found && !slices.ContainsFunc(unused, func(i importSpec) bool { return i.path == spec.path }) {
			add = append(add, spec)
		} else {
			unexplained = true
		}
	}
	// An unexplained qualifier may be the real name of a package whose path suggests another.
	return add, slices.DeleteFunc(unused, func(i importSpec) bool { return unexplained && i.alias == "" && !isStandard(i.path) })
}

// qualifiers lists the members used through each name that the file does not declare.
func qualifiers(source *ast.File) map[string][]string {
	used := map[string][]string{}
	for node := range ast.Preorder(source) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil {
				used[name.Name] = append(used[name.Name], selector.Sel.Name)
			}
		}
	}
	return used
}

// editImports rewrites what lies between the package's name and the end of the last import, and nothing else.
func editImports(text string, add, drop []importSpec) string {
	head, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly)
	if err != nil || len(add)+len(drop) == 0 {
		return text
	}
	start, end := int(head.Name.End()-head.FileStart), int(head.End()-head.FileStart)
	if rest, _, _ := strings.Cut(text[end:], "\n"); strings.HasPrefix(strings.TrimSpace(rest), "//") {
		end += len(rest)
	}
	const clause = "package p"
	files := token.NewFileSet()
	region, err := parser.ParseFile(files, "", clause+text[start:end], parser.ParseComments)
	if err != nil {
		return text
	}
	for _, spec := range add {
		astutil.AddNamedImport(files, region, spec.alias, spec.path)
	}
	for _, spec := range drop {
		astutil.DeleteNamedImport(files, region, spec.alias, spec.path)
	}
	if len(region.Decls) == 1 && len(region.Imports) == 1 && len(region.Comments) == 0 {
		region.Decls[0].(*ast.GenDecl).Lparen = token.NoPos
	}
	var printed bytes.Buffer
	if format.Node(&printed, files, region) != nil {
		return text
	}
	return text[:start] + strings.TrimSuffix(strings.TrimPrefix(grouped(printed.String()), clause), "\n") + text[end:]
}

// grouped puts the standard library's imports before the others.
func grouped(text string) string {
	sorted, _ := imports.Process("", []byte(text), &imports.Options{Comments: true, TabIndent: true, TabWidth: 8, FormatOnly: true})
	return cmp.Or(string(sorted), text)
}
