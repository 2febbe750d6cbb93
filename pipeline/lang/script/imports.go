package script

import (
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

// importStyle is how a file writes its imports.
type importStyle struct {
	esm        bool
	quote, end string
}

func styleOf(statement string) importStyle {
	style := importStyle{esm: strings.HasPrefix(statement, "import") && !strings.Contains(statement, "require("), quote: `"`}
	if strings.Contains(statement, "'") {
		style.quote = "'"
	}
	if strings.HasSuffix(statement, ";") {
		style.end = ";"
	}
	return style
}

func (Script) AddImport(host, fragment *syntax.Source, imported syntax.Import) string {
	written := fragment.Cut(imported.Span)
	style := styleOf(written)
	if i := slices.IndexFunc(host.File.Imports, func(i syntax.Import) bool { return i.Top }); i >= 0 {
		style = styleOf(host.Cut(host.File.Imports[i].Span))
	} else if esm, shown := moduleSyntax(host.File); shown {
		style.esm = esm
	}
	listing, found := host.Listing(imported.Path, func(i syntax.Import) bool {
		return len(imported.Bindings) > 0 && imported.Bindings[0].Listed && sameSource(host.Cut(i.Span), written)
	})
	if found {
		return host.Extend(listing, styleOf(host.Cut(listing.Span)).listed(imported))
	}
	relative := func(i syntax.Import) bool { return strings.HasPrefix(i.Path, ".") }
	return host.WithImport(style.statement(imported, written), func(i syntax.Import) bool { return relative(i) == relative(imported) })
}

func onlyTypes(statement string) bool { return strings.HasPrefix(statement, "import type ") }

// member is the .b of require("a").b.
func member(statement string) string {
	if !strings.Contains(statement, "require(") {
		return ""
	}
	return strings.TrimSuffix(statement[strings.LastIndexByte(statement, ')')+1:], ";")
}

func sameSource(a, b string) bool { return onlyTypes(a) == onlyTypes(b) && member(a) == member(b) }

// listed spells the names in an import's braces.
func (s importStyle) listed(imported syntax.Import) []string {
	var items []string
	for _, b := range imported.Bindings {
		switch {
		case b.Listed && s.esm:
			items = append(items, strings.Replace(b.Text, ": ", " as ", 1))
		case b.Listed:
			items = append(items, strings.Replace(b.Text, " as ", ": ", 1))
		}
	}
	return items
}

// statement keeps as it was written an import that only one kind of module can express.
func (s importStyle) statement(imported syntax.Import, written string) string {
	if member(written) != "" || strings.Contains(written, " with {") || strings.HasPrefix(written, "import") && strings.Contains(written, "require(") {
		return written
	}
	keyword, module := "import ", s.quote+imported.Path+s.quote
	if onlyTypes(written) {
		keyword, s.esm = "import type ", true
	}
	var clauses []string
	for _, b := range imported.Bindings {
		switch {
		case b.Listed:
		case s.esm:
			clauses = append(clauses, b.Text)
		default:
			clauses = append(clauses, b.Name)
		}
	}
	if items := s.listed(imported); len(items) > 0 {
		clauses = append(clauses, "{ "+strings.Join(items, ", ")+" }")
	}
	required := "require(" + module + ")" + s.end
	switch {
	case s.esm && len(clauses) == 0:
		return keyword + module + s.end
	case s.esm:
		return keyword + strings.Join(clauses, ", ") + " from " + module + s.end
	case len(clauses) == 0:
		return required
	}
	return "const " + strings.Join(clauses, " = "+required+"\nconst ") + " = " + required
}

// moduleSyntax tells by its exports whether a file is an ES module, if they show it.
func moduleSyntax(file *syntax.File) (esm, shown bool) {
	for _, d := range file.Decls {
		switch {
		case strings.HasPrefix(d.Signature, "export "), d.Signature == "export":
			return true, true
		case spell.HasPrefix(d.Signature, "module.exports", "exports."):
			return false, true
		}
	}
	return false, false
}
