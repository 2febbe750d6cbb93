package specs

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// The kinds of drafted line. Each is for one part of a contract.
const (
	DraftGoal        = "goal"
	DraftRequirement = "requirement"
	DraftCriterion   = "criterion"
	DraftExclusion   = "exclusion"
	DraftInterface   = "interface"
	DraftSetting     = "setting"
	DraftLiteral     = "literal"
)

// DraftKinds lists them all.
var DraftKinds = []string{DraftGoal, DraftRequirement, DraftCriterion, DraftExclusion, DraftInterface, DraftSetting, DraftLiteral}

// DraftLine is a line that the analyst proposes, with the words of the document
// that it rests on. A setting's Text is its name.
type DraftLine struct {
	Kind     string `json:"kind"`
	Text     string `json:"text"`
	Quote    string `json:"quote"`
	Required bool   `json:"required,omitempty"`
	Secret   bool   `json:"secret,omitempty"`
}

// Draft is the analyst's reading of free prose. It has no IDs.
type Draft struct {
	Title string      `json:"title"`
	Lines []DraftLine `json:"lines"`
}

// Parts splits a document into parts of at most maxBytes, which together are
// all of it. It cuts at a heading, paragraph, line or word where it can.
func Parts(doc Document, maxBytes int) []string {
	text, limit := Clean(doc.Text), max(maxBytes, utf8.UTFMax)
	var parts []string
	for len(text) > limit {
		cut := limit
		for !utf8.RuneStart(text[cut]) {
			cut--
		}
		for _, boundary := range []string{"\n#", "\n\n", "\n", " "} {
			if at := strings.LastIndex(text[:limit], boundary); at >= limit/2 {
				cut = at + 1
				break
			}
		}
		parts, text = append(parts, text[:cut]), text[cut:]
	}
	if text != "" {
		parts = append(parts, text)
	}
	return parts
}

// FromDraft makes a contract of the drafted lines that the document bears out,
// in the document's order. The others are dropped and reported as warnings. A
// draft never yields a command or an example that the document does not hold.
func FromDraft(doc Document, draft Draft, book Rulebook) (Contract, error) {
	lines, err := doc.lines()
	if err != nil {
		return Contract{}, err
	}
	r, index := reader{doc: doc}, indexQuotes(lines)
	r.Format, r.Title = formatProse, oneLine(Clean(draft.Title))
	var cited []citedLine
	for _, line := range draft.Lines {
		next, problem := index.cite(line)
		if problem != "" {
			r.warn(doc.at(max(next.line, 1)), "uncited", "dropped "+excerpt(next.Text)+": "+problem)
			continue
		}
		cited = append(cited, next)
	}
	slices.SortFunc(cited, func(a, b citedLine) int {
		return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Text, b.Text))
	})
	for _, line := range distinctBy(cited, func(l citedLine) string { return l.Kind + strings.ToLower(l.Text) }) {
		r.addDrafted(line)
	}
	if len(r.Criteria) == 0 {
		// What is to be built is then also what is to be shown.
		for _, requirement := range r.Requirements {
			r.addDrafted(citedLine{DraftLine: DraftLine{Kind: DraftCriterion, Text: requirement.Text}, line: requirement.Source.Line})
		}
	}
	if match := languageMention().FindStringSubmatch(index.text); match != nil {
		r.Language = book.languages.Named(match[1])
	}
	return r.finish(book)
}

func (r *reader) addDrafted(line citedLine) {
	source := r.doc.at(line.line)
	switch line.Kind {
	case DraftGoal:
		r.setGoal(line.Text, line.line)
	case DraftRequirement:
		r.Requirements = r.addItem(r.Requirements, line.Text, line.line)
	case DraftExclusion:
		r.Exclusions = r.addItem(r.Exclusions, line.Text, line.line)
	case DraftInterface:
		r.Interfaces = r.addItem(r.Interfaces, line.Text, line.line)
	case DraftSetting:
		r.Settings = append(r.Settings, Setting{Name: line.Text, Required: line.Required, Secret: line.Secret || looksSecret(line.Text), Source: source})
	case DraftLiteral:
		r.Literals = append(r.Literals, Literal{Text: line.Text, Source: source})
	case DraftCriterion:
		r.Criteria = append(r.Criteria, Criterion{Source: source}.worded(line.Text))
	}
}

// citedLine is a drafted line with the place of its quote.
type citedLine struct {
	DraftLine
	offset, line int
}

// quoteIndex finds a quote whatever its case, wrapping, punctuation and markup.
type quoteIndex struct {
	text string
	// letters is the document's letters and digits, and starts where each line begins in it.
	letters string
	starts  []int
	numbers map[string]bool
}

var numberShape = pattern(`\p{Nd}+(?:,\p{Nd}{3}\b)*(?:\.\p{Nd}+)*`)

// numbersIn gives each number in text, without its thousands separators.
func numbersIn(text string) []string {
	return each(numberShape().FindAllString(text, -1), func(number string) string { return strings.ReplaceAll(number, ",", "") })
}

func lettersOf(text string) string { return strings.Join(words(text), "") }

func indexQuotes(lines []string) quoteIndex {
	var letters strings.Builder
	starts := make([]int, len(lines))
	for i, line := range lines {
		starts[i] = letters.Len()
		letters.WriteString(lettersOf(line))
	}
	text := oneLine(strings.Join(lines, " "))
	return quoteIndex{text: text, letters: letters.String(), starts: starts, numbers: setOf(numbersIn(text))}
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
	cited.line, _ = slices.BinarySearch(q.starts, cited.offset+1)
	if line.Kind == DraftLiteral || line.Kind == DraftSetting {
		cited.Text = strings.Trim(line.Text, "`\" ")
		if cited.Text == "" || !strings.Contains(q.text, cited.Text) {
			return cited, "the document does not spell it that way"
		}
		if line.Kind == DraftLiteral {
			fixed := fixedPart(cited.Text, strings.Contains(q.text, `"`+cited.Text+`"`))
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
		case strings.Contains(q.letters, string(letters[:stem])):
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
