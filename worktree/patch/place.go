package patch

import (
	"cmp"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// insert adds offered[i] beside the neighbours that the reply gave it, or else after the last declaration.
func (m *merger) insert(present, offered []unit, i int, class *unit) {
	u, indent := offered[i], ""
	if class != nil {
		indent = m.memberIndent(*class)
	}
	span := u.outer()
	if u.Group.End > 0 {
		u.Code, u.Span = span.Start, span
	}
	text := u.moved(span.Start, span.End, m.old, indent)
	after, before := neighbours(present, offered, i)
	switch {
	case after != nil:
		m.changes = append(m.changes, insertion(after.outer().End, m.gap(*after, u, class)+indent+text))
	case before != nil:
		m.changes = append(m.changes, insertion(before.outer().Start, text+m.gap(u, *before, class)+indent))
	case class == nil:
		end := lineEnd(m.old.text, len(strings.TrimRight(m.old.text, " \t\r\n")))
		m.changes = append(m.changes, insertion(end, m.gap(unit{}, u, nil)+text))
	case m.language == lang.Python:
		m.changes = append(m.changes, insertion(lineEnd(m.old.text, class.Body.End), "\n\n"+indent+text))
	default:
		if i == len(offered)-1 && !strings.Contains(m.old.at(class.Body), "\n") {
			text += "\n"
		}
		m.changes = append(m.changes, insertion(class.Body.Start+1, "\n"+indent+text))
	}
}

// neighbours picks the present unit that a new one follows, or else the one that it precedes.
func neighbours(present, offered []unit, i int) (after, before *unit) {
	previous, next := -1, -1
	for j, other := range offered {
		if at := counterpart(present, other); at >= 0 && j < i {
			previous = at
		} else if at >= 0 && j > i && next < 0 {
			next = at
		}
	}
	switch {
	case len(present) == 0:
		return nil, nil
	case next >= 0 && previous >= 0 && previous < next:
		return &present[previous], nil
	case next >= 0:
		return nil, &present[next]
	}
	if last := max(lastOfKind(present, offered[i]), previous); last >= 0 {
		return &present[last], nil
	}
	if first := slices.IndexFunc(present, func(u unit) bool { return !isPrologue(u) }); first >= 0 {
		return nil, &present[first]
	}
	return &present[len(present)-1], nil
}

// lastOfKind keeps a Go method with its type and a field with the fields, and
// anything new above the exports and the entry point that end a file.
func lastOfKind(present []unit, u unit) int {
	owner, _, member := strings.Cut(u.Name, ".")
	fits := []func(unit) bool{func(p unit) bool { return p.Name != "" }}
	switch {
	case u.Kind == lang.Statement:
		fits = []func(unit) bool{func(p unit) bool { return isEntryGuard(u) || !isEntryGuard(p) && len(p.Exports) == 0 }}
	case member && u.Kind == lang.Value:
		fits = []func(unit) bool{func(p unit) bool { return p.Kind == lang.Value }}
	case member && u.in.Language == lang.Go:
		fits = slices.Insert(fits, 0, func(p unit) bool { return strings.HasPrefix(p.Name, owner+".") })
	}
	for _, fit := range fits {
		for i, p := range slices.Backward(present) {
			if fit(p) {
				return i
			}
		}
	}
	return -1
}

// isPrologue reports whether u is a module's docstring or a directive such as "use strict".
func isPrologue(u unit) bool {
	literals := within(u.in.Strings, u.Span)
	return u.Kind == lang.Statement && len(literals) == 1 && literals[0].Span.Start == u.Code && len(within(u.in.Names, u.Span)) == 0
}

// gap is the line breaks between two units.
func (m *merger) gap(above, below unit, class *unit) string {
	switch {
	case above.Kind == lang.Value && below.Kind == lang.Value && m.language != lang.Go:
		return "\n"
	case m.language == lang.Python && class == nil:
		return "\n\n\n"
	}
	return "\n\n"
}

func (m *merger) memberIndent(class unit) string {
	outer := indentAt(m.old.text, class.Code)
	if len(class.members) > 0 {
		if inner := indentAt(m.old.text, class.members[0].Code); inner != outer {
			return inner
		}
	}
	return outer + cmp.Or(m.old.step(), "    ")
}

// class splices members in one by one. The header changes only if the reply's says something new.
func (m *merger) class(old, u unit) {
	members := slices.DeleteFunc(slices.Clone(u.members), isFiller)
	if u.Body.End > 0 && old.in.Language == lang.Python && len(members) > 0 && !slices.ContainsFunc(old.members, func(o unit) bool { return !isFiller(o) }) {
		m.replaceUnit(old, u)
		return
	}
	if u.Body.End > 0 {
		oldHeader, header := classHeader(old), classHeader(u)
		words := within(u.in.Names, lang.Span{Start: u.Code, End: u.Code + len(header)})
		if slices.ContainsFunc(words, func(word lang.Token) bool { return !strings.Contains(oldHeader, word.Text) }) {
			m.changes = append(m.changes, change{old.Code, old.Code + len(oldHeader), m.inPlaceOf(old, u, header)})
		}
	}
	m.scope(old.members, members, &old)
}

func classHeader(u unit) string {
	source := u.source()
	return source[:strings.Index(source, u.Signature)+len(u.Signature)]
}

func isFiller(u unit) bool { return u.Signature == "pass" || u.Signature == "..." }

// group merges offered[from:to], the specs of one parenthesised Go declaration.
func (m *merger) group(present, offered []unit, from, to int) {
	specs := offered[from:to]
	first := slices.IndexFunc(present, func(p unit) bool { return counterpart(specs, p) >= 0 })
	if first < 0 {
		m.insert(present, offered, from, nil)
		return
	}
	home := present[first].outer()
	mates := slices.DeleteFunc(slices.Clone(present), func(p unit) bool { return p.outer() != home })
	elsewhere := func(p unit) bool { return p.outer() != home && counterpart(specs, p) >= 0 }
	whole := !m.grant.OnlyPlanned && !slices.ContainsFunc(mates, func(p unit) bool { return counterpart(specs, p) < 0 })
	if present[first].Group.End > 0 && whole && !slices.ContainsFunc(present, elsewhere) {
		m.regroup(mates, specs)
		return
	}
	m.realign = true
	for _, spec := range specs {
		keyword, _, _ := strings.Cut(spec.Signature, " ")
		if at := counterpart(present, spec); at >= 0 {
			m.replaceUnit(present[at], spec)
		} else if present[first].Group.End > 0 {
			m.changes = append(m.changes, insertion(mates[len(mates)-1].Span.End, "\n\t"+spec.in.at(spec.Span)))
		} else {
			m.changes = append(m.changes, insertion(home.End, "\n\n"+spec.comment()+keyword+" "+spec.source()))
		}
	}
}

// regroup gives an old group the reply's specs in the reply's order, on which iota depends.
func (m *merger) regroup(old, specs []unit) {
	if slices.EqualFunc(old, specs, func(a, b unit) bool { return a.Name == b.Name }) {
		for i, spec := range specs {
			m.replaceUnit(old[i], spec)
		}
	} else {
		var lines []string
		for _, spec := range specs {
			comment := spec.comment()
			if at := counterpart(old, spec); at >= 0 && comment == "" {
				comment = toLF(old[at].comment())
			}
			lines = append(lines, comment+spec.source())
		}
		m.changes = append(m.changes, change{old[0].Span.Start, old[len(old)-1].Span.End, strings.Join(lines, "\n\t")})
	}
	m.realign = true
}

// extendAll adds to Python's __all__, from which a reply can take nothing away.
func extendAll(old, u unit) []change {
	listed := within(old.in.Strings, old.Span)
	if len(listed) == 0 {
		return []change{{old.Code, old.Span.End, u.source()}}
	}
	var changes []change
	for _, name := range within(u.in.Strings, u.Span) {
		if !slices.ContainsFunc(listed, func(t lang.Token) bool { return t.Text == name.Text }) {
			changes = append(changes, old.in.appendItem(listed[len(listed)-1].Span, u.in.at(name.Span)))
		}
	}
	return changes
}

// appendItem adds to a comma-separated list after its last item, on a new line if that has its own.
func (c *code) appendItem(last lang.Span, item string) change {
	if margin := c.text[lineStart(c.text, last.Start):last.Start]; blank(margin) {
		return insertion(last.End, ",\n"+margin+item)
	}
	return insertion(last.End, ", "+item)
}
