package ui

import (
	"fmt"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
)

func (r *runScreen) tablePane(l look, width, height int) []string {
	if height < 1 {
		return nil
	}
	var place string
	if len(r.items) >= height {
		place = l.Muted.Render(fmt.Sprintf("%d/%d", r.cursor+1, len(r.items)))
	}
	rows := l.list(r.cursor, len(r.items), width, height-1, func(i int) string { return r.tableRow(l, r.items[i], width-3) })
	title := "Criteria"
	if r.stopped(run.NeedsApproval) {
		title = "Criteria and plan"
	}
	return append([]string{l.rule(title, place, r.score(l), width, r.focus == onTable)}, rows...)
}

func (d digest) score(l look) string {
	score := fmt.Sprintf("%d of %d verified", d.summary.Verified, d.summary.Criteria)
	if n := len(d.table.Errors()); n > 0 {
		return score + ", " + l.Bad.Render(count(n, "error"))
	}
	return score
}

const idWidth, statusWidth, originWidth = 7, 13, 18

// tableRow gives a row's reason most of the room, if it needs that. Whose check it is shows only where there is room to spare.
func (d digest) tableRow(l look, it item, width int) string {
	switch {
	case it.part != nil:
		return l.partRow(*it.part)
	case it.requirement != nil:
		return l.fit(oneLine(it.id()), idWidth+2) + l.fit(l.Warn.Render(l.Glyphs.Attention+" no check"), statusWidth-2) + l.inline(it.requirement.Text)
	case it.released:
		return l.fit(oneLine(it.id()), idWidth+2) + l.fit(l.Good.Render(l.Glyphs.Pass+" released"), statusWidth-2) + oneLine(it.finding.Test)
	case it.waits:
		return l.fit(oneLine(it.id()), idWidth+2) + l.fit(l.Warn.Render(l.Glyphs.Attention+" old test"), statusWidth-2) + oneLine(it.finding.Test)
	case it.finding != nil:
		return l.fit(oneLine(it.id()), idWidth+2) + l.fit(l.severity(*it.finding), statusWidth-2) + l.join(oneLine(it.finding.File), oneLine(it.finding.Message))
	case it.row == nil:
		return l.Warn.Render(l.Glyphs.Attention) + " " + oneLine(it.remark)
	}
	head, text, origin := l.fit(oneLine(it.id()), idWidth)+l.fit(l.progress(it), statusWidth), l.inline(it.row.Criterion.Text), ""
	room := width - idWidth - statusWidth
	if d.longestText+2+d.longestWhy+originWidth <= room && it.row.Status != evidence.Deferred {
		origin = l.Muted.Render(origins[it.row.Origin] + " ")
	}
	why, ink := oneLine(it.why()), l.Muted
	if it.faulty() && it.mark.Phase == "" {
		ink, _, _ = l.standingOf(*it.row)
	}
	if why != "" && width >= roomyWidth {
		text = l.fit(text, min(d.longestText, max(room-d.longestWhy-2, room*2/5))) + "  " + ink.Render(why)
	}
	return l.spread(head+text, origin, width)
}

func (l look) partRow(part specs.Part) string {
	switch part.Kind {
	case specs.PartStep:
		return l.fit(l.Strong.Render("Step "+part.ID), idWidth) + oneLine(part.Text)
	case specs.PartDelete:
		return spaces(idWidth) + l.fit(l.Bad.Render("delete"), statusWidth) + oneLine(part.Text)
	}
	return spaces(idWidth) + l.fit(l.Muted.Render(string(part.Kind)), statusWidth) + l.Accent.Render(oneLine(part.Text))
}

func (l look) severity(f evidence.Finding) string {
	switch {
	case f.Waived:
		return l.Muted.Render(l.Glyphs.Skipped + " waived")
	case f.Severity == evidence.Error:
		return l.Bad.Render(l.Glyphs.Fail + " error")
	}
	return l.Warn.Render(l.Glyphs.Attention + " note")
}
