package patch

import (
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"assay/pipeline/lang"
)

// goImport is an import spec. alias is "" unless the spec has one.
type goImport struct{ alias, path string }

func (i goImport) name() string {
	if i.alias != "" {
		return i.alias
	}
	return lang.PackageName(i.path)
}

func (c *code) goImports() []goImport {
	var list []goImport
	for _, imported := range c.Imports {
		spec := goImport{path: imported.Path}
		if strings.IndexAny(c.at(imported.Span), "\"`") > 0 {
			spec.alias = imported.Names[0]
		}
		list = append(list, spec)
	}
	return list
}

// fixGoImports drops unused imports, adds missing ones, and mends one that the module cannot provide.
func (t *target) fixGoImports(current *code) []change {
	used := qualifiers(current.text)
	finder := newPackageFinder(t)
	existing := t.before().goImports()
	var add, drop, unused []goImport
	for _, spec := range current.goImports() {
		name := spec.name()
		members, isUsed := used[name]
		delete(used, name)
		switch {
		case name == "_" || name == "." || spec.path == "C":
		case !isUsed:
			unused = append(unused, spec)
		case !slices.Contains(existing, spec) && !finder.provides(spec.path):
			if better, ok := finder.find(name, members); ok {
				add, drop = append(add, better), append(drop, spec)
			}
		}
	}
	unexplained := false
	for _, name := range slices.Sorted(maps.Keys(used)) {
		if finder.isPackageLevel(name) {
			continue
		}
		if spec, ok := finder.find(name, used[name]); ok && !slices.ContainsFunc(unused, func(u goImport) bool { return u.path == spec.path }) {
			add = append(add, spec)
		} else {
			unexplained = true
		}
	}
	for _, spec := range unused {
		// An unexplained qualifier may be the real name of a package whose path suggests another.
		if !unexplained || spec.alias != "" || isStandard(spec.path) {
			drop = append(drop, spec)
		}
	}
	return editGoImports(current, add, drop)
}

// qualifiers lists the members used through each name that the file does not declare.
func qualifiers(text string) map[string][]string {
	used := map[string][]string{}
	tree, _ := parser.ParseFile(token.NewFileSet(), "", text, 0)
	ast.Inspect(tree, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil {
				used[name.Name] = append(used[name.Name], selector.Sel.Name)
			}
		}
		return true
	})
	return used
}

// editGoImports rewrites the import declarations and nothing else. It adds no import whose name is taken.
func editGoImports(current *code, add, drop []goImport) []change {
	kept := slices.DeleteFunc(current.goImports(), func(spec goImport) bool { return slices.Contains(drop, spec) })
	add = slices.DeleteFunc(add, func(spec goImport) bool {
		return slices.ContainsFunc(kept, func(k goImport) bool { return k == spec || k.name() == spec.name() && spec.alias != "_" })
	})
	if len(add)+len(drop) == 0 {
		return nil
	}
	start, end := importRegion(current.text)
	const clause = "package p"
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, "", clause+current.text[start:end], parser.ParseComments)
	if err != nil {
		return nil
	}
	for _, spec := range add {
		astutil.AddNamedImport(files, tree, spec.alias, spec.path)
	}
	for _, spec := range drop {
		astutil.DeleteNamedImport(files, tree, spec.alias, spec.path)
	}
	if len(tree.Decls) == 1 && len(tree.Imports) == 1 && len(tree.Comments) == 0 {
		tree.Decls[0].(*ast.GenDecl).Lparen = token.NoPos
	}
	var out strings.Builder
	if format.Node(&out, files, tree) != nil {
		return nil
	}
	return []change{{start, end, strings.TrimSuffix(strings.TrimPrefix(formatGo(out.String()), clause), "\n")}}
}

// importRegion runs from the package's name to the end of the last import, with a comment on that line.
func importRegion(text string) (start, end int) {
	tree, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly)
	start, end = int(tree.Name.End()-tree.FileStart), int(tree.End()-tree.FileStart)
	if strings.HasPrefix(strings.TrimLeft(text[end:], " \t"), "//") {
		end = lineEnd(text, end)
	}
	return start, end
}
