package agents

import (
	"cmp"
	"slices"
	"strings"

	"assay/pipeline/lang"
	"assay/specs"
)

// declarations outlines a file of the tree. One that does not parse has none.
func declarations(brief Brief, file string) []lang.Decl {
	outline, err := lang.Parse(file, []byte(brief.read(file)))
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(outline.Decls, func(d lang.Decl) bool { return d.Kind == lang.Statement })
}

func declared(brief Brief, file, name string) (lang.Decl, bool) {
	for _, decl := range declarations(brief, file) {
		if decl.Name == name {
			return decl, true
		}
	}
	return lang.Decl{}, false
}

func signatureLines(signatures []specs.Signature) []string {
	return distinct(each(signatures, func(s specs.Signature) string {
		return strings.TrimPrefix(s.File+": "+cmp.Or(s.Text, s.Name), ": ")
	}))
}

func planSignatures(plan specs.Plan) []specs.Signature {
	return slices.Concat(each(plan.Steps, func(s specs.Step) []specs.Signature { return s.Signatures })...)
}

func sources(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !lang.IsSource(file) })
}

// projectLine names the language and test framework.
func projectLine(brief Brief) string {
	if brief.Language == "" {
		return ""
	}
	line := "Language: " + brief.Language
	if brief.Framework != "" {
		line += ". Tests: " + brief.Framework
	}
	return line + "."
}

// moduleLine says how the project's files import each other, where a new file cannot show it.
func moduleLine(brief Brief) string {
	return lang.ImportAdvice(brief.Tree, brief.Language, sources(brief.Plan.Files()))
}
