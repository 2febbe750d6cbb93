package testfile

import (
	"cmp"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// helpers are the top-level declarations that are no tests.
func (f File) helpers() []lang.Decl {
	return slices.DeleteFunc(slices.Clone(f.Decls), func(d lang.Decl) bool {
		member := slices.ContainsFunc(f.Decls, func(owner lang.Decl) bool {
			return owner.Kind == lang.Type && owner.Span != d.Span && owner.Span.Contains(d.Span)
		})
		return member || d.Name == "" || len(f.testsIn(d.Span)) > 0
	})
}

// Helpers names the top-level declarations that are no tests.
func (f File) Helpers() []string {
	var names []string
	for _, d := range f.helpers() {
		names = append(names, d.Name)
	}
	return names
}

// whole covers a declaration, with the others of its parenthesised group.
func (f File) whole(d lang.Decl) lang.Span { return f.Lines(cmp.Or(d.Group, d.Span)) }

// mentions is the set of names that some spans use, outside imports.
func (f File) mentions(spans ...lang.Span) map[string]bool {
	used := map[string]bool{}
	counts := func(token lang.Token) bool {
		return slices.ContainsFunc(spans, func(s lang.Span) bool { return s.Contains(token.Span) }) &&
			!slices.ContainsFunc(f.Imports, func(i lang.Import) bool { return i.Top && i.Span.Contains(token.Span) })
	}
	for _, name := range f.Names {
		before := f.Text[:name.Span.Start]
		if !used[name.Text] && (!strings.HasSuffix(before, ".") || strings.HasSuffix(before, "...")) && counts(name) {
			used[name.Text] = true
		}
	}
	return used
}

func (f File) uses() map[string]bool { return f.mentions(lang.Span{End: len(f.Text)}) }

// neededBy lists the helpers that some spans use, and those that they use. A type brings its methods.
func (f File) neededBy(spans ...lang.Span) []lang.Decl {
	helpers := f.helpers()
	for count := -1; ; {
		used := f.mentions(spans...)
		needed := slices.DeleteFunc(slices.Clone(helpers), func(d lang.Decl) bool {
			owner, _, _ := strings.Cut(d.Name, ".")
			return !used[owner]
		})
		if len(needed) == count {
			return needed
		}
		count = len(needed)
		for _, d := range needed {
			spans = append(spans, d.Span)
		}
	}
}

// WithoutImports drops the imports of some names.
func (f File) WithoutImports(drop func(name string) bool) (File, error) {
	text := f.Text
	for _, imported := range slices.Backward(f.Imports) {
		dropped := func(name string) bool { return name != "*" && name != "." && name != "_" && drop(name) }
		alone := !slices.ContainsFunc(f.Imports, func(other lang.Import) bool {
			return other.Path != imported.Path && other.Span.Line == imported.Span.Line
		})
		switch {
		case !imported.Top || !alone || !slices.ContainsFunc(imported.Names, dropped):
		case !slices.ContainsFunc(imported.Names, func(name string) bool { return !dropped(name) }):
			line := f.Lines(imported.Span)
			text = text[:line.Start] + text[line.End:]
		default:
			text = withoutEntries(text, imported.Bindings, dropped)
		}
	}
	if text == f.Text {
		return f, nil
	}
	return f.with(text)
}

// withoutEntries takes names out of the list of one import, unless that would empty it.
func withoutEntries(text string, bindings []lang.Binding, dropped func(string) bool) string {
	listed := slices.DeleteFunc(slices.Clone(bindings), func(b lang.Binding) bool { return !b.Listed })
	first := slices.IndexFunc(listed, func(b lang.Binding) bool { return !dropped(b.Name) })
	if first < 0 {
		return text
	}
	for i := len(listed) - 1; i > first; i-- {
		if dropped(listed[i].Name) {
			text = text[:listed[i-1].Span.End] + text[listed[i].Span.End:]
		}
	}
	return text[:listed[0].Span.Start] + text[listed[first].Span.Start:]
}
