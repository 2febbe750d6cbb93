package testgen

import (
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
	"assay/specs"
)

// ExampleWriter builds one file of example tests.
type ExampleWriter interface {
	// Add writes the test of one criterion, and returns its name.
	Add(criterion specs.Criterion) (string, error)
	Text() (string, error)
}

// Caption is the criterion's ID and its own words, without the code that the
// test shows anyway.
func Caption(criterion specs.Criterion) string {
	words := criterion.Text
	if len(criterion.Examples) > 0 {
		if before, _, found := strings.Cut(words, "`"+criterion.Examples[0].Call); found && strings.HasSuffix(before, ": ") {
			words = strings.TrimSuffix(before, ": ")
		}
	}
	return spell.OneLine(criterion.ID + ": " + strings.ReplaceAll(words, "`", ""))
}

// ErrorText is the message that a Raises stands for when it is no name.
func ErrorText(raises string) string { return strings.Trim(raises, `"'`) }

func Indent(lines []string, prefix string) string {
	var text strings.Builder
	for _, line := range lines {
		if line != "" {
			text.WriteString(prefix + line)
		}
		text.WriteString("\n")
	}
	return text.String()
}

// Foreseen lists the first lines of the functions expected in a file, each begun by keyword.
func Foreseen(p toolchain.Project, target, keyword string) []string {
	var lines []string
	for _, s := range p.Expected {
		line := strings.TrimRight(s.Text, ":{; \n")
		if strings.HasPrefix(line, s.Name+"(") {
			line = keyword + " " + line
		}
		if (s.File == target || s.File == "") && strings.Contains(line, s.Name+"(") && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}
