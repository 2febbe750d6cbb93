package python

import (
	"io/fs"
	"regexp"
	"strings"

	"assay/pipeline/lang/syntax"
)

// coach guides a model under 1B.
type coach struct{}

func (Python) Coach() syntax.Coach { return coach{} }

func (coach) Leads(_, _, first string) []string {
	return []string{"", "\n    if " + first, "\n    return " + first + ".", "\n    return", "\n    result ="}
}

func (coach) Scene(_, _ string) string { return "" }

// Complete imports the modules that a tiny model uses and never imports.
func (coach) Complete(_ fs.FS, w syntax.Written) string {
	common := regexp.MustCompile(`[^\w.](math|re|string|itertools|functools|collections|json|datetime|operator)\.\w`)
	for _, found := range common.FindAllStringSubmatch(w.Code, -1) {
		if line := "import " + found[1] + "\n"; !strings.Contains(w.Code, line) && !strings.Contains(w.Signature, found[1]) {
			w.Code = line + "\n\n" + w.Code
		}
	}
	return w.Code
}
