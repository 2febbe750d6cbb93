package agents

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/agents/locate"
	"assay/agents/reply"
	"assay/pipeline/lang"
)

// library answers the implementer's reads and searches, within its grant.
type library struct {
	work *workspace
	// room bounds one answer, in bytes.
	room int
	// shown lists what was read, the latest last.
	shown []locate.Place
	// lacked is the latest thing that was asked for and withheld.
	lacked string
}

const mostMatches = 30

func (l *library) readable(file string) bool {
	needs := theCode
	if lang.IsTest(file) {
		needs = theTests
	}
	return !lang.IsSecret(file) && l.work.grant.reads(needs)
}

func (l *library) read(a reply.Action) string {
	if given, request := shelfOf(l.work.Contract), strings.TrimSpace(a.Path+" "+a.Name); given.holds(request) && !slices.Contains(l.work.order.Step.Files, a.Path) {
		if a.Line > 0 {
			request += fmt.Sprintf(" %d-%d", a.Line, a.End)
		}
		return lookUp(given.all(), request, l.room)
	}
	if !slices.Contains(l.work.Paths, a.Path) {
		return l.readElsewhere(a)
	}
	if !l.readable(a.Path) {
		l.lacked = "the implementer may not read " + a.Path
		return a.Path + " is not yours to read."
	}
	text, outline := l.work.read(a.Path), l.work.Index.Outline(a.Path)
	lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	places := []locate.Place{{File: a.Path, Line: 1, End: lines}}
	switch {
	case a.Name != "":
		if places = named(outline, a.Name); len(places) == 0 {
			return fmt.Sprintf("%s declares no %s. %s", a.Path, a.Name, l.search(a.Name))
		}
	case a.Line > lines:
		return fmt.Sprintf("%s has only %d lines.", a.Path, lines)
	case a.Line > 0:
		const following = 40
		places[0].Line, places[0].End = a.Line, min(max(cmp.Or(a.End, a.Line+following), a.Line), lines)
	case len(text) > l.room && len(outline) > 1:
		return clip(fmt.Sprintf("%s has %d lines. Read a name or some lines:\n%s", a.Path, lines, listOutline(outline)), l.room)
	}
	return l.show(places)
}

func (l *library) show(places []locate.Place) string {
	l.shown = append(l.shown, places...)
	return paragraphs(each(places, func(p locate.Place) string { return showPlace(l.work.Brief, p, l.room/len(places)) })...)
}

// readElsewhere answers for what is no file: a folder, a declaration's name, or a wrong path.
func (l *library) readElsewhere(a reply.Action) string {
	if inside := slices.DeleteFunc(slices.Clone(l.work.Paths), func(file string) bool { return a.Path != "." && !strings.HasPrefix(file, a.Path+"/") }); len(inside) > 0 {
		return listFiles(inside, l.room)
	}
	const fewPlaces = 3
	declared := slices.DeleteFunc(l.work.Index.Declared(cmp.Or(a.Name, a.Path)), func(p locate.Place) bool { return !l.readable(p.File) })
	if len(declared) > 0 && len(declared) <= fewPlaces {
		return l.show(declared)
	}
	alike := slices.DeleteFunc(slices.Clone(l.work.Paths), func(file string) bool { return path.Base(file) != path.Base(a.Path) })
	return paragraphs("There is no file "+a.Path+".", clip(bullets("There is:", alike), l.room))
}

func (l *library) search(text string) string {
	given := shelfOf(l.work.Contract)
	found := slices.DeleteFunc(l.work.Index.Search(text), func(m locate.Match) bool { return !l.readable(m.File) || given.hasDocument(m.File) })
	found = append(found, given.search(text)...)
	if len(found) == 0 {
		return "No line of the project has " + span(text) + "."
	}
	rank := func(m locate.Match) int {
		return slices.Index([]bool{lang.IsSource(m.File), lang.IsTest(m.File), true}, true)
	}
	slices.SortStableFunc(found, func(a, b locate.Match) int { return rank(a) - rank(b) })
	return clip("Lines with "+span(text)+":\n"+listMatches(found, mostMatches), l.room)
}

func listMatches(matches []locate.Match, most int) string {
	lines := each(matches[:min(len(matches), most)], func(m locate.Match) string {
		if m.In != "" {
			m.In = " (" + m.In + ")"
		}
		return fmt.Sprintf("%s:%d%s: %s", m.File, m.Line, m.In, clipLine(m.Text))
	})
	if len(matches) > most {
		files := distinct(each(matches[most:], func(m locate.Match) string { return m.File }))
		lines = append(lines, fmt.Sprintf("and %d more, in %s", len(matches)-most, clipLine(strings.Join(files, ", "))))
	}
	return strings.Join(lines, "\n")
}

func clipLine(text string) string {
	const longest = 160
	if text = strings.TrimSpace(text); len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return text
}
