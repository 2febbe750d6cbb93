package agents

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/agents/locate"
	"assay/pipeline/lang"
	"assay/specs"
)

// mostPlaces is how many places are ranked for a role.
const mostPlaces = 12

const notShown = "Not shown, and perhaps related:"

// Places are where the change is likely to be, best first: the plan's, then those that code ranks.
func (b Brief) Places() []locate.Place {
	var planned []locate.Place
	for _, step := range b.Plan.Steps {
		planned = append(planned, b.placesOf(step)...)
	}
	return distinctPlaces(planned, b.Index.Rank(queryOf(b.Contract), mostPlaces))
}

// queryOf is the evidence that a contract gives of where its change lies.
func queryOf(c specs.Contract) locate.Query {
	q := locate.Query{Text: wordsOf(c)}
	for _, k := range buildable(c) {
		q.Calls = append(q.Calls, each(k.Examples, func(e specs.Example) string { return e.Call })...)
	}
	return q
}

// placesOf finds a step's places and declarations in the code as it stands.
func (b Brief) placesOf(step specs.Step) []locate.Place {
	var places []locate.Place
	for _, p := range step.Places {
		places = append(places, b.refind(locate.Place{File: p.File, Name: p.Name, Line: p.Line, End: p.End})...)
	}
	for _, s := range step.Signatures {
		places = append(places, named(b.Index.Outline(s.File), s.Name)...)
	}
	return distinctPlaces(places)
}

// refind follows a place through edits: a declaration by its name, and other lines by their numbers.
func (b Brief) refind(p locate.Place) []locate.Place {
	if p.Name == "" && slices.Contains(b.Paths, p.File) {
		return []locate.Place{p}
	}
	found := named(b.Index.Outline(p.File), p.Name)
	// Of several that share a name, as overloads do, the one that was chosen.
	if at := slices.IndexFunc(found, func(f locate.Place) bool { return f.Line == p.Line }); at >= 0 {
		return found[at : at+1]
	}
	return found
}

// named finds a name in full or, failing that, as a member's.
func named(outline []locate.Place, name string) []locate.Place {
	if name == "" {
		return nil
	}
	if whole := slices.DeleteFunc(slices.Clone(outline), func(p locate.Place) bool { return p.Name != name }); len(whole) > 0 {
		return whole
	}
	return slices.DeleteFunc(slices.Clone(outline), func(p locate.Place) bool { return !strings.HasSuffix(p.Name, "."+name) })
}

// distinctPlaces joins lists, without the places that an earlier one holds.
func distinctPlaces(lists ...[]locate.Place) []locate.Place {
	var kept []locate.Place
	for _, p := range slices.Concat(lists...) {
		if !slices.ContainsFunc(kept, func(k locate.Place) bool { return k.File == p.File && k.Line <= p.Line && p.End <= k.End }) {
			kept = append(kept, p)
		}
	}
	return kept
}

func wholeFile(b Brief, file string) locate.Place {
	return locate.Place{File: file, Line: 1, End: strings.Count(strings.TrimSuffix(b.read(file), "\n"), "\n") + 1}
}

func placeText(b Brief, p locate.Place) string {
	if lang.IsSecret(p.File) {
		return ""
	}
	lines := slices.Collect(strings.Lines(strings.ReplaceAll(b.read(p.File), "\r\n", "\n")))
	end := min(p.End, len(lines))
	return strings.Join(lines[min(max(p.Line, 1)-1, end):end], "")
}

func placeLabel(p locate.Place) string {
	return fmt.Sprintf("%s (lines %d-%d)", strings.TrimSpace(p.File+" "+p.Name), p.Line, p.End)
}

// showPlace shows a place under the line by which an edit names it. What does not fit is named, so that it can be read.
func showPlace(b Brief, p locate.Place, room int) string {
	text, label, rest := placeText(b, p), placeLabel(p), ""
	if len(text) > room {
		text = strings.ToValidUTF8(text[:cmp.Or(strings.LastIndexByte(text[:room], '\n')+1, room)], "")
		rest = fmt.Sprintf("\n(Lines %d-%d are not shown, for lack of room.)", p.Line+strings.Count(text, "\n"), p.End)
	} else if p.Name == "" && p == wholeFile(b, p.File) {
		label = p.File
	}
	return "FILE: " + label + "\n" + fence(string(lang.LanguageOf(p.File)), text) + rest
}

// showPlaces shows the places that fit, file by file, and lists the others. The first is always begun.
func showPlaces(b Brief, places []locate.Place, room int) string {
	var shown, left []locate.Place
	free := room
	for i, p := range places {
		size := len(placeText(b, p))
		if size == 0 {
			continue
		}
		if size > free && i > 0 {
			left = append(left, p)
			continue
		}
		shown, free = append(shown, p), free-size-len(placeLabel(p))
	}
	files := distinct(each(shown, func(p locate.Place) string { return p.File }))
	slices.SortStableFunc(shown, func(a, b locate.Place) int {
		return cmp.Or(slices.Index(files, a.File)-slices.Index(files, b.File), a.Line-b.Line, b.End-a.End)
	})
	texts := each(distinctPlaces(shown), func(p locate.Place) string { return showPlace(b, p, room) })
	return paragraphs(append(texts, bullets(notShown, each(left[:min(len(left), mostPlaces)], placeLabel)))...)
}

// importsOf is the run of lines in which a file imports.
func importsOf(b Brief, file string) []locate.Place {
	outline, err := lang.Parse(file, []byte(b.read(file)))
	if err != nil {
		return nil
	}
	first := slices.IndexFunc(outline.Decls, func(d lang.Decl) bool { return d.Kind == lang.Function || d.Kind == lang.Type })
	imports := slices.DeleteFunc(outline.Imports, func(i lang.Import) bool { return first >= 0 && i.Span.Start > outline.Decls[first].Span.Start })
	if len(imports) == 0 {
		return nil
	}
	return []locate.Place{{File: file, Line: imports[0].Span.Line, End: imports[len(imports)-1].Span.EndLine}}
}

func listOutline(outline []locate.Place) string {
	return strings.Join(distinct(each(outline, func(p locate.Place) string { return strings.TrimSpace(fmt.Sprintf("%s %d-%d", p.Name, p.Line, p.End)) })), "\n")
}

// listFiles names files folder by folder, the shallowest first. Where they do not fit, a folder's files are counted.
func listFiles(files []string, room int) string {
	byFolder := map[string][]string{}
	folders := distinct(each(files, path.Dir))
	for _, file := range files {
		byFolder[path.Dir(file)] = append(byFolder[path.Dir(file)], path.Base(file))
	}
	slices.SortFunc(folders, func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
	})
	free := room
	return clip(strings.Join(each(folders, func(folder string) string {
		line := folder + "/: " + strings.Join(byFolder[folder], " ")
		if len(line) > free/2 {
			line = fmt.Sprintf("%s/: %d files", folder, len(byFolder[folder]))
		}
		free -= len(line)
		return line
	}), "\n"), room)
}
