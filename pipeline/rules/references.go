package rules

import (
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/spell"
)

func staleReference(a *audit) {
	for _, f := range a.files {
		gone := f.oldName()
		if !f.Deleted && f.From == "" || f.vendored || slices.Contains(a.Paths, gone) {
			continue
		}
		replaced := slices.ContainsFunc(a.Paths, func(name string) bool { return lang.ModuleOf(name) == lang.ModuleOf(gone) })
		for name := range a.search(path.Base(lang.ModuleOf(gone)), func(name string) bool { return !strings.EqualFold(spell.Stem(name), "changelog") }) {
			text := a.read(name)
			// A renamed file never imported itself: its old name there means another module.
			if line := lang.ImportLine(a.Paths, name, text, gone); line > 0 && !replaced && name != f.Name {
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
	if at > 0 && identifier.Matches(text[at-1:at]) || !strings.ContainsAny(name, "./") {
		return -1
	}
	return at
}

// orphanFile leaves out the files of a package, which need no import.
func orphanFile(a *audit, f *file) {
	module := path.Base(lang.ModuleOf(f.Name))
	expected := a.spec.mentions(module) || f.signs.EntryName.Matches(f.base()) || f.signs.EntryPoint.Matches(f.now.text) || strings.HasPrefix(f.now.text, "#!")
	if !a.complete() || f.before.exists || f.traits().FolderIsPackage || expected {
		return
	}
	if !a.anywhere(module, func(name string) bool { return name != f.Name && !lang.IsDoc(name) }) {
		a.report(f.Name, 0, "Nothing refers to this new file; use it, or remove it")
	}
}
