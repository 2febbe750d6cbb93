package agents

import (
	"regexp"
	"slices"
	"strings"

	"assay/agents/edit"
)

// cutPoints match a line up to where the model is to finish it: after the start of its value or
// condition, after its last comma, and at the end of its condition.
var cutPoints = []*regexp.Regexp{
	regexp.MustCompile(`^(\s*(?:\} )?(?:(?:else )?if|elif|while|return|&&|\|\|)|[^(]*? :?=) \S`),
	regexp.MustCompile(`^(.*\(.*,) \S`),
	regexp.MustCompile(`^(\s*(?:\} )?(?:(?:else )?if|elif|while) .*?)(?:\)? \{|:)\n`),
}

// gap is the end of a line, from a byte on.
type gap struct{ at, from int }

// gaps lists the ends of lines that may be written again, the likeliest line's first.
func (e excerpt) gaps() (gaps []gap) {
	for _, at := range e.likeliest() {
		for _, cut := range cutPoints {
			if found := cut.FindStringSubmatchIndex(e.lines[at].text); found != nil && e.lines[at].isSuspect && !slices.Contains(gaps, gap{at, found[3]}) {
				gaps = append(gaps, gap{at, found[3]})
			}
		}
	}
	return gaps
}

// finish hides the end of one line, and has it written again. A model that is shown the line only copies it.
func (s *sampler) finish(nth int) edit.Edit {
	gaps := s.code.gaps()
	hidden := gaps[nth%len(gaps)]
	if first := gaps[0]; s.code.lines[first.at].crashed && nth%2 == 1 {
		hidden = first
	}
	line := s.code.lines[hidden.at]
	s.quoteAbove(hidden.at)
	text := s.line(line.text[:hidden.from])
	if strings.HasSuffix(line.text, ",\n") && !strings.HasSuffix(text, ",\n") {
		text = strings.TrimRight(text, ";\n") + ",\n"
	}
	return edit.Edit{Kind: edit.Replace, Line: line.number, Old: line.text, Text: text}
}
