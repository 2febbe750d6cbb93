package report

import (
	"cmp"
	"fmt"
	"strings"

	"assay/pipeline/run"
	"assay/specs"
)

// SpecPage is the ContractPage of a run.
func SpecPage(s run.State) string { return ContractPage(s.Contract) }

// ContractPage is Markdown for the app to show. The spec's own Markdown stays live in it.
func ContractPage(c specs.Contract) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\n%s\n", c.Title, c.Goal)
	list := func(heading string, length int, entry func(i int) string) {
		if length > 0 {
			fmt.Fprintf(&out, "\n## %s\n\n", heading)
		}
		for i := range length {
			fmt.Fprintf(&out, "- %s\n", entry(i))
		}
	}
	items := func(heading string, items []specs.Item) {
		list(heading, len(items), func(i int) string { return "**" + items[i].ID + "** " + items[i].Text })
	}
	list("Warnings", len(c.Warnings), func(i int) string { return escape(c.Warnings[i].Text) })
	list("Acceptance criteria", len(c.Criteria), func(i int) string {
		criterion, check := c.Criteria[i], string(c.Criteria[i].Check)
		if criterion.Check == specs.CheckNone {
			check = "a model writes its test"
		}
		return fmt.Sprintf("**%s** %s *(%s, %s)*", criterion.ID, criterion.Text, criterion.Priority, check)
	})
	items("Requirements", c.Requirements)
	items("Interfaces", c.Interfaces)
	items("Success metrics", c.Metrics)
	items("Out of scope", c.Exclusions)
	list("Assumptions made", len(c.Assumptions), func(i int) string { return c.Assumptions[i].Text })
	for _, section := range c.Context {
		fmt.Fprintf(&out, "\n## %s\n\n%s\n", section.Heading, section.Text)
	}
	return out.String()
}

// PlanPage is the steps and the checks, as Markdown.
func PlanPage(s run.State) string {
	if s.Plan == nil {
		return "There is no plan yet."
	}
	var out strings.Builder
	field := func(name string, values []string) {
		if len(values) > 0 {
			fmt.Fprintf(&out, "- **%s** %s\n", name, escape(strings.Join(values, ", ")))
		}
	}
	for i, step := range s.Plan.Steps {
		fmt.Fprintf(&out, "\n## Step %d: %s\n\n", i+1, escape(step.Title))
		field("Files", step.Files)
		field("Places", each(step.Places, func(p specs.Place) string { return fmt.Sprintf("%s:%d %s", p.File, p.Line, p.Name) }))
		field("Deletes", step.Delete)
		field("Criteria", step.Criteria)
		for _, signature := range step.Signatures {
			field("Declares", []string{signature.Text})
		}
	}
	out.WriteString("\n## Checks\n\n")
	field("Foundation only", s.Plan.Foundation)
	field("Deferred", s.Plan.Deferred)
	for _, check := range s.Frozen.Checks {
		fmt.Fprintf(&out, "\n**%s** %s *(from the %s)*\n\n", check.Criterion, escape(cmp.Or(check.Unusable, check.Name())), check.Origin)
		if check.IsWritten() {
			out.WriteString(codeBlock(strings.TrimSpace(check.Source)) + "\n\n")
		}
	}
	return out.String()
}

// ReviewPage is the reviewer's opinions, as Markdown.
func ReviewPage(s run.State) string {
	if len(s.Opinions) == 0 {
		return "There is no usable review of this code."
	}
	var out strings.Builder
	out.WriteString("These are a model's opinions. They can lower a row, and never raise one.\n\n")
	for _, opinion := range s.Opinions {
		criterion, _ := s.Contract.Criterion(opinion.Criterion)
		fmt.Fprintf(&out, "## %s: %s\n\n%s\n\n", opinion.Criterion, MetWord(opinion.Met), criterion.Text)
		if opinion.Quote != "" {
			out.WriteString(codeBlock(strings.TrimSpace(opinion.Quote)) + "\n\n")
		}
		if opinion.Fix != "" {
			fmt.Fprintf(&out, "**Fix** %s\n\n", escape(opinion.Fix))
		}
	}
	return out.String()
}
