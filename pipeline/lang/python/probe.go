package python

import (
	"fmt"

	"assay/pipeline/lang/syntax"
)

func (Python) Probe(text string, function syntax.Decl) string {
	statement := fmt.Sprintf(`print(%q + %q + " ;; ".join("%%s = %%.%dr" %% pair for pair in locals().items()))`, syntax.ProbeMark[0], syntax.ProbeMark[1], syntax.ProbeWidth)
	return beginWith(statement, text, function)
}
