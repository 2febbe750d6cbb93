package report

import (
	"cmp"
	"fmt"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
	"assay/themes"
)

const (
	// mostDetail is how many lines of a failed check's output are shown beside its log's path.
	mostDetail = 4
	// longReason is the length past which a reason that rows share is given once.
	longReason = 80
)

// Plain is the table, then what explains it, with no colour.
func Plain(s run.State) string {
	var p page
	table := s.Table()
	heading := score(table)
	if s.Stop == nil || s.Stop.Waiting() || s.Stop.Kind == run.Interrupted || s.Stop.Kind == run.Broken {
		heading += " so far"
	}
	p.line("%s\n", oneLine(strings.TrimSpace(heading+"  "+s.Contract.Title)))
	cells := each(table.Rows, func(row evidence.Row) []string {
		status := string(row.Status)
		if row.Pending {
			status = "pending"
		}
		return []string{row.Criterion.ID, status, string(row.Origin), wording(row.Criterion)}
	})
	said := map[string]string{}
	for i, line := range aligned(cells) {
		p.line("%s", line)
		p.explain(table.Rows[i], said)
	}
	for _, part := range parts(s, table) {
		p.section(part.heading, part.items)
	}
	if s.Status() == string(run.NeedsApproval) && s.Plan != nil {
		p.proposal(s)
	}
	if s.Status() == string(run.NeedsRelease) {
		p.oldTests(*s.Stop, table)
	}
	p.line("\n%s", oneLine(strings.Join(each(identity(s), func(pair []string) string { return strings.Join(pair, " ") }), ", ")))
	if usage := s.Usage(); usage.Calls > 0 {
		p.line("%s, %d tokens in, %d out, %s", count(usage.Calls, "model call"), usage.PromptTokens, usage.OutputTokens, span(s.Worked()))
	}
	p.line("\n%s", oneLine(s.Sentence()))
	return p.String()
}

// proposal is what a person is asked to approve: the plan, and each check with a model's test in full.
func (p *page) proposal(s run.State) {
	p.line("\nPlan")
	for _, line := range aligned(each(s.Plan.Parts(), func(part specs.Part) []string { return []string{part.ID, string(part.Kind), part.Text} })) {
		p.line("  %s", line)
	}
	if s.Previewing() {
		p.line("\n`assay edit %s ID --to TEXT` rewords a criterion or a part of the plan, and `--drop` drops it.", oneLine(s.ID))
		return
	}
	p.line("\nChecks")
	for _, check := range s.Frozen.Checks {
		p.line("  %s  %s", check.Criterion, oneLine(cmp.Or(check.Unusable, check.Name())))
		p.quote("|", check.Source)
	}
}

func (p *page) quote(margin, text string) {
	for line := range strings.Lines(text) {
		p.line("        %s %s", margin, themes.Visible(strings.TrimSuffix(line, "\n")))
	}
}

// oldTests gives each test that waits with its failure and, marked with +, its new text.
func (p *page) oldTests(stop run.Stop, table evidence.Table) {
	p.line("\nOld tests that wait to be released (`assay approve --test NAME` releases one)")
	for _, test := range stop.Tests {
		p.line("  %s", oneLine(test))
		for _, f := range table.Errors() {
			if f.Test == test {
				p.quote("|", f.Detail)
			}
		}
		for _, draft := range stop.DraftsOf(test) {
			p.quote("+", draft.Text)
		}
	}
}

// explain gives a row's evidence. said holds each label's last text, since rows
// that fail together share their log and their remedy.
func (p *page) explain(row evidence.Row, said map[string]string) {
	say := func(label, text string) {
		if text != "" {
			p.line("        %-8s%s", label, oneLine(text))
		}
	}
	sayOnce := func(label, text string) {
		if said[label] != text {
			say(label, text)
		}
		said[label] = text
	}
	for _, proof := range row.Proofs {
		// An example is its own account of what ran.
		isExample := row.Criterion.Check == specs.CheckExample && proof.Check.Origin == evidence.FromSpec
		if row.Status == evidence.Verified && !isExample && proof.Result != nil && proof.Result.Outcome == evidence.Passed {
			say("check", proof.Check.Name())
		}
	}
	switch {
	case row.Pending:
	case len(row.Reason) > longReason && said["reason"] == row.Reason:
		say("reason", "as above")
	default:
		say("reason", row.Reason)
	}
	said["reason"] = row.Reason
	if row.Opinion != nil && !row.Opinion.Met {
		say("opinion", opinion(row.Opinion))
	}
	if !fellShort(row) {
		return
	}
	lines := strings.FieldsFunc(detail(row), func(r rune) bool { return r == '\n' })
	for _, line := range lines[:min(len(lines), mostDetail)] {
		p.line("        | %s", themes.Visible(line))
	}
	for _, execution := range executions(row) {
		sayOnce("log", execution.Log)
	}
	sayOnce("cause", fmt.Sprintf("%s. %s", row.Cause, row.Next))
}

// Contract is what a spec compiled to, each line with its source.
func Contract(c specs.Contract) string {
	var p page
	p.line("%s  (%s, spec %s)", oneLine(c.Title), oneLine(c.Format), short(c.Hash))
	if c.Goal != "" {
		p.line("%s", oneLine(c.Goal))
	}
	item := func(i specs.Item) string { return cited(i.ID+"  "+i.Text, i.Source) }
	p.section("Requirements", each(c.Requirements, item))
	p.section(fmt.Sprintf("Criteria (%d)", len(c.Criteria)), aligned(each(c.Criteria, func(k specs.Criterion) []string {
		text := cited(wording(k), k.Source)
		if k.Blocked != "" {
			text += "  blocked: " + k.Blocked
		}
		return []string{k.ID, string(k.Priority), string(k.Check), text}
	})))
	p.section("Interfaces", each(c.Interfaces, item))
	p.section("Configuration", each(c.Settings, describeSetting))
	p.section("Literals", each(c.Literals, func(l specs.Literal) string { return cited(l.Text, l.Source) }))
	p.section("Success metrics", each(c.Metrics, item))
	p.section("Out of scope", each(c.Exclusions, item))
	p.section("Replaces tests", c.ReplacesTests)
	p.section("Documents", each(c.Documents, func(r specs.Reference) string { return cited(r.File+"  "+short(r.Digest), r.Source) }))
	p.section("Carried as context", each(c.Context, func(s specs.Section) string { return cited(s.Heading, s.Source) }))
	p.section("Assumptions made", each(c.Assumptions, describeAssumption))
	p.section("Warnings", each(c.Warnings, func(w specs.Warning) string { return cited(w.Rule+": "+w.Text, w.Source) }))
	return p.String()
}

func cited(text string, source specs.Source) string {
	if source.Line == 0 {
		return text
	}
	return text + "  (" + Cite(source) + ")"
}

func describeSetting(s specs.Setting) string {
	text := s.Name
	if s.Required {
		text += ", required"
	}
	if s.Secret {
		text += ", secret"
	}
	return cited(text, s.Source)
}

// Findings is a line for each finding, then how many there are.
func Findings(findings []evidence.Finding) string {
	var p page
	for _, f := range findings {
		p.line("%s", describeFinding(f))
	}
	errors := len(evidence.Table{Findings: findings}.Errors())
	p.line("%s, %s", count(errors, "error"), count(len(findings)-errors, "note"))
	return p.String()
}

// Runs is a line for each run, in the order given.
func Runs(runs []run.Summary) string {
	if len(runs) == 0 {
		return "No runs yet. Start one with `assay run SPEC`.\n"
	}
	rows := [][]string{{"RUN", "STATUS", "VERDICT", "VERIFIED", "UPDATED", "TITLE"}}
	for _, r := range runs {
		verdict := string(r.Verdict)
		if r.Live {
			verdict = ""
		}
		rows = append(rows, []string{
			r.ID, r.Status, cmp.Or(verdict, "-"), fmt.Sprintf("%d/%d", r.Verified, r.Criteria), r.Updated.Local().Format("2006-01-02 15:04"), r.Title,
		})
	}
	return Columns(rows)
}
