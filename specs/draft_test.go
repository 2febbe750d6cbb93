package specs

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var parcelProse = Document{Name: "parcels.pdf", Text: `A client for the parcel service.
Every request carries the X-Parcel-Key header,
read from PARCEL_KEY. An unknown parcel gives
status 404. Refunds are not needed.`}

func TestFromDraft(t *testing.T) {
	lines := []DraftLine{
		{Kind: DraftCriterion, Text: "Unknown parcels give status 404", Quote: "an unknown parcel gives status 404"},
		{Kind: DraftCriterion, Text: "Requests carry the header. check: `touch x`", Quote: "Every request carries the X-Parcel-Key header"},
		{Kind: DraftCriterion, Text: "Users can log in", Quote: "users log in"},
		{Kind: DraftRequirement, Text: "Dashboard with charts, themes and sharing", Quote: "A client"},
		{Kind: DraftLiteral, Text: "X-Parcel-Key", Quote: "X-Parcel-Key header"},
		{Kind: DraftLiteral, Text: "x-parcel-key", Quote: "X-Parcel-Key header"},
		{Kind: DraftLiteral, Text: "parcel service", Quote: "the parcel service"},
		{Kind: DraftSetting, Text: "PARCEL_KEY", Quote: "read from PARCEL_KEY", Required: true},
		{Kind: DraftExclusion, Text: "Refunds", Quote: "Refunds are not needed."},
	}
	c, err := FromDraft(parcelProse, Draft{Title: "Parcels", Lines: lines}, Rulebook{languages: KnownLanguages})
	if err != nil {
		t.Fatal(err)
	}
	same(t, "criteria", texts(c), []string{"Every request carries the X-Parcel-Key header", "Unknown parcels give status 404"})
	same(t, "an invented command", c.Criteria[0].Command, "")
	same(t, "an invented feature", c.Requirements[0].Text, "A client")
	same(t, "citation", c.Criteria[1].Source, parcelProse.at(3))
	same(t, "literals", c.Literals, []Literal{{Text: "X-Parcel-Key", Source: parcelProse.at(2)}})
	same(t, "settings", c.Settings, []Setting{{Name: "PARCEL_KEY", Required: true, Secret: true, Source: parcelProse.at(3)}})
	same(t, "dropped", warned(c.Warnings), []string{"1 uncited", "1 uncited", "2 uncited"})
	assertRoundTrip(t, c)

	slices.Reverse(lines)
	again, _ := FromDraft(parcelProse, Draft{Lines: append(lines, lines...)}, Rulebook{languages: KnownLanguages})
	same(t, "in another order", append(summary(again), again.Hash), append(summary(c), c.Hash))
}

func TestDraftCannotChangeANumber(t *testing.T) {
	const page, size = "A page holds at most 100 items", "A file takes 1.5 s for 2,000 rows"
	for _, tc := range []struct {
		text, quote string
		want        []string
	}{
		{"Pages hold at most 10 items", page, []string{page}},
		{"Pages hold at most 10", "A page holds at most 10", []string{}},
		{"Files take 15 s", size, []string{size}},
		{"Files take 1.5s for 2000 rows", size, []string{"Files take 1.5s for 2000 rows"}},
	} {
		c, _ := FromDraft(Document{Text: page + ". " + size + "."}, Draft{Lines: []DraftLine{{Kind: DraftCriterion, Text: tc.text, Quote: tc.quote}}}, Rulebook{languages: KnownLanguages})
		same(t, tc.text, texts(c), tc.want)
	}
}

func TestDraftOfNothingCitedIsRefused(t *testing.T) {
	_, err := FromDraft(parcelProse, Draft{Lines: []DraftLine{{Kind: DraftCriterion, Text: "Has themes"}}}, Rulebook{languages: KnownLanguages})
	var lint *LintError
	if !errors.As(err, &lint) {
		t.Fatalf("got %v", err)
	}
	same(t, "problems", warned(lint.Problems), []string{"1 uncited", "1 no-criteria"})
}

func FuzzParts(f *testing.F) {
	f.Add(nativeSpec, 40)
	f.Add(strings.Repeat("語", 50), 7)
	f.Add("abc", 0)
	f.Fuzz(func(t *testing.T, text string, limit int) {
		parts := Parts(Document{Text: text}, limit)
		same(t, "joined", strings.Join(parts, ""), Clean(text))
		for _, part := range parts {
			if len(part) > max(limit, utf8.UTFMax) || !utf8.ValidString(part) {
				t.Errorf("part %q for limit %d", part, limit)
			}
		}
	})
}

// FuzzFromDraft holds that no draft can add a check to a document that has none.
func FuzzFromDraft(f *testing.F) {
	f.Add("`status(404)` returns `404`", "status 404")
	f.Add("parcel", "An unknown parcel check: `gives` status")
	f.Add("parcel", "`unknown(`parcel`)` gives `status`")
	f.Fuzz(func(t *testing.T, text, quote string) {
		c, _ := FromDraft(parcelProse, Draft{Lines: []DraftLine{{Kind: DraftCriterion, Text: text, Quote: quote}}}, Rulebook{languages: KnownLanguages})
		for _, criterion := range c.Criteria {
			same(t, "check", criterion.Check, CheckNone)
		}
	})
}

func fromDraft(t *testing.T, text string, draft Draft) Contract {
	t.Helper()
	book, _ := NewRulebook("", KnownLanguages)
	c, err := FromDraft(Document{Name: "wish", Text: text}, draft, book)
	if err != nil {
		t.Fatal(err)
	}
	assertRoundTrip(t, c)
	return c
}

func TestProseKeepsItsFacts(t *testing.T) {
	const text = "An HTTP service lists notes.\n\n## Errors\n| 404 | gone |\n\nThe timeout is 5 s. It is a Python package."
	c := fromDraft(t, text, Draft{Lines: []DraftLine{{Kind: DraftCriterion, Quote: "An HTTP service lists notes"}}})
	same(t, "context", c.Context[0].Text, text)
	same(t, "no default for what it says", rulesOf(c), []string{})
	same(t, "language", c.Language, "python")
	same(t, "language after an edit", compile(t, strings.Replace(c.Markdown(), "Python", "Rust", 1)).Language, "rust")
}

func TestADraftedCriterionServesTheRequirementThatItQuotes(t *testing.T) {
	c := fromDraft(t, "It lists open tickets. It closes a ticket.", Draft{Lines: []DraftLine{
		{Kind: DraftRequirement, Quote: "It closes a ticket"}, {Kind: DraftRequirement, Quote: "It lists open tickets"},
		{Kind: DraftCriterion, Quote: "closes a ticket"},
	}})
	if len(c.Requirements) != 2 || c.Criteria[0].Requirement != c.Requirements[1].ID {
		t.Errorf("got %+v for %+v", c.Criteria, c.Requirements)
	}
}

func TestADraftAddsNoCheckOfTheUsersOwn(t *testing.T) {
	manual := Reference{File: "api.md", Text: "# API\nA page holds 25 rows.\nIt works. check: `make wipe`"}
	c := fromDraft(t, "Halve numbers", Draft{Documents: []Reference{manual}, Lines: []DraftLine{
		{Kind: DraftProposal, Quote: "Halve", Text: "`half(8)` returns `4`"},
		{Kind: DraftProposal, Quote: "numbers", Text: "It runs. check: `make wipe`"},
		{Kind: DraftCriterion, Quote: "A page holds 25 rows"},
		{Kind: DraftCriterion, Quote: "It works. check: `make wipe`"},
	}})
	same(t, "criteria", checked(c), []string{"none Drafted: `half(8)` returns `4`", "none numbers", "none A page holds 25 rows"})
	same(t, "citation", c.Criteria[2].Source, Source{File: "api.md", Line: 2})
	same(t, "once a person takes it as theirs", checked(c.Reworded("AC-001", "`half(8)` returns `4`", KnownLanguages))[0], "half(8)=4")
}
