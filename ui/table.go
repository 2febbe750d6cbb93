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
		remark(fmt.Sprintf("%d already failed on the base: %s", n, strings.Join(table.BaseFailures, ", ")))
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
	gistWidth := r.gistWidth(width - 3)
	rows := l.list(r.cursor, len(r.items), width, height-1, func(i int) string { return l.tableRow(r.items[i], width-3, gistWidth) })
	return append([]string{l.rule("Criteria", place, r.score(l), width, r.focus == onTable)}, rows...)
}

func (d digest) score(l look) string {
	score := fmt.Sprintf("%d of %d verified", d.summary.Verified, d.summary.Criteria)
	if n := len(d.table.Errors()); n > 0 {
		return score + ", " + l.Bad.Render(count(n, "error"))
	}
	return score
}

const idWidth, statusWidth, originWidth = 7, 13, 7

// gistWidth gives the last column the room that the criteria's texts leave.
func (d digest) gistWidth(width int) int {
	return max(width/6, min(width/3, width-idWidth-statusWidth-originWidth-d.longestText-2))
}

func (l look) tableRow(it item, width, gistWidth int) string {
	switch {
	case it.finding != nil:
		return l.fit(oneLine(it.id()), idWidth+2) + l.fit(l.severity(*it.finding), statusWidth-2) + oneLine(it.finding.Message)
	case it.row == nil:
		return l.Warn.Render(l.Glyphs.Attention) + " " + oneLine(it.remark)
	}
	left := l.fit(oneLine(it.id()), idWidth) + l.fit(l.status(*it.row), statusWidth) + withoutTicks(it.row.Criterion.Text)
	if width < roomyWidth {
		return left
	}
	origin := l.Model.Render(string(it.row.Origin))
	if it.row.Status == evidence.Deferred {
		origin = ""
	} else if it.row.Origin == evidence.FromSpec {
		origin = l.Muted.Render(string(it.row.Origin))
	}
	return l.spread(left, " "+l.fit(origin, originWidth)+l.fit(l.gist(it), gistWidth), width)
}

// withoutTicks drops the backticks of a criterion's text, which only take room.
func withoutTicks(text string) string { return strings.ReplaceAll(oneLine(text), "`", "") }

// gist is the shortest account of why a row stands as it does.
func (l look) gist(it item) string {
	row, proof := it.row, it.proof()
	switch {
	case it.faulty() && proof.Result != nil && proof.Result.Outcome != evidence.Passed:
		return l.Bad.Render(string(proof.Result.Outcome))
	case row.Pending, row.Reason == "":
		// A test that is named after its criterion would only repeat the row.
		if strings.HasPrefix(proof.Check.Name(), row.Criterion.ID) {
			return l.Muted.Render("its own test")
		}
		return l.Muted.Render(oneLine(proof.Check.Name()))
	case row.Guard && row.Status == evidence.Verified:
		return l.Muted.Render("guard")
	case it.faulty():
		return l.Warn.Render(oneLine(row.Reason))
	}
	return l.Muted.Render(oneLine(row.Reason))
}

func (l look) status(row evidence.Row) string {
	style, glyph := l.Bad, l.Glyphs.Fail
	switch {
	case row.Pending:
		return l.Muted.Render(l.Glyphs.Pending + " pending")
	case row.Status == evidence.Verified:
		style, glyph = l.Good, l.Glyphs.Pass
	case row.Status == evidence.Deferred:
		style, glyph = l.Muted, l.Glyphs.Skipped
	case row.Status == evidence.Foundation:
		style, glyph = l.Warn, l.Glyphs.Partial
	case row.Status == evidence.Blocked:
		glyph = l.Glyphs.Blocked
	}
	return style.Render(glyph + " " + string(row.Status))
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
