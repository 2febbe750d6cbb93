package script

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

// scriptExtension is the extension for a test of target.
func scriptExtension(target string) string { return strings.TrimSuffix(path.Ext(target), "x") }

// load binds names, such as `x` or `{ x, y }`, to a module.
func (w writer) load(names, module string) string {
	if w.esm {
		return "import " + names + " from " + spell.Quote(module) + ";\n"
	}
	return "const " + names + " = require(" + spell.Quote(module) + ");\n"
}

// head has the file's imports, the runner's, and those of the names that it cannot reach.
func (w writer) head(names []string) string {
	text := w.Host.ImportLines()
	for _, imported := range w.Model.Imports {
		if w.Host.Text == "" && imported.Top && !strings.HasPrefix(imported.Path, ".") && strings.HasPrefix(w.Model.Cut(imported.Span), "import") == w.esm {
			text += w.Model.Cut(imported.Span) + "\n"
		}
	}
	if _, bound := w.Model.Binding("assert"); !bound && strings.HasPrefix(w.assertions().same, "assert.") {
		text += w.load("assert", "node:assert/strict")
	}
	if len(w.Model.Tests) == 0 {
		if binding, ok := map[string]string{vitest: "{ expect, test }", bunTest: "{ expect, test }", nodeTest: "test", ava: "test", tape: "test", tap: "{ test }"}[w.framework]; ok {
			text += w.load(binding, w.framework)
		}
	}
	var listed []string
	for _, name := range names {
		switch _, reached := w.reach(name); {
		case reached:
		case w.isDefault(name):
			text += w.load(name, w.specifier())
		default:
			listed = append(listed, name)
		}
	}
	if len(listed) > 0 {
		text += w.load("{ "+strings.Join(listed, ", ")+" }", w.specifier())
	}
	return text
}

// reach spells a name of the code under test as the site's file does, if that has a way.
func (w writer) reach(name string) (string, bool) {
	if _, bound := w.Host.Binding(name); bound {
		return name, true
	}
	if called, ok := w.Host.Qualified(name, w.isOwn); ok {
		return called, true
	}
	for _, imported := range w.Host.Imports {
		for _, b := range imported.Bindings {
			namespace := strings.HasPrefix(b.Text, "*")
			switch {
			case !imported.Top || b.Listed || !w.isTarget(imported):
			case w.isDefault(name) && !namespace:
				return b.Name, true
			case !w.isDefault(name) && (namespace || !w.esm):
				return b.Name + "." + name, true
			}
		}
	}
	return name, false
}

// isOwn reports whether an import is of the project's code, and not of a package or a test's helper.
func (w writer) isOwn(imported syntax.Import) bool {
	if !strings.HasPrefix(imported.Path, ".") {
		return spell.HasPrefix(imported.Path, "@/", "~/", "#", "src/") || w.Says(`"name": `+spell.Quote(imported.Path), "package.json")
	}
	return w.isTarget(imported) || !spell.Under(path.Join(path.Dir(w.Path), imported.Path), "test", "tests", "spec", "__tests__", "__mocks__")
}

func (w writer) isTarget(imported syntax.Import) bool {
	return Script{}.Imports(nil, w.Path, imported, Script{}.Module(w.Target))
}

// specifier is the target's path as the test file must write it.
func (w writer) specifier() string {
	if i := slices.IndexFunc(w.Host.Imports, w.isTarget); i >= 0 {
		return w.Host.Imports[i].Path
	}
	file, _ := filepath.Rel(path.Dir(w.Path), w.Target)
	if !strings.HasPrefix(file, "../") {
		file = "./" + file
	}
	extension := path.Ext(file)
	if !strings.Contains(extension, "ts") {
		return file
	}
	config, stem := strings.ToLower(toolchain.ReadText(w.Tree, "tsconfig.json")), strings.TrimSuffix(file, extension)
	switch {
	case config == "" && w.framework != jest, strings.Contains(config, "importingtsextensions"), strings.Contains(config, "rewriterelativeimport"):
		return file
	case strings.Contains(config, `"nodenext"`) || strings.Contains(config, `"node16"`):
		if w.framework != jest || w.Says(`"module"`, "package.json") {
			return stem + strings.Replace(scriptExtension(w.Target), "ts", "js", 1)
		}
	}
	return stem
}

var namelessDefault = regexp.MustCompile(`(?m)^(export default|module\.exports =) (async )?(function ?)?\(`)

// isDefault reports whether name is all that the target exports by default.
func (w writer) isDefault(name string) bool {
	return regexp.MustCompile(`(?m)^(export default|module\.exports =) (async )?(function |class )?`+regexp.QuoteMeta(name)+`\b`).MatchString(w.Code.Text) ||
		namelessDefault.MatchString(w.Code.Text) && !slices.ContainsFunc(w.Code.Decls, func(d syntax.Decl) bool { return d.Is(name) }) &&
			!slices.ContainsFunc(w.Project.Expected, func(s specs.Signature) bool { return s.Name == name && strings.HasPrefix(s.Text, "export f") })
}
