package python

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

func (Python) AddImport(host, _ *syntax.Source, imported syntax.Import) string {
	first := imported.Bindings[0]
	if listing, found := host.Listing(imported.Path, func(syntax.Import) bool { return first.Listed }); found {
		return host.Extend(listing, imported.Texts())
	}
	statement := "import " + strings.Join(imported.Texts(), ", ")
	if first.Listed || first.Name == "*" {
		statement = "from " + imported.Path + " " + statement
	}
	if imported.Path == "__future__" {
		return host.WithFirstImport(statement)
	}
	if decls := host.File.Decls; len(host.File.Imports) == 0 && len(decls) > 0 && decls[0].Span.Start == 0 && (decls[0].Kind == syntax.Function || decls[0].Kind == syntax.Type) {
		// Two blank lines stand above a function or a class.
		statement += "\n"
	}
	root := func(module string) string { return strings.SplitN(module, ".", 2)[0] }
	return host.WithImport(statement, func(i syntax.Import) bool {
		return root(i.Path) == root(imported.Path) || strings.HasPrefix(statement, "import ") && strings.HasPrefix(host.Cut(i.Span), "import ")
	})
}

func (Python) ImportAdvice(fs.FS, []string) string { return "" }

func (Python) Module(file string) string {
	if spell.Stem(file) == "__init__" {
		return path.Dir(file)
	}
	return strings.TrimSuffix(file, path.Ext(file))
}

// Imports lets a file outside any package find its neighbours by their bare names.
func (Python) Imports(paths []string, file string, imported syntax.Import, module string) bool {
	dotted := strings.TrimLeft(imported.Path, ".")
	roots := []string{".", "src"}
	if !slices.Contains(paths, path.Join(path.Dir(file), "__init__.py")) {
		roots = append(roots, path.Dir(file))
	}
	if dots := len(imported.Path) - len(dotted); dots > 0 {
		roots = []string{path.Join(file, strings.Repeat("../", dots))}
	}
	return slices.ContainsFunc(roots, func(root string) bool {
		from := path.Join(root, strings.ReplaceAll(dotted, ".", "/"))
		return from == module || from == path.Dir(module) && slices.Contains(imported.Names, path.Base(module))
	})
}
