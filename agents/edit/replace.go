package edit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// match is a place at which an edit's old text stands, and what is to stand there.
type match struct {
	change
	line int
}

// replace needs the old text to stand in just one place: as whole lines, or
// else as those lines at another depth, or else as part of a line.
func replace(file, text string, e Edit) (string, error) {
	if blank(e.Old) {
		if text != "" && !strings.HasSuffix(text, "\n") {
			e.Text = "\n" + e.Text
		}
		return splice(text, []change{{len(text), len(text), e.Text}}), nil
	}
	if text == "" {
		return "", errors.New("there is no such file, so there is nothing to replace")
	}
	exact, shifted := lineMatches(text, e)
	ways := [][]match{exact, shifted, partMatches(text, e)}
	if e.Inline {
		ways = [][]match{ways[2], exact, shifted}
	}
	for _, found := range ways {
		found = narrow(file, text, found, e)
		if len(found) == 1 {
			return splice(text, []change{found[0].change}), nil
		}
		if len(found) > 1 {
			var lines []string
			for _, m := range found[:min(len(found), mostListed)] {
				lines = append(lines, strconv.Itoa(m.line))
			}
			return "", fmt.Errorf("the text to replace occurs %d times (lines %s); add a line that tells them apart", len(found), strings.Join(lines, ", "))
		}
	}
	return "", notFound(text, e.Old)
}

const mostListed = 6

// narrow keeps the matches at the line, or in the declaration, that the edit names, if any is.
func narrow(file, text string, found []match, e Edit) []match {
	if len(found) < 2 {
		return found
	}
	outside := func(m match) bool { return m.line != e.Line }
	if old, err := outline(file, text); err == nil && e.Name != "" {
		named := old.named(e.Name)
		outside = func(m match) bool {
			return !slices.ContainsFunc(named, func(u unit) bool { return m.start >= lineStart(text, u.Span.Start) && m.start < u.Span.End })
		}
	}
	if inside := slices.DeleteFunc(slices.Clone(found), outside); len(inside) > 0 {
		return inside
	}
	return found
}

func lineMatches(text string, e Edit) (exact, shifted []match) {
	lines, wanted := slices.Collect(strings.Lines(text)), slices.Collect(strings.Lines(e.Old))
	if e.Text != "" && !strings.HasSuffix(e.Text, "\n") {
		e.Text += "\n"
	}
	from, offset := margin(wanted), 0
	for i := 0; i+len(wanted) <= len(lines); offset, i = offset+len(lines[i]), i+1 {
		run := lines[i : i+len(wanted)]
		if !slices.EqualFunc(run, wanted, func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }) {
			continue
		}
		to := margin(run)
		if !slices.EqualFunc(run, wanted, func(a, b string) bool { return blank(a) || indentOf(a)[len(to):] == indentOf(b)[len(from):] }) {
			continue
		}
		m := match{change{offset, offset + len(strings.Join(run, "")), e.Text}, i + 1}
		if !strings.HasSuffix(run[len(run)-1], "\n") {
			m.text = strings.TrimSuffix(m.text, "\n")
		}
		if from == to {
			exact = append(exact, m)
			continue
		}
		// New lines that already have the file's depth stay as they are.
		if firstIndent(m.text) != firstIndent(strings.Join(run, "")) {
			m.text = shift(m.text, from, to, nil)
		}
		shifted = append(shifted, m)
	}
	return exact, shifted
}

// margin is the indentation that all of the lines share.
func margin(lines []string) string {
	shared, seen := "", false
	for _, line := range lines {
		if blank(line) {
			continue
		}
		if !seen {
			shared, seen = indentOf(line), true
		}
		for !strings.HasPrefix(line, shared) {
			shared = shared[:len(shared)-1]
		}
	}
	return shared
}

func partMatches(text string, e Edit) []match {
	old, replacement := strings.TrimSuffix(e.Old, "\n"), e.Text
	if e.Inline {
		old = e.Old
	} else if old != e.Old {
		replacement = strings.TrimSuffix(replacement, "\n")
	}
	if strings.Contains(text, "\r\n") {
		old = strings.ReplaceAll(old, "\n", "\r\n")
	}
	var found []match
	for at, line := 0, 1; ; at += len(old) {
		i := strings.Index(text[at:], old)
		if i < 0 {
			return found
		}
		at, line = at+i, line+strings.Count(text[at:at+i], "\n")
		found = append(found, match{change{at, at + len(old), replacement}, line})
		line += strings.Count(old, "\n")
	}
}

// notFound names the first line at which the old text parts from the file.
func notFound(text, old string) error {
	lines, wanted := filledLines(text), filledLines(old)
	longest, next := 0, ""
	for i := range lines {
		n := 0
		for n < len(wanted) && i+n < len(lines) && lines[i+n] == wanted[n] {
			n++
		}
		if n > longest {
			longest, next = n, append(lines[i+n:len(lines):len(lines)], "")[0]
		}
	}
	switch longest {
	case 0:
		return fmt.Errorf("the text to replace is not in the file: no line is `%s`", wanted[0])
	case len(wanted):
		return errors.New("the text to replace differs from the file in its indentation or blank lines; copy it exactly")
	}
	return fmt.Errorf("the text to replace is not in the file: after `%s` comes `%s`, not `%s`", wanted[longest-1], next, wanted[longest])
}
