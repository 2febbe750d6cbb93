package python

import (
	"strings"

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
