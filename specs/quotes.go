package specs

import (
	"cmp"
	"slices"
	"strings"
)

// citedLine is a drafted line with the place of its quote.
type citedLine struct {
	DraftLine
	offset int
	source Source
	// requirement is the ID of the one that it is, or serves.
	requirement string
}

// quoteIndex finds a quote whatever its case, wrapping, punctuation and markup.
type quoteIndex struct {
	// text is the document's own, and spelled has its linked documents too.
	text, spelled string
	// letters is their letters and digits, and starts where each of the lines in sources begins in it.
	letters string
	starts  []int
	sources []Source
	numbers map[string]bool
	// seen is the letters of what else the analyst was shown.
	seen string
	wish bool
}

var numberShape = pattern(`\p{Nd}+(?:,\p{Nd}{3}\b)*(?:\.\p{Nd}+)*`)

// numbersIn gives each number in text, without its thousands separators.
func numbersIn(text string) []string {
	return each(numberShape().FindAllString(text, -1), func(number string) string { return strings.ReplaceAll(number, ",", "") })
}

func lettersOf(text string) string { return strings.Join(words(text), "") }

func indexQuotes(doc Document, lines []string, draft Draft) quoteIndex {
	q := quoteIndex{text: oneLine(strings.Join(lines, " ")), seen: lettersOf(draft.Seen), wish: doc.IsWish()}
	var letters strings.Builder
	add := func(file string, lines []string) {
		for i, line := range lines {
			q.starts, q.sources = append(q.starts, letters.Len()), append(q.sources, Source{File: file, Line: i + 1})
			letters.WriteString(lettersOf(line))
		}
		q.spelled += oneLine(strings.Join(lines, " ")) + "\n"
	}
	add(doc.Name, lines)
	for _, linked := range draft.Documents {
		add(linked.File, strings.Split(linked.Text, "\n"))
	}
	q.letters, q.numbers = letters.String(), setOf(numbersIn(q.spelled))
	return q
}

// cite places a line in the document, or says why it cannot stand.
func (q quoteIndex) cite(line DraftLine) (cited citedLine, problem string) {
	const shortestQuote = 3
	line.Text = oneLine(Clean(cmp.Or(line.Text, line.Quote)))
	quoted := lettersOf(line.Quote)
	cited = citedLine{DraftLine: line, offset: strings.Index(q.letters, quoted)}
	if len(quoted) < shortestQuote || cited.offset < 0 || !q.holdsNumbers(line.Quote) {
		return cited, "its quote is not in the document"
	}
	after, _ := slices.BinarySearch(q.starts, cited.offset+1)
	cited.source = q.sources[after-1]
	if line.Kind == DraftProposal {
		cited.Kind = DraftCriterion
		if proposal := draftedLabel + line.Text; q.wish && q.holdsChecks(proposal) && priorityOf(proposal) == priorityOf(line.Quote) {
			cited.Text = proposal
			return cited, ""
		}
	}
	if line.Kind == DraftLiteral || line.Kind == DraftSetting {
		cited.Text = strings.Trim(line.Text, "`\" ")
		if cited.Text == "" || !strings.Contains(q.spelled, cited.Text) {
			return cited, "the document does not spell it that way"
		}
		if line.Kind == DraftLiteral {
			fixed := fixedPart(cited.Text, strings.Contains(q.spelled, `"`+cited.Text+`"`))
			if fixed == "" {
				return cited, "it is not an address, a name or a quoted message"
			}
			cited.Text = fixed
		}
		return cited, ""
	}
	if !q.supports(line) {
		// The document's own words stand in for wording that goes beyond them.
		cited.Text = oneLine(Clean(line.Quote))
		if !q.holdsChecks(cited.Text) {
			return cited, "it holds a check that the document does not"
		}
	}
	return cited, ""
}

// supports reports whether a line's wording stays within the document: no new
// number or check, no lowered priority, and few new words.
func (q quoteIndex) supports(line DraftLine) bool {
	const stem = 4
	known, fresh := 0, 0
	for _, word := range words(line.Text) {
		letters := []rune(word)
		switch {
		case len(letters) < stem:
		case strings.Contains(q.letters, string(letters[:stem])), strings.Contains(q.seen, string(letters[:stem])):
			known++
		default:
			fresh++
		}
	}
	return known > 0 && fresh <= known && q.holdsNumbers(line.Text) && q.holdsChecks(line.Text) && priorityOf(line.Text) == priorityOf(line.Quote)
}

func (q quoteIndex) holdsNumbers(text string) bool {
	return !slices.ContainsFunc(numbersIn(text), func(number string) bool { return !q.numbers[number] })
}

// holdsChecks reports whether any check in text is in the document word for
// word, since a check counts as the user's own.
func (q quoteIndex) holdsChecks(text string) bool {
	return Criterion{}.worded(badArgument().ReplaceAllString(text, "")).Check == CheckNone || strings.Contains(q.text, strings.TrimRight(text, "."))
}
