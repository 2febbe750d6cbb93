package tiny

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/specs"
)

// Attempt words the task of writing one function, and begins the reply, in another way for each candidate.
func Attempt(s specs.Signature, gist string, examples []string, candidate int) (task string, begin Continuation) {
	first, language := opening(s), lang.LanguageOf(s.File)
	ways := leads(language, first, s.Name)
	begin = Continuation{File: s.File, First: first, Lead: ways[candidate%len(ways)]}
	switch {
	case candidate%3 != 2:
		gist += someOf(examples, candidate)
	case language == lang.Go:
		begin.Above = "package main\n\n// " + s.Name + ": " + gist + "\n"
	}
	return gist, begin
}

// someOf gives two examples, a different pair for each candidate.
func someOf(examples []string, candidate int) string {
	const longest = 120
	examples = slices.DeleteFunc(slices.Clone(examples), func(text string) bool { return len(text) > longest })
	if len(examples) == 0 {
		return ""
	}
	pair := slices.Compact([]string{examples[candidate%len(examples)], examples[(candidate+1)%len(examples)]})
	return " For example, " + strings.Join(pair, " and ") + "."
}

// opening is a function's first line, as far as it is known.
func opening(s specs.Signature) string {
	text := strings.TrimRight(s.Text, ":{; \n")
	traits := lang.TraitsOf(s.File)
	keyword, brace := traits.Function+" ", " {"
	if traits.Indented {
		brace = ":"
	}
	switch {
	case !strings.Contains(text, "("):
		return keyword + s.Name + "("
	case strings.HasPrefix(text, s.Name):
		return keyword + text + brace
	}
	return text + brace
}

// commonModules are those that a tiny model uses in Python and never imports.
var commonModules = regexp.MustCompile(`[^\w.](math|re|string|itertools|functools|collections|json|datetime|operator)\.\w`)

// Completed adds to a function what a tiny model leaves out: its imports, or its export.
func Completed(tree fs.FS, s specs.Signature, exists bool, code string) string {
	switch language := lang.LanguageOf(s.File); {
	case language == lang.Python:
		for _, found := range commonModules.FindAllStringSubmatch(code, -1) {
			if line := "import " + found[1] + "\n"; !strings.Contains(code, line) && !strings.Contains(s.Text, found[1]) {
				code = line + "\n\n" + code
			}
		}
	case lang.TraitsOf(s.File).Family != lang.JavaScript || exists || strings.Contains(code, "export"):
	case lang.IsESM(tree, s.File):
		code += "\nexport { " + s.Name + " };\n"
	default:
		code += "\nmodule.exports." + s.Name + " = " + s.Name + ";\n"
	}
	return code
}
