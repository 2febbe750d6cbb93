package ui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
)

// helpColumn is the width at which the help is set in columns.
const helpColumn = 78

// showKeys lists the keys of the screen in front, and dims the decisions that do not apply now.
func showKeys(a *app) tea.Cmd {
	type entry struct {
		binding
		dim bool
	}
	var entries []entry
	for _, b := range a.keys.within(a.front().scope()) {
		entries = append(entries, entry{b, b.refusal(a.run, a.readOnly) != nil})
	}
	return a.openReader("Keys", func(l look, width int) (document, error) {
		columns := min(max(width/helpColumn, 1), 2)
		var rows []string
		split := 0
		for i, e := range entries {
			if i == 0 || e.group != entries[i-1].group {
				if i <= len(entries)*3/5 {
					split = len(rows)
				}
				rows = append(rows, "", " "+l.Strong.Render(e.group))
			}
			key, help := l.Accent.Bold(true), e.help
			if e.dim {
				key, help = l.Muted, l.Muted.Render(help)
			}
			rows = append(rows, hang("  "+l.fit(key.Render(strings.Join(e.keys[:min(len(e.keys), 2)], " ")), 15), help, width/columns)...)
		}
		if columns == 1 || split == 0 {
			return document{rows: rows}, nil
		}
		height := max(split, len(rows)-split)
		return document{rows: l.beside(block(rows[:split], height), width/2, block(rows[split:], height))}, nil
	})
}
