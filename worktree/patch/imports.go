package patch

import (
	"slices"
	"strconv"
	"strings"

	"assay/pipeline/lang"
)

// mergeImports adds the reply's imports that current lacks and has a use for.
func (t *target) mergeImports(current, reply *code) []change {
	if t.language == lang.Go {
		return editGoImports(current, reply.goImports(), nil)
	}
	bound := current.bound()
	var wanted []lang.Import
	for _, imported := range reply.Imports {
		known := slices.ContainsFunc(current.Imports, func(i lang.Import) bool { return i.Path == imported.Path && i.Top })
		forEffect := len(imported.Bindings) == 0 && !known && t.language != lang.Python
		imported.Bindings = slices.DeleteFunc(slices.Clone(imported.Bindings), func(b lang.Binding) bool {
			if b.Name == "*" || t.language == lang.Python && !b.Listed && strings.Contains(b.Text, ".") && b.Text == imported.Path {
				return known
			}
			used := imported.Path == "__future__" || strings.HasSuffix(t.path, "__init__.py") || t.exports.has(b.Name) ||
				slices.ContainsFunc(current.Names, func(n lang.Token) bool { return n.Text == b.Name })
			return !used || slices.Contains(bound, b.Name)
		})
		if imported.Top && (forEffect || len(imported.Bindings) > 0) {
			wanted = append(wanted, imported)
		}
	}
	return current.addImports(wanted, t.exports.modules, reply)
}

// bound lists the names that declarations and top-level imports give the whole file.
func (c *code) bound() []string {
	list := c.declared()
	for _, imported := range c.Imports {
		local := slices.ContainsFunc(c.Decls, func(d lang.Decl) bool { return d.Kind != lang.Statement && d.Span.Contains(imported.Span) })
		if !local {
			list = append(list, imported.Names...)
		}
	}
	return list
}

// addImports extends a statement that lists names from the same module, or adds one after the leading imports.
// from is the code that the imports were read in, if any.
func (c *code) addImports(imports []lang.Import, modules bool, from *code) []change {
	var changes []change
	var lines []string
	for _, imported := range imports {
		at := slices.IndexFunc(c.Imports, func(i lang.Import) bool {
			return i.Top && i.Path == imported.Path && len(i.Bindings) > 0 && i.Bindings[len(i.Bindings)-1].Listed && !c.importsTypes(i)
		})
		typesOnly := from != nil && from.importsTypes(imported)
		switch {
		case at >= 0 && !typesOnly && len(imported.Bindings) > 0 && imported.Bindings[0].Listed:
			last := c.Imports[at].Bindings[len(c.Imports[at].Bindings)-1]
			for _, b := range imported.Bindings {
				changes = append(changes, c.appendItem(last.Span, b.Text))
			}
		case imported.Path == "__future__":
			changes = append(changes, c.importLines(c.prologueEnd(), []string{pythonImport(imported)}))
		case c.Language == lang.Python:
			lines = append(lines, pythonImport(imported))
		case from.restates(imported):
			lines = append(lines, from.at(imported.Span))
		default:
			lines = append(lines, scriptImport(imported, modules))
		}
	}
	if len(lines) > 0 {
		changes = append(changes, c.importLines(c.importsEnd(), lines))
	}
	return changes
}

func (c *code) importsTypes(imported lang.Import) bool {
	return c.Language == lang.TypeScript && strings.HasPrefix(c.at(imported.Span), "import type ")
}

// restates reports whether imported still has every name of the statement that it came from.
func (c *code) restates(imported lang.Import) bool {
	return len(imported.Bindings) == len(imported.Names) || c.importsTypes(imported)
}

// importLines inserts statements after the line that ends at end, or at the very top for 0.
func (c *code) importLines(end int, lines []string) change {
	text := strings.Join(lines, "\n")
	if end > 0 && slices.ContainsFunc(c.Imports, func(i lang.Import) bool { return i.Top && i.Span.End <= end }) {
		return insertion(end, "\n"+text)
	}
	if end > 0 {
		return insertion(end, "\n\n"+text)
	}
	if c.Language == lang.Python && len(c.Decls) > 0 && c.Decls[0].Span.Start == 0 && c.Decls[0].Kind != lang.Value {
		text += "\n"
	}
	return insertion(0, text+"\n\n")
}

// prologueEnd is the end of the last line that must stay above the imports, or 0.
func (c *code) prologueEnd() int {
	first, end := len(c.text), 0
	if len(c.Imports) > 0 {
		first = c.Imports[0].Span.Start
	}
	if units := c.units(); len(units) > 0 && units[0].Span.Start < first {
		if first = units[0].Span.Start; isPrologue(units[0]) {
			return lineEnd(c.text, units[0].Span.End)
		}
	}
	for _, comment := range within(c.Comments, lang.Span{End: first}) {
		if end = lineEnd(c.text, comment.Span.End); end > first {
			return 0
		}
	}
	return end
}

// importsEnd is the end of the last import above the first function or class.
func (c *code) importsEnd() int {
	limit, end := len(c.text), c.prologueEnd()
	if i := slices.IndexFunc(c.Decls, func(d lang.Decl) bool { return d.Kind != lang.Statement && !strings.HasPrefix(d.Name, "__") }); i >= 0 {
		limit = c.Decls[i].Span.Start
	}
	for _, imported := range c.Imports {
		if imported.Top && lineEnd(c.text, imported.Span.End) <= limit {
			end = lineEnd(c.text, imported.Span.End)
		}
	}
	return end
}

func pythonImport(imported lang.Import) string {
	var items []string
	for _, b := range imported.Bindings {
		items = append(items, b.Text)
	}
	if first := imported.Bindings[0]; !first.Listed && first.Name != "*" {
		return "import " + items[0]
	}
	return "from " + imported.Path + " import " + strings.Join(items, ", ")
}

// scriptImport writes an import as an ES module does, or as require.
func scriptImport(imported lang.Import, modules bool) string {
	module := strconv.Quote(imported.Path)
	var clauses, listed []string
	for _, b := range imported.Bindings {
		switch {
		case b.Listed && modules:
			listed = append(listed, strings.Replace(b.Text, ": ", " as ", 1))
		case b.Listed:
			listed = append(listed, strings.Replace(b.Text, " as ", ": ", 1))
		case modules:
			clauses = append(clauses, b.Text)
		default:
			clauses = append(clauses, b.Name)
		}
	}
	if len(listed) > 0 {
		clauses = append(clauses, "{ "+strings.Join(listed, ", ")+" }")
	}
	switch {
	case modules && len(clauses) == 0:
		return "import " + module + ";"
	case modules:
		return "import " + strings.Join(clauses, ", ") + " from " + module + ";"
	case len(clauses) == 0:
		return "require(" + module + ");"
	}
	return "const " + strings.Join(clauses, " = require("+module+");\nconst ") + " = require(" + module + ");"
}
