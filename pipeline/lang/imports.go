package lang

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"assay/pipeline/lang/syntax"
	"assay/pipeline/lang/toolchain"
)

// importSupport keeps a file's imports.
type importSupport interface {
	// AddImport is host's text with one more import, which was read in fragment.
	AddImport(host, fragment *syntax.Source, imported Import) string
	// ImportAdvice is the sentence that the function of that name gives.
	ImportAdvice(tree fs.FS, files []string) string
}

// fileImporter is a language whose imports name files, and are not checked until they run.
type fileImporter interface {
	// Module is the path by which a file is imported.
	Module(file string) string
	// Imports reports whether an import in file, of a project with those paths, means the module.
	Imports(paths []string, file string, imported Import, module string) bool
}

// tidier is a language whose files have one accepted form.
type tidier interface {
	Tidy(tree fs.FS, path, before, after string) string
}

// Tidy finishes an edit that turned before into after. A Go file gains the
// imports that it needs and loses those that it does not, and is formatted if it
// was formatted or is new. Any other file, and one that does not parse, is left as it is.
func Tidy(tree fs.FS, path, before, after string) string {
	language, _ := Of(path)
	if t, ok := language.(tidier); ok {
		return inLF(after, func(text string) string { return t.Tidy(tree, path, toLF(before), text) })
	}
	return after
}

// MergeImports adds to host the top-level imports of fragment that it lacks, in
// host's place and style. A name that host already imports or declares keeps its
// meaning. The error is that of a text which does not parse.
func MergeImports(path, host, fragment string) (string, error) {
	from, err := outline(path, toLF(fragment), true)
	if opening := TraitsOf(path).Opening; err != nil && opening != "" {
		from, err = outline(path, opening+toLF(fragment), true)
	}
	if err != nil {
		return host, err
	}
	language, _ := Of(path)
	merged := inLF(host, func(text string) string {
		for _, imported := range from.File.Imports {
			var into *syntax.Source
			if into, err = outline(path, text, true); err != nil {
				break
			}
			if lacking, some := into.File.Lacks(imported); some {
				text = language.AddImport(into, from, lacking)
			}
		}
		return text
	})
	return merged, err
}

// ImportAdvice says how the files of a project in that language import each
// other, where a new file cannot show it. files are those about to be changed.
func ImportAdvice(tree fs.FS, language string, files []string) string {
	support, found := Named(language)
	if !found {
		return ""
	}
	s := toolchain.Survey{Tree: tree, Paths: files}
	manifests := TraitsNamed(string(support.Traits().Family)).Manifests
	for dir := path.Dir(cmp.Or(files...)); dir != path.Dir(dir); dir = path.Dir(dir) {
		if inner := s.Sub(dir); inner.Has(manifests...) {
			return support.ImportAdvice(inner.Tree, inner.Paths)
		}
	}
	return support.ImportAdvice(tree, files)
}

// ModuleOf is the path by which a file is imported.
func ModuleOf(file string) string {
	language, _ := Of(file)
	if importer, ok := language.(fileImporter); ok {
		return importer.Module(file)
	}
	if language != nil {
		return strings.TrimSuffix(file, path.Ext(file))
	}
	return file
}

// ImportLine is the line on which file, with that text, imports target, or 0. paths are the
// project's files; without them, every file is taken for a script.
func ImportLine(paths []string, file, text, target string) int {
	language, _ := Of(file)
	importer, ok := language.(fileImporter)
	// Data, such as a JSON file, may be imported too.
	if other := TraitsOf(target).Family; !ok || other != "" && other != language.Traits().Family {
		return 0
	}
	if outline, err := Parse(file, []byte(text)); err == nil {
		for _, imported := range outline.Imports {
			if importer.Imports(paths, file, imported, ModuleOf(target)) {
				return imported.Span.Line
			}
		}
	}
	return 0
}

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// inLF lets rewrite see line feeds in a text whose lines all end in CRLF.
func inLF(text string, rewrite func(string) string) string {
	if n := strings.Count(text, "\r\n"); n == 0 || n != strings.Count(text, "\n") {
		return rewrite(text)
	}
	return strings.ReplaceAll(rewrite(toLF(text)), "\n", "\r\n")
}
