package locate

import (
	"cmp"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

const (
	// passageLines is the length after which loose code is cut at the next blank line.
	passageLines = 12
	// longestPassage is the length at which it is cut anyway.
	longestPassage = 80
	// wrapperLines is the length from which a bare statement is searched for declarations.
	wrapperLines = 100
)

// unit is a place with what ranking needs of it.
type unit struct {
	Place
	file     *file
	kind     lang.Kind
	exported bool
	// signature is the source up to the body, text is all of it, and code is what follows its documentation.
	signature, text, code string
	// codeLine is where code starts, or 0.
	codeLine int
	// uses are the names in its code, and literals its strings.
	uses, literals []string
}

// short is the name without its owner.
func (u *unit) short() string { return lang.ShortName(u.Name) }

// owner is the type of a method.
func (u *unit) owner() string { return u.Name[:max(0, strings.LastIndexByte(u.Name, '.'))] }

func (u *unit) callable() bool { return u.kind == lang.Function || u.kind == lang.Method }

func (u *unit) because(why string) Place {
	place := u.Place
	place.Why = why
	return place
}

type outline struct {
	// declarations are whole, so a class overlaps its methods.
	declarations []*unit
	// units do not overlap: a class has only the lines that its methods leave.
	units []*unit
	// aliases give the name behind each name that is imported or exported as another.
	aliases map[string]string
}

// at is the unit that holds a line, or nil.
func (o *outline) at(line int) *unit {
	i, _ := slices.BinarySearchFunc(o.units, line, func(u *unit, line int) int { return cmp.Compare(u.End, line) })
	if i < len(o.units) && o.units[i].holds(line) {
		return o.units[i]
	}
	return nil
}

func outlineOf(f *file) *outline {
	o, lines := &outline{}, linesOf(f.text())
	parsed, err := lang.Parse(f.path, []byte(f.text()))
	switch {
	case f.role == docFile:
		o.declarations = sections(f.path, lines)
	case err == nil:
		o.declarations, o.aliases = declarationsOf(parsed, lines), aliasesOf(parsed)
	case f.role != otherFile:
		o.declarations = guessDeclarations(lines, 1, lines.count())
	}
	slices.SortStableFunc(o.declarations, func(a, b *unit) int { return cmp.Or(a.Line-b.Line, b.End-a.End) })
	o.units = partition(o.declarations, lines)
	for _, u := range slices.Concat(o.declarations, o.units) {
		u.File, u.file, u.text = f.path, f, lines.between(u.Line, u.End)
		u.code = lines.between(min(max(u.Line, u.codeLine), u.End+1), u.End)
	}
	if f.role != docFile {
		o.noteUses(parsed)
	}
	return o
}

func declarationsOf(parsed *lang.File, lines lines) (found []*unit) {
	// A test that is a call, and no declaration, goes by its title.
	for _, test := range parsed.Tests {
		if lang.TraitsNamed(string(parsed.Language)).TestsAreCalls {
			found = append(found, &unit{Place: Place{Name: test.Name, Line: test.Span.Line, End: test.Span.EndLine}, kind: lang.Function})
		}
	}
	hasTests := len(found) > 0
	for _, d := range parsed.Decls {
		switch {
		case d.Name != "" && d.Kind != lang.Statement:
			place := Place{Name: d.Name, Line: d.Span.Line, End: d.Span.EndLine}
			codeLine := max(lines.of(d.Code), d.Docstring.EndLine+1)
			found = append(found, &unit{Place: place, kind: d.Kind, exported: d.Exported, signature: d.Signature, codeLine: codeLine})
		case d.Span.EndLine-d.Span.Line >= wrapperLines && !hasTests:
			found = append(found, guessDeclarations(lines, d.Span.Line+1, d.Span.EndLine)...)
		}
	}
	return found
}

func aliasesOf(parsed *lang.File) map[string]string {
	var bindings []lang.Binding
	for _, imported := range parsed.Imports {
		bindings = append(bindings, imported.Bindings...)
	}
	for _, d := range parsed.Decls {
		bindings = append(bindings, d.Exports...)
	}
	aliases := map[string]string{}
	for _, b := range bindings {
		others := filter(identifiers(b.Text), func(name string) bool { return name != b.Name && name != "as" })
		if len(others) == 1 {
			aliases[b.Name] = others[0]
		}
	}
	return aliases
}

// partition gives each line that is not blank to the innermost declaration that holds it, or to a passage.
func partition(declarations []*unit, lines lines) (units []*unit) {
	owners := make([]*unit, lines.count()+2)
	for _, d := range declarations {
		for n := d.Line; n <= min(d.End, lines.count()); n++ {
			owners[n] = d
		}
	}
	for from := 1; from <= lines.count(); from++ {
		if lines.blank(from) {
			continue
		}
		owner, to := owners[from], from
		for next := from + 1; next <= lines.count() && owners[next] == owner; next++ {
			if owner == nil && (next-from >= longestPassage || next-from >= passageLines && lines.blank(next)) {
				break
			}
			if !lines.blank(next) {
				to = next
			}
		}
		part := *cmp.Or(owner, &unit{kind: lang.Statement})
		part.Line, part.End, from = from, to, to
		if len(identifiers(lines.at(part.Line))) > 0 || part.End > part.Line {
			units = append(units, &part)
		}
	}
	return units
}

// noteUses fills in the names and strings of each unit. With no parse, a comment's words count as names.
func (o *outline) noteUses(parsed *lang.File) {
	if parsed == nil {
		for _, u := range o.units {
			u.uses, u.literals = identifiers(u.text), quotations(u.text)
		}
	} else {
		for _, name := range parsed.Names {
			if u := o.at(name.Span.Line); u != nil {
				u.uses = append(u.uses, name.Text)
			}
		}
		for _, literal := range parsed.Strings {
			if u := o.at(literal.Span.Line); u != nil && literal.Span.EndLine-literal.Span.Line < 3 {
				u.literals = append(u.literals, literal.Text)
			}
		}
	}
	for _, u := range o.units {
		u.uses, u.literals = distinct(u.uses), distinct(u.literals)
	}
}

func distinct(items []string) []string {
	slices.Sort(items)
	return slices.Clone(slices.Compact(items))
}

// lines is a text, and the offsets at which its lines start and the last one ends.
type lines struct {
	text   string
	starts []int
}

func linesOf(text string) lines {
	starts := make([]int, 1, strings.Count(text, "\n")+2)
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return lines{text, starts}
}

func (l lines) count() int { return len(l.starts) - 1 }

// of is the line that holds an offset.
func (l lines) of(offset int) int {
	n, _ := slices.BinarySearch(l.starts, offset+1)
	return n
}

func (l lines) between(from, to int) string {
	return l.text[l.starts[min(from-1, l.count())]:l.starts[min(to, l.count())]]
}

func (l lines) at(n int) string { return strings.TrimRight(l.between(n, n), " \t\r\n") }

func (l lines) blank(n int) bool { return l.at(n) == "" }

func (l lines) indent(n int) int { return len(l.at(n)) - len(strings.TrimLeft(l.at(n), " \t")) }
