package lang

import (
	"io/fs"
	"strings"

	"assay/pipeline/lang/syntax"
)

// importSupport keeps a file's imports.
type importSupport interface {
	// AddImport is host's text with one more import, which was read in fragment.
	AddImport(host, fragment *syntax.Source, imported Import) string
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

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// inLF lets rewrite see line feeds in a text whose lines all end in CRLF.
func inLF(text string, rewrite func(string) string) string {
	if n := strings.Count(text, "\r\n"); n == 0 || n != strings.Count(text, "\n") {
		return rewrite(text)
	}
	return strings.ReplaceAll(rewrite(toLF(text)), "\n", "\r\n")
}
