package script

import (
	"io/fs"
	"strings"

	"assay/pipeline/lang/syntax"
)

func (Script) Leads(_, _, first string) []string {
	return []string{"", "\n  for", "\n  return " + first + ".", "\n  let result =", "\n  for"}
}

func (Script) Scene(_, _ string) string { return "" }

// Complete exports a new function.
func (Script) Complete(tree fs.FS, w syntax.Written) string {
	switch {
	case w.Exists || strings.Contains(w.Code, "export"):
		return w.Code
	case IsESM(tree, w.File):
		return w.Code + "\nexport { " + w.Name + " };\n"
	}
	return w.Code + "\nmodule.exports." + w.Name + " = " + w.Name + ";\n"
}
