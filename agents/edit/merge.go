package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// merge replaces each old unit that the reply restates, and puts the new ones
// beside their neighbours in the reply. class is the old units' class, or nil.
func merge(old, reply []unit, class *unit) ([]change, error) {
	var changes []change
	var problems []error
	at := make([]int, len(reply))
	for i, u := range reply {
		var err error
		at[i], err = counterpart(u, old)
		if at[i] >= 0 && slices.Contains(at[:i], at[i]) {
			if u.Name != "init" && len(u.names) > 0 {
				err = fmt.Errorf("the block declares %s twice; send it once", u.Name)
			}
			at[i] = -1
		}
		problems = append(problems, err)
	}
	for i, u := range reply {
		if at[i] < 0 {
			changes = append(changes, insertion(old, u, at[:i], at[i+1:], class))
			continue
		}
		more, err := replacement(old[at[i]], u)
		changes, problems = append(changes, more...), append(problems, err)
	}
	return changes, errors.Join(problems...)
}

// replacement keeps the old comment and docstring where the new code has none,
// and the members of a class that the new one leaves out.
func replacement(old, u unit) ([]change, error) {
	indent := indentAt(old.in.text, old.Code)
	start, from := old.Span.Start, u.Span.Start
	if u.Code == u.Span.Start {
		start = old.Code
	}
	if lost := slices.DeleteFunc(slices.Clone(old.names), func(name string) bool { return slices.Contains(u.names, name) }); len(lost) > 0 {
		return nil, fmt.Errorf("%s is declared together with %s; send all of them, or use SEARCH and REPLACE", u.Name, lost[0])
	}
	if isHollow(u) && !isHollow(old) {
		return nil, fmt.Errorf("the body of %s is left out; write it in full, or do not send it", u.Name)
	}
	leftOut := func(m unit) bool {
		return (m.Kind == lang.Method || m.isDocstring()) && !slices.ContainsFunc(u.members, func(r unit) bool { return r.restates(m) && (r.documented() || !m.documented()) })
	}
	if u.Name == anyClass || len(u.members) > 0 && slices.ContainsFunc(old.members, leftOut) {
		changes, err := merge(old.members, u.members, &old)
		if u.Name != anyClass {
			changes = append(changes, change{start, headEnd(old), u.moved(from, headEnd(u), indent)})
		}
		return changes, err
	}
	if old.Docstring.End > 0 && u.Docstring.End == 0 && u.Body.End > 0 && lineStart(u.in.text, u.Body.Start) > u.Code {
		return keepingDocstring(old, u, start, from), nil
	}
	return []change{{start, old.Span.End, u.moved(from, u.Span.End, indent)}}, nil
}

// keepingDocstring replaces what lies before a docstring and what lies after it.
func keepingDocstring(old, u unit, start, from int) []change {
	indent, body := indentAt(old.in.text, old.Code), nextLine(u.in.text, headEnd(u))
	rest := shift(u.in.text[body:u.Span.End], indentAt(u.in.text, u.Body.Start), indentAt(old.in.text, old.Docstring.Start),
		func(offset int) bool { return u.in.inLiteral(body + offset) })
	after := old.in.text[old.Docstring.End:old.Span.End]
	gap := toLF(after[:lineStart(after, len(after)-len(strings.TrimLeft(after, " \t\r\n")))])
	if gap == "" {
		gap = "\n"
	}
	return []change{
		{start, headEnd(old), u.moved(from, headEnd(u), indent)},
		{old.Docstring.End, old.Span.End, gap + strings.TrimLeft(rest, "\n")},
	}
}

// headEnd is where the line that opens a unit's body ends.
func headEnd(u unit) int {
	text := u.in.text
	if !u.in.traits().Indented {
		return u.Body.Start
	}
	end := len(strings.TrimRight(text[:u.Body.Start], " \t\r\n"))
	for end > u.Code && strings.HasPrefix(strings.TrimSpace(text[lineStart(text, end):end]), "#") {
		end = len(strings.TrimRight(text[:lineStart(text, end)], " \t\r\n"))
	}
	return end
}

func isHollow(u unit) bool {
	return (u.Kind == lang.Function || u.Kind == lang.Method) && u.Body.End > 0 &&
		squeeze(u.in.text[max(u.Body.Start, u.Docstring.End):u.Body.End]) == "..." && !strings.HasPrefix(u.bare(), "@")
}

// moved is part of a unit at another depth, without the first line's own indentation.
func (u unit) moved(from, to int, indent string) string {
	text, was := u.in.text[from:to], indentAt(u.in.text, u.Code)
	if was == indent {
		return text
	}
	return shift(text, was, indent, func(offset int) bool { return offset == 0 || u.in.inLiteral(from+offset) })
}

// insertion puts a new unit after the one before it in the reply or, if it has
// none, before the one after it, or else last but for what closes the file.
func insertion(old []unit, u unit, earlier, later []int, class *unit) change {
	text, gap := old[0].in.text, "\n\n"
	if u.in.traits().Indented && class == nil && u.Kind != lang.Value && u.Kind != lang.Statement {
		gap = "\n\n\n"
	}
	indent := indentAt(text, old[0].Code)
	source := indent + u.moved(u.Span.Start, u.Span.End, indent)
	after := func(i int) change {
		end := lineEnd(text, old[i].Span.End)
		if class != nil && !class.in.traits().Indented && end >= class.Span.End {
			end = old[i].Span.End
		}
		return change{end, end, gap + source}
	}
	known := func(i int) bool { return i >= 0 }
	for _, i := range slices.Backward(earlier) {
		if known(i) {
			return after(i)
		}
	}
	if next := slices.IndexFunc(later, known); next >= 0 {
		start := lineStart(text, old[later[next]].Span.Start)
		return change{start, start, source + gap}
	}
	last := len(old) - 1
	for last > 0 && len(u.names) > 0 && (len(old[last].Exports) > 0 && len(old[last].names) == 0 || old[last].isDemo()) {
		last--
	}
	return after(last)
}
