package logview

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"assay/themes"
)

const tabStop = 8

// rows renders a piece as one row or more.
func (v *View) rows(piece int) []string {
	line := v.highlight(expandTabs(themes.KeepColors(v.piece(piece))))
	if v.cut {
		return []string{closed(ansi.Cut(line, v.left, v.left+v.width))}
	}
	if v.Wrap != nil {
		return v.Wrap(line, v.width)
	}
	if len(line) <= v.width {
		return []string{closed(line)}
	}
	line = ansi.Hardwrap(line, v.width, true)
	if strings.Contains(line, "\x1b") {
		// The writer ends a colour at each row and starts it again on the next.
		var out strings.Builder
		writer := lipgloss.NewWrapWriter(&out)
		_, _ = writer.Write([]byte(line))
		_ = writer.Close()
		line = out.String()
	}
	return strings.Split(line, "\n")
}

// closed keeps a colour that the process left on from leaking out of its row.
func closed(row string) string {
	if strings.Contains(row, "\x1b") {
		return row + ansi.ResetStyle
	}
	return row
}

func expandTabs(line string) string {
	var out strings.Builder
	for column := 0; ; {
		before, after, found := strings.Cut(line, "\t")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		column += ansi.StringWidth(before)
		gap := tabStop - column%tabStop
		out.WriteString(strings.Repeat(" ", gap))
		column, line = column+gap, after
	}
}

// highlight shows matches in reverse video. A line that has one gives up its own colours.
func (v *View) highlight(line string) string {
	if v.query == "" {
		return line
	}
	plain := ansi.Strip(line)
	parts := strings.Split(string(fold([]byte(plain))), v.query)
	if len(parts) == 1 {
		return line
	}
	var out strings.Builder
	for _, part := range parts[:len(parts)-1] {
		end := len(part) + len(v.query)
		out.WriteString(plain[:len(part)] + ansi.Style{}.Reverse(true).Styled(plain[len(part):end]))
		plain = plain[end:]
	}
	return out.String() + plain
}
