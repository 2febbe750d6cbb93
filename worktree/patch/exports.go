package patch

import (
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// exports is what the replies to a JavaScript or TypeScript file export.
type exports struct {
	// modules is set for ES modules, and clear for CommonJS.
	modules bool
	named   []lang.Binding
	// main is the name of the default export.
	main string
}

func (e exports) has(name string) bool {
	return e.main == name || slices.ContainsFunc(e.named, func(b lang.Binding) bool { return b.Name == name })
}

var (
	exportPrefix = lazy(`^(?:export\s+default\s+|export\s+|(?:module\.)?exports(?:\.[\w$]+)?\s*=\s*)`)
	variableHead = lazy(`^(?:const|let|var)\s+[\w$]+\s*=\s*`)
	moduleSyntax = lazy(`(?m)^(?:export\s|import\s[^(])`)
	commonSyntax = lazy(`(?m)^[ \t]*(?:module\.exports|exports\.\w+\s*=)|^(?:const|let|var) .*\brequire\(`)
	namedCode    = lazy(`^(?:async\s+)?(?:function[\s*]+|class\s+)[\w$]+`)
)

// usesModules goes by the extension, the file's own syntax, package.json, the files beside it, and last the reply.
func (t *target) usesModules(reply *code) bool {
	switch ext := path.Ext(t.path); {
	case ext == ".cjs":
		return false
	case ext == ".mjs" || moduleSyntax().MatchString(t.text):
		return true
	case t.language == lang.TypeScript || ext == ".jsx" || commonSyntax().MatchString(t.text):
		return !commonSyntax().MatchString(t.text)
	}
	var manifest struct{ Type string }
	_, content := t.nearest("package.json")
	if json.Unmarshal(content, &manifest) == nil && manifest.Type != "" {
		return manifest.Type == "module"
	}
	for _, sibling := range t.siblings(".js") {
		if modules := moduleSyntax().MatchString(sibling.Text); modules || commonSyntax().MatchString(sibling.Text) {
			return modules
		}
	}
	return content == nil && moduleSyntax().MatchString(reply.text)
}

// nearest reads the file of this name in the target's folder or the closest one above.
func (t *target) nearest(name string) (folder string, content []byte) {
	for folder = path.Dir(t.path); ; folder = path.Dir(folder) {
		if content, err := fs.ReadFile(t.tree, path.Join(folder, name)); err == nil || folder == "." {
			return folder, content
		}
	}
}

// restyle notes what a reply exports and takes that syntax out, to be put back in the file's own
// way by exportChanges. A new file that is already in the project's style is left as it is.
func (t *target) restyle(reply, old *code) string {
	t.exports.modules = t.usesModules(reply)
	foreign := moduleSyntax().MatchString(reply.text)
	if t.exports.modules {
		foreign = commonSyntax().MatchString(reply.text)
	}
	if old.text == "" && !foreign {
		return reply.text
	}
	var changes []change
	for _, imported := range reply.Imports {
		statement := reply.at(imported.Span)
		if imported.Top && strings.HasPrefix(statement, "import") != t.exports.modules && !strings.Contains(statement, ").") {
			changes = append(changes, change{imported.Span.Start, imported.Span.End, scriptImport(imported, t.exports.modules)})
		}
	}
	for _, u := range reply.units() {
		changes = append(changes, t.takeExport(u)...)
	}
	return splice(reply.text, changes)
}

func (t *target) takeExport(u unit) []change {
	prefix := exportPrefix().FindString(u.source())
	rest := u.source()[len(prefix):]
	isDefault := strings.Contains(prefix, "default") && !strings.Contains(prefix, "=") || strings.HasSuffix(squeeze(prefix), "exports=")
	switch {
	case u.Kind == lang.Statement && strings.HasPrefix(u.source(), "if") && strings.Contains(u.source(), "typeof module") && t.exports.modules:
		return []change{u.in.deletion(u.Span)}
	case prefix == "" || u.Name == "default" || u.Name == "" && (len(u.Exports) == 0 || strings.Contains(u.in.text[u.Body.End:u.Span.End], "from")):
		return nil
	case u.Name == "":
		for _, b := range u.Exports {
			if b.Name == "default" && !b.Listed {
				if !isName(b.Text) {
					return nil
				}
				t.exports.main = b.Text
			} else if b.Listed {
				t.exports.named = append(t.exports.named, b)
			} else {
				t.exports.named = append(t.exports.named, alias(b.Text, b.Name, t.exports.modules))
			}
		}
		return []change{u.in.deletion(u.Span)}
	case isDefault:
		t.exports.main = u.Name
	default:
		for _, name := range u.names {
			t.exports.named = append(t.exports.named, lang.Binding{Name: name, Text: name})
		}
	}
	if strings.Contains(prefix, "=") && !strings.HasSuffix(namedCode().FindString(rest), " "+u.Name) {
		return []change{{u.Code, u.Code + len(prefix), "const " + u.Name + " = "}}
	}
	return []change{{start: u.Code, end: u.Code + len(prefix)}}
}

var plainName = lazy(`^[\w$]+$`)

func isName(text string) bool { return plainName().MatchString(text) }

func alias(local, name string, modules bool) lang.Binding {
	switch {
	case local == name:
		return lang.Binding{Name: name, Text: name}
	case modules:
		return lang.Binding{Name: name, Text: local + " as " + name}
	}
	return lang.Binding{Name: name, Text: name + ": " + local}
}

// keepExport exports source in the way that the declaration which it replaces was.
func keepExport(old unit, source string) string {
	prefix := exportPrefix().FindString(old.source())
	if prefix == "" || exportPrefix().MatchString(source) {
		return source
	}
	if squeeze(prefix) == "export" {
		return prefix + source
	}
	source = variableHead().ReplaceAllString(source, "")
	if strings.HasSuffix(old.source(), ";") && strings.HasSuffix(source, "}") {
		source += ";"
	}
	return prefix + source
}

// exportChanges exports, by name, what was planned and what the replies exported.
func (t *target) exportChanges(current *code) []change {
	if !t.isScript() || lang.IsTest(t.path) || t.text == t.original {
		return nil
	}
	units, modules := current.units(), t.usesModules(current)
	list := slices.IndexFunc(units, func(u unit) bool {
		return len(u.Exports) > 0 && u.Exports[0].Listed && strings.HasPrefix(u.source(), "export {") == modules &&
			!strings.Contains(current.text[u.Body.End:u.Span.End], "from")
	})
	var changes []change
	var rest []string
	for _, b := range t.missingExports(current, units) {
		own := slices.IndexFunc(units, func(u unit) bool {
			return u.Name == b.Text && len(u.names) == 1 && !exportPrefix().MatchString(u.source())
		})
		if list >= 0 && (own < 0 || !strings.HasPrefix(units[own].Signature, "interface") && !strings.HasPrefix(units[own].Signature, "type")) {
			changes = append(changes, addToList(units[list], b))
		} else if modules && own >= 0 && units[own].Kind != lang.Statement {
			for _, u := range units {
				if u.Name == b.Text {
					changes = append(changes, insertion(u.Code, "export "))
				}
			}
		} else {
			rest = append(rest, b.Text)
		}
	}
	if lines := t.exportLines(units, rest, modules); len(lines) > 0 {
		end := lineEnd(current.text, len(strings.TrimRight(current.text, " \t\r\n")))
		changes = append(changes, insertion(end, "\n\n"+strings.Join(lines, "\n")))
	}
	return changes
}

func addToList(list unit, b lang.Binding) change {
	if at := slices.IndexFunc(list.Exports, func(e lang.Binding) bool { return e.Name == b.Name }); at >= 0 {
		return change{list.Exports[at].Span.Start, list.Exports[at].Span.End, b.Text}
	}
	return list.in.appendItem(list.Exports[len(list.Exports)-1].Span, b.Text)
}

func (t *target) missingExports(current *code, units []unit) []lang.Binding {
	wanted := slices.Clone(t.exports.named)
	for _, u := range units {
		isPlanned := slices.ContainsFunc(t.grant.Planned, func(name string) bool { return name == u.Name || strings.HasPrefix(name, u.Name+".") })
		wasExported := slices.ContainsFunc(t.before().Decls, func(d lang.Decl) bool { return d.Name == u.Name && d.Exported })
		if isName(u.Name) && u.Name != "main" && isPlanned && !wasExported {
			wanted = append(wanted, lang.Binding{Name: u.Name, Text: u.Name})
		}
	}
	var missing []lang.Binding
	for _, b := range wanted {
		exported := slices.ContainsFunc(units, func(u unit) bool {
			prefix := squeeze(exportPrefix().FindString(u.source()))
			return slices.Contains(u.names, b.Name) && (prefix == "export" || strings.HasSuffix(prefix, "."+b.Name+"=") || u.Exported && strings.HasPrefix(u.source(), "@")) ||
				slices.ContainsFunc(u.Exports, func(e lang.Binding) bool {
					return e.Name == b.Name && (b.Text == b.Name || !e.Listed || squeeze(e.Text) == squeeze(b.Text))
				})
		})
		declared := b.Text != b.Name || slices.Contains(current.bound(), b.Name)
		if !exported && declared && !slices.ContainsFunc(missing, func(m lang.Binding) bool { return m.Name == b.Name }) {
			missing = append(missing, b)
		}
	}
	return missing
}

// exportLines are the statements for the exports that no existing statement can take.
func (t *target) exportLines(units []unit, entries []string, modules bool) []string {
	assigned := slices.ContainsFunc(units, func(u unit) bool { return strings.Contains(exportPrefix().FindString(u.source()), "=") })
	hasDefault := slices.ContainsFunc(units, func(u unit) bool { return strings.HasPrefix(u.source(), "export default") })
	var lines []string
	if main := t.exports.main; main != "" && slices.ContainsFunc(units, func(u unit) bool { return u.Name == main }) {
		if modules && !hasDefault {
			lines = append(lines, "export default "+main+";")
		} else if !modules && !assigned {
			lines, assigned = append(lines, "module.exports = "+main+";"), true
		}
	}
	list := "{ " + strings.Join(entries, ", ") + " }"
	switch {
	case len(entries) == 0:
	case modules:
		lines = append(lines, "export "+list+";")
	case !assigned:
		lines = append(lines, "module.exports = "+list+";")
	case !all(entries, isName):
		lines = append(lines, "Object.assign(module.exports, "+list+");")
	default:
		for _, name := range entries {
			lines = append(lines, "module.exports."+name+" = "+name+";")
		}
	}
	return lines
}

// unexports takes the names that go out of an export statement.
func unexports(u unit, goes func(name string) bool) []change {
	kept := slices.DeleteFunc(slices.Clone(u.Exports), func(b lang.Binding) bool { return goes(b.Text) })
	if len(kept) == len(u.Exports) {
		return nil
	}
	if len(kept) == 0 {
		return []change{u.in.deletion(u.Span)}
	}
	var changes []change
	for i, b := range u.Exports {
		if goes(b.Text) && b.Span.Start < kept[0].Span.Start {
			changes = append(changes, change{start: b.Span.Start, end: u.Exports[i+1].Span.Start})
		} else if goes(b.Text) {
			changes = append(changes, change{start: u.Exports[i-1].Span.End, end: b.Span.End})
		}
	}
	return changes
}
