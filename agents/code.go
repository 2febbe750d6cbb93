package agents

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"assay/agents/repomap"
	"assay/pipeline/lang"
	"assay/specs"
)

// Caps, in bytes, on what a prompt shows of a repository.
const (
	mostMap      = 4000
	mostRelated  = 4000
	mostGuidance = 8000
	mostCode     = 24000
)

// showFiles shows those of the files that exist, whole or in excerpt. Short
// files go first to the room, so that long ones get what they leave.
func showFiles(brief Brief, files, names []string, room int) string {
	sizes := map[string]int{}
	for _, file := range files {
		if !lang.IsSecret(file) {
			sizes[file] = len(brief.read(file))
		}
	}
	files = slices.DeleteFunc(distinct(files), func(file string) bool { return sizes[file] == 0 })
	bySize := slices.SortedStableFunc(slices.Values(files), func(a, b string) int { return cmp.Compare(sizes[a], sizes[b]) })
	shown := make([]string, len(files))
	for n, file := range bySize {
		text, whole := repomap.Excerpt(brief.Tree, file, names, max(room/(len(files)-n), 1))
		label := "FILE: " + file
		if !whole {
			label += " (excerpt; what is not shown stays as it is)"
		}
		shown[slices.Index(files, file)] = label + "\n" + fence(string(lang.LanguageOf(file)), text)
		room -= len(text)
	}
	return paragraphs(shown...)
}

// relatedPart shows the signatures and types elsewhere that work on the files needs.
func relatedPart(brief Brief, files []string) part {
	return part{needs: theSignatures, most: mostRelated, rank: 2, fill: func(room int) string {
		if room == 0 {
			return ""
		}
		return titled("Elsewhere in the project:", repomap.Related(brief.Tree, brief.Paths, files, terms(brief.Contract), room))
	}}
}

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

// goModule is the path by which a Go project's packages import each other.
func goModule(brief Brief) string {
	return modfile.ModulePath([]byte(brief.read("go.mod")))
}

// moduleLine says how the project's files import each other, where a new file cannot show it.
func moduleLine(brief Brief) string {
	return lang.ImportAdvice(brief.Tree, brief.Language, sources(brief.Plan.Files()))
}
