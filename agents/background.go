package agents

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/agents/locate"
	"assay/specs"
)

// passage is a part of a contract's context, or of one of its documents.
type passage struct {
	file, heading, text string
	line                int
}

const (
	mostPassage = 1200
	// mostContext is the size above which a part of the spec is a work of reference, like a linked document.
	mostContext = 8000
	// mostDocuments and mostDocumentsForWeak bound the linked text in a prompt, however large the window is.
	mostDocuments, mostDocumentsForWeak = 24000, 3000
	// commonMatters are what every call to a service depends on, though no criterion names them.
	commonMatters = "authentication authorization errors base URL pagination"
)

func (p passage) end() int { return p.line + strings.Count(strings.TrimSuffix(p.text, "\n"), "\n") }

func (p passage) label() string { return fmt.Sprintf("%s %d-%d", p.file, p.line, p.end()) }

// chapter is the outermost of the headings that a passage stands under.
func (p passage) chapter() string {
	outer, _, _ := strings.Cut(p.heading, " > ")
	return outer
}

// cut divides a long passage at its headings, from the given level down, and failing those between paragraphs.
func (p passage) cut(level int) (parts []passage) {
	const deepest = 6
	if len(p.text) <= mostPassage {
		return []passage{p}
	}
	texts := sectionsOf(p.text, level)
	if level > deepest {
		texts = specs.Parts(specs.Document{Text: p.text}, mostPassage)
	}
	line := p.line
	for _, text := range texts {
		part := passage{file: p.file, heading: p.heading, text: text, line: line}
		if title, found := strings.CutPrefix(text, strings.Repeat("#", level)+" "); found {
			title, _, _ = strings.Cut(title, "\n")
			part.heading = title
			if level > 2 && p.heading != "" {
				part.heading = p.heading + " > " + title
			}
		}
		parts, line = append(parts, part.cut(level+1)...), line+strings.Count(text, "\n")
	}
	return parts
}

// sectionsOf splits Markdown before each heading of one level.
func sectionsOf(text string, level int) (sections []string) {
	start, at, fenced := 0, 0, false
	for line := range strings.Lines(text) {
		fenced = fenced != strings.HasPrefix(line, "```")
		if !fenced && at > start && strings.HasPrefix(line, strings.Repeat("#", level)+" ") {
			sections, start = append(sections, text[start:at]), at
		}
		at += len(line)
	}
	return append(sections, text[start:])
}

// tablePadding costs tokens and says nothing.
var tablePadding = regexp.MustCompile(`( ) +(\|)|(---)-+( ?:?\|)`)

// shelf is all that the user gave beside the lines of a contract.
type shelf struct{ context, documents []passage }

func shelfOf(c specs.Contract) (s shelf) {
	for _, section := range c.Context {
		passages := passage{section.Source.File, section.Heading, section.Text + "\n", section.Source.Line}.cut(1)
		if len(section.Text) > mostContext {
			s.documents = append(s.documents, passages...)
		} else {
			s.context = append(s.context, passages...)
		}
	}
	for _, document := range c.Documents {
		s.documents = append(s.documents, passage{document.File, "", tablePadding.ReplaceAllString(document.Text, "$1$2$3$4"), 1}.cut(1)...)
	}
	return s
}

func (s shelf) all() []passage { return slices.Concat(s.context, s.documents) }

func sizeOf(passages []passage) (size int) {
	for _, p := range passages {
		size += len(p.text)
	}
	return size
}

// background is the spec's other sections and its documents or, where they do not
// fit, the passages that the contract needs most. It also gives those left out.
func background(c specs.Contract, m llm.Model) (text string, unread []passage) {
	s, queries := shelfOf(c), queriesOf(c)
	context := choose(s.context, queries, share(m, 4), true)
	most := mostDocumentsForWeak
	if BudgetFor(m).Strong {
		most = mostDocuments
	}
	documents := choose(s.documents, queries, min(share(m, 3)-sizeOf(context), most), false)
	unread = without(s.all(), slices.Concat(context, documents))
	return paragraphs(showContext(context), showPassages(documents), listPassages(unread, min(share(m, 24), most/16))), unread
}

func without(all, some []passage) []passage {
	return slices.DeleteFunc(slices.Clone(all), func(p passage) bool { return slices.Contains(some, p) })
}

var clauseEnd = regexp.MustCompile(`[.,;:]\s|\n`)

// queriesOf words each thing that a contract asks for.
func queriesOf(c specs.Contract) []string {
	const most = 40
	queries := distinct(slices.Concat(each(buildable(c), criterionText), each(slices.Concat(c.Requirements, c.Interfaces), itemText), clauseEnd.Split(c.Goal, -1)))
	return slices.Insert(queries[:min(len(queries), most)], 0, commonMatters)
}

// choose keeps all the passages if they fit, and else the opening one and the best for each query.
// What room is left goes to the rest of their chapters or, with fill, to any.
func choose(passages []passage, queries []string, room int, fill bool) []passage {
	if sizeOf(passages) <= room {
		return passages
	}
	order := slices.Insert(ranked(passages, queries), 0, 0)
	chapters := each(order, func(i int) string { return passages[i].chapter() })
	for i, p := range passages {
		if fill || p.chapter() != p.heading && slices.Contains(chapters, p.chapter()) {
			order = append(order, i)
		}
	}
	return fitting(passages, order, room)
}

// ranked lists indexes: each query's best passage, then each one's second best, and so on.
func ranked(passages []passage, queries []string) (order []int) {
	const deepest, least = 4, 0.4
	texts := each(passages, func(p passage) string { return strings.Repeat(p.heading+"\n", 2) + p.text })
	var rounds [deepest][]int
	for _, query := range queries {
		scores := locate.Scores(query, texts)
		for round := 0; round < deepest && len(scores) > 0 && slices.Max(scores) >= least; round++ {
			best := slices.Index(scores, slices.Max(scores))
			rounds[round], scores[best] = append(rounds[round], best), 0
		}
	}
	return slices.Concat(rounds[:]...)
}

// fitting takes passages in an order while they fit, and gives them as they stand in their documents.
func fitting(passages []passage, order []int, room int) []passage {
	var kept []int
	for _, i := range order {
		if size := len(passages[i].text); size <= room && !slices.Contains(kept, i) {
			kept, room = append(kept, i), room-size
		}
	}
	slices.Sort(kept)
	return each(kept, func(i int) passage { return passages[i] })
}

// joined makes one passage of each run that has nothing left out.
func joined(passages []passage, alike func(a, b passage) bool) (runs []passage) {
	for _, p := range passages {
		if last := len(runs) - 1; last >= 0 && runs[last].file == p.file && runs[last].line+strings.Count(runs[last].text, "\n") == p.line && alike(runs[last], p) {
			runs[last].text += p.text
		} else {
			runs = append(runs, p)
		}
	}
	return runs
}

func sameHeading(a, b passage) bool { return a.heading == b.heading }

func showContext(passages []passage) string {
	return paragraphs(each(joined(passages, sameHeading), func(p passage) string {
		if p.heading == "" || strings.HasPrefix(p.text, "#") && strings.Contains(p.text, p.heading) {
			return p.text
		}
		return p.heading + ":\n" + p.text
	})...)
}

func showPassages(passages []passage) string {
	return paragraphs(each(joined(passages, func(_, _ passage) bool { return true }), func(p passage) string {
		return strings.TrimSpace("From the spec's document "+p.label()+" "+p.heading) + ":\n" + fence("", p.text)
	})...)
}

// listPassages names passages by their lines and headings or, where that is long, by their outermost headings.
func listPassages(passages []passage, room int) string {
	const entry = 40
	if len(passages)*entry > room {
		passages = each(passages, func(p passage) passage {
			p.heading = p.chapter()
			return p
		})
	}
	file := ""
	return clip(titled("Not shown, by line:", strings.Join(each(joined(passages, sameHeading), func(p passage) string {
		entry := strings.TrimSpace(p.label() + " " + p.heading)
		if p.file == file {
			return " " + strings.TrimPrefix(entry, file)
		}
		file = p.file
		return entry
	}), "\n")), room)
}

// passagesOn adds what one criterion needs to what the whole contract's prompt shows.
func passagesOn(criterion specs.Criterion, c specs.Contract, m llm.Model) part {
	return part{most: min(share(m, 10), 3*mostPassage), rank: 1, fill: func(room int) string {
		all := shelfOf(c).all()
		_, unread := background(c, m)
		order := slices.DeleteFunc(ranked(all, []string{criterionText(criterion)}), func(i int) bool { return !slices.Contains(unread, all[i]) })
		return showPassages(fitting(all, order, room))
	}}
}
