package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// replace puts text in place of the one occurrence of old.
func (t *target) replace(old, text string) error {
	if err := checkLines(t.text, text); err != nil {
		return err
	}
	found := exactMatches(t.text, old, text)
	if len(found) == 0 {
		found = looseMatches(t.text, old, text)
	}
	if len(found) != 1 {
		first, _, _ := strings.Cut(strings.TrimSpace(old), "\n")
		return fmt.Errorf("the text to replace, starting %q, occurs %d times; quote lines that occur exactly once", first, len(found))
	}
	edited := splice(t.text, found)
	if t.language == "" {
		t.text = edited
		return nil
	}
	if t.grant.OnlyPlanned {
		return t.merge(toLF(edited))
	}
	if t.language == lang.Go {
		edited = keepFormatted(t.text, edited)
	}
	t.text = edited
	if current, err := t.parse(edited); err == nil {
		t.replied = append(t.replied, current.declared()...)
	}
	return nil
}

func exactMatches(content, old, text string) []change {
	var found []change
	for _, form := range slices.Compact([]string{old, strings.ReplaceAll(old, "\n", "\r\n")}) {
		for from := 0; ; from++ {
			i := strings.Index(content[from:], form)
			if i < 0 {
				break
			}
			from += i
			// A match must not begin inside a line's indentation or between CR and LF.
			inMargin := indentOf(old) != "" && from > lineStart(content, from) && blank(content[lineStart(content, from):from])
			if !inMargin && (form[0] != '\n' || !strings.HasSuffix(content[:from], "\r")) {
				found = append(found, change{from, from + len(form), text})
			}
		}
	}
	return found
}

// looseMatches compares whole lines whatever their spacing, and moves text to the indentation that it finds.
func looseMatches(content, old, text string) []change {
	old = trimLines(old)
	want := filledLines(old)
	var found []change
	for lines := filledLines(content); len(want) > 0 && len(lines) >= len(want); lines = lines[1:] {
		if slices.EqualFunc(lines[:len(want)], want, func(a, b filledLine) bool { return a.words == b.words }) {
			start, end := lines[0].start, nextLine(content, lines[len(want)-1].start)
			found = append(found, change{start, end, shift(trimLines(text), indentOf(old), indentAt(content, start))})
		}
	}
	return found
}

type filledLine struct {
	start int
	words string
}

func filledLines(text string) []filledLine {
	var lines []filledLine
	start := 0
	for line := range strings.Lines(text) {
		if !blank(line) {
			lines = append(lines, filledLine{start, strings.Join(strings.Fields(line), " ")})
		}
		start += len(line)
	}
	return lines
}

// rewrite takes text as the whole of a file that has no declarations to go by.
func (t *target) rewrite(text string) error {
	if err := checkLines(t.text, text); err != nil {
		return err
	}
	if losesMost(t.text, text) {
		return errors.New("the reply loses most of the file; send all of it, or replace only the lines that change")
	}
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if text != toLF(t.text) {
		t.text = splice(t.text, []change{{0, len(t.text), text}})
	}
	return nil
}

// losesMost reports whether under half of the old words remain. A file of one or two short lines may be replaced.
func losesMost(old, text string) bool {
	remaining := map[string]int{}
	for word := range strings.FieldsSeq(text) {
		remaining[word]++
	}
	words, kept := strings.Fields(old), 0
	for _, word := range words {
		if remaining[word] > 0 {
			remaining[word]--
			kept++
		}
	}
	return (len(filledLines(old)) > 2 || len(words) > 20) && 2*kept < len(words)
}
