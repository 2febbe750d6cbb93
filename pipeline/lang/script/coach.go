package script

import (
	"io/fs"
	"strings"

	"assay/pipeline/lang/syntax"
)

// coach guides a model under 1B.
type coach struct{}

func (Script) Coach() syntax.Coach { return coach{} }

func (coach) Leads(_, _, first string) []string {
	return []string{"", "\n  for", "\n  return " + first + ".", "\n  let result =", "\n  for"}
}

func (coach) Scene(_, _ string) string { return "" }

// Complete exports a new function.
func (coach) Complete(tree fs.FS, w syntax.Written) string {
	switch {
	case w.Exists || strings.Contains(w.Code, "export"):
		return w.Code
	case IsESM(tree, w.File):
		return w.Code + "\nexport { " + w.Name + " };\n"
	}
	return w.Code + "\nmodule.exports." + w.Name + " = " + w.Name + ";\n"
}
