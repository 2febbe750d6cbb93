package agents

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/agents/locate"
	"assay/agents/reply"
	"assay/pipeline/lang"
	"assay/specs"
)

// openingQuestion is a conversation's first turn, on the code as it stands. It
// holds the best places and the red output, so that an easy task takes one reply.
func (t *Team) openingQuestion(seat Seat, work *workspace, faults []string, read []locate.Place, tools bool) question {
	implementer, order, m := t.roles[Implementer], work.order, seat.Model
	slice := work.Contract.Slice(order.Step.Criteria)
	places := placesFor(work, faults, read, share(m, 24))
	forms := []section{replySection, replaceSection, removeSection, askSection}
	q := question{role: implementer, replyTokens: min(window(m)/4, 4096), temperature: temperatureOf(order), sample: order.Candidate}
	switch {
	case BudgetFor(m).Turns == 1:
		q.replyTokens, forms = 400, forms[:1]
	case tools:
		q.tools, forms = reply.Tools, []section{toolsSection}
	}
	if slices.ContainsFunc(order.Step.Files, lang.IsTest) {
		forms = append(forms, testsSection)
	}
	heading := "Failing now:"
	if order.Repair || work.edits > 0 {
		heading = "The code above holds an earlier attempt. Fix these faults, and change nothing else:"
	}
	if len(order.BrokenTests) > 0 {
		heading = "The code above holds an earlier attempt. " + leaveWrongTests + " Fix the other faults, and change nothing else:"
	}
	q.parts = []part{
		contractPart(slice, m),
		{needs: theGuidance, most: share(m, 6), rank: 1, fill: func(room int) string { return t.guidance.render(order.Step.Files, room) }},
		{needs: theCode, most: share(m, 4), fill: func(room int) string { return showPlaces(work.Brief, places, room) }},
		namedTestsPart(work.Brief, slice.Criteria),
		{needs: theCode, most: share(m, 40), rank: 3, fill: func(room int) string { return titled("The project:", listFiles(sources(work.Paths), room)) }},
		fixed(stepText(work.Brief, order.Step)),
		fixed(faultText(heading, faults, m)),
		fixed(titled("A hint from the user:", order.Hint)),
		fixed(implementer.sectionsText(append([]section{promptSection}, forms...))),
	}
	return q
}

// placesFor orders what is worth showing: what was read last, what a fault quotes or a hint
// names, the plan's places with their imports, and then what a fault names and code ranks.
func placesFor(work *workspace, faults []string, read []locate.Place, shortFile int) []locate.Place {
	const fewNamed, fewRanked = 2, 4
	step := work.order.Step
	var hinted, quoted, blamed, short, imports []locate.Place
	if hint := work.order.Hint; hint != "" {
		hinted = work.Index.Rank(locate.Query{Text: hint}, fewNamed)
		for _, file := range slices.DeleteFunc(slices.Clone(work.Paths), func(file string) bool { return !strings.Contains(hint, file) }) {
			hinted = append(hinted, wholeFile(work.Brief, file))
		}
	}
	query := queryOf(work.Contract.Slice(step.Criteria))
	query.Output = strings.Join(faults, "\n")
	ranked := work.Index.Rank(query, fewRanked)
	if work.order.Repair {
		quoted, blamed = placesQuoted(work.Index, query.Output), work.Index.Rank(locate.Query{Output: query.Output}, fewNamed)
	}
	planned := work.placesOf(step)
	for _, file := range step.Files {
		if size := len(work.read(file)); size > 0 && size <= shortFile {
			short = append(short, wholeFile(work.Brief, file))
		} else if size > 0 && !slices.ContainsFunc(slices.Concat(planned, ranked), func(p locate.Place) bool { return p.File == file }) {
			ranked = append(ranked, wholeFile(work.Brief, file))
		}
		imports = append(imports, importsOf(work.Brief, file)...)
	}
	latest := slices.Concat(each(read, work.refind)...)
	slices.Reverse(latest)
	return distinctPlaces(latest, quoted, short, hinted, planned, imports, blamed, ranked)
}

// placesQuoted finds the declarations that hold the lines which a text quotes, as a reviewer's objection does.
func placesQuoted(index *locate.Index, text string) (places []locate.Place) {
	const mostQuotes, mostAlike = 8, 2
	for _, quote := range regexp.MustCompile("`([^`\n]{12,})`").FindAllStringSubmatch(text, mostQuotes) {
		if found := index.Search(quote[1]); len(found) <= mostAlike {
			for _, match := range found {
				places = append(places, named(index.Outline(match.File), match.In)...)
			}
		}
	}
	return places
}

func faultText(heading string, faults []string, m llm.Model) string {
	room := share(m, 10)
	one := max(room/max(len(faults), 1), room/4)
	return clip(bullets(heading, each(faults, func(fault string) string { return clip(fault, one) })), room)
}

func stepText(brief Brief, step specs.Step) string {
	files := each(step.Files, func(file string) string {
		if slices.Contains(brief.Paths, file) {
			return file
		}
		return file + " (new)"
	})
	lines := []string{"Task: " + step.Title, "Planned files: " + strings.Join(files, ", ")}
	if len(step.Delete) > 0 {
		lines = append(lines, "Deleted for you: "+strings.Join(step.Delete, ", "))
	}
	if slices.ContainsFunc(step.Files, func(file string) bool { return brief.read(file) == "" }) {
		lines = append(lines, moduleLine(brief))
	}
	if at := slices.IndexFunc(brief.Plan.Steps, func(s specs.Step) bool { return s.ID == step.ID }); at >= 0 {
		lines = append(lines, bullets("Left to later steps:", each(brief.Plan.Steps[at+1:], func(s specs.Step) string { return s.Title })))
	}
	// A signature that the code has already is shown with its code.
	fresh := slices.DeleteFunc(slices.Clone(step.Signatures), func(s specs.Signature) bool {
		return strings.Contains(oneLine(brief.read(s.File)), oneLine(cmp.Or(s.Text, s.Name)))
	})
	return strings.Join(distinct(append(lines, bullets("Signatures:", signatureLines(fresh)))), "\n")
}
