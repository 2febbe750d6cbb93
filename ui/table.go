package ui

import (
	"fmt"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/ui/report"
)

// item is a line of the table: a criterion, a finding, or a remark on the whole run.
type item struct {
	row     *evidence.Row
	finding *evidence.Finding
	remark  string
}

func itemsOf(s run.State, table evidence.Table) []item {
	var items []item
	for i := range table.Rows {
		items = append(items, item{row: &table.Rows[i]})
	}
	for i := range table.Findings {
		items = append(items, item{finding: &table.Findings[i]})
	}
	remark := func(text string) {
		if it := (item{remark: text}); !slices.Contains(items, it) {
			items = append(items, it)
		}
	}
	if gaveUp := report.GaveUp(s); gaveUp != "" {
		remark(gaveUp)
	}
	if s.Stop != nil && len(s.Stop.Tests) > 0 {
		remark("Tests to release: " + strings.Join(s.Stop.Tests, ", "))
	}
	if s.Unapproved() && len(s.Deletions()) > 0 {
		remark("The plan deletes " + strings.Join(s.Deletions(), ", "))
	}
	if n := len(table.BaseFailures); n > 0 {
		remark(fmt.Sprintf("%d already failed before the change: %s", n, strings.Join(table.BaseFailures, ", ")))
	}
	for _, fallback := range report.Fallbacks(s) {
		remark(fallback.String())
	}
	for _, text := range s.Notices {
		remark(text)
	}
	return items
}

func (it item) id() string {
	switch {
	case it.row != nil:
		return it.row.Criterion.ID
	case it.finding != nil:
		return it.finding.ID
	}
	return ""
}

// faulty reports whether the item stands between the run and a PASS.
func (it item) faulty() bool {
	if it.row != nil {
		return it.row.Status != evidence.Verified && it.row.Status != evidence.Deferred && !it.row.Pending
	}
	return it.finding != nil && it.finding.Severity == evidence.Error && !it.finding.Waived
}

// proof is the first that failed, or else the first.
func (it item) proof() evidence.Proof {
	if it.row == nil || len(it.row.Proofs) == 0 {
		return evidence.Proof{}
	}
	failed := slices.IndexFunc(it.row.Proofs, func(p evidence.Proof) bool { return p.Result != nil && p.Result.Outcome != evidence.Passed })
	return it.row.Proofs[max(failed, 0)]
}

func (it item) fails() bool {
	result := it.proof().Result
	return it.faulty() && result != nil && result.Outcome != evidence.Passed
}

// why is the shortest account of why a row stands as it does.
func (it item) why() string {
	if it.fails() && it.row.Status == evidence.Generated {
		return symptom(*it.proof().Result)
	}
	return reasonOf(*it.row)
}

func (it item) log() string {
	if result := it.proof().Result; result != nil && len(result.Ran) > 0 {
		return result.Ran[len(result.Ran)-1].Log
	}
	return ""
}

func (r *runScreen) tablePane(l look, width, height int) []string {
	if height < 1 {
		return nil
	}
	var place string
	if len(r.items) >= height {
		place = l.Muted.Render(fmt.Sprintf("%d/%d", r.cursor+1, len(r.items)))
	}
	rows := l.list(r.cursor, len(r.items), width, height-1, func(i int) string { return r.tableRow(l, r.items[i], width-3) })
	return append([]string{l.rule("Criteria", place, r.score(l), width, r.focus == onTable)}, rows...)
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
	case it.finding != nil:
		return l.fit(oneLine(it.id()), idWidth+2) + l.fit(l.severity(*it.finding), statusWidth-2) + oneLine(it.finding.Message)
	case it.row == nil:
		return l.Warn.Render(l.Glyphs.Attention) + " " + oneLine(it.remark)
	}
	head, text, origin := l.fit(oneLine(it.id()), idWidth)+l.fit(l.status(*it.row), statusWidth), l.inline(it.row.Criterion.Text), ""
	room := width - idWidth - statusWidth
	if d.longestText+2+d.longestWhy+originWidth <= room && it.row.Status != evidence.Deferred {
		origin = l.Muted.Render(origins[it.row.Origin] + " ")
	}
	why, ink := oneLine(it.why()), l.Muted
	if it.faulty() {
		ink, _, _ = l.standingOf(*it.row)
	}
	if why != "" && width >= roomyWidth {
		text = l.fit(text, min(d.longestText, max(room-d.longestWhy-2, room*2/5))) + "  " + ink.Render(why)
	}
	return l.spread(head+text, origin, width)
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
