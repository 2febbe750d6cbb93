package report

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/themes"
)

// Markdown gives a report fit for a pull request. It leaves out the paths of
// logs and of the worktree, which mean nothing on another machine.
func Markdown(s run.State) string {
	var p page
	table := s.Table()
	p.line("# %s\n\n**%s**\n", escape(s.Contract.Title), score(table))
	p.grid(append([][]string{{"ID", "Status", "Criterion", "Origin", "Evidence"}}, each(table.Rows, func(row evidence.Row) []string {
		proof := each(row.Proofs, func(p evidence.Proof) string { return code(p.Check.Name()) })
		if !fellShort(row) && row.Reason != "" {
			proof = append(proof, escape(row.Reason))
		}
		return []string{escape(row.Criterion.ID), string(row.Status), escape(wording(row.Criterion)), string(row.Origin), strings.Join(proof, ", ")}
	})...))
	if s.Contract.Goal != "" {
		p.line("\nGoal: %s", escape(s.Contract.Goal))
	}
	var opinions []string
	for _, row := range table.Rows {
		if fellShort(row) {
			p.unverified(row)
		}
		if row.Opinion != nil {
			opinions = append(opinions, row.Criterion.ID+" "+opinion(row.Opinion))
		}
	}
	for _, part := range append(parts(s, table), part{"The reviewer's opinions, which are not evidence", opinions}) {
		if len(part.items) > 0 {
			p.line("\n## %s\n\n- %s", part.heading, strings.Join(each(part.items, escape), "\n- "))
		}
	}
	if len(s.Calls) > 0 {
		p.line("\n## Usage\n")
		p.grid(usageRows(s))
	}
	p.line("\nassay %s", strings.Join(each(identity(s), func(pair []string) string { return pair[0] + " " + code(pair[1]) }), ", "))
	return p.String()
}

func (p *page) unverified(row evidence.Row) {
	p.line("\n## %s is %s\n", escape(row.Criterion.ID), row.Status)
	p.line("- Reason: %s\n- Likely cause: %s\n- Next: %s", escape(row.Reason), row.Cause, escape(row.Next))
	if output := detail(row); output != "" {
		p.line("\n%s", codeBlock(output))
	}
}

// grid writes cells that are already escaped. The first row is the heading.
func (p *page) grid(rows [][]string) {
	for i, row := range rows {
		p.line("| %s |", strings.Join(each(row, func(cell string) string { return strings.ReplaceAll(cell, "|", `\|`) }), " | "))
		if i == 0 {
			p.line("|%s", strings.Repeat(" --- |", len(row)))
		}
	}
}

var (
	// live matches a simple code span, or what a forge would turn into a link or a notification.
	live = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("`[^`]+`|\\B@[\\w/-]+|\\B#\\d+|\\b(?:https?://|www\\.)[^\\s`]+")
	})
	// markup matches what could begin emphasis, a link, HTML or a block.
	markup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[\\\\`*_\\[\\]<>&~#$]|^[-+]") })
)

// escape keeps text's code spans, and lets nothing else in it be markup.
func escape(text string) string {
	text = oneLine(text)
	var out strings.Builder
	end := 0
	for _, at := range live().FindAllStringIndex(text, -1) {
		// Two spans that touch would run together as one.
		if end > 0 && at[0] == end {
			out.WriteString(" ")
		}
		out.WriteString(disarm(text[end:at[0]]) + code(strings.Trim(text[at[0]:at[1]], "`")))
		end = at[1]
	}
	return out.String() + disarm(text[end:])
}

// references spell the markup whose backslash Glamour would show.
var references = map[string]string{"&": "&amp;", "~": "&#126;", "$": "&#36;"}

func disarm(text string) string {
	return markup().ReplaceAllStringFunc(text, func(mark string) string { return cmp.Or(references[mark], `\`+mark) })
}

func code(text string) string {
	if text = oneLine(text); text == "" {
		return ""
	}
	ticks := fence(text, "`")
	if len(ticks) > 1 || strings.HasSuffix(text, `\`) {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

func codeBlock(text string) string {
	text = themes.Visible(text)
	ticks := fence(text, "```")
	return ticks + "text\n" + text + "\n" + ticks
}

// fence lengthens ticks until text cannot close it.
func fence(text, ticks string) string {
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}
