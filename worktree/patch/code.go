package patch

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay/pipeline/lang"
)

// code is source text with its outline.
type code struct {
	*lang.File
	text string
}

// parse outlines a version of the target's text, once.
func (t *target) parse(text string) (*code, error) {
	if i := slices.IndexFunc(t.parsed, func(c *code) bool { return c.text == text }); i >= 0 {
		return t.parsed[i], nil
	}
	file, err := lang.Parse(t.path, []byte(text))
	if err != nil {
		return nil, err
	}
	t.parsed = append(t.parsed, &code{file, text})
	return t.parsed[len(t.parsed)-1], nil
}

// outline is parse for text that may be missing or broken, which then declares nothing.
func (t *target) outline(text string) *code {
	if !blank(text) {
		if c, err := t.parse(text); err == nil {
			return c
		}
	}
	return &code{File: &lang.File{Language: t.language}}
}

func (t *target) before() *code { return t.outline(t.original) }

func (c *code) at(span lang.Span) string { return c.text[span.Start:span.End] }

// declared lists the names of declarations and class members.
func (c *code) declared() []string {
	var list []string
	for _, d := range c.Decls {
		list = append(list, d.Name)
		for _, field := range d.Fields {
			list = append(list, field.Name)
		}
	}
	return slices.DeleteFunc(list, func(name string) bool { return name == "" })
}

// within is the part of a list of tokens that lies in span.
func within(tokens []lang.Token, span lang.Span) []lang.Token {
	from := func(offset int) int {
		i, _ := slices.BinarySearchFunc(tokens, offset, func(t lang.Token, at int) int { return cmp.Compare(t.Span.Start, at) })
		return i
	}
	return tokens[from(span.Start):from(span.End)]
}

// deletion removes span; if it has its lines to itself, then with them and one side's blank lines.
func (c *code) deletion(span lang.Span) change {
	start, end := lineStart(c.text, span.Start), nextLine(c.text, span.End)
	if !blank(c.text[start:span.Start]) || !blank(c.text[span.End:end]) {
		return change{start: span.Start, end: span.End}
	}
	above, below := start, end
	for above > 0 && blank(c.text[lineStart(c.text, above-1):above]) {
		above = lineStart(c.text, above-1)
	}
	for below < len(c.text) && blank(c.text[below:nextLine(c.text, below)]) {
		below = nextLine(c.text, below)
	}
	if above > 0 && (below > end || below == len(c.text) || strings.HasPrefix(strings.TrimSpace(c.text[end:]), "}")) {
		if start-above <= below-end || below == end {
			return change{start: above, end: end}
		}
	}
	return change{start: start, end: below}
}

// step is one level of indentation, as the first indented body has it, or "".
func (c *code) step() string {
	for _, d := range c.Decls {
		if d.Kind == lang.Value || d.Kind == lang.Statement || d.Body.End == 0 {
			continue
		}
		outer := indentAt(c.text, d.Code)
		for line := range strings.Lines(c.text[lineStart(c.text, d.Body.Start):d.Body.End]) {
			if inner := indentOf(line); !blank(line) && len(inner) > len(outer) {
				return inner[len(outer):]
			}
		}
	}
	return ""
}

// unit is what is spliced as one: a statement, a declaration with all the names that it binds, or a class member.
type unit struct {
	lang.Decl
	in      *code
	names   []string
	members []unit
}

func (c *code) units() []unit {
	var units []unit
	for _, d := range c.Decls {
		if last := len(units) - 1; last >= 0 && units[last].Span != d.Span && units[last].Span.Contains(d.Span) {
			units[last].members = c.addUnit(units[last].members, d)
		} else {
			units = c.addUnit(units, d)
		}
	}
	for _, u := range units {
		slices.SortStableFunc(u.members, func(a, b unit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	}
	return units
}

func (c *code) addUnit(units []unit, d lang.Decl) []unit {
	if len(units) == 0 || units[len(units)-1].Span != d.Span {
		u := unit{Decl: d, in: c}
		for _, field := range d.Fields {
			u.members = c.addUnit(u.members, field)
		}
		units = append(units, u)
	}
	if last := &units[len(units)-1]; d.Name != "" {
		last.names = append(last.names, d.Name)
	}
	return units
}

// source is the unit without its leading comment.
func (u unit) source() string { return u.in.text[u.Code:u.Span.End] }

func (u unit) comment() string { return u.in.text[u.Span.Start:u.Code] }

func (u unit) isClass() bool {
	return u.Kind == lang.Type && u.Body.End > 0 && u.in.Language != lang.Go &&
		(u.in.Language == lang.Python || slices.Contains(strings.Fields(u.Signature), "class"))
}

// outer is the unit's span, or that of the Go group around it.
func (u unit) outer() lang.Span {
	if u.Group.End > 0 {
		return u.Group
	}
	return u.Span
}

func (u unit) mentions(name string) bool {
	return slices.ContainsFunc(within(u.in.Names, u.Span), func(t lang.Token) bool { return t.Text == name })
}

var (
	accessor      = lazy(`^(?:(?:public|private|protected|static|override) )*([gs]et) [\w#\[]|@\w+\.(setter|deleter)\b`)
	statementHead = lazy(`^(?:[\w$.]+\(\s*["'\x60][^"'\x60\n]*|[\w$.]+(?:\[[^\]\n]*\])* =\s)`)
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// variant tells apart the units of one name: accessors, overloads, and statements, which have none.
func (u unit) variant() string {
	source := u.source()
	switch {
	case isEntryGuard(u):
		return "entry"
	case u.Name == "" || u.Name == "_":
		if head := statementHead().FindString(source); head != "" && (len(within(u.in.Strings, u.Span)) < 2 || strings.ContainsAny(source, "{=")) {
			source = head
		} else if u.in.Language == lang.Python && u.Body.End > 0 && u.Signature != "try" {
			source = u.Signature
		}
		return strings.Trim(squeeze(strings.ReplaceAll(source, "'", `"`)), ";")
	case u.Kind != lang.Function && u.Kind != lang.Method || u.in.Language == lang.Go:
		return ""
	case u.Body.End == 0 || strings.HasPrefix(source, "@") && strings.Contains(source[:u.Body.Start-u.Code], "overload"):
		return squeeze(u.Signature)
	}
	if match := accessor().FindStringSubmatch(source[:u.Body.Start-u.Code]); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// counterpart is the index of the unit in list that u is a version of, or -1.
// Of several, an identical one is preferred, and then the last, which is the one in force.
func counterpart(list []unit, u unit) int {
	found, variant := -1, u.variant()
	for i, other := range list {
		shared := u.Name == "" && other.Name == "" || slices.ContainsFunc(u.names, func(n string) bool { return slices.Contains(other.names, n) })
		if !shared || other.variant() != variant {
			continue
		}
		if found = i; squeeze(other.source()) == squeeze(u.source()) {
			break
		}
	}
	return found
}

// moved is the text at start:end, indented for a line that begins with indent in the file to.
// The first line gets no indentation, and the inside of a string none either.
func (u unit) moved(start, end int, to *code, indent string) string {
	from, fromStep, toStep := indentAt(u.in.text, u.Code), u.in.step(), to.step()
	literals := within(u.in.Strings, u.Span)
	var out strings.Builder
	offset := start
	for line := range strings.Lines(u.in.text[start:end]) {
		quoted := slices.ContainsFunc(literals, func(t lang.Token) bool {
			return t.Span.Start < offset && offset < t.Span.End && t.Span != u.Docstring
		})
		first := offset == start
		offset += len(line)
		if rest, ok := strings.CutPrefix(line, from); ok && !first && !quoted && !blank(line) {
			line = indent + restep(rest, fromStep, toStep)
		}
		out.WriteString(line)
	}
	return toLF(out.String())
}

func restep(line, from, to string) string {
	levels := 0
	for from != "" && to != "" && strings.HasPrefix(line, from) {
		line, levels = line[len(from):], levels+1
	}
	return strings.Repeat(to, levels) + line
}
