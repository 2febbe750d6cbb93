package repomap

import (
	"bytes"
	"io/fs"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// shortType is the size up to which a type is shown with its fields.
const shortType = 600

// sourceOf gives a span with the indentation of its first line.
func sourceOf(source []byte, span lang.Span) string {
	return string(source[len(bytes.TrimRight(source[:span.Start], " \t")):span.End])
}

// summary is a declaration without its body, but a short type whole.
func summary(source []byte, outline *lang.File, decl lang.Decl) string {
	whole := sourceOf(source, decl.Span)
	holdsMethods := slices.ContainsFunc(outline.Decls, func(d lang.Decl) bool { return d.Kind == lang.Method && inside(d.Span, decl.Span) })
	if decl.Kind == lang.Type && len(whole) <= shortType && !holdsMethods {
		return strings.TrimSpace(whole)
	}
	signature := strings.TrimSpace(decl.Signature)
	if decl.Kind == lang.Method && outline.Language != lang.Go {
		return "    " + signature
	}
	return signature
}

func inside(inner, outer lang.Span) bool {
	return inner != outer && inner.Start >= outer.Start && inner.End <= outer.End
}

// Excerpt gives a file whole if it fits maxBytes. Otherwise it gives the imports,
// the likeliest declarations in full, and signatures of others, in source order.
func Excerpt(tree fs.FS, file string, names []string, maxBytes int) (text string, whole bool) {
	source, outline := parse(tree, file)
	if len(source) <= maxBytes {
		_, ok := read(tree, file)
		return string(source), ok
	}
	if outline == nil {
		return matchingLines(string(source), names, maxBytes), false
	}
	var head strings.Builder
	if outline.Package != "" {
		head.WriteString("package " + outline.Package + "\n")
	}
	for _, imported := range outline.Imports {
		line := strings.TrimSpace(sourceOf(source, imported.Span)) + "\n"
		if outline.Language == lang.Go && !strings.HasPrefix(line, "import") {
			line = "import " + line
		}
		if head.Len()+len(line) <= maxBytes/4 && !strings.Contains(head.String(), line) {
			head.WriteString(line)
		}
	}
	shown := choose(source, outline, names, maxBytes-head.Len())
	for _, decl := range outline.Decls {
		if piece, ok := shown[decl.Span]; ok {
			head.WriteString(piece)
			delete(shown, decl.Span)
		}
	}
	return head.String(), false
}

// choose gives the text to show for each declaration that fits the room.
func choose(source []byte, outline *lang.File, names []string, room int) map[lang.Span]string {
	shown := map[lang.Span]string{}
	var full []lang.Span
	show := func(decl lang.Decl, text string, within int) bool {
		_, already := shown[decl.Span]
		if already || len(text) > within || slices.ContainsFunc(full, func(s lang.Span) bool { return inside(decl.Span, s) }) {
			return false
		}
		shown[decl.Span], room = text, room-len(text)
		return true
	}
	ordered, reserve := byRelevance(outline.Decls, names), room/4
	for _, decl := range ordered {
		score, within := relevance(decl, names), room
		if score < 100 {
			within -= reserve
		}
		class := slices.IndexFunc(outline.Decls, func(d lang.Decl) bool { return inside(decl.Span, d.Span) })
		isClass := slices.ContainsFunc(outline.Decls, func(d lang.Decl) bool { return inside(d.Span, decl.Span) })
		if score == 0 {
			break
		}
		if !isClass && show(decl, "\n"+strings.Trim(sourceOf(source, decl.Span), "\r\n")+"\n", within) {
			full = append(full, decl.Span)
			if class >= 0 {
				show(outline.Decls[class], "\n"+summary(source, outline, outline.Decls[class])+"\n", room)
			}
		}
	}
	for _, decl := range ordered {
		if room < 20 {
			break
		}
		show(decl, summary(source, outline, decl)+"\n", room)
	}
	return shown
}

// matchingLines gives the lines of a large text that hold a name, with those around them, or else its start.
func matchingLines(text string, names []string, room int) string {
	const around = 2
	lines := strings.SplitAfter(text, "\n")
	keep := make([]bool, len(lines))
	take := func(i int) {
		if i >= 0 && i < len(lines) && !keep[i] && len(lines[i])+4 <= room {
			keep[i], room = true, room-len(lines[i])-4
		}
	}
	for i, line := range lines {
		if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(line, name) }) {
			for j := i - around; j <= i+around; j++ {
				take(j)
			}
		}
	}
	for i := 0; i < len(lines) && len(lines[i])+4 <= room; i++ {
		take(i)
	}
	var out strings.Builder
	for i, line := range lines {
		if keep[i] {
			out.WriteString(line)
		} else if i > 0 && keep[i-1] {
			out.WriteString("…\n")
		}
	}
	return out.String()
}
