package toolchain

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"assay/specs"
	"assay/worktree/patch"
	"assay/worktree/syntax"
)

// helpers holds the functions that an example file includes when it needs them.
//
//go:embed helpers
var helpers embed.FS

func helper(name string) string { return readText(helpers, "helpers/"+name+".txt") }

// exampleWriter builds one file of example tests.
type exampleWriter interface {
	// add writes the test of one criterion, and returns its name.
	add(criterion specs.Criterion) (string, error)
	text() (string, error)
}

// Examples turns the criteria's examples into one test each, in a new file that
// tests target. The path and the names do not depend on which criteria are
// given. An example that is no single expression is an error naming its criterion.
func (p Project) Examples(tree fs.FS, target string, criteria []specs.Criterion) (patch.File, []TestRef, error) {
	if !p.speaks(target) || !fs.ValidPath(target) {
		return patch.File{}, nil, fmt.Errorf("turn examples into tests: %q is not Go, Python, JavaScript or TypeScript code of this project; name the file in the spec, or give each criterion a check: command", target)
	}
	file := p.newTestFile(tree, target, "examples")
	var writer exampleWriter
	switch p.Language {
	case golang:
		writer = newGoExamples(file, p.foreseen(target, "func"))
	case python:
		writer = newPythonExamples(p, file)
	default:
		writer = newScriptExamples(p, file)
	}
	var refs []TestRef
	for _, criterion := range criteria {
		if len(criterion.Examples) == 0 {
			return patch.File{}, nil, fmt.Errorf("turn %s into a test: it has no example; add one to the spec", criterion.ID)
		}
		name, err := writer.add(criterion)
		if err != nil {
			return patch.File{}, nil, fmt.Errorf("turn %s into a test: %w; write the example as %s code in the spec", criterion.ID, err, p.Language)
		}
		refs = append(refs, TestRef{File: file.path, Name: name})
	}
	text, err := writer.text()
	if err == nil {
		_, err = syntax.Parse(file.path, []byte(text))
	}
	if err != nil {
		return patch.File{}, nil, fmt.Errorf("turn examples into tests: %w; write them as %s code in the spec", err, p.Language)
	}
	return patch.File{Path: file.path, Text: text}, refs, nil
}

// speaks reports whether the project's runner can test the file.
func (p Project) speaks(file string) bool {
	language := string(syntax.LanguageOf(file))
	return language != "" && family(language) == family(p.Language)
}

// caption is the criterion's ID and its own words, without the code that the
// test shows anyway.
func caption(criterion specs.Criterion) string {
	words := criterion.Text
	if len(criterion.Examples) > 0 {
		if before, _, found := strings.Cut(words, "`"+criterion.Examples[0].Call); found && strings.HasSuffix(before, ": ") {
			words = strings.TrimSuffix(before, ": ")
		}
	}
	return oneLine(criterion.ID + ": " + strings.ReplaceAll(words, "`", ""))
}

// errorText is the message that a Raises stands for when it is no name.
func errorText(raises string) string { return strings.Trim(raises, `"'`) }

func indent(lines []string, prefix string) string {
	var text strings.Builder
	for _, line := range lines {
		if line != "" {
			text.WriteString(prefix + line)
		}
		text.WriteString("\n")
	}
	return text.String()
}
