package ui

import (
	"cmp"
	"regexp"
	"strings"

	"charm.land/lipgloss/v2"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
)

// standingOf says what happened to a row. Reports and JSON keep the names of the statuses.
func (l look) standingOf(row evidence.Row) (style lipgloss.Style, glyph, word string) {
	switch {
	case row.Pending:
		return l.Muted, l.Glyphs.Pending, "to do"
	case row.Status == evidence.Verified:
		return l.Good, l.Glyphs.Pass, "verified"
	case row.Status == evidence.Deferred:
		return l.Muted, l.Glyphs.Skipped, "left out"
	case row.Status == evidence.Foundation:
		return l.Warn, l.Glyphs.Partial, "groundwork"
	case row.Criterion.Blocked != "":
		return l.Bad, l.Glyphs.Blocked, "blocked"
	case row.Status == evidence.Blocked:
		return l.Bad, l.Glyphs.Blocked, "not built"
	case (item{row: &row}).fails():
		return l.Bad, l.Glyphs.Fail, "failing"
	}
	return l.Warn, l.Glyphs.Attention, "not proved"
}

func (l look) status(row evidence.Row) string {
	style, glyph, word := l.standingOf(row)
	return style.Render(glyph + " " + word)
}

// progress is a row's status or, between trials, how the work on it stands.
func (l look) progress(it item) string {
	switch it.mark.Phase {
	case run.Writing:
		return l.spinner() + " to do"
	case run.Waiting, run.Red:
		return l.Warn.Render(l.Glyphs.Pending + " red")
	case run.Green:
		return l.Good.Render(l.Glyphs.Pending + " green")
	}
	return l.status(*it.row)
}

var causes = map[evidence.Cause]string{
	evidence.CauseCode:        "The code is most likely wrong.",
	evidence.CauseTest:        "Its test is most likely at fault.",
	evidence.CauseCodeOrTest:  "Either the code or its test is wrong.",
	evidence.CauseSpec:        "The spec needs a change.",
	evidence.CauseEnvironment: "The cause is on this machine, not in the code.",
	evidence.CauseContext:     "The model lacked something that it asked for.",
	evidence.CauseModel:       "This model could not do it.",
}

var origins = map[evidence.Origin]string{
	evidence.FromSpec: "the spec's check", evidence.FromModel: "a model's test", evidence.FromPerson: "accepted by hand",
}

var outcomes = map[evidence.Outcome]string{
	evidence.Skipped: "its test was skipped", evidence.Unfinished: "its test never finished", evidence.NoBuild: "it does not build",
	evidence.NoTool: "its check needs a program that is missing", evidence.Flaky: "its test both passed and failed",
}

var plainTerms = strings.NewReplacer("guard: ", "", evidence.RuleRegression+": ", "it breaks an old test: ", "it did not fail on the base", "not seen to fail before the change", "on the base", "before the change")

// reasonOf is a row's reason without the manual's terms.
func reasonOf(row evidence.Row) string {
	if row.Pending {
		return ""
	}
	return plainTerms.Replace(row.Reason)
}

var (
	raised = regexp.MustCompile(`(?m)^\s*\w*(?:Error|Exception)\b[^:\n]*: .+`)
	// telling passes over the rules and headings in a runner's output.
	telling = regexp.MustCompile(`(?m)^\s*[^-=#\s].*`)
	// preamble is what a row has no room for.
	preamble = regexp.MustCompile(`^\s*(?:\S+:\d+(?::\d+)?: |AssertionError[^:]*: (?:assert )?)?`)
)

// symptom is the line that best says how a check failed: its error, or else the first that it printed.
func symptom(result evidence.Result) string {
	text := ""
	for _, test := range result.Tests {
		text = cmp.Or(text, test.Message)
	}
	text = cmp.Or(text, result.Detail)
	if line := cmp.Or(raised.FindString(text), telling.FindString(text)); line != "" && result.Outcome == evidence.Failed {
		return preamble.ReplaceAllString(line, "")
	}
	return cmp.Or(outcomes[result.Outcome], "its check "+string(result.Outcome))
}

// account leads with what happened to a row that is not verified.
func account(it item) string {
	_, _, word := look{}.standingOf(*it.row)
	why, _, _ := strings.Cut(it.why(), "\n")
	said := it.id() + " is " + word + ": " + strings.TrimRight(why, ".") + "."
	if it.row.Criterion.LacksTool() {
		return said
	}
	return said + " " + causes[it.row.Cause]
}
