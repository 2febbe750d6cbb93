package script

import (
	"fmt"
	"strconv"
	"strings"

	"assay/pipeline/lang/syntax"
)

func (l Script) Stub(text string, functions []syntax.Decl, truth bool) (string, error) {
	for _, d := range functions {
		body := text[d.Body.Start:d.Body.End]
		text = text[:d.Body.Start] + stubBody(body, syntax.GuessResult(d, body), truth, l.typed()) + text[d.Body.End:]
	}
	return text, nil
}

func stubBody(body string, result syntax.Shape, truth, typed bool) string {
	value := result.Constant(strconv.FormatBool(truth))
	if typed {
		value += " as any"
	}
	if !strings.HasPrefix(body, "{") {
		return "(" + value + ")"
	}
	// A condition that a type checker cannot fold keeps the old body reachable for it.
	return fmt.Sprintf("{ if (Boolean(1)) return %s;%s", value, body[1:])
}
