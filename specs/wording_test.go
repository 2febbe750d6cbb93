package specs

import (
	"strings"
	"testing"
)

func TestExamples(t *testing.T) {
	gives := func(call, want string) Example { return Example{Call: call, Func: "f", Want: want} }
	raises := func(name string) []Example { return []Example{{Call: "f(1)", Func: "f", Fails: true, Raises: name}} }
	for text, want := range map[string][]Example{
		"Odd, or ´x´: ´f(1)´ returns ´2´.":             {gives("f(1)", "2")},
		`´f("a,  b)")´ should return ´"x"´`:            {gives(`f("a,  b)")`, `"x"`)},
		"´´f('´')´´ → ´´'´'´´":                         {gives("f('`')", "'`'")},
		"´f(true) == 3´":                               {gives("f(true)", "3")},
		"´f(1)´ returns -2.5":                          {gives("f(1)", "-2.5")},
		"´f(1)´ returns ´2´, and ´f(2)´ returns ´4´":   {gives("f(1)", "2"), gives("f(2)", "4")},
		"´f(1)´ returns an error":                      raises(""),
		"´f(1)´ throws":                                raises(""),
		"´f(1)´ raises ´ValueError´":                   raises("ValueError"),
		"´f(1)´ throws a RangeError":                   raises("RangeError"),
		"´f(1)´ throws an Error":                       raises(""),
		"´f(a, b)´ returns ´a + b´":                    nil,
		"´f(1)´ returns ´2´ when the cache is cold":    nil,
		"´f(1)´ returns ´2´ and logs it":               nil,
		"After ´reset()´, ´f(1)´ returns ´0´":          nil,
		"With an empty store, ´f(1)´ returns an error": nil,
		"Rejects input over 1 MB. ´f(1)´ returns ´0´":  nil,
		"Rejects input over 1 MB; ´f(1)´ returns ´0´":  nil,
		"´f(1)´ returns ´2´ (and logs it)":             nil,
		"´f(1)´ returns ´2´ (the smallest case)":       {gives("f(1)", "2")},
		"Doubles (e.g. ´f(1)´ returns ´2´)":            {gives("f(1)", "2")},
		"Odd. Or even: ´f(1)´ returns ´2´":             {gives("f(1)", "2")},
		"´f(1)´ never throws":                          nil,
		"´f(1)´ returns 3 items":                       nil,
	} {
		same(t, text, readExamples(ticks(text)), want)
	}
}

func TestALeadThatDescribesAnArgument(t *testing.T) {
	for text, want := range map[string]CheckKind{
		`With an unknown code, ´f("X", 1)´ throws`:          CheckExample,
		`For a negative total, ´f("A", -1)´ raises ´Bad´`:   CheckExample,
		`With an empty store, ´f("X", 1)´ throws`:           CheckNone,
		`With an expired code, ´f("X", 1)´ throws`:          CheckNone,
		`With an unknown code, ´f("X", 1)´ returns ´1´`:     CheckNone,
		`With an unknown code, ´f("X", 1)´ throws and logs`: CheckNone,
	} {
		c := compile(t, "Write ´f(code, total)´ in ´f.js´.\n\n"+criteria(text))
		same(t, text, c.Criteria[0].Check, want)
		same(t, "the normalised spec's hash", compile(t, c.Markdown()).Hash, c.Hash)
	}
}

func TestPriority(t *testing.T) {
	for text, want := range map[string]Priority{
		"it should stop": Must, "Should: stop": Should, "It SHOULD stop": Should, "**MAY** stop": May,
		"It MUST stop and MAY log": Must, "prints `MAY`": Must, `shows "MAY 5"`: Must, "It MAY NOT stop": Must, "greets the MAYOR as it may": Must,
	} {
		same(t, text, priorityOf(text), want)
	}
}

func TestANestedItemCannotLowerItsParent(t *testing.T) {
	for item, want := range map[string]Priority{
		"Parses dates\n  - SHOULD accept ISO weeks":                  Must,
		"Parses dates, and\n  SHOULD accept ISO weeks":               Should,
		"It SHOULD parse dates\n  - with ISO weeks":                  Should,
		"Dates\n  - **WHEN** given a week\n  - **THEN** it MAY fail": May,
	} {
		c := compile(t, criteria(item))
		same(t, item, c.Criteria[0].Priority, want)
		same(t, item+", read back", compile(t, c.Markdown()).Criteria[0].Priority, want)
		assertRoundTrip(t, c)
	}
}

func TestEveryCommandOfACheckCounts(t *testing.T) {
	fence := func(lines ...string) string { return "check:\n´´´sh\n" + strings.Join(lines, "\n") + "\n´´´" }
	for check, want := range map[string]string{
		"check: ´a; b # c´": "a; b # c",
		"check: ´a´, ´b´ and ´c´ cover ´X´ and ´Y´":   "a && b && c",
		"(check: ´a´, then ´b´)":                      "a && b",
		"check: ´a´\ncheck: ´b || c´":                 "a && { b || c; }",
		"check: ´a # b´\ncheck: ´c´":                  "{ a # b\n} && c",
		"check: ´a´\ncheck: ´b 'c´":                   `a && sh -c 'b '\''c'`,
		fence("# first", "a # compiles", "", "b '#'"): "a && b '#'",
		fence("a", "b; test $? = 2"):                  "a && { b; test $? = 2; }",
		fence("a &", "b |", "  c"):                    "{ a &\n} && b |\n  c",
		fence("for x in 1 2; do", "  a", "done", "b"): "for x in 1 2; do\n  a\ndone && b",
		fence("a <<E | b", "# c", "", "E", "d"):       "{ a <<E | b\n# c\n\nE\n} && d",
		fence("set -eu", "a", "b"):                    "set -eu\na\nb",
	} {
		c := compile(t, criteria("Works\n  "+strings.ReplaceAll(check, "\n", "\n  ")))
		same(t, check, []string{c.Criteria[0].Text, c.Criteria[0].Command}, []string{"Works", want})
		assertRoundTrip(t, c)
	}
}

func TestDeclarations(t *testing.T) {
	for goal, want := range map[string]string{
		"Implement ´half´ in ´num/half.py´, keeping its signature.":         "python num/half.py num/half.py:half",
		"Add ´func (s *Set) Has(v int) bool´ to set.go.":                    "go set.go set.go:Has",
		"In ´a.js´, implement ´up´. Put ´down(n)´ in ´b.js´.":               "javascript a.js b.js a.js:up b.js:down",
		"Implement ´a´ and ´b´ in ´x.ts´.":                                  "typescript x.ts x.ts:a x.ts:b",
		"Write ´Load(path string)´ in ´l.go´. It reads ´config.json´.":      "go l.go l.go:Load",
		"Fix ´l.go´ so that ´l_test.go´ passes. Do not change ´main.go´.":   "go l.go l.go:f",
		"A Python module. Never write ´../up.py´; use ´time.sleep(delay)´.": "python :f",
	} {
		c := compile(t, goal+"\n\n"+criteria("´f(1)´ returns ´1´"))
		got := append([]string{c.Language}, c.Files...)
		got = append(got, each(c.Signatures, func(s Signature) string { return s.File + ":" + s.Name })...)
		same(t, goal, strings.Join(got, " "), want)
	}
}

func TestLiteralsSettingsAndAssumptions(t *testing.T) {
	c := compile(t, `# Parcel client
## Build
- Calls ´https://api.parcels.test/v2/´
- ´GET /parcels/{id}´ with the ´X-Parcel-Key´ header
- Reads the required environment variable ´PARCEL_API_KEY´
- Does not call ´DELETE /depots´
## Literals
- ´sent´, ´lost´ and ´held´, as in ´Status´
## Configuration
- ´region´: where parcels are kept
`+criteria(`A missing parcel fails with the message "no such parcel"`, "´GET /parcels/42´ gives status 200", `´host("https://a.test")´ returns ´"a test"´`))
	same(t, "literals", each(c.Literals, func(l Literal) string { return l.Text }),
		[]string{"sent", "lost", "held", "https://api.parcels.test/v2", "/parcels", "X-Parcel-Key", "PARCEL_API_KEY", "no such parcel"})
	same(t, "settings", each(c.Settings, Setting.markdown), []string{"`region` (optional)", "`PARCEL_API_KEY` (required, secret)"})
	same(t, "assumptions", rulesOf(c), []string{"timeouts", "external-calls", "secret-settings"})
	assertRoundTrip(t, c)
}

func rulesOf(c Contract) []string {
	return each(c.Assumptions, func(a Assumption) string { return a.Rule })
}

func TestTeamRulebook(t *testing.T) {
	book, err := NewRulebook("# Ours\n- tabs: Indent with tabs.\n\n## timeouts\nFive seconds.\n\n## Money\napplies: price, refund\nWhole cents.\n", KnownLanguages)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string][]string{
		"Sorts names":                          {"tabs"},
		"Fetches a price over HTTP":            {"timeouts", "tabs", "money"},
		"Fetches over HTTP with a 2 s timeout": {"tabs"},
	} {
		c, _ := Compile(Document{Text: criteria(text)}, book)
		same(t, text, rulesOf(c), want)
	}
	same(t, "replaced", book.Assume("timeouts").Text, "Five seconds.")
	same(t, "built in", strings.Contains(book.Assume("default-language").Text, "Go"), true)
	if _, err := NewRulebook("## empty\n", KnownLanguages); err == nil || !strings.Contains(err.Error(), ".assay/rulebook.md:1") {
		t.Errorf("a rule with no text: got %v", err)
	}
}
