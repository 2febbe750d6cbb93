package report

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
)

const (
	productSpecVersion = "0.1"
	// unstated fills what the standard requires and the spec does not give.
	unstated = "The spec does not state this."
)

// ProductSpec writes the run's contract as a Product Spec. It invents nothing:
// a required part that the spec lacks says so.
func ProductSpec(w io.Writer, s run.State) error {
	var p page
	c := s.Contract
	p.line("---\nspec_format_version: %q\ntitle: %s\nartifact_type: \"prd\"", productSpecVersion, quoted(title(s)))
	p.line("spec_revision: %d\nauthor: \"assay\"\ncreated_at: %q\nupdated_at: %q\n---", revision(s), stamp(s.Created), stamp(s.Updated))
	p.line("\n## Problem\n\n%s", prose(c, "Problem", c.Goal))
	p.line("\n## Hypothesis\n\n%s", prose(c, "Hypothesis", ""))
	p.line("\n## Product Summary\n\n%s", prose(c, "Product Summary", c.Goal))

	p.line("\n## Scope\n\n```productspec-scope\nin:")
	if len(c.Requirements) == 0 {
		p.line("  - Build what the acceptance criteria describe.")
	}
	for _, item := range c.Requirements {
		p.line("  - %s", quoted(item.Text))
	}
	if len(c.Exclusions) > 0 {
		p.line("out:")
	}
	for _, item := range c.Exclusions {
		p.line("  - %s", quoted(item.Text))
	}

	p.line("```\n\n## Acceptance Criteria\n\n```productspec-acceptance-criteria")
	for i, id := range criterionIDs(c) {
		criterion := c.Criteria[i]
		if criterion.Label == id {
			criterion.Label = ""
		}
		p.line("- id: %s\n  criterion: %s", id, quoted(wording(criterion)))
	}

	p.line("```\n\n## Success Metrics\n\n```productspec-success-metrics")
	for i, id := range metricIDs(c) {
		p.line("- id: %s\n  metric: %s\n  target: %s\n  window: %[3]s", id, quoted(metrics(c)[i].Text), unstated)
	}
	p.line("```")
	_, err := io.WriteString(w, p.String())
	return err
}

// prose gives the spec's own section of that name, as one paragraph.
func prose(c specs.Contract, heading, otherwise string) string {
	if i := slices.IndexFunc(c.Context, func(s specs.Section) bool { return strings.EqualFold(s.Heading, heading) }); i >= 0 {
		otherwise = c.Context[i].Text
	}
	return cmp.Or(escape(otherwise), unstated)
}

// quoted is a value in the standard's blocks, which strip one pair of quotes and know no escapes.
func quoted(text string) string {
	if text = oneLine(text); strings.Contains(text, `"`) {
		return "'" + text + "'"
	}
	return `"` + text + `"`
}

func title(s run.State) string { return cmp.Or(oneLine(s.Contract.Title), "Untitled") }

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// revision counts the versions that the spec has had in this run.
func revision(s run.State) int {
	n := 1
	for _, d := range s.Decisions {
		if d.Kind == evidence.Amend || d.Kind == evidence.EditSpec {
			n++
		}
	}
	return n
}

func metrics(c specs.Contract) []specs.Item {
	if len(c.Metrics) == 0 {
		return []specs.Item{{Text: unstated}}
	}
	return c.Metrics
}

func criterionIDs(c specs.Contract) []string {
	labels := each(c.Criteria, func(k specs.Criterion) string { return k.Label })
	return standardIDs("AC", labels, each(c.Criteria, func(k specs.Criterion) string { return k.ID }))
}

func metricIDs(c specs.Contract) []string {
	return standardIDs("SM", each(metrics(c), func(i specs.Item) string { return i.ID }))
}

// standardIDs writes AC-001 as AC-1. It takes the first list of names that all
// have that form and differ, and otherwise numbers by position.
func standardIDs(prefix string, choices ...[]string) []string {
	form := regexp.MustCompile(`^` + prefix + `-0*([1-9]\d*)$`)
	for _, names := range choices {
		ids := each(names, func(name string) string { return form.ReplaceAllString(name, prefix+"-$1") })
		distinct := len(slices.Compact(slices.Sorted(slices.Values(ids)))) == len(ids)
		if distinct && !slices.ContainsFunc(ids, func(id string) bool { return !form.MatchString(id) }) {
			return ids
		}
	}
	ids := make([]string, len(choices[0]))
	for i := range ids {
		ids[i] = fmt.Sprintf("%s-%d", prefix, i+1)
	}
	return ids
}

// specPath is the name under which the output of ProductSpec is meant to be saved.
func specPath(s run.State) string { return s.Contract.Slug() + ".product-spec.md" }

// standardRunID keeps to the standard's lower-case words joined by hyphens.
func standardRunID(s run.State) string {
	return strings.Join(append([]string{"assay"}, regexp.MustCompile(`[a-z0-9]+`).FindAllString(strings.ToLower(s.ID), -1)...), "-")
}
