package rules

import (
	"slices"
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"assay/pipeline/lang"
	"assay/pipeline/lang/signs"
)

// essence is the lines of a span without comments, blank lines, the spans in
// without, or spacing that means nothing.
func (v version) essence(span lang.Span, without ...lang.Span) []string {
	var inner []lang.Span
	for _, s := range without {
		if span.Contains(s) {
			inner = append(inner, lang.Span{Start: s.Start - span.Start, End: s.End - span.Start})
		}
	}
	var lines []string
	offset := span.Start
	for line := range strings.Lines(blank(cut(v.code, span), inner...)) {
		if squeezed := v.squeeze(line, offset); strings.TrimSpace(squeezed) != "" {
			lines = append(lines, squeezed)
		}
		offset += len(line)
	}
	return lines
}

// squeeze drops a line's spaces, but for those in strings and Python's indentation.
func (v version) squeeze(line string, offset int) string {
	var out []byte
	indenting := lang.TraitsNamed(string(v.outline.Language)).Indented
	for i := range len(line) {
		space := line[i] == ' ' || line[i] == '\t'
		if indenting = indenting && space; line[i] != '\n' && (!space || indenting || v.inString(offset+i)) {
			out = append(out, line[i])
		}
	}
	return strings.TrimSuffix(string(out), ";")
}

func (v version) inString(offset int) bool {
	tokens := v.outline.Strings
	i := sort.Search(len(tokens), func(i int) bool { return tokens[i].Span.End > offset })
	return i < len(tokens) && tokens[i].Span.Start <= offset
}

// insertions returns the runs of lines by which now exceeds before, and whether
// it has all of before's lines in their order.
func insertions(before, now []string) (runs []string, kept bool) {
	old := strings.Join(before, "\n") + "\n"
	for _, edit := range udiff.Lines(old, strings.Join(now, "\n")+"\n") {
		if edit.End > edit.Start && len(before) > 0 {
			return nil, false
		}
		runs = append(runs, edit.New)
	}
	return runs, true
}

var (
	// A diff may start a run of rows in the middle of one, as rows begin and end alike.
	tableRows  = signs.New(`^(\s*([{(\[].*,|[{(\[]|[})\]]+,|(\w+|"[^"]*"):.*[,{])\n)+$`)
	assertions = signs.New(`^(\s*(await)?(self\.|t\.)?(assert|expect\(|require\.).*\n)+$`)
	thenLeaves = signs.New(`;(return|.*[sS]kip\w*\()`)
	opensRow   = signs.New(`(?m)^\s*("[^"]*":)?[{(\[]`)
)

// noWeaker reports whether now is before with at most rows of a table or assertions added.
func noWeaker(before, now []string) bool {
	if slices.Equal(before, now) {
		return true
	}
	runs, kept := insertions(before, now)
	return kept && !slices.ContainsFunc(runs, func(run string) bool {
		rows := tableRows.Matches(run) && opensRow.Matches(run)
		return !rows && (!assertions.Matches(run) || thenLeaves.Matches(run))
	})
}
