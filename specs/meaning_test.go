package specs

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// checked gives each criterion as its examples, or else as its kind and text.
func checked(c Contract) []string {
	return each(c.Criteria, func(k Criterion) string {
		if k.Check != CheckExample {
			return string(k.Check) + " " + k.Text
		}
		return strings.Join(each(k.Examples, func(e Example) string {
			if e.Fails {
				return e.Call + "!" + e.Raises
			}
			return e.Call + "=" + e.Want
		}), " ")
	})
}

func TestALabelCanTurnAnExampleRound(t *testing.T) {
	const example = "´f(1)´ returns ´2´"
	for _, label := range []string{"Never", "**Must not**", "Currently wrong", "Today", "Bug", "Rounding bug", "Before", "It must never happen that", "Actual result",
		"Rounding up is wrong", "For odd numbers, never", "❌", "Don’t", "Old behaviour for odd numbers", "No longer", "Wrong (v1)", "Nunca",
		"These must never happen", "None of these may hold", "Under no circumstances", "In no case", "Unacceptable", "Not OK", "Anti-example", "The problem", "Symptom",
		"The change fails if", "It is an error if", "What happens now", "Existing behavior"} {
		for _, spec := range []string{criteria(label + ": " + example), criteria(label + ":\n  - " + example),
			"## Acceptance criteria\n" + label + ":\n- " + example, "## Acceptance criteria\n### " + label + "\n- " + example} {
			c, err := tryCompile(t, spec)
			if err != nil && label == "Actual result" {
				continue
			}
			same(t, spec, append(each(c.Warnings, func(w Warning) string { return w.Rule }), string(c.Criteria[0].Check)), []string{"example", "none"})
			assertRoundTrip(t, c)
		}
	}
	for _, remark := range []string{"wrong", "currently", "the bug", "expected 3"} {
		same(t, remark, compile(t, criteria(example+" ("+remark+")")).Criteria[0].Check, CheckNone)
	}
	for _, label := range []string{"Never splits a word", "Does not round up", "No argument", "Fixes the rounding bug", "A wrong code is kept", "Expected", "Dates before 1970", "Example",
		"Fails if empty", "Unexpected input", "None", "Fixes the problem"} {
		same(t, label, checked(compile(t, criteria(label+": "+example))), []string{"f(1)=2"})
	}
}

func TestExamplesAsPeopleTypeThem(t *testing.T) {
	for item, want := range map[string]string{
		"half(8) returns 4.":                          "half(8)=4",
		`Joins: cat("a, b", 'c') -> "a, bc"`:          `cat("a, b", 'c')="a, bc"`,
		"pair([1, 2], n=3) == [[1, 2]] and f(0) is 0": "pair([1, 2], n=3)=[[1, 2]] f(0)=0",
		"half(-1) raises ValueError":                  "half(-1)!ValueError",
		"half(8) returns ´4´":                         "half(8)=4",
		"´half(8) -> 4´":                              "half(8)=4",
		"´f(\"a) -> b\") → [\"x\"]´":                  `f("a) -> b")=["x"]`,
		"´half(8) // => 4´":                           "half(8)=4",
		"´half(8)´\u00a0returns\u00a0´4´":             "half(8)=4",
		"´up(“it’s”, ‘b’)´ returns ´“IT’S”´":          `up("it’s", 'b')="IT’S"`,
		"up(“a”) returns “A”":                         `up("a")="A"`,
		"´plain(\"“a”\")´ returns ´\"‘a’\"´":          `plain("“a”")="‘a’"`,
		"´half(n: int) -> int´":                       "none `half(n: int) -> int`",
		"´now() -> Time´":                             "none `now() -> Time`",
		"The file(s) are 2":                           "none The file(s) are 2",
		"half(8) returns 4 items":                     "none half(8) returns 4 items",
		"Halves\n  ´´´python\n  >>> from m import half\n  >>> half(8)\n  4\n  >>> half(-1)\n  Traceback (most recent call last):\n    ...\n  ValueError: no\n  ´´´": "half(8)=4 half(-1)!ValueError",
		"´half(2)´ returns ´1´\n  >>> half(8)\n  4":             "half(2)=1 half(8)=4",
		"Halves:\n  ´´´js\n  half(8) // => 4\n  ´´´":            "half(8)=4",
		"Counts\n  ´´´\n  >>> n = 8\n  >>> half(n)\n  4\n  ´´´": "none Counts\n```\n>>> n = 8\n>>> half(n)\n4\n```",
	} {
		c := compile(t, criteria(item))
		same(t, item, checked(c), []string{want})
		assertRoundTrip(t, c)
	}
}

func TestWhatStandsBesideAListOfCriteria(t *testing.T) {
	for text, want := range map[string][]string{
		"| Call | Result |\n|---|---|\n| ´half(6)´ | ´99´ |\n| half(-1) | raises ValueError |": {"half(6)=99", "half(-1)!ValueError"},
		"Case|Call|Today|Expected\n-|-|-|-\nOdd|´or(\"a\\|b\")´|1|2":                           {`or("a|b")=2`},
		"| Call | Wrong result |\n|---|---|\n| ´half(6)´ | ´4´ |":                              {"none Call: `half(6)`; Wrong result: `4`"},
		"| Call | Raises |\n|---|---|\n| ´half(-1)´ | ´ValueError´ |":                          {"half(-1)!ValueError"},
		"´half´ gives:\n| In | Out |\n|---|---|\n| 6 | 3 |":                                    {"none `half` gives: In: 6; Out: 3"},
		"| # | Rule | Check |\n|---|---|---|\n| 1 | Builds | ´make´ |":                         {"command Builds"},
		"A negative number must raise ValueError.":                                             {"none A negative number must raise ValueError."},
		"> Zero is never halved.":                                                              {"none Zero is never halved."},
		"Errors:\n\nIt must say why.":                                                          {"none It must say why."},
		"´´´pycon\n>>> half(8)\n4\n´´´":                                                        {"half(8)=4"},
		">>> half(8)\n4":                                                                       {"half(8)=4"},
		"It must print:\n´´´console\n$ half 8\n4\n´´´":                                         {"console It must print:"},
		"All of the above must pass.":                                                          {},
		"Note: the old code must go some day.":                                                 {},
		"Reproduction Steps\n1. Open it":                                                       {},
		"**Environment**\n- Linux":                                                             {},
		"Steps to reproduce:\n1. Open it":                                                      {},
		"Notes\n- It must be soon":                                                             {},
		"Design notes\n- Ask first":                                                            {},
		"Additional context\n- Seen on Monday":                                                 {},
		"Errors:\n- Refuses":                                                                   {"none Refuses"},
	} {
		for _, heading := range []string{"## Acceptance criteria", "Acceptance Criteria"} {
			c := compile(t, heading+"\n- Lends\n\n"+text+"\n")
			same(t, text, checked(c)[1:], want)
			assertRoundTrip(t, c)
		}
	}
	same(t, "under a subheading", texts(compile(t, criteria("Lends")+"### Errors\nIt must say why.")), []string{"Lends", "It must say why."})
	same(t, "what is left", warned(compile(t, criteria("Lends")+"\nOdd numbers, too.\n").Warnings), []string{"4 unchecked"})
}

func TestTheLanguageComesFromAnyWords(t *testing.T) {
	for words, want := range map[string]string{
		"It is a Python package":                 "python",
		"**Language/Version**: Rust 1.80":        "rust",
		"Language: go":                           "go",
		"A Node.js service":                      "javascript",
		"Targets Node 22":                        "javascript",
		"Written in TypeScript, not in Go":       "typescript",
		"Not in Go, but in python":               "python",
		"Port the Python script to Go":           "go",
		"Ported from Python to Rust":             "rust",
		"A Go CLI, like the old Python tool":     "go",
		"Each user is a node, and is free to go": "",
		"Go to the page. Remove rust":            "",
		"It wraps as in Python's textwrap":       "",
	} {
		for _, place := range []string{"# Tool\n" + words + "\n" + criteria("Lends"), criteria("Lends") + "## Assumptions\n- " + words, criteria(words)} {
			c := compile(t, place)
			same(t, place, c.Language, want)
			assertRoundTrip(t, c)
		}
	}
}

func TestAnyMixOfBlocksReadsBack(t *testing.T) {
	pieces := []string{"", "", "- Lends", "- ´f(1)´ returns ´2´", "- Halves:", "Never:", "It prints:", "It must stop.", "> It must go.", "Notes", "### Never", "### More", "check: ´a´",
		"| Call | Result |\n|---|---|\n| f(2) | 3 |", "| a |\n|-|\n| |\n| b | c |", "|---|---|", ">>> f(3)\n4", "  >>> f(4)\n  5", ">>> x = 1", "´´´\n>>> f(5)\n6\n´´´",
		"´´´console\n$ a\nb\n´´´", "´´´\ncode\n´´´", "    indented", "[it](a.md) f(“a”) -> 1"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		text := "## Acceptance criteria"
		for range 1 + random.IntN(5) {
			text += "\n" + pieces[random.IntN(len(pieces))]
		}
		if c, err := tryCompile(t, text); err == nil {
			if assertRoundTrip(t, c); t.Failed() {
				t.Fatal(text)
			}
		}
	}
}
