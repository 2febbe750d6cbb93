package rust

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/testgen"
	"assay/pipeline/lang/toolchain"
)

// testsSuffix ends the name of a file of tests that is a child of the module beside it.
const testsSuffix = "_tests"

// InsidePath is for what a test in tests/ cannot call: the code of a binary, and private items.
func (Rust) InsidePath(site testgen.Site, names []string, suffix string) string {
	if (writer{site}).reaches(names) {
		return ""
	}
	if dir := path.Dir(site.Target); spell.OneOf(dir, "src/bin", "examples") {
		// Cargo would take a file beside it for another program.
		return path.Join(dir, "tests", spell.Stem(site.Target)+suffix+testsSuffix+".rs")
	}
	return strings.TrimSuffix(site.Target, ".rs") + suffix + testsSuffix + ".rs"
}

// Anchor declares a file of tests in the module that it tests.
func (Rust) Anchor(tree fs.FS, file string) (source, text string) {
	stem, inside := strings.CutSuffix(file, testsSuffix+".rs")
	if !inside {
		return "", ""
	}
	relative := path.Base(file)
	if dir, own := strings.CutSuffix(path.Dir(file), "/tests"); own && spell.OneOf(path.Base(dir), "bin", "examples") {
		stem, relative = path.Join(dir, path.Base(stem)), "tests/"+relative
	}
	if !toolchain.Exists(tree, stem+".rs") {
		stem = strings.TrimSuffix(strings.TrimRight(stem, "0123456789"), "_")
	}
	return stem + ".rs", "\n#[cfg(test)]\n#[path = " + spell.Quote(relative) + "]\nmod " + moduleName(file) + ";\n"
}

func moduleName(file string) string { return strings.ReplaceAll(spell.Stem(file), "-", "_") }

// isInside reports whether the site's file is a child of the target.
func (w writer) isInside() bool {
	source, _ := Rust{}.Anchor(w.Tree, w.Path)
	return source == w.Target || source != "" && w.Code.Text == ""
}

// reaches reports whether a test outside the crate can call these names of the target.
func (w writer) reaches(names []string) bool {
	top, _, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(w.Target, "src/"), ".rs"), "/")
	ofBinary := spell.OneOf(top, "main", "bin") || w.Says("mod "+top+";", "src/main.rs") && !w.Says("mod "+top+";", "src/lib.rs")
	if ofBinary || !strings.HasPrefix(w.Target, "src/") || w.Target != "src/lib.rs" && !toolchain.Exists(w.Tree, "src/lib.rs") {
		return false
	}
	hidden := w.Target != "src/lib.rs" && w.module() == crate(w.Tree) && !w.Says(spell.Stem(w.Target)+"::*", "src/lib.rs")
	return !slices.ContainsFunc(names, func(name string) bool {
		name, _, _ = strings.Cut(name, "::")
		d, declared := w.Code.Declaration(name)
		return declared && !d.Exported || hidden && (name == top || !w.Says(name, "src/lib.rs"))
	})
}
