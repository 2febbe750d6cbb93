package toolchain

import (
	"slices"
	"strings"

	"assay/specs"
)

// Expecting tells Examples of functions that are yet to be written, so that it
// can write a plain comparison where it would otherwise need a general helper.
func (p Project) Expecting(signatures []specs.Signature) Project {
	p.expected = signatures
	return p
}

// foreseen lists the first lines of the functions expected in a file, each begun by keyword.
func (p Project) foreseen(target, keyword string) []string {
	var lines []string
	for _, s := range p.expected {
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
