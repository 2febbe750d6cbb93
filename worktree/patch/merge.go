package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// merge takes from a reply what belongs in a source file.
func (t *target) merge(text string) error {
	old := t.outline(t.text)
	if old.text == "" && losesMost(t.text, text) {
		return errors.New("the file does not parse, and the reply loses most of it; send all of it, mended")
	}
	if old.text != "" && trimLines(text) == trimLines(toLF(old.text)) {
		t.replied = append(t.replied, old.declared()...)
		return nil
	}
	reply, err := t.prepare(text, old)
	if err != nil {
		return err
	}
	present := old.units()
	offered, err := t.adopt(reply.units(), present)
	if err != nil {
		return err
	}
	chosen := t.choose(offered, present)
	if err := t.checkChosen(reply, old, chosen); err != nil {
		return err
	}
	if old.text == "" {
		t.text = splice(t.text, []change{{0, len(t.text), withOnly(reply, chosen)}})
		return nil
	}
	if gone := t.superseded(present, chosen); len(gone) > 0 && !t.abridged {
		var deletions []change
		for _, u := range gone {
			deletions = append(deletions, old.deletion(u.Span))
		}
		if t.text = splice(old.text, deletions); blank(t.text) {
			t.text = ""
		}
		return t.merge(text)
	}
	m := merger{target: t, old: old}
	m.scope(present, chosen, nil)
	m.tests(reply)
	merged := splice(old.text, m.changes)
	if m.realign {
		merged = keepFormatted(old.text, merged)
	}
	current, err := t.parse(merged)
	if err != nil {
		return fmt.Errorf("the result does not parse: %w; send whole declarations", err)
	}
	if err := t.checkTests(old, current); err != nil {
		return err
	}
	t.text = splice(merged, t.mergeImports(current, reply))
	return nil
}

// prepare parses a reply, less its harmless placeholders, in the module style of the file.
func (t *target) prepare(text string, old *code) (*code, error) {
	reply, err := t.readReply(text, old)
	if err != nil {
		return nil, err
	}
	if text, _ = t.withoutPlaceholders(reply, old); text != reply.text {
		t.abridged = true
		if reply, err = t.readReply(text, old); err != nil {
			return nil, err
		}
	}
	if t.isScript() {
		if text = t.restyle(reply, old); text != reply.text {
			return t.readReply(text, old)
		}
	}
	return reply, nil
}

// checkChosen notes what the reply declares, and refuses a placeholder in what is taken from it.
func (t *target) checkChosen(reply, old *code, chosen []unit) error {
	t.replied = append(t.replied, reply.declared()...)
	var taken []unit
	for _, u := range chosen {
		if taken = append(taken, u.members...); len(u.members) == 0 && !u.isClass() {
			taken = append(taken, u)
		}
	}
	for _, u := range taken {
		t.replied = append(t.replied, u.names...)
	}
	_, inside := t.withoutPlaceholders(reply, old)
	for _, p := range inside {
		if old.text == "" || slices.ContainsFunc(taken, func(u unit) bool { return u.Span.Contains(p.Span) }) {
			return placeholderError(p.Text)
		}
	}
	return nil
}

// checkTests guards the tests that are calls, which have no declaration to miss.
func (t *target) checkTests(old, current *code) error {
	for _, test := range old.Tests {
		if !slices.ContainsFunc(current.Tests, func(c lang.Test) bool { return c.Name == test.Name }) && !t.removes(test.Name) {
			return fmt.Errorf("the edit drops the test %q; keep what the task does not remove", test.Name)
		}
	}
	return nil
}

// withOnly is the reply as a whole file, less the units that were not chosen.
func withOnly(reply *code, chosen []unit) string {
	var changes []change
	for _, u := range reply.units() {
		if len(u.Exports) == 0 && !slices.ContainsFunc(chosen, func(c unit) bool { return c.outer() == u.outer() }) {
			changes = append(changes, reply.deletion(u.outer()))
		}
	}
	text := splice(reply.text, changes)
	if len(changes) > 0 {
		text = withoutDemoComments(text)
	}
	if reply.Language == lang.Go {
		return formatGo(text)
	}
	return trimLines(text)
}

var demoComment = lazy(`(?im)^\n*(?://|#) *(?:example|usage|test|demo|output).*\n(?:\s*(?://|#).*\n)*\s*\z`)

// withoutDemoComments drops the heading that discarded demo code leaves at the end of a file.
func withoutDemoComments(text string) string { return demoComment().ReplaceAllString(text, "") }

// merger collects the changes that bring a reply's units into old.
type merger struct {
	*target
	old     *code
	changes []change
	// realign is set when a Go group was edited line by line.
	realign bool
}

// scope merges the top level, or with class set, the members of that class.
func (m *merger) scope(present, offered []unit, class *unit) {
	replaces := pairUp(present, offered)
	for i := 0; i < len(offered); i++ {
		u := offered[i]
		if u.Group.End > 0 {
			end := i + 1
			for end < len(offered) && offered[end].Group == u.Group {
				end++
			}
			m.group(present, offered, i, end)
			i = end - 1
		} else if at := replaces[i]; at >= 0 {
			m.update(present[at], u)
		} else {
			m.insert(present, offered, i, class)
		}
	}
}

func (m *merger) update(old, u unit) {
	switch {
	case old.isClass() && (u.isClass() || len(u.members) > 0 && u.Body.End == 0):
		m.class(old, u)
	case old.Name == "__all__":
		m.changes = append(m.changes, extendAll(old, u)...)
	default:
		m.replaceUnit(old, u)
	}
}

// replaceUnit swaps the code, and the comment only if the reply brings one for code that it changes or was asked for.
func (m *merger) replaceUnit(old, u unit) {
	indent := indentAt(m.old.text, old.Code)
	source := m.inPlaceOf(old, u, keepDocstring(old, u, u.moved(u.Code, u.Span.End, m.old, indent), indent))
	differs := !sameCode(old, u, source)
	if differs {
		m.changes = append(m.changes, change{old.Code, old.Span.End, source})
	}
	if u.comment() != "" && squeeze(u.comment()) != squeeze(old.comment()) && (differs || m.planned(u.Name)) {
		comment := strings.TrimSpace(u.moved(u.Span.Start, u.Code, m.old, indent))
		m.changes = append(m.changes, change{old.Span.Start, old.Code, comment + "\n" + indent})
	}
}

// inPlaceOf dresses source as old is: in or out of a Go group, exported, decorated.
func (m *merger) inPlaceOf(old, u unit, source string) string {
	keyword, _, _ := strings.Cut(u.Signature, " ")
	switch {
	case m.isScript():
		return keepExport(old, source)
	case m.language == lang.Python:
		if head, _, _ := strings.Cut(old.source(), old.Signature); strings.HasPrefix(head, "@") && !strings.HasPrefix(source, "@") && u.Kind == old.Kind {
			return toLF(head) + source
		}
	case old.Group.End > 0 && u.Group.End == 0:
		m.realign = true
		return strings.TrimPrefix(source, keyword+" ")
	case old.Group.End == 0 && u.Group.End > 0:
		return keyword + " " + source
	}
	return source
}

// sameCode reports whether source is old again; in Go, old as gofmt would lay it out.
func sameCode(old, u unit, source string) bool {
	if old.in.Language != lang.Go {
		return toLF(old.source()) == source
	}
	return squeeze(old.source()) == squeeze(source) &&
		slices.EqualFunc(within(old.in.Strings, old.Span), within(u.in.Strings, u.Span), func(a, b lang.Token) bool { return a.Text == b.Text })
}

// keepDocstring puts old's docstring into a function that came without one.
func keepDocstring(old, u unit, source, indent string) string {
	if old.Docstring.End == 0 || u.Docstring.End > 0 || u.Body.End == 0 || u.Kind == lang.Value || !blank(u.in.text[lineStart(u.in.text, u.Body.Start):u.Body.Start]) {
		return source
	}
	header := lineStart(u.in.text, u.Body.Start)
	for header > u.Code && !strings.HasSuffix(strings.TrimSpace(u.in.text[:header]), ":") {
		header = lineStart(u.in.text, header-1)
	}
	head := u.moved(u.Code, max(header, u.Code), old.in, indent)
	body := u.moved(u.Code, u.Body.Start+1, old.in, indent)
	if !strings.HasSuffix(head, "\n") {
		return source
	}
	return head + indentAt(body, len(body)) + toLF(old.in.at(old.Docstring)) + "\n" + source[len(head):]
}

// tests swaps the planned JavaScript tests one by one, at whatever depth they are.
func (m *merger) tests(reply *code) {
	if !m.isScript() || !m.grant.OnlyPlanned {
		return
	}
	for _, test := range reply.Tests {
		at := slices.IndexFunc(m.old.Tests, func(o lang.Test) bool { return o.Name == test.Name })
		if at >= 0 && slices.Contains(m.grant.Planned, test.Name) {
			span := m.old.Tests[at].Span
			u := unit{Decl: lang.Decl{Span: test.Span, Code: test.Span.Start}, in: reply}
			m.changes = append(m.changes, change{span.Start, span.End, u.moved(u.Code, u.Span.End, m.old, indentAt(m.old.text, span.Start))})
		}
	}
}
