package locate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

var (
	typeLine     = regexp.MustCompile(`^(?:[a-z]+(?:\([a-z]+\))? )*(?:class|struct|enum|trait|interface|module|defmodule|object|impl(?:<.*?>)?(?: \S+ for)?) (\w+)`)
	functionLine = regexp.MustCompile(`^(?:[a-z]+(?:\([a-z]+\))? )*(?:fn|fun|func|function|def|defp|sub|proc) (?:\(.*?\) |\w+[.:])?(\w+)`)
	// bracedLine is a function that no keyword announces, as in C and Java.
	bracedLine = regexp.MustCompile(`^(?:[\w:<>\[\],.?*&]+ +)*[*&]*(?:\w+::)?(\w+) ?\([^;]*$`)
	leadLine   = regexp.MustCompile(`^\s*(?://|/\*|\*|#[ \[]|#$|--|@)`)
	closeLine  = regexp.MustCompile(`^\s*(?:[}\])]|end\b)`)
	statements = strings.Fields("if else elif for foreach while switch match catch return new throw until unless using with assert await")
)

// guessDeclarations outlines code in any language, by its keywords and its indentation.
func guessDeclarations(l lines, from, to int) (found []*unit) {
	var types []*unit
	for n := from; n <= to; n++ {
		name, kind := declaredOn(l, n)
		if name == "" {
			continue
		}
		u := &unit{Place: Place{Name: name, Line: n, End: blockEnd(l, n, to)}, kind: kind, exported: true, signature: l.at(n)}
		for u.Line > from && leadLine.MatchString(l.at(u.Line-1)) {
			u.Line--
		}
		types = filter(types, func(t *unit) bool { return t.holds(n) })
		found = append(found, u)
		if kind == lang.Type {
			types = append(types, u)
			continue
		}
		if n = u.End; len(types) > 0 {
			u.Name, u.kind = types[len(types)-1].Name+"."+name, lang.Method
		}
	}
	return found
}

func declaredOn(l lines, n int) (name string, kind lang.Kind) {
	line := strings.TrimSpace(l.at(n))
	if m := functionLine.FindStringSubmatch(line); m != nil {
		return m[1], lang.Function
	}
	opens := strings.HasSuffix(line, "{") || strings.TrimSpace(l.at(n+1)) == "{"
	if opens && !slices.ContainsFunc(identifiers(line), func(word string) bool { return slices.Contains(statements, word) }) {
		if m := bracedLine.FindStringSubmatch(line); m != nil && !strings.Contains(line, "class ") {
			return m[1], lang.Function
		}
	}
	if m := typeLine.FindStringSubmatch(line); m != nil {
		return m[1], lang.Type
	}
	return "", ""
}

// blockEnd is the last line of what is indented under line n, with the line that closes it.
func blockEnd(l lines, n, limit int) int {
	end := n
	for next := n + 1; next <= limit; next++ {
		line := strings.TrimSpace(l.at(next))
		switch {
		case line == "" || line[0] == '#' && l.indent(next) == 0:
		case l.indent(next) > l.indent(n) || strings.HasSuffix(line, ":") && !strings.Contains(line, " ") || line == "{" || line == "where":
			end = next
		case l.indent(next) < l.indent(n) || !closeLine.MatchString(line):
			return end
		case strings.HasSuffix(line, "{") || strings.HasSuffix(line, ":"):
			end = next
		default:
			return next
		}
	}
	return end
}

var (
	markedHeading = regexp.MustCompile(`^(?:#{1,6}|={1,6}) +(.+?)[ #]*$`)
	underline     = regexp.MustCompile(`^(?:={3,}|-{3,}|~{3,}|\^{3,}|\*{3,}|\+{3,})$`)
)

// sections cuts a document at its headings.
func sections(name string, l lines) (found []*unit) {
	fenced, restructured := false, path.Ext(name) == ".rst"
	for n := 1; n <= l.count(); n++ {
		line, heading := l.at(n), ""
		if m := markedHeading.FindStringSubmatch(line); m != nil && !restructured {
			heading = m[1]
		} else if line != "" && underline.MatchString(l.at(n+1)) && !underline.MatchString(line) {
			heading = strings.TrimSpace(line)
		}
		if start := strings.TrimSpace(line); !restructured && (strings.HasPrefix(start, "```") || strings.HasPrefix(start, "~~~")) {
			fenced = !fenced
		} else if heading != "" && !fenced {
			found = append(found, &unit{Place: Place{Name: heading, Line: n}, kind: lang.Statement})
		}
		if len(found) > 0 && line != "" {
			found[len(found)-1].End = n
		}
	}
	return found
}
