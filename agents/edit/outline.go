package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// code is source text with its outline as a tree.
type code struct {
	*lang.File
	path, text string
	units      []unit
}

// unit is what an edit can replace: a declaration, a statement, or a group of
// names that are declared together. A class has its members.
type unit struct {
	lang.Decl
	in      *code
	names   []string
	members []unit
}

func outline(file, text string) (*code, error) {
	parsed, err := lang.ParseFragment(file, []byte(text))
	if err != nil {
		return nil, err
	}
	c := &code{File: parsed, path: file, text: text}
	for _, decl := range parsed.Decls {
		c.add(decl)
	}
	for _, u := range c.units {
		slices.SortStableFunc(u.members, func(a, b unit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	}
	return c, nil
}

func (c *code) add(decl lang.Decl) {
	if decl.Group.End > 0 {
		decl.Span, decl.Code = decl.Group, decl.Group.Start
	}
	next := c.unitOf(decl)
	for _, field := range decl.Fields {
		next.members = append(next.members, c.unitOf(field))
	}
	last := len(c.units) - 1
	switch {
	case last < 0 || !c.units[last].Span.Contains(decl.Span):
		c.units = append(c.units, next)
	case c.units[last].Span == decl.Span:
		c.units[last].names = append(c.units[last].names, next.names...)
	default:
		c.units[last].members = append(c.units[last].members, next)
	}
}

func (c *code) unitOf(decl lang.Decl) unit {
	u := unit{Decl: decl, in: c}
	if decl.Name != "" && decl.Name != "_" {
		u.names = []string{decl.Name}
	}
	return u
}

func (c *code) traits() lang.Traits { return lang.TraitsNamed(string(c.Language)) }

// all lists the units and their members.
func (c *code) all() []unit {
	var all []unit
	for _, u := range c.units {
		all = append(append(all, u), u.members...)
	}
	return all
}

// named finds a name in full or, failing that, as a member's.
func (c *code) named(name string) []unit {
	if whole := slices.DeleteFunc(c.all(), func(u unit) bool { return !slices.Contains(u.names, name) }); len(whole) > 0 {
		return whole
	}
	return slices.DeleteFunc(c.all(), func(u unit) bool { return !u.Is(name) })
}

// bare is a unit without the comment above it.
func (u unit) bare() string { return u.in.text[u.Code:u.Span.End] }

func (u unit) documented() bool { return u.Code > u.Span.Start || u.Docstring.End > 0 }

func (u unit) isDocstring() bool {
	return u.Kind == lang.Statement && (strings.HasPrefix(u.bare(), `"""`) || strings.HasPrefix(u.bare(), "'''"))
}

// role tells apart declarations that may share a name: a type and a value, a getter and a setter.
func (u unit) role() string {
	if u.Kind == lang.Type {
		return "type"
	}
	return lang.Accessor(u.in.path, u.Decl, u.bare())
}

func (u unit) isDemo() bool { return lang.IsDemo(u.in.path, u.bare()) }

// exportTarget is what a statement such as `module.exports = {}` assigns to.
func (u unit) exportTarget() string {
	target, _, assigns := strings.Cut(u.bare(), "=")
	if !assigns || len(u.Exports) == 0 {
		return ""
	}
	return squeeze(target)
}

// restates reports whether a unit of a reply is a version of an old one.
func (u unit) restates(old unit) bool {
	switch {
	case len(u.names) == 0 && len(old.names) == 0:
		return squeeze(u.bare()) == squeeze(old.bare()) || u.exportTarget() != "" && u.exportTarget() == old.exportTarget() ||
			u.isDocstring() && old.isDocstring()
	case !slices.ContainsFunc(u.names, func(name string) bool { return slices.Contains(old.names, name) }):
		return false
	}
	return u.role() == old.role()
}

// counterpart finds the old unit that a reply's unit replaces, or gives -1.
// Of several, as with overloads, the text or the signature has to say which.
func counterpart(u unit, old []unit) (int, error) {
	var found []int
	for i := range old {
		if u.restates(old[i]) {
			found = append(found, i)
		}
	}
	for _, same := range []func(unit) bool{
		func(unit) bool { return true },
		func(o unit) bool { return squeeze(o.bare()) == squeeze(u.bare()) },
		func(o unit) bool { return squeeze(o.Signature) == squeeze(u.Signature) },
		func(o unit) bool { return o.TypeOnly == u.TypeOnly && o.Overload == u.Overload },
	} {
		if fits := slices.DeleteFunc(slices.Clone(found), func(i int) bool { return !same(old[i]) }); len(fits) == 1 || len(fits) > 1 && len(u.names) == 0 {
			return fits[0], nil
		}
	}
	if len(found) > 1 {
		return -1, fmt.Errorf("the file declares %s %d times; use SEARCH and REPLACE to say which", u.Name, len(found))
	}
	return -1, nil
}

// remove deletes every declaration of a name, with its comment.
func remove(file, text, name string) (string, error) {
	old, err := outline(file, text)
	if err != nil {
		return "", fmt.Errorf("the file has no outline, so use SEARCH and REPLACE to remove %s", name)
	}
	var changes []change
	found := old.named(name)
	for _, u := range found {
		if len(u.names) > 1 || u.Name != found[0].Name {
			return "", fmt.Errorf("%s does not name one declaration on its own; use its full name, or SEARCH and REPLACE", name)
		}
		start, end := lineStart(text, u.Span.Start), nextLine(text, u.Span.End)
		if !blank(text[start:u.Span.Start]) {
			return "", fmt.Errorf("%s shares a line with other code; use SEARCH and REPLACE", name)
		}
		for end < len(text) && blank(text[end:nextLine(text, end)]) {
			end = nextLine(text, end)
		}
		// After the last of its block, the space above it goes in place of the space below.
		if end == len(text) || len(indentAt(text, end)) < len(indentAt(text, start)) {
			start, end = min(start, nextLine(text, len(strings.TrimRight(text[:start], " \t\r\n")))), nextLine(text, u.Span.End)
		}
		changes = append(changes, change{start, end, ""})
	}
	if len(changes) == 0 {
		return "", fmt.Errorf("the file declares no %s", name)
	}
	return splice(text, changes), nil
}
