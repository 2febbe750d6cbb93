package specs

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// ticks lets a raw string hold backticks.
func ticks(text string) string { return strings.ReplaceAll(text, "´", "`") }

var nativeSpec = ticks(`# Word wrap

Break text into lines of a given width.

## Build
- ´Wrap(text string, width int) []string´ in ´wrap.go´
- A ´wrap´ command

## Out of scope
- Hyphenation

## Acceptance criteria
- [ ] ´Wrap("a b", 1)´ returns ´[]string{"a", "b"}´
- [ ] Long words stay
  whole
  check: ´go test -run TestLong ./...´
- [ ] The command prints one line each
  ´´´console
  $ go run ./cmd/wrap "a b"
  a
  b
  ´´´
- [ ] SHOULD: no line ends in a space

## Replaces tests
- ´TestOldWrap´ counted bytes

## Background
- Terminals are narrow.
`)

func tryCompile(t testing.TB, text string) (Contract, error) {
	t.Helper()
	book, err := NewRulebook("", KnownLanguages)
	if err != nil {
		t.Fatal(err)
	}
	return Compile(Document{Name: "spec.md", Text: ticks(text)}, book)
}

func compile(t testing.TB, text string) Contract {
	t.Helper()
	c, err := tryCompile(t, text)
	if err != nil {
		t.Fatalf("compile: %v", err)
	}
	return c
}

func criteria(items ...string) string {
	return "## Acceptance criteria\n- " + strings.Join(items, "\n- ") + "\n"
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func texts(c Contract) []string { return each(c.Criteria, func(c Criterion) string { return c.Text }) }

func itemIDs(items []Item) []string { return each(items, func(i Item) string { return i.ID }) }

func (c Contract) criterionIDs() []string {
	return each(c.Criteria, func(k Criterion) string { return k.ID })
}

func warned(warnings []Warning) []string {
	return each(warnings, func(w Warning) string { return fmt.Sprint(w.Source.Line, " ", w.Rule) })
}

func TestNativeSpec(t *testing.T) {
	c := compile(t, nativeSpec)
	at := Document{Name: "spec.md"}.at
	same(t, "criteria", c.Criteria, []Criterion{
		{ID: "AC-001", Text: "`Wrap(\"a b\", 1)` returns `[]string{\"a\", \"b\"}`", Priority: Must, Check: CheckExample, Source: at(13),
			Examples: []Example{{Call: `Wrap("a b", 1)`, Func: "Wrap", Want: `[]string{"a", "b"}`}}},
		{ID: "AC-002", Text: "Long words stay whole", Priority: Must, Check: CheckCommand, Source: at(14), Command: "go test -run TestLong ./..."},
		{ID: "AC-003", Text: "The command prints one line each", Priority: Must, Check: CheckConsole, Source: at(17),
			Console: []ConsoleStep{{Command: `go run ./cmd/wrap "a b"`, Output: "a\nb"}}},
		{ID: "AC-004", Text: "SHOULD: no line ends in a space", Priority: Should, Check: CheckNone, Source: at(23)},
	})
	same(t, "heading", []string{c.Title, c.Goal, c.Format, c.Language, c.Slug()},
		[]string{"Word wrap", "Break text into lines of a given width.", "native", "go", "word-wrap"})
	same(t, "requirements", itemIDs(c.Requirements), []string{"REQ-001", "REQ-002"})
	same(t, "exclusions", c.Exclusions, []Item{{ID: "OUT-001", Text: "Hyphenation", Source: at(10)}})
	same(t, "signatures", c.Signatures, []Signature{{File: "wrap.go", Name: "Wrap", Text: "Wrap(text string, width int) []string"}})
	same(t, "replaced", c.ReplacesTests, []string{"TestOldWrap"})
	same(t, "context", c.Context, []Section{{Heading: "Background", Text: "- Terminals are narrow.", Source: at(28)}})
	same(t, "extras", len(c.Literals)+len(c.Assumptions)+len(c.Warnings), 0)
}

func TestSavedAnotherWay(t *testing.T) {
	want := compile(t, nativeSpec)
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(nativeSpec) }
	for name, text := range map[string]string{
		"CRLF":             replaced("\n", "\r\n"),
		"CR":               replaced("\n", "\r"),
		"byte-order mark":  "\uFEFF" + nativeSpec,
		"tabs":             replaced("\n  ", "\n\t", "\n- ", "\n-\t"),
		"stars":            replaced("\n- ", "\n* "),
		"round bullets":    replaced("\n- ", "\n• "),
		"numbers":          replaced("\n- [ ] ", "\n1. "),
		"ticked":           replaced("[ ]", "[X]"),
		"ballot boxes":     replaced("- [ ] ", "☐ "),
		"capitals":         replaced("Acceptance criteria", "ACCEPTANCE CRITERIA", "Out of scope", "out-of-scope", "check:", "Check:", "Background", "BACKGROUND"),
		"bold labels":      replaced("## Acceptance criteria", "**Acceptance criteria:**", "## Out of scope", "**Out of scope**"),
		"bare labels":      replaced("\n\n## Acceptance criteria", "\nAcceptance criteria:", "## ", ""),
		"underlined":       replaced("## Acceptance criteria", "Acceptance criteria\n---"),
		"no space":         replaced("## ", "##"),
		"colour codes":     replaced("## Out of scope", "\x1b[1;32m## Out of scope\x1b[0m"),
		"fenced check":     replaced("check: `go test -run TestLong ./...`", "check:\n  ```sh\n  go test -run TestLong ./...\n  ```"),
		"title above":      "Team handbook\n\n" + nativeSpec,
		"heading above":    "# Team handbook\n\n" + nativeSpec,
		"front matter":     "---\nowner: a: b\ntags:\n  - x\n---\n" + nativeSpec,
		"indented":         "    " + replaced("\n", "\n    "),
		"blank lines":      replaced("\n- [", "\n\n\n- ["),
		"unindented check": replaced("\n  ", "\n"),
	} {
		t.Run(name, func(t *testing.T) {
			got := compile(t, text)
			same(t, "criteria", texts(got), texts(want))
			same(t, "title and hash", got.Title+got.Hash, want.Title+want.Hash)
		})
	}
}

func TestHashFollowsMeaning(t *testing.T) {
	hashes := []string{compile(t, nativeSpec).Hash, compile(t, "---\nkind: refactor\n---\n"+nativeSpec).Hash}
	for _, word := range []string{"given width", "command\n", "Hyphenation", "TestLong", "  b\n", "SHOULD", "TestOldWrap", "narrow"} {
		hashes = append(hashes, compile(t, strings.Replace(nativeSpec, word, "  x"+word, 1)).Hash)
	}
	same(t, "distinct hashes", distinct(hashes), hashes)
}

func TestRefusals(t *testing.T) {
	for _, tc := range []struct {
		text string
		want []string
	}{
		{" \n\t\n", []string{"1 empty"}},
		{"# Plan\n## Acceptance criteria\n\n## Notes\n- later\n", []string{"1 no-criteria"}},
		{criteria("TODO", "**Given** [state], **When** <action>, **Then** ...", "[ ]"), []string{"1 no-criteria", "2 template", "3 template", "4 template"}},
		{`{"run": 1}`, []string{"1 not-a-spec"}},
		{strings.Repeat("word ", MaxBytes/4), []string{"1 too-large"}},
		{strings.Repeat("a\n", maxLines+2), []string{"1 too-large"}},
		{"a\n" + strings.Repeat("> ", 500) + "x", []string{"2 too-deep"}},
		{strings.Repeat("- ", 500) + "x", []string{"1 too-deep"}},
		{"Feature: a\n Scenario: b\n  Given c\n  oops\n", []string{"4 gherkin"}},
	} {
		_, err := tryCompile(t, tc.text)
		var lint *LintError
		if !errors.As(err, &lint) {
			t.Fatalf("%.40q: got %v, want a LintError", tc.text, err)
		}
		same(t, "problems", warned(lint.Problems), tc.want)
	}
	if _, err := tryCompile(t, "A small notes app.\n\n- with tags\n"); !errors.Is(err, ErrProse) {
		t.Errorf("prose: got %v", err)
	}
}

func TestLintBlocksOnlyWhatCannotBeBuilt(t *testing.T) {
	c := compile(t, criteria(
		"Keeps files for [NEEDS CLARIFICATION: how long?]",
		"The page looks good",
		"´Half(4)´ returns ´2´",
		"´Half(4)´ returns ´3´",
		"The tool MUST follow links",
		"The tool MUST NOT follow links",
		"Dark mode",
		"´Next()´ returns ´1´",
		"´Next()´ returns ´2´",
		"The list shows \"TBD\" for a missing date",
		"Users should be able to add a todo",
		"´Half(n)´ returns ´n / 2´",
	)+"## Out of scope\n- No dark mode\n## Open questions\n- Which port?\n## Edge cases\n- An empty file\n")
	same(t, "warnings", warned(c.Warnings), []string{"2 open-question", "3 unfalsifiable", "4 contradiction", "5 contradiction",
		"6 contradiction", "7 contradiction", "8 contradiction", "13 example", "17 open-question", "18 unchecked"})
	same(t, "first buildable", slices.IndexFunc(c.Criteria, func(c Criterion) bool { return c.Blocked == "" }), 7)
	same(t, "count", len(c.Criteria), 12)
}

func TestCheckboxesLeftOutOfTheCriteriaAreReported(t *testing.T) {
	c := compile(t, criteria("Lends")+"\n**Tasks**\n- [ ] code it\n### Definition of Done\n- [ ] Merged\n## Tasks\n- [ ] ship it\n")
	same(t, "criteria", texts(c), []string{"Lends"})
	same(t, "warnings", warned(c.Warnings), []string{"4 unchecked", "6 unchecked"})
}

func TestMissingTools(t *testing.T) {
	c := compile(t, criteria("builds\n  check: ´cd x && A=1 go build && ./x | absent -q´", "runs\n  check: ´test -f a; absent || go vet´"))
	got := c.BlockMissingTools(func(tool string) bool { return tool == "go" })
	same(t, "warnings", warned(got.Warnings), []string{"2 missing-tool"})
	same(t, "names the tool", strings.Contains(got.Criteria[0].Blocked, `"absent"`), true)
	same(t, "the original and the hash", c.Criteria[0].Blocked+c.Hash, got.Hash)
}

func TestControlCharactersAreNeutralised(t *testing.T) {
	c := compile(t, "# ../\x1b]0;x\a Ünï $(rm) --\n"+criteria("prints \x1b[2J\u202e red"))
	same(t, "text", c.Criteria[0].Text, "prints �[2J� red")
	same(t, "slug", c.Slug(), "0-x-uni-rm")
	same(t, "slug of no letters", Contract{Title: "検索"}.Slug(), "spec")
	same(t, "long slug", Contract{Title: strings.Repeat("abcde ", 20)}.Slug(), "abcde-abcde-abcde-abcde-abcde")
}

func BenchmarkCompile(b *testing.B) {
	shapes := []string{
		"- [ ] Case %[1]d: `Half(%[1]d)` returns `%[1]d`\n",
		"- [ ] Order %[1]d is shipped\n  check: `go test -run TestOrder%[1]d ./...`\n",
		"- [ ] Report %[1]d prints\n  ```console\n  $ ./report %[1]d\n  done\n  ```\n",
		"- [ ] SHOULD: when user %[1]d signs in, the session lasts\n  for one hour\n",
	}
	book, err := NewRulebook("", KnownLanguages)
	if err != nil {
		b.Fatal(err)
	}
	for _, size := range []int{1000, 10000} {
		var text strings.Builder
		text.WriteString("# Large\n\n## Acceptance criteria\n")
		for i := range size {
			fmt.Fprintf(&text, shapes[i%len(shapes)], i)
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if c, err := Compile(Document{Name: "large.md", Text: text.String()}, book); err != nil || len(c.Criteria) != size {
					b.Fatal(len(c.Criteria), err)
				}
			}
		})
	}
}
