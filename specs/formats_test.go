package specs

import (
	"errors"
	"strings"
	"testing"
)

const productSpecSample = `---
spec_format_version: "0.1"
title: "Shelf labels"
artifact_type: "prd"
author: "Stores"
created_at: "2026-01-01T00:00:00Z"
updated_at: "2026-01-01T00:00:00Z"
---
## Problem
Labels go stale.
## Hypothesis
Printing helps.
## Product Summary
Print a label.
## Scope
´´´productspec-scope
in:
  - Print: one label
out:
  - Colour
cut:
  - Barcodes
´´´
## Acceptance Criteria
´´´productspec-acceptance-criteria
- id: AC-2
  criterion: A label shows: name and "price"
´´´
## Success Metrics
´´´productspec-success-metrics
- id: SM-1
  metric: reprints
  target: "< 5%"
  window: weekly
´´´
`

var formatSamples = []struct {
	name, format, text string
	// criteria are written as ID|label|requirement|text.
	criteria   []string
	exclusions int
}{
	{"productspec", formatProductSpec, productSpecSample, []string{`AC-002|AC-2||A label shows: name and "price"`}, 2},
	{"speckit", formatSpecKit, `# Feature Specification: Loans
**Status**: Draft
## User Scenarios & Testing *(mandatory)*
### User Story 1 - Borrow (Priority: P1)
A member borrows.

**Acceptance Scenarios**:
1. **Given** a free book, **Then** it is lent
### Edge Cases
- A lost card
## Requirements
### Functional Requirements
**Configuration**:
- **FR-002a**: Loans MUST end
  - after a month
- ~~**FR-003**: Fines~~ (dropped)
## Success Criteria
- **SC-001**: Queues halve
## Review & Acceptance Checklist
- [ ] Reviewed
`, []string{"AC-001||REQ-001|**Given** a free book, **Then** it is lent", "AC-002|FR-002a||Loans MUST end; after a month"}, 0},
	{"kiro", formatKiro, `# Requirements Document
## Requirements
### Requirement 1: Lend
**User Story:** As a member, I borrow.
#### Acceptance Criteria
1. WHEN asked THE desk SHALL lend
### Requirement 2
#### Acceptance Criteria 2
1. WHEN asked THE desk SHALL lend
`, []string{"AC-001||REQ-001|WHEN asked THE desk SHALL lend", "AC-002||REQ-002|WHEN asked THE desk SHALL lend"}, 0},
	{"kiro bugfix", formatKiro, `## Bug Analysis
### Current Behavior (Defect)
1.1 WHEN late THEN it crashes
### Expected Behavior (Correct)
2.1 WHEN late THEN it SHALL warn
2.2 WHEN lost THEN it SHALL bill
### Unchanged Behavior
3.1 WHEN early THEN it SHALL CONTINUE TO thank
`, []string{"AC-001|2.1||WHEN late THEN it SHALL warn", "AC-002|2.2||WHEN lost THEN it SHALL bill", "AC-003|3.1||WHEN early THEN it SHALL CONTINUE TO thank"}, 0},
	{"openspec", formatOpenSpec, `## ADDED Requirements
### Requirement: Renew
- It MUST be free.
#### Scenario: Out of scope books
- **WHEN** renewing
- **THEN** print
´´´
#### Scenario: no
´´´
## REMOVED Requirements
### Requirement: Fines
#### Scenario: Late
- **WHEN** late
`, []string{"AC-001||REQ-001|Scenario: Out of scope books: **WHEN** renewing; **THEN** print\n```\n#### Scenario: no\n```"}, 0},
	{"gherkin", formatGherkin, `@loans
Feature: Loans
  Background:
    Given a desk
  Rule: Limits
    scenario outline: Lend
      given <n> books
      Examples:
        | n |
        | 1 |
        | 2 |
`, []string{"AC-001||REQ-001|Lend: Given <n> books Examples:\n| n |\n| 1 |\n| 2 |"}, 0},
	{"gherkin in Spanish", formatGherkin, "# language: es\nCaracterística: Préstamos\n Escenario: Prestar\n  Dado un libro\n", []string{"AC-001|||Prestar: Dado un libro"}, 0},
	{"gherkin in a fence", formatNative, "## Acceptance criteria\n´´´gherkin\nScenario: Lend\n Given a book\n´´´\n", []string{"AC-001|||Lend: Given a book"}, 0},
	{"issue body", formatChecklist, "Desks are slow.\n\n- [x] Scan cards\n- a remark\n- **Out of scope**: kiosks\n\n## Definition of Done\n- [ ] Merged\n",
		[]string{"AC-001|||Scan cards"}, 1},
	{"headed criteria", formatNative, "## ✅ Acceptance Criteria\n### AC1: Lends\n- given a book\n### AC3: Refuses\nwith no card\n## Tasks\n- [ ] code it\n",
		[]string{"AC-001|AC1||Lends: given a book", "AC-003|AC3||Refuses: with no card"}, 0},
	{"grouped under a label", formatNative, "**Acceptance criteria**\n\n**Lending**\n- #1 Lends\n\n**Errors**\n- Refuses\n\n**Notes**\n- ask first\n",
		[]string{"AC-001|#1||Lends", "AC-002|||Refuses"}, 0},
	{"grouped under other names", formatNative, "## Acceptance criteria\n### Tasks\n- [ ] Adds\n### Notes\n- [ ] Saves\n### Summary\n- [ ] Counts\n### Background\n- ask first\n",
		[]string{"AC-001|||Adds", "AC-002|||Saves", "AC-003|||Counts"}, 0},
	{"numbers and labels", formatNative, criteria("[ ] 1.5 KB is shown", "2.5 秒で終わる", "[ ] 1.1 WHEN asked it lends", "**1.2.** Lends"),
		[]string{"AC-001|||1.5 KB is shown", "AC-002|||2.5 秒で終わる", "AC-003|1.1||WHEN asked it lends", "AC-004|1.2||Lends"}, 0},
	{"nested under an item", formatNative, "- Owner: desk\n- **Acceptance criteria**:\n  - Lends\n  - Refuses\n- Size: small\n", []string{"AC-001|||Lends", "AC-002|||Refuses"}, 0},
	{"a list of examples", formatChecklist, "# Half\n## Examples\n- ´Half(4)´ returns ´2´\n", []string{"AC-001|||`Half(4)` returns `2`"}, 0},
	{"table", formatNative, "## Acceptance criteria\n| ID | Text |\n|---|---|\n| AC-7 | Lends |\n", []string{"AC-007|AC-7||Lends"}, 0},
	{"fenced heading", formatNative, "´´´\n## Acceptance criteria\n- no\n´´´\n<!--\n- [ ] no\n-->\n## Acceptance\n- Lends\n", []string{"AC-001|||Lends"}, 0},
	{"Portuguese", formatNative, "### US-1 — Crite\u0301rios de Aceitação\n- Empresta\n### Fora do escopo\n- Multas\n", []string{"AC-001|||Empresta"}, 1},
	{"German", formatNative, "## 3. Akzeptanzkriterien\n- Verleiht\n## Nicht-Ziele\n- Gebühren\n", []string{"AC-001|||Verleiht"}, 1},
	{"Chinese", formatNative, "## 四、验收标准\n1、借出图书\n## 非目标\n- 罚款\n", []string{"AC-001|||借出图书"}, 1},
	{"Japanese", formatNative, "【受け入れ条件】\n・本を貸す\n## 対象外\n・罰金\n", []string{"AC-001|||本を貸す"}, 1},
}

func summary(c Contract) []string {
	return each(c.Criteria, func(c Criterion) string { return strings.Join([]string{c.ID, c.Label, c.Requirement, c.Text}, "|") })
}

func TestFormats(t *testing.T) {
	for _, sample := range formatSamples {
		t.Run(sample.name, func(t *testing.T) {
			c := compile(t, sample.text)
			same(t, "format", c.Format, sample.format)
			same(t, "criteria", summary(c), sample.criteria)
			same(t, "exclusions", len(c.Exclusions), sample.exclusions)
			assertRoundTrip(t, c)
		})
	}
}

func assertRoundTrip(t *testing.T, c Contract) {
	t.Helper()
	again, err := Compile(Document{Name: "SPEC.md", Text: c.Markdown()}, Rulebook{languages: KnownLanguages})
	if err != nil {
		t.Fatalf("%v\n%s", err, c.Markdown())
	}
	same(t, "criteria read back", summary(again), summary(c))
	if again.Hash != c.Hash {
		t.Errorf("the hash changed on reading back\n%s\nas\n%s", c.Markdown(), again.Markdown())
	}
}

func TestInvalidProductSpecs(t *testing.T) {
	for code, edit := range map[string][2]string{
		"unsupported_version":          {`"0.1"`, `"2"`},
		"missing_frontmatter":          {productSpecSample[:strings.Index(productSpecSample, "## ")], ""},
		"missing_required_frontmatter": {"author:", "writer:"},
		"missing_required_section":     {"## Hypothesis", "## Hunch"},
		"invalid_applies_to":           {"author:", "applies_to:\n  - path: a\n    component: b\nauthor:"},
		"invalid_acceptance_criterion": {"AC-2", "AC-002"},
		"invalid_success_metric":       {"window:", "when:"},
		"invalid_related_artifact":     {"## Scope", "´´´productspec-related-artifacts\n- type: figma\n´´´\n## Scope"},
	} {
		_, err := tryCompile(t, strings.Replace(productSpecSample, edit[0], edit[1], 1))
		var lint *LintError
		if !errors.As(err, &lint) || len(lint.Problems) != 1 || lint.Problems[0].Rule != code {
			t.Errorf("%s: got %v", code, err)
		}
	}
}

// FuzzCompile holds that any text is refused or gives cited criteria with
// distinct IDs, and a normalised spec that compiles.
func FuzzCompile(f *testing.F) {
	f.Add(nativeSpec)
	for _, sample := range formatSamples {
		f.Add(ticks(sample.text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = NewRulebook(text, KnownLanguages)
		c, err := Compile(Document{Name: "spec.md", Text: text}, Rulebook{languages: KnownLanguages})
		if err != nil {
			return
		}
		same(t, "distinct IDs", distinct(c.criterionIDs()), c.criterionIDs())
		for _, criterion := range c.Criteria {
			if line := criterion.Source.Line; line < 1 || line > strings.Count(Clean(text), "\n")+1 || criterion.Text == "" {
				t.Errorf("uncited or empty: %+v", criterion)
			}
		}
		assertRoundTrip(t, c)
	})
}
