package script

import (
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/toolchain"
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
	} else if esm, shown := moduleSyntax(host); shown {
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

// moduleSyntax tells by its imports and exports whether a file is an ES module, if they show it.
func moduleSyntax(s *syntax.Source) (esm, shown bool) {
	var statements []string
	for _, i := range s.File.Imports {
		statements = append(statements, s.Cut(i.Span))
	}
	for _, d := range s.File.Decls {
		statements = append(statements, s.Text[d.Code:d.Span.End])
	}
	has := func(prefixes ...string) bool {
		return slices.ContainsFunc(statements, func(text string) bool { return spell.HasPrefix(text, prefixes...) })
	}
	esm = has("import ", "import{", "export ", "export{")
	return esm, esm || has("module.exports", "exports.")
}

// IsESM reports whether a file, which need not exist, is written with import and
// export. Its extension decides, then its own code, then the nearest package.json.
func IsESM(tree fs.FS, file string) bool {
	if extension := path.Ext(file); extension != ".js" && extension != ".jsx" {
		return extension != ".cjs" && slices.Contains(extensions, extension)
	}
	source := syntax.NewSource(toolchain.ReadText(tree, file), JavaScriptName)
	if JavaScript().Outline(source, file, true) == nil {
		if esm, _ := moduleSyntax(source); esm {
			return true
		}
	}
	dir := path.Dir(file)
	for dir != path.Dir(dir) && !toolchain.Exists(tree, path.Join(dir, "package.json")) {
		dir = path.Dir(dir)
	}
	var manifest packageJSON
	// A field of an unexpected type leaves the others usable.
	_ = json.Unmarshal([]byte(toolchain.ReadText(tree, path.Join(dir, "package.json"))), &manifest)
	return manifest.Type == "module"
}

func (l Script) ImportAdvice(tree fs.FS, files []string) string {
	switch {
	case l.typed():
		return ""
	case IsESM(tree, "new.js") || slices.ContainsFunc(files, func(file string) bool { return path.Ext(file) == ".js" && IsESM(tree, file) }):
		return "A new .js file is an ES module: use import and export."
	}
	return "A new .js file is CommonJS: use require and module.exports."
}

func (Script) Module(file string) string {
	if slices.Contains(extensions, path.Ext(file)) {
		file = strings.TrimSuffix(file, path.Ext(file))
	}
	if path.Base(file) == "index" {
		return path.Dir(file)
	}
	return file
}

func (l Script) Imports(_ []string, file string, imported syntax.Import, module string) bool {
	return strings.HasPrefix(imported.Path, ".") && l.Module(path.Join(path.Dir(file), imported.Path)) == module
}
