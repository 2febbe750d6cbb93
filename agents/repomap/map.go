package repomap

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

const (
	mostMapped   = 40
	namesAFile   = 8
	mostRelated  = 8
	mostNeighbor = 200
)

// Ranked is a project's likeliest files for a change, best first, and a map of them.
type Ranked struct {
	Files []string
	Text  string
}

// Map gives a line for each likely file, with the names that it declares, within maxBytes.
func Map(tree fs.FS, paths, terms []string, maxBytes int) Ranked {
	var ranked Ranked
	var text strings.Builder
	files := rank(tree, paths, terms)
	for _, file := range files[:min(len(files), mostMapped)] {
		ranked.Files = append(ranked.Files, file.path)
		line := file.path
		if _, outline := parse(tree, file.path); outline != nil && !lang.IsTest(file.path) {
			var names []string
			for _, decl := range byRelevance(outline.Decls, terms) {
				names = append(names, decl.Name)
			}
			line = strings.TrimSuffix(line+": "+strings.Join(names[:min(len(names), namesAFile)], ", "), ": ")
		}
		if text.Len()+len(line) < maxBytes {
			text.WriteString(line + "\n")
		}
	}
	ranked.Text = text.String()
	return ranked
}

// parse gives a nil outline for a file that is not showable source code.
func parse(tree fs.FS, file string) ([]byte, *lang.File) {
	text, ok := read(tree, file)
	if !ok {
		return nil, nil
	}
	outline, err := lang.Parse(file, text)
	if err != nil {
		return text, nil
	}
	return text, outline
}

// relevance is how well a declaration's name matches the terms.
func relevance(decl lang.Decl, terms []string) int {
	parts := strings.Split(decl.Name, ".")
	score := 0
	for _, term := range terms {
		switch {
		case term == decl.Name, term == parts[len(parts)-1]:
			return 100
		case term == parts[0], slices.Contains(words(decl.Name), strings.ToLower(term)):
			score++
		}
	}
	return score
}

// byRelevance lists the named declarations, the likeliest first.
func byRelevance(decls []lang.Decl, terms []string) []lang.Decl {
	named := slices.DeleteFunc(slices.Clone(decls), func(d lang.Decl) bool { return d.Kind == lang.Statement || d.Name == "" })
	scores := make(map[string]int, len(named))
	for _, decl := range named {
		scores[decl.Name] = relevance(decl, terms)
	}
	slices.SortStableFunc(named, func(a, b lang.Decl) int { return scores[b.Name] - scores[a.Name] })
	return named
}

// Locate lists the source files that declare a name. In a large project it
// stops soon after the first.
func Locate(tree fs.FS, paths []string, name string) []string {
	last := name[strings.LastIndex(name, ".")+1:]
	var found []string
	for i, file := range byPath(slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return !lang.IsSource(p) }), []string{name}) {
		if i >= mostRead && len(found) > 0 {
			break
		}
		if text, ok := read(tree, file.path); !ok || !bytes.Contains(text, []byte(last)) {
			continue
		}
		if _, outline := parse(tree, file.path); outline != nil && slices.ContainsFunc(outline.Decls, func(d lang.Decl) bool { return d.Name == name || d.Name == last }) {
			found = append(found, file.path)
		}
	}
	return found
}

// Related gives the signatures, from files other than these, that a change to
// them is likely to need: what they use already, and what the terms name.
func Related(tree fs.FS, paths, files, terms []string, maxBytes int) string {
	wanted := slices.Clone(terms)
	var near []string
	for _, file := range files {
		near = append(near, path.Dir(file))
		if _, outline := parse(tree, file); outline != nil {
			for _, call := range outline.Calls {
				wanted = append(wanted, call.Callee[strings.LastIndex(call.Callee, ".")+1:])
			}
			for _, imported := range outline.Imports {
				near = append(near, imported.Path)
			}
		}
	}
	slices.Sort(wanted)
	wanted = slices.Compact(wanted)
	var others []string
	for _, file := range byPath(slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return !lang.IsSource(p) || slices.Contains(files, p) }), slices.Concat(near, terms)) {
		if len(others) < mostNeighbor {
			others = append(others, file.path)
		}
	}
	var text strings.Builder
	ranked := rank(tree, others, wanted)
	for _, file := range ranked[:min(len(ranked), mostRelated)] {
		text.WriteString(signatures(tree, file.path, wanted, len(others) <= mostRelated, min(maxBytes-text.Len(), max(maxBytes/3, 600))))
	}
	return text.String()
}

// signatures outlines the declarations of one file that are wanted or, in a small project, all that fit.
func signatures(tree fs.FS, file string, wanted []string, all bool, room int) string {
	source, outline := parse(tree, file)
	if outline == nil {
		return ""
	}
	heading, body := file+":\n", ""
	for _, decl := range byRelevance(outline.Decls, wanted) {
		if line := summary(source, outline, decl) + "\n"; (all || relevance(decl, wanted) > 0) && len(heading)+len(body)+len(line) <= room {
			body += line
		}
	}
	if body == "" {
		return ""
	}
	return heading + body
}
