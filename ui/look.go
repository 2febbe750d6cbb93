package ui

import (
	"fmt"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize/english"

	"assay/themes"
)

// look draws the small parts that every screen shares.
type look struct {
	themes.Theme
	// ticks counts the timer's beats, which turn the spinner.
	ticks int
}

func (l look) spinner() string {
	frames := l.Glyphs.Spinner
	return l.Accent.Render(frames[l.ticks/2%len(frames)])
}

// maxText bounds the bytes of foreign text that one field lays out.
const maxText = 4000

// paragraph makes foreign text safe to lay out.
func paragraph(text string) string {
	if len(text) > maxText {
		text = strings.ToValidUTF8(text[:maxText], "") + "..."
	}
	return strings.ReplaceAll(themes.Visible(text), "\t", "    ")
}

// oneLine makes foreign text safe to put in a row.
func oneLine(text string) string { return strings.ReplaceAll(paragraph(text), "\n", " ") }

// fit cuts or pads a row to exactly width cells.
func (l look) fit(row string, width int) string {
	used := ansi.StringWidth(row)
	if used > width {
		row = l.clip(row, max(width, 0))
		used = ansi.StringWidth(row)
	}
	return row + spaces(width-used)
}

// spread puts right at the end of the row, and cuts left to make room for it.
func (l look) spread(left, right string, width int) string {
	return l.fit(left, width-ansi.StringWidth(right)) + right
}

// block cuts or pads rows to exactly height.
func block(rows []string, height int) []string {
	out := make([]string, max(height, 0))
	copy(out, rows)
	return out
}

// beside puts two panes of the same height side by side.
func (l look) beside(left []string, leftWidth int, right []string) []string {
	divider, rows := l.Muted.Render(l.Glyphs.Divider), make([]string, len(left))
	for i := range left {
		rows[i] = l.fit(left[i], leftWidth) + divider + right[i]
	}
	return rows
}

// rule heads a pane with its title, a detail that may be cut, and a note at the right.
func (l look) rule(title, detail, note string, width int, focused bool) string {
	glyph, ink, heading := l.Glyphs.Rule, l.Muted, l.Strong
	if focused {
		glyph, ink, heading = l.Glyphs.FocusRule, l.Accent, l.Accent.Bold(true)
	}
	left, right := ink.Render(glyph), ink.Render(glyph)
	if title != "" {
		left += " " + heading.Render(title) + " "
	} else if detail != "" {
		left += " "
	}
	if note != "" && ansi.StringWidth(left+note)+3 < width {
		right = " " + note + " " + right
	}
	if room := width - ansi.StringWidth(left+right) - 2; detail != "" && room > 3 {
		left += l.clip(detail, room) + " "
	}
	return left + ink.Render(strings.Repeat(glyph, max(width-ansi.StringWidth(left+right), 0))) + right
}

// item is a row of a list, with the cursor before it when it is selected.
func (l look) item(row string, width int, selected bool) string {
	if !selected {
		return l.fit("  "+row, width)
	}
	row = l.fit(l.Accent.Bold(true).Render(l.Glyphs.Cursor)+" "+row, width)
	if l.Selection == nil {
		return row
	}
	background := ansi.Style{}.BackgroundColor(l.Selection).String()
	return background + strings.ReplaceAll(row, ansi.ResetStyle, ansi.ResetStyle+background) + ansi.ResetStyle
}

// join parts facts with the theme's separator, leaving out the empty ones.
func (l look) join(facts ...string) string {
	var out string
	for _, fact := range facts {
		if out != "" && fact != "" {
			out += l.Muted.Render(" " + l.Glyphs.Separator + " ")
		}
		out += fact
	}
	return out
}

func (l look) gauge(part, whole, width int) string {
	full := min(max(part*width+whole/2, 0)/max(whole, 1), width)
	return l.Accent.Render(strings.Repeat(l.Glyphs.Full, full)) + l.Muted.Render(strings.Repeat(l.Glyphs.Empty, width-full))
}

// wrap breaks styled text into rows that each open and close their own colours.
func wrap(text string, width int) []string {
	return strings.Split(lipgloss.Wrap(text, max(width, 2), ""), "\n")
}

// inset wraps text with a margin of one cell on each side.
func inset(text string, width int) []string {
	rows := wrap(text, width-2)
	for i := range rows {
		rows[i] = " " + rows[i]
	}
	return rows
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func duration(d time.Duration) string { return max(d, 0).Truncate(time.Second).String() }

func thousands(n int) string {
	switch {
	case n < 1000:
		return fmt.Sprint(n)
	case n < 10000:
		return fmt.Sprintf("%.1fk", float64(n)/1000)
	default:
		return fmt.Sprintf("%dk", n/1000)
	}
}

func count(n int, noun string) string { return english.Plural(n, noun, "") }

// hang wraps text beside a label, with later rows indented to match.
func hang(label, text string, width int) []string {
	indent := ansi.StringWidth(label)
	rows := wrap(text, width-indent-1)
	for i := range rows {
		rows[i], label = label+rows[i], spaces(indent)
	}
	return rows
}

func (l look) clip(text string, width int) string {
	return ansi.Truncate(text, width, l.Glyphs.Ellipsis)
}

func (l look) hint(key, label string) string {
	return l.Accent.Bold(true).Render(key) + " " + label
}
