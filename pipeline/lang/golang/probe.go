package golang

import (
	"fmt"
	"regexp"
	"strings"

	"assay/pipeline/lang/syntax"
)

var receiverName = regexp.MustCompile(`^func \(([\pL]\w*) `)

const probeHelper = `
func assayShow(v interface{}) string {
	if b, ok := v.([]byte); ok {
		return assayfmt.Sprintf("[]byte(%%.%[1]dq)", b)
	}
	return assayfmt.Sprintf("%%.%[1]ds", assayfmt.Sprintf("%%#v", v))
}
`

func (Go) Probe(text string, function syntax.Decl) string {
	g, err := readGo(syntax.NewSource(text, Name))
	if receiver := receiverName.FindStringSubmatch(function.Signature); receiver != nil {
		function.Params = append(receiver[1:], function.Params...)
	}
	if err != nil || len(function.Params) == 0 {
		return text
	}
	var shown []string
	for _, name := range function.Params {
		shown = append(shown, fmt.Sprintf(`"%[1]s = " + assayShow(%[1]s)`, name))
	}
	clause, body := g.offset(g.tree.Name.End()), function.Body.Start+1
	statement := fmt.Sprintf("println(%q + %q + %s);", syntax.ProbeMark[0], syntax.ProbeMark[1], strings.Join(shown, ` + " ;; " + `))
	return text[:clause] + `; import assayfmt "fmt"` + text[clause:body] + statement + text[body:] + fmt.Sprintf(probeHelper, syntax.ProbeWidth)
}
