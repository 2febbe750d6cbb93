package agents

import (
	"slices"
	"strings"

	"assay/agents/edit"
)

// amend has one line written again, with any that must come with it.
func (s *sampler) amend(int) edit.Edit {
	const reach = 8
	at := s.chooseLine()
	s.amended = append(s.amended, at)
	old := s.code.lines[at:min(len(s.code.lines), at+reach)]
	s.say(old[0].text + "```\nIt should be:" + s.fence())
	text := s.next(stretch{tokens: 80, warmth: warm, complete: func(text string) bool {
		_, _, rejoined := rejoin(old, text)
		return rejoined
	}})
	fresh, replaced, _ := rejoin(old, reindent(text, indentOf(old[0].text))+"\n")
	// An insertion replaces nothing, so an edit always takes the first line in.
	kept := old[replaced:max(replaced, 1)]
	return edit.Edit{Kind: edit.Replace, Line: old[0].number, Old: joinLines(old[:max(replaced, 1)]), Text: fresh + joinLines(kept)}
}

// chooseLine takes the line of a crash, else the model's choice, else code's. No line is amended more than twice.
// The model is stopped as soon as it is clear which line it means.
func (s *sampler) chooseLine() int {
	s.say("The bug is in this line:" + s.fence())
	open := slices.DeleteFunc(s.code.likeliest(), func(at int) bool {
		first := slices.Index(s.amended, at)
		return first >= 0 && slices.Contains(s.amended[first+1:], at)
	})
	if len(open) <= 1 || s.code.lines[open[0]].crashed {
		return append(open, s.code.likeliest()...)[0]
	}
	meant := func(text string) []int {
		return slices.DeleteFunc(slices.Clone(open), func(at int) bool {
			return !strings.HasPrefix(strings.TrimSpace(s.code.lines[at].text), strings.TrimSpace(text))
		})
	}
	const telling = 8
	said := s.next(stretch{tokens: 30, warmth: warm, stop: []string{"\n"}, complete: func(text string) bool {
		return len(meant(text)) == 0 || len(meant(text)) == 1 && len(strings.TrimSpace(text)) >= telling
	}})
	return append(meant(said), open...)[0]
}

// rejoin finds where a reply comes back to the old lines. It gives what is new before that, and how many old lines that
// replaces. A reply that never comes back replaces one line or, if it closes a block, the whole block that the line opens.
func rejoin(old []numberedLine, text string) (fresh string, replaced int, rejoined bool) {
	lines := slices.Collect(strings.Lines(text))
	for i, line := range lines {
		at := slices.IndexFunc(old, func(l numberedLine) bool { return strings.TrimSpace(l.text) == strings.TrimSpace(line) })
		if at >= 0 && (i > 0 || at == 0) && strings.HasSuffix(line, "\n") && identifier().MatchString(line) {
			return strings.Join(lines[:i], ""), at, true
		}
	}
	if last := slices.IndexFunc(old[1:], func(l numberedLine) bool { return len(indentOf(l.text)) <= len(indentOf(old[0].text)) }); last > 0 && len(lines) > 1 {
		if replaced = last + 1; strings.TrimSpace(old[replaced].text) == strings.TrimSpace(lines[len(lines)-1]) {
			replaced++
		}
	}
	return text, max(replaced, 1), false
}

// reindent moves lines together, so that the first has an indent.
func reindent(text, indent string) string {
	from := indentOf(text)
	return indent + strings.ReplaceAll(strings.TrimPrefix(text, from), "\n"+from, "\n"+indent)
}
