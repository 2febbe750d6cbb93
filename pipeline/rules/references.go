package rules

import (
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// moduleOf is the path by which a Python or JavaScript file is imported.
func moduleOf(name string) string {
	if lang.LanguageOf(name) != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	if oneOf(path.Base(name), "index", "__init__") {
		return path.Dir(name)
	}
	return name
}

// importLine returns the line on which the file name imports the file target, or 0.
// With asScript, Python also finds the neighbours of name without their package.
func importLine(name, text, target string, asScript bool) int {
	outline, err := lang.Parse(name, []byte(text))
	if err != nil || (outline.Language == lang.Python) != (lang.LanguageOf(target) == lang.Python) {
		return 0
	}
	module := moduleOf(target)
	for _, imported := range outline.Imports {
		if outline.Language == lang.Python && importsPython(name, imported, module, asScript) ||
			outline.Language != lang.Python && strings.HasPrefix(imported.Path, ".") && moduleOf(path.Join(path.Dir(name), imported.Path)) == module {
			return imported.Span.Line
		}
	}
	return 0
}

func importsPython(name string, imported lang.Import, module string, asScript bool) bool {
	dotted := strings.TrimLeft(imported.Path, ".")
	roots := []string{".", "src"}
	if asScript {
		roots = append(roots, path.Dir(name))
	}
	if dots := len(imported.Path) - len(dotted); dots > 0 {
		roots = []string{path.Join(name, strings.Repeat("../", dots))}
	}
	return slices.ContainsFunc(roots, func(root string) bool {
		from := path.Join(root, strings.ReplaceAll(dotted, ".", "/"))
		return from == module || from == path.Dir(module) && slices.Contains(imported.Names, path.Base(module))
	})
}

func staleReference(a *audit) {
	for _, f := range a.files {
		gone := f.oldName()
		if !f.Deleted && f.From == "" || f.vendored || slices.Contains(a.Paths, gone) {
			continue
		}
		replaced := slices.ContainsFunc(a.Paths, func(name string) bool { return moduleOf(name) == moduleOf(gone) })
		for name := range a.search(path.Base(moduleOf(gone)), func(name string) bool { return !strings.EqualFold(stem(name), "changelog") }) {
			text := a.read(name)
			asScript := !slices.Contains(a.Paths, path.Join(path.Dir(name), "__init__.py"))
			// A renamed file never imported itself: its old name there means another module.
			if line := importLine(name, text, gone, asScript); line > 0 && !replaced && name != f.Name {
				a.suspect(!a.Partial, name, line, "This imports %s, which is gone; update the import", gone)
			} else if at := wholePath(text, gone); at >= 0 && !a.spec.isSource(name) {
				a.suspect(false, name, 1+strings.Count(text[:at], "\n"), "This names %s, which is gone; update it", gone)
			}
		}
	}
}

// wholePath finds name where it is not the end of a longer name.
func wholePath(text, name string) int {
	at := strings.Index(text, name)
	if at > 0 && identifier.matches(text[at-1:at]) || !strings.ContainsAny(name, "./") {
		return -1
	}
	return at
}

var entryPoint = newPattern(`^#!|__main__|require\.main|process\.argv|import\.meta`)

// orphanFile leaves out Go, where a package's files need no import.
func orphanFile(a *audit, f *file) {
	module := path.Base(moduleOf(f.Name))
	expected := a.spec.mentions(module) || oneOf(stem(f.Name), "main", "index", "__init__", "__main__", "setup") || strings.Contains(f.base(), ".config.")
	if !a.complete() || f.before.exists || f.language() == lang.Go || expected || entryPoint.matches(f.now.text) {
		return
	}
	if !a.anywhere(module, func(name string) bool { return name != f.Name && !lang.IsDoc(name) }) {
		a.report(f.Name, 0, "Nothing refers to this new file; use it, or remove it")
	}
}
