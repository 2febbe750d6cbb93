package script

import (
	"fmt"
	"strings"

	"assay/pipeline/lang/syntax"
)

func (Script) Probe(text string, function syntax.Decl) string {
	if text[function.Body.Start] != '{' || len(function.Params) == 0 {
		return text
	}
	var shown []string
	for _, name := range function.Params {
		shown = append(shown, fmt.Sprintf(`"%[1]s = " + String(typeof %[1]s === "function" ? "a function" : JSON.stringify(%[1]s)).slice(0, %d)`, name, syntax.ProbeWidth))
	}
	body := function.Body.Start + 1
	statement := fmt.Sprintf("try { console.error(%q + %q + %s); } catch (_) {}", syntax.ProbeMark[0], syntax.ProbeMark[1], strings.Join(shown, ` + " ;; " + `))
	return text[:body] + statement + text[body:]
}
