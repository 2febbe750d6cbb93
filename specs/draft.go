package specs

import (
	"cmp"
	"fmt"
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
	// DraftProposal is a criterion that makes a wish concrete, with values that the wish does not give.
	DraftProposal = "proposal"
)

const (
	// draftedLabel leads a proposal. An example behind it is a model's, so it never counts as the user's own check.
	draftedLabel = "Drafted: "
	ownWords     = "The request, in the user's words"
	longestWish  = 500
)

// IsWish reports whether a document is too short to say how its work could be checked.
func (d Document) IsWish() bool { return len(d.Text) <= longestWish }

// DraftKinds lists those that any document may have.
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
	// Documents may be quoted too. Seen is what else the analyst was shown, whose words it may use.
	Documents []Reference `json:"-"`
	Seen      string      `json:"-"`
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
// in the document's order, and keeps the document beside them. The others are
// dropped and reported as warnings. A draft never yields a command or an example that the document does not hold.
func FromDraft(doc Document, draft Draft, book Rulebook) (Contract, error) {
	lines, err := doc.lines()
	if err != nil {
		return Contract{}, err
	}
	r, index := reader{doc: doc}, indexQuotes(doc, lines, draft)
	r.Format, r.Title = formatProse, oneLine(Clean(draft.Title))
	var cited []citedLine
	for _, line := range draft.Lines {
		next, problem := index.cite(line)
		if problem != "" {
			r.warn(cmp.Or(next.source, doc.at(1)), "uncited", "dropped "+excerpt(next.Text)+": "+problem)
			continue
		}
		cited = append(cited, next)
	}
	slices.SortFunc(cited, func(a, b citedLine) int {
		return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Text, b.Text))
	})
	cited = distinctBy(cited, func(l citedLine) string { return l.Kind + strings.ToLower(l.Text) })
	for _, line := range tied(cited) {
		r.addDrafted(line)
	}
	if len(r.Criteria) == 0 {
		// What is to be built is then also what is to be shown.
		for _, requirement := range r.Requirements {
			r.addDrafted(citedLine{DraftLine: DraftLine{Kind: DraftCriterion, Text: requirement.Text}, source: requirement.Source, requirement: requirement.ID})
		}
	}
	if whole := lettersOf(index.text); !slices.ContainsFunc(cited, func(l citedLine) bool { return strings.Contains(lettersOf(l.Text), whole) }) {
		r.Context = []Section{{Heading: ownWords, Text: joinLines(lines), Source: doc.at(1)}}
	}
	return r.finish(book)
}

// tied numbers the requirements, and gives each other line the one whose quote shares most with its own.
func tied(lines []citedLine) []citedLine {
	var requirements []citedLine
	for i := range lines {
		if lines[i].Kind == DraftRequirement && !saysNothing(lines[i].Text) {
			lines[i].requirement = fmt.Sprintf("REQ-%03d", len(requirements)+1)
			requirements = append(requirements, lines[i])
		}
	}
	end := func(l citedLine) int { return l.offset + len(lettersOf(l.Quote)) }
	for i, line := range lines {
		most := 0
		for _, r := range requirements {
			if shared := min(end(line), end(r)) - max(line.offset, r.offset); shared > most && line.Kind != DraftRequirement {
				most, lines[i].requirement = shared, r.requirement
			}
		}
	}
	return lines
}

// IsDrafted reports whether a model, and not the spec's author, said which criteria serve which requirement.
func (c Contract) IsDrafted() bool { return c.Format == formatProse }

func (r *reader) addDrafted(line citedLine) {
	source := line.source
	if saysNothing(line.Text) {
		return
	}
	switch line.Kind {
	case DraftGoal:
		r.Goal, r.GoalSource = cmp.Or(r.Goal, line.Text), cmp.Or(r.GoalSource, source)
	case DraftRequirement:
		r.Requirements = append(r.Requirements, Item{ID: line.requirement, Text: line.Text, Source: source})
	case DraftExclusion:
		r.Exclusions = append(r.Exclusions, Item{Text: line.Text, Source: source})
	case DraftInterface:
		r.Interfaces = append(r.Interfaces, Item{Text: line.Text, Source: source})
	case DraftSetting:
		r.Settings = append(r.Settings, Setting{Name: line.Text, Required: line.Required, Secret: line.Secret || looksSecret(line.Text), Source: source})
	case DraftLiteral:
		r.Literals = append(r.Literals, Literal{Text: line.Text, Source: source})
	case DraftCriterion:
		r.Criteria = append(r.Criteria, Criterion{Source: source, Requirement: line.requirement}.worded(line.Text))
	}
}
