package edit

import (
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// writeCode takes a block of source as the whole file where it plainly is that, and else as declarations.
func (d *draft) writeCode(e Edit) (string, error) {
	if blank(d.text) {
		return d.newFile(e.Text)
	}
	old, err := outline(d.path, d.text)
	if err != nil {
		return rewriteText(d.text, e.Text)
	}
	reply, err := readBlock(d.path, e, old)
	if err != nil {
		return "", err
	}
	if mostlyRestated(old, reply) && reply.text == e.Text {
		return wholly(d.text, reply.text), d.checkDropped(old, reply)
	}
	if kept := d.withoutDemo(reply, old); kept != reply.text {
		if reply, err = outline(d.path, kept); err != nil {
			return "", err
		}
	}
	if accountsForAll(old, reply) && !strings.HasPrefix(reply.text, "class "+anyClass) {
		return wholly(d.text, reply.text), nil
	}
	var changes []change
	if len(old.units) > 0 {
		if changes, err = merge(old.units, reply.units, nil); err != nil {
			return "", err
		}
	} else if len(reply.units) > 0 {
		changes = []change{{len(d.text), len(d.text), "\n" + reply.text[reply.units[0].Span.Start:]}}
	}
	return lang.MergeImports(d.path, splice(d.text, changes), reply.text)
}

// newFile is as written, but that it joins the package of the files beside it.
func (d *draft) newFile(text string) (string, error) {
	name, err := lang.PackageOfNew(d.tree, d.path, text)
	if name == "" {
		return text, err
	}
	text = lang.InPackage(d.path, text, name)
	if reply, err := outline(d.path, text); err == nil {
		return d.withoutDemo(reply, &code{File: &lang.File{Package: name}}), nil
	}
	return text, nil
}

// mostlyRestated reports whether a reply copies so much of a file that it can only be all of it.
func mostlyRestated(old, reply *code) bool {
	const fewestCopied = 3
	copies, sent := map[string]bool{}, reply.all()
	for _, u := range sent {
		copies[squeeze(u.bare())] = true
	}
	copied, missing := 0, 0
	for _, u := range old.all() {
		if copies[squeeze(u.bare())] {
			copied++
		} else if !slices.ContainsFunc(sent, func(r unit) bool { return r.restates(u) }) {
			missing++
		}
	}
	opening := func(c *code) string { return append(filledLines(c.text), "")[0] }
	begins := opening(old) == opening(reply) || len(reply.Imports) > 0 && len(old.Imports) > 0 && !hasHeader(old)
	return copied >= fewestCopied && copied > 2*missing && begins
}

// checkDropped refuses a whole file that leaves out a public declaration unasked.
func (d *draft) checkDropped(old, reply *code) error {
	var dropped, unasked []string
	for _, u := range old.all() {
		if u.Name == "" || len(reply.named(u.Name)) > 0 {
			continue
		}
		owner, _, isMember := strings.Cut(u.Name, ".")
		if isMember && slices.Contains(dropped, owner) {
			continue
		}
		if dropped = append(dropped, u.Name); u.Exported && !strings.Contains(d.task.Words, u.ShortName()) {
			unasked = append(unasked, u.Name)
		}
	}
	if len(unasked) > 0 {
		return fmt.Errorf("that is nearly the whole file, but leaves out %s; send only what you change, and use REMOVE to delete", strings.Join(unasked, ", "))
	}
	if len(dropped) > 0 {
		d.notes = append(d.notes, "It no longer declares "+strings.Join(dropped, ", ")+".")
	}
	return nil
}

// hasHeader reports whether a file opens with a comment that belongs to no declaration.
func hasHeader(c *code) bool {
	return strings.HasPrefix(c.text, "#!") || len(c.Comments) > 0 && blank(c.text[:c.Comments[0].Span.Start]) &&
		(len(c.units) == 0 || !c.units[0].Span.Contains(c.Comments[0].Span))
}

// accountsForAll reports whether a reply can stand for a file with nothing lost
// but imports that it does not use, and statements of a script that it rewrites.
func accountsForAll(old, reply *code) bool {
	isStatement := func(u unit) bool { return len(u.names) == 0 && len(u.Exports) == 0 }
	rewritesScript := slices.ContainsFunc(reply.units, isStatement) && (len(reply.Imports) > 0 || len(old.Imports) == 0)
	sent := reply.all()
	for _, u := range old.all() {
		at := slices.IndexFunc(sent, func(r unit) bool { return r.restates(u) })
		if at < 0 && (!isStatement(u) || !rewritesScript) || at >= 0 && u.documented() && !sent[at].documented() {
			return false
		}
		// One declaration cannot stand for several of its name, such as overloads.
		if at >= 0 && len(sent[at].names) == 1 {
			sent = slices.Delete(sent, at, at+1)
		}
	}
	for _, was := range old.Imports {
		kept := slices.ContainsFunc(reply.Imports, func(now lang.Import) bool { return now.Path == was.Path })
		used := slices.ContainsFunc(reply.Names, func(name lang.Token) bool { return slices.Contains(was.Names, name.Text) })
		if !kept && (used || len(reply.Imports) == 0 && len(was.Names) == 0) {
			return false
		}
	}
	between := func(c lang.Token) bool {
		return !strings.Contains(reply.text, c.Text) && !slices.ContainsFunc(old.units, func(u unit) bool { return u.Span.Contains(c.Span) })
	}
	return (!hasHeader(old) || hasHeader(reply)) && !slices.ContainsFunc(old.Comments, between)
}

// withoutDemo drops a main function from a library package, and usage code from the end of a file that had none.
func (d *draft) withoutDemo(reply, old *code) string {
	if at := slices.IndexFunc(reply.units, func(u unit) bool { return u.Name == "main" }); at >= 0 && old.Package != "" && old.Package != "main" && len(old.named("main")) == 0 {
		d.notes = append(d.notes, "Its main function was left out.")
		return strings.TrimRight(reply.text[:reply.units[at].Span.Start]+reply.text[reply.units[at].Span.End:], "\n") + "\n"
	}
	if d.task.Program || slices.ContainsFunc(old.units, unit.isDemo) {
		return reply.text
	}
	first := len(reply.units)
	for first > 0 {
		u := reply.units[first-1]
		// A plain assignment may be public only by its name.
		exported := len(u.Exports) > 0 || u.Exported && !strings.HasPrefix(u.bare(), u.Name)
		if u.Kind != lang.Statement && u.Kind != lang.Value || exported || slices.ContainsFunc(old.units, u.restates) {
			break
		}
		first--
	}
	if first == 0 || !slices.ContainsFunc(reply.units[first:], unit.isDemo) {
		return reply.text
	}
	d.notes = append(d.notes, "The usage code at its end was left out; SEARCH and REPLACE can add it.")
	return strings.TrimRight(reply.text[:reply.units[first-1].Span.End], "\n") + "\n"
}
