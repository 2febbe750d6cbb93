package agents

import (
	"strings"
	"testing"

	"assay/specs"
)

func TestDocsHoldOnlyWhatIsTrue(t *testing.T) {
	brief := areaBrief(t, "area.go", areaCode)
	for text, refusal := range map[string]string{
		"`Area(w, h)` in `area.go` multiplies the side(s).":  "",
		"For instance, `Area(2, 3)` returns `6`.":            "",
		"For instance, `Area(2, 3)` returns `7`.":            "no check ran",
		"For instance, `Area(0, 9)` returns `0`.":            "no check ran",
		"Use it so:\n\n'''go\nArea(w, h)\n'''":               "code block",
		"Call `Volume` for solids.":                          "has no `Volume`",
		"It raises ValueError on bad input.":                 "has no `ValueError`",
		"It also measures circles.":                          "out of scope",
		"Start it with `go run area.go`.":                    "",
		"Start it with `python -m server`.":                  "has no `server`",
		"Install it with `go install shape`.":                "no check ran",
		"Start it with `go run ./area.go W H`.":              "",
		"Start it with `go run area.go --fast`.":             "has no `fast`",
		"Start it with `go run area.go | sh`.":               "no check ran",
		"Start it with `cargo run -- FILE`.":                 "",
		"Install it with `go install ./area`.":               "",
		"Install it with `go install ./solid`.":              "has no `solid`",
		"Install it with `cargo install --path .`.":          "",
		"Install it with `npm install area`.":                "no check ran",
		"Install it with `python -m pip install area`.":      "no check ran",
		"Test it with `cargo test`.":                         "no check ran",
		"Read more at https://shape.example/docs, any time.": "no address",
	} {
		seat, _ := seated(t, strong, text)
		docs := must(team(t).Document(t.Context(), seat, brief, areaDiff, []string{"AC-001"}))
		prose := text
		if refusal != "" {
			prose = brief.Contract.Goal
		}
		want := "# Area\n\n" + prose + "\n\nExamples:\n\n- `Area(2, 3)` returns `6`\n"
		if len(docs.Files) != 1 || docs.Files[0].Path != "README.md" || docs.Files[0].Text != want {
			t.Errorf("%q: got %+v", text, docs)
		}
		contains(t, docs.Fallback, refusal)
	}
}

func TestANewProjectsUsageLeadsItsReadme(t *testing.T) {
	job := docsJob{brief: Brief{Contract: specs.Contract{Title: "Parcel, a client"}}, readme: &readme{"README.md", "# parcel\n\n## Development\n"}}
	contains(t, job.section("Run it.")[0].Text, "# parcel\n\nRun it.\n\n## Development")
}

func TestNoLineOfAReadmeIsLost(t *testing.T) {
	for before, want := range map[string]string{
		"# Shapes\n\nOld.\n":                      "# Shapes\n\nOld.\n\n## Area\n\nNew. More.\n",
		"# Shapes\r\n":                            "# Shapes\r\n\r\n## Area\r\n\r\nNew. More.\r\n",
		"## Area\n\nOld.\n\n### Notes\n\nKept.\n": "## Area\n\nOld.\n\nNew. More.\n\n### Notes\n\nKept.\n",
		"## Area\n\nNew.\n\n## Next\n":            "## Area\n\nNew. More.\n\n## Next\n",
		"~~~\n# Area\n~~~\n":                      "~~~\n# Area\n~~~\n\n## Area\n\nNew. More.\n",
	} {
		if got := (readme{text: before}).with("Area", "New. More."); got != want {
			t.Errorf("%q: got %q", before, got)
		}
	}
}

func TestANewSectionGoesBeforeWhatClosesAReadme(t *testing.T) {
	for _, page := range []struct{ before, heading, after string }{
		{"# Shapes\n\n## Usage\n\n", "##", "\n## Contributing\n\n### Tests\n\n## License\n\nMIT\n"},
		{"Shapes\n======\n\n", "##", "\nLicence\n-------\n\nMIT\n"},
		{"# Shapes\n\n# Usage\n\n", "#", "\n# Authors\n"},
		{"# Shapes\n\n## Sponsors\n\n## Authorization\n\n", "##", ""},
		{"# licensee\n\n## Usage\n\n", "##", ""},
	} {
		old := page.before + strings.TrimPrefix(page.after, "\n")
		if got := (readme{text: old}).with("Area", "New."); got != page.before+page.heading+" Area\n\nNew.\n"+page.after {
			t.Errorf("%q: got %q", old, got)
		}
	}
}

func TestADocumenterWithNoGrantWritesNothing(t *testing.T) {
	seat, chat := seated(t, strong, "Some fine words.")
	docs := must(team(t, ".assay/roles/documenter.md", "---\nwrites: []\n---\n").Document(t.Context(), seat, areaBrief(t), areaDiff, bothCriteria))
	if len(docs.Files)+len(chat.calls) > 0 || docs.Note == "" {
		t.Errorf("got %+v", docs)
	}
}

func TestATinyDocumenterKeepsToTheSpecsWords(t *testing.T) {
	seat, _ := seated(t, toy, " the smallest value in a sorted list")
	docs := must(team(t).Document(t.Context(), seat, areaBrief(t), areaDiff, bothCriteria))
	contains(t, docs.Fallback, "what the spec does not")
	lacks(t, docs.Files[0].Text, "smallest")
}

func TestDocsGoWhereTheProjectKeepsThem(t *testing.T) {
	const entry = "FILE: CHANGES.rst\n'''\n<<<<<<< SEARCH\n- Old.\n=======\n- Add ``Area``.\n- Old.\n>>>>>>> REPLACE\n'''"
	const inReadme = "FILE: README.md\n'''\n<<<<<<< SEARCH\n`Area` adds.\n=======\n`Area` multiplies.\n>>>>>>> REPLACE\n'''"
	brief := areaBrief(t, "area.go", areaCode, "README.md", "# Shapes\n\n## Area\n\n`Area` adds.\n", "CHANGES.rst", "Unreleased\n\n- Old.\n")
	for _, c := range []struct {
		kind        specs.Kind
		reply, want string
	}{
		{specs.Feature, inReadme + "\n" + entry, "README.mdCHANGES.rst"},
		{specs.Feature, "NOTHING", ""},
		{specs.Fix, entry, "CHANGES.rst"},
		{specs.Fix, inReadme, ""},
		{specs.Fix, "It multiplies the sides now.", ""},
	} {
		brief.Plan.Kind = c.kind
		seat, _ := seated(t, strong, c.reply)
		got := ""
		for _, file := range must(team(t).Document(t.Context(), seat, brief, areaDiff, bothCriteria)).Files {
			got += file.Path
		}
		if got != c.want {
			t.Errorf("a %s with %q changed %q", c.kind, c.reply, got)
		}
	}
}

func TestAWeakModelAddsToTheReadmeOnlyForANewDeclaration(t *testing.T) {
	brief := areaBrief(t, "area.go", areaCode)
	for diff, pages := range map[string]int{areaDiff: 0, strings.Replace(areaDiff, " func Area", "+func Area", 1): 1} {
		seat, chat := seated(t, weak, "`Area(w, h)` in `area.go` multiplies the side(s).")
		if docs := must(team(t).Document(t.Context(), seat, brief, diff, nil)); len(docs.Files) != pages || len(chat.calls) != pages {
			t.Errorf("got %+v after %d calls for:\n%s", docs, len(chat.calls), diff)
		}
	}
}
