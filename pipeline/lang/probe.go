package lang

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/syntax"
)

// probed is a language whose functions can be made to print their arguments.
type probed interface {
	// Probe has each call print one line: the two halves of syntax.ProbeMark, then "name = value" for each argument, parted by " ;; ".
	Probe(text string, function Decl) string
}

// Probe gives a file in which the function that ends at a line prints its arguments,
// for a throwaway run whose output ProbedCalls reads. It is false where that cannot be done.
func Probe(path, text string, endLine int) (string, bool) {
	language, _ := Of(path)
	prober, can := language.(probed)
	file, err := Parse(path, []byte(text))
	if !can || err != nil {
		return "", false
	}
	for _, d := range file.Decls {
		if (d.Kind == Function || d.Kind == Method) && d.Span.EndLine == endLine && d.Body.End > 0 {
			d.Params = slices.DeleteFunc(d.Params, func(name string) bool { return name == "_" || !spell.IsIdentifier(name) })
			with := prober.Probe(text, d)
			return with, with != text
		}
	}
	return "", false
}

// ProbedCalls lists the arguments of each call that an output shows, in order. One that is too long to be shown whole is left out.
func ProbedCalls(output string) (calls []string) {
	for line := range strings.Lines(ansi.Strip(output)) {
		_, printed, _ := strings.Cut(line, syntax.ProbeMark[0]+syntax.ProbeMark[1])
		arguments := slices.DeleteFunc(strings.Split(strings.TrimSpace(printed), " ;; "), func(pair string) bool { return pair == "" || len(pair) >= syntax.ProbeWidth })
		if len(arguments) > 0 {
			calls = append(calls, strings.Join(arguments, ", "))
		}
	}
	return calls
}
