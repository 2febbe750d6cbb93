package agents

import (
	"slices"
	"strings"

	"assay/agents/edit"
)

// mostSeams is at how many points inside a function a guard is tried.
const mostSeams = 8

// guardEntry has a guard put before a function's first statement, or an entry put into a table.
func (s *sampler) guardEntry(int) edit.Edit {
	if s.code.isTable {
		// The entries above are all that shows what one looks like.
		const shown = 5
		lines := s.code.likeliest()
		at := lines[max(slices.IndexFunc(lines, func(at int) bool { return at >= shown }), 0)]
		// It is begun as its neighbour is, which keeps it from being a comment.
		neighbour := s.code.lines[at].text
		return s.insert(at, func(string) string {
			return s.line(neighbour[:len(neighbour)-len(strings.TrimLeft(neighbour, " \t\"'{(["))])
		})
	}
	return s.insert(s.code.body, s.guard)
}

// guardInside takes the likeliest seams from the top down, so that each reply begins as the last did.
func (s *sampler) guardInside(nth int) edit.Edit {
	seams := s.code.seams()
	batches := slices.Collect(slices.Chunk(seams, mostSeams))
	seams = slices.Sorted(slices.Values(batches[nth/mostSeams%len(batches)]))
	return s.insert(seams[nth%mostSeams*len(seams)/mostSeams], s.guard)
}

// insert puts what write gives before a line.
func (s *sampler) insert(at int, write func(indent string) string) edit.Edit {
	line := s.code.lines[at]
	s.quoteAbove(at)
	return edit.Edit{Kind: edit.Replace, Line: line.number, Old: line.text, Text: write(indentOf(line.text)) + line.text}
}

// guard has a condition written, and one statement under it. Code closes the block, since the model would go on for long.
func (s *sampler) guard(indent string) string {
	const deepest = 2
	text, closing := s.line(indent+"if"), ""
	for line, depth := text, 0; depth < deepest && (strings.HasSuffix(line, "{\n") || strings.HasSuffix(line, ":\n")); depth++ {
		if strings.HasSuffix(line, "{\n") {
			closing = indentOf(line) + "}\n" + closing
		}
		inner := indentOf(line) + s.code.indentStep()
		if line = s.line(""); strings.TrimSpace(line) == "" {
			line = s.line(inner + "return")
		}
		text += line
	}
	return text + closing
}
