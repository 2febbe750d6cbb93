package reply

import (
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// Outline parses code from a reply. Go that lacks a package clause is given
// one, so the spans refer to the source that is returned.
func Outline(file, code string) (*lang.File, string, error) {
	if lang.LanguageOf(file) == lang.Go && !strings.Contains("\n"+code, "\npackage ") {
		code = "package p; " + code
	}
	outline, err := lang.Parse(file, []byte(code))
	return outline, code, err
}

// RenameIn changes a name wherever code uses it, but not in strings or as a member.
func RenameIn(file, code, from, to string) string {
	outline, source, err := Outline(file, code)
	if err != nil {
		return code
	}
	shift := len(source) - len(code)
	for _, name := range slices.Backward(outline.Names) {
		if start := name.Span.Start - shift; name.Text == from && start >= 0 && !strings.HasSuffix(code[:start], ".") {
			code = code[:start] + to + code[name.Span.End-shift:]
		}
	}
	return code
}
