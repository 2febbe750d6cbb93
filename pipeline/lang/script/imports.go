package script

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/pipeline/lang/lex"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/toolchain"
)

// AddImport keeps the kind of the statement, and gives it the quotes and the semicolon of the host's first.
func (Script) AddImport(host, fragment *syntax.Source, imported syntax.Import) string {
	written := fragment.Cut(imported.Span)
	listing, found := host.Listing(imported.Path, func(i syntax.Import) bool {
		return len(imported.Bindings) > 0 && imported.Bindings[0].Listed && sameKind(host.Cut(i.Span), written)
	})
	if found {
		return host.Extend(listing, imported.Texts())
	}
	if i := slices.IndexFunc(fragment.File.Imports, func(i syntax.Import) bool { return i.Span == imported.Span }); len(imported.Bindings) < len(fragment.File.Imports[i].Bindings) {
		written = cutDown(written, imported)
	}
	if i := slices.IndexFunc(host.File.Imports, func(i syntax.Import) bool { return i.Top }); i >= 0 {
		model, other, own := host.Cut(host.File.Imports[i].Span), "'", `"`
		if strings.Contains(model, "'") {
			other, own = own, other
		}
		written = strings.TrimSuffix(strings.ReplaceAll(written, other, own), ";") + model[len(strings.TrimSuffix(model, ";")):]
	}
	relative := func(i syntax.Import) bool { return strings.HasPrefix(i.Path, ".") }
	return host.WithImport(written, func(i syntax.Import) bool { return relative(i) == relative(imported) })
}

var clauseOfImport = regexp.MustCompile(`(?s)^(import(?: type)?|const|let|var)\b.*?(\bfrom\s*["']|=\s*require\()`)

// cutDown rewrites a statement to bind only what imported does.
func cutDown(statement string, imported syntax.Import) string {
	clause := imported.Texts()
	if first := slices.IndexFunc(imported.Bindings, func(b syntax.Binding) bool { return b.Listed }); first >= 0 {
		clause = append(clause[:first:first], "{ "+strings.Join(clause[first:], ", ")+" }")
	}
	return clauseOfImport.ReplaceAllString(statement, "$1 "+strings.ReplaceAll(strings.Join(clause, ", "), "$", "$$")+" $2")
}

// sameKind reports whether two imports of one module can share their braces.
func sameKind(a, b string) bool {
	kind := func(statement string) string {
		if strings.Contains(statement, "require(") {
			// What follows the call is the .b of require("a").b.
			return strings.TrimSuffix(statement[strings.LastIndexByte(statement, ')'):], ";")
		}
		return strconv.FormatBool(strings.HasPrefix(statement, "import type "))
	}
	return kind(a) == kind(b)
}

// IsESM reports whether a file, which need not exist, is written with import and
// export. Its extension decides, then its own code, then the nearest package.json.
func IsESM(tree fs.FS, file string) bool {
	if extension := path.Ext(file); extension != ".js" && extension != ".jsx" {
		return extension != ".cjs" && slices.Contains(extensions, extension)
	}
	source := syntax.NewSource(toolchain.ReadText(tree, file), JavaScriptName)
	if tokens, err := lexScript(source, true); err == nil && slices.ContainsFunc(tokens.statements(0, len(tokens.Lexemes), false), func(e lex.Extent) bool {
		return tokens.Is(e.From, "import", "export") && !tokens.Is(e.From+1, "(")
	}) {
		return true
	}
	dir := path.Dir(file)
	for dir != path.Dir(dir) && !toolchain.Exists(tree, path.Join(dir, "package.json")) {
		dir = path.Dir(dir)
	}
	return readPackage(tree, dir).Type == "module"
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
