package python

import (
	"strings"

	"assay/pipeline/lang/syntax"
)

func (Python) Stub(text string, functions []syntax.Decl, truth bool) (string, error) {
	for _, d := range functions {
		at := d.Body.Start
		text = text[:at] + pythonStub(text[:at], syntax.GuessResult(d, text[at:d.Body.End]), truth) + text[at:]
	}
	return text, nil
}

// pythonStub is the statement that goes after before, which ends where a body begins.
func pythonStub(before string, result syntax.Shape, truth bool) string {
	word := "False"
	if truth {
		word = "True"
	}
	separator := "; "
	if margin := before[strings.LastIndexByte(before, '\n')+1:]; strings.TrimSpace(margin) == "" {
		separator = "\n" + margin
	}
	return "return " + result.Constant(word) + separator
}
