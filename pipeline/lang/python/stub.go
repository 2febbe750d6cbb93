package python

import (
	"strings"

	"assay/pipeline/lang/syntax"
)

func (Python) Stub(text string, functions []syntax.Decl, truth bool) (string, error) {
	word := "False"
	if truth {
		word = "True"
	}
	for _, d := range functions {
		text = beginWith("return "+syntax.GuessResult(d, text[d.Body.Start:d.Body.End]).Constant(word), text, d)
	}
	return text, nil
}

// beginWith makes a simple statement the first of a function.
func beginWith(statement, text string, function syntax.Decl) string {
	before, separator := text[:function.Body.Start], "; "
	if margin := before[strings.LastIndexByte(before, '\n')+1:]; strings.TrimSpace(margin) == "" {
		separator = "\n" + margin
	}
	return before + statement + separator + text[len(before):]
}
