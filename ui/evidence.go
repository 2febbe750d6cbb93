package ui

import (
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/specs"
	"assay/ui/report"
)

// sheet is a list of labelled facts.
type sheet struct {
	look  look
	width int
	rows  []string
}

// add takes text that is already safe to show, and leaves out what is empty.
func (s *sheet) add(label, text string) {
	if text != "" {
		s.rows = append(s.rows, hang(" "+s.look.fit(s.look.Muted.Render(label), 10), text, s.width)...)
	}
}

func (r *runScreen) evidencePane(l look, width, height int) []string {
	if height < 1 {
		return nil
	}
	it, rows := r.selected(), r.evidence(l, width)
	rows = rows[min(r.evidenceTop, len(rows)):]
	var note string
	if more := len(rows) - (height - 1); more > 0 {
		note = l.Muted.Render(fmt.Sprintf("%d more below", more))
	}
	detail := oneLine(it.id())
	if it.row != nil {
		detail += " " + l.status(*it.row)
		if _, _, word := l.standingOf(*it.row); word != string(it.row.Status) && !it.row.Pending {
			detail += l.Muted.Render(fmt.Sprintf(" (%q in reports)", it.row.Status))
		}
	}
	return append([]string{l.rule("Evidence", detail, note, width, r.focus == onEvidence)}, block(rows, height-1)...)
}

func (r *runScreen) evidence(l look, width int) []string {
	s := &sheet{look: l, width: width}
	switch it := r.selected(); {
	case it.row != nil:
		r.describeRow(s, *it.row)
	case it.waits, it.released:
		r.describeOldTest(s, *it.finding)
	case it.finding != nil:
		s.add("finding", l.join(l.severity(*it.finding), oneLine(it.finding.Rule)))
		s.add("why", paragraph(it.finding.Message))
		s.add("where", oneLine(report.Cite(specs.Source{File: it.finding.File, Line: it.finding.Line})))
		s.add("concerns", l.join(oneLine(it.finding.Criterion), oneLine(it.finding.Test)))
		s.add("output", paragraph(strings.TrimSpace(it.finding.Detail)))
	case it.requirement != nil:
		s.add("spec", l.inline(it.requirement.Text)+"  "+l.Muted.Render(oneLine(report.Cite(it.requirement.Source))))
		s.add("why", oneLine(it.requirement.Reason))
		s.add("next", "Read the diff for it, or give it a criterion.")
	case it.part != nil:
		s.add(string(it.part.Kind), oneLine(it.part.Text))
		s.add("in", oneLine(strings.TrimPrefix(it.part.File, it.part.Text)))
		s.add("note", "The plan is where the implementer starts. Any other file that it changes is shown.")
	default:
		s.add("note", paragraph(it.remark))
	}
	return s.rows
}

func (d digest) describeRow(s *sheet, row evidence.Row) {
	l, criterion := s.look, row.Criterion
	s.add("spec", l.inline(criterion.Text)+"  "+l.Muted.Render(strings.TrimSpace(oneLine(criterion.Label+" "+report.Cite(criterion.Source)))))
	if row.Status == evidence.Verified || row.Pending {
		s.add("note", oneLine(reasonOf(row)))
	} else {
		s.add("why", l.join(oneLine(reasonOf(row)), l.Warn.Render(causes[row.Cause])))
		s.add("next", oneLine(row.Next))
	}
	for _, proof := range row.Proofs {
		d.describeProof(s, proof)
	}
	if plan := d.State.Plan; plan != nil {
		for i, step := range plan.Steps {
			if slices.Contains(step.Criteria, criterion.ID) {
				s.add(fmt.Sprintf("step %d", i+1), oneLine(step.Title))
			}
		}
		s.add("files", oneLine(strings.Join(plan.FilesOf(criterion.ID), ", ")))
	}
	if o := row.Opinion; o != nil {
		s.add("reviewer", l.join(l.Model.Render(report.MetWord(o.Met))+l.Muted.Render(" (an opinion)"), oneLine(o.Fix), oneLine(o.Quote)))
	}
	for _, made := range d.State.Decisions {
		if made.Subject == criterion.ID && !made.Lapsed {
			s.add("decided", l.join(string(made.Kind), oneLine(made.Why)))
		}
	}
	for _, assumption := range d.State.Contract.Assumptions {
		s.add("assumed", oneLine(assumption.Text))
	}
}

func (d digest) describeOldTest(s *sheet, f evidence.Finding) {
	s.add("old test", oneLine(plainTerms.Replace(f.Message)))
	lines := strings.SplitAfter(strings.TrimSpace(f.Detail), "\n")
	s.add("fails", paragraph(strings.TrimSpace(strings.Join(lines[:min(len(lines), mostFailureLines)], ""))))
	drafts := d.State.Stop.DraftsOf(f.Test)
	for _, draft := range drafts {
		s.add("new text", paragraph(strings.ReplaceAll(strings.TrimSpace(draft.Text), "\n\n\n", "\n")))
	}
	if len(drafts) == 0 {
		s.add("new text", s.look.Muted.Render("None is drafted. The tester is asked for it once you release the test."))
	}
}

// mostFailureLines leaves room for an old test's new text below its failure.
const mostFailureLines = 4

func (d digest) describeProof(s *sheet, proof evidence.Proof) {
	l, check := s.look, proof.Check
	s.add("check", l.join(oneLine(check.Name()), oneLine(check.File), l.Muted.Render(origins[check.Origin])))
	if check.WasRed() {
		s.add("before", l.Good.Render(l.Glyphs.Pass)+" it failed before the change, as it should")
	} else if check.Base != nil {
		s.add("before", string(check.Base.Outcome)+" before the change")
	}
	s.add("after", l.result(proof.Result))
	if best := d.State.Best; best != nil {
		if stub, ok := best.Trial.Stubs[check.ID]; ok {
			verdict := l.Warn.Render(l.Glyphs.Attention) + " on code that gives a wrong answer: " + string(stub.Outcome)
			if stub.Outcome == evidence.Failed {
				verdict = l.Good.Render(l.Glyphs.Pass) + " it catches code that gives a wrong answer"
			}
			s.add("strength", verdict)
		}
	}
}

func (l look) result(result *evidence.Result) string {
	if result == nil {
		return l.Muted.Render("not run yet")
	}
	outcome := l.Bad.Render(l.Glyphs.Fail + " " + string(result.Outcome))
	if result.Outcome == evidence.Passed {
		outcome = l.Good.Render(l.Glyphs.Pass + " " + string(result.Outcome))
	}
	if len(result.Ran) == 0 {
		return outcome
	}
	last := result.Ran[len(result.Ran)-1]
	return outcome + l.Muted.Render("  in "+l.clip(oneLine(last.Command), 44))
}
