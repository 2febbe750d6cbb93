package syntax

import (
	"slices"
	"strings"

	"assay/pipeline/lang/spell"
)

// Lacks cuts a top-level import down to the bindings that the file has no name
// for, and reports whether anything is left to import.
func (f *File) Lacks(imported Import) (Import, bool) {
	if len(imported.Bindings) == 0 {
		return imported, imported.Top && !slices.ContainsFunc(f.Imports, func(i Import) bool { return i.Top && i.Path == imported.Path })
	}
	imported.Bindings = slices.DeleteFunc(slices.Clone(imported.Bindings), func(b Binding) bool { return f.binds(imported.Path, b) })
	return imported, imported.Top && len(imported.Bindings) > 0
}

func (f *File) binds(path string, b Binding) bool {
	// Wildcards, blanks and the a of import a.b can each be bound by several modules.
	shared := spell.OneOf(b.Name, "*", "_", ".") || b.Text == path && b.Name != path
	for _, i := range f.Imports {
		local := slices.ContainsFunc(f.Decls, func(d Decl) bool { return (d.Kind == Function || d.Kind == Type) && d.Span.Contains(i.Span) })
		if !local && slices.Contains(i.Names, b.Name) && (!shared || i.Path == path) {
			return true
		}
	}
	return !shared && slices.ContainsFunc(f.Decls, func(d Decl) bool { return d.Name == b.Name })
}

// Cut is the text of a span.
func (s *Source) Cut(span Span) string { return s.Text[span.Start:span.End] }

func (s *Source) insert(at int, text string) string { return s.Text[:at] + text + s.Text[at:] }

func (s *Source) lineEnd(offset int) int {
	line, _, _ := strings.Cut(s.Text[offset:], "\n")
	return offset + len(line)
}

// Extend is the text with more items in the list of an import. A sorted list stays sorted.
func (s *Source) Extend(imported Import, items []string) string {
	list := slices.DeleteFunc(slices.Clone(imported.Bindings), func(b Binding) bool { return !b.Listed })
	sorted := slices.IsSortedFunc(list, func(a, b Binding) int { return strings.Compare(a.Text, b.Text) })
	last := list[len(list)-1].Span
	separator := ", "
	if margin := s.Margin(last.Start); strings.TrimSpace(margin) == "" && !strings.Contains(s.Cut(imported.Span), "\\\n") {
		separator = ",\n" + margin
	}
	edited := &Source{Text: s.Text}
	for _, item := range slices.Backward(slices.Sorted(slices.Values(items))) {
		switch next := slices.IndexFunc(list, func(b Binding) bool { return b.Text > item }); {
		case sorted && next >= 0:
			edited.Text = edited.insert(list[next].Span.Start, item+separator)
		case separator != ", " && strings.HasPrefix(s.Text[last.End:], ",") && s.lineEnd(last.End) < imported.Span.End:
			// A comment after the last item stays with it.
			edited.Text = edited.insert(s.lineEnd(last.End), separator[1:]+item+",")
		default:
			edited.Text = edited.insert(last.End, separator+item)
		}
	}
	return edited.Text
}

// Listing finds a top-level import of path that ends in a list, and that fits accepts.
func (s *Source) Listing(path string, fits func(Import) bool) (Import, bool) {
	for _, i := range s.File.Imports {
		if i.Top && i.Path == path && len(i.Bindings) > 0 && i.Bindings[len(i.Bindings)-1].Listed && fits(i) {
			return i, true
		}
	}
	return Import{}, false
}

// WithImport is the text with a statement among the imports that lead the file:
// after the last that is akin to it, or else after them all.
func (s *Source) WithImport(statement string, akin func(Import) bool) string {
	limit := len(s.Text)
	if i := slices.IndexFunc(s.File.Decls, func(d Decl) bool { return d.Kind != Statement && d.Kind != Value }); i >= 0 {
		limit = s.File.Decls[i].Span.Start
	}
	leading := slices.DeleteFunc(slices.Clone(s.File.Imports), func(i Import) bool { return !i.Top || s.lineEnd(i.Span.End) > limit })
	// An import below a value that follows other imports may be too late for that value.
	for n := 1; n < len(leading); n++ {
		if slices.ContainsFunc(s.File.Decls, func(d Decl) bool {
			return d.Kind == Value && leading[n-1].Span.End <= d.Span.Start && d.Span.End <= leading[n].Span.Start
		}) {
			leading = leading[:n]
		}
	}
	if len(leading) == 0 {
		return s.WithFirstImport(statement)
	}
	after := leading[len(leading)-1]
	for _, i := range leading {
		if akin(i) {
			after = i
		}
	}
	return s.insert(s.lineEnd(after.Span.End), "\n"+statement)
}

// WithFirstImport is the text with a statement above all code, but below a
// licence, a docstring or a directive such as "use strict".
func (s *Source) WithFirstImport(statement string) string {
	first, end := len(s.Text), 0
	if len(s.File.Imports) > 0 {
		first = s.File.Imports[0].Span.Start
	}
	if decls := s.File.Decls; len(decls) > 0 && decls[0].Span.Start < first {
		first = decls[0].Span.Start
		if decls[0].Kind == Statement && len(s.File.Strings) > 0 && s.File.Strings[0].Span.Start == decls[0].Code {
			return s.insert(s.lineEnd(decls[0].Span.End), "\n\n"+statement)
		}
	}
	for _, comment := range s.File.Comments {
		if s.lineEnd(comment.Span.End) <= first {
			end = s.lineEnd(comment.Span.End)
		}
	}
	if end > 0 {
		return s.insert(end, "\n\n"+statement)
	}
	if strings.HasPrefix(s.Text, ByteOrderMark) {
		end = len(ByteOrderMark)
	}
	if rest := s.Text[end:]; rest != "" && rest[0] != '\n' {
		statement += "\n"
	}
	return s.insert(end, statement+"\n")
}

// Texts lists how the import's bindings are written.
func (i Import) Texts() []string {
	var texts []string
	for _, b := range i.Bindings {
		texts = append(texts, b.Text)
	}
	return texts
}
