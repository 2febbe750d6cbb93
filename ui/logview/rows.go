package logview

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"assay/themes"
)

const tabStop = 8

// rows renders the piece at offset as one row or more, and gives the start of the next.
func (v *View) rows(offset int64) (rows []string, next int64) {
	text, next := v.piece(offset)
	line := v.highlight(expandTabs(keepColours(string(text))))
	if v.cut {
		return []string{closed(ansi.Cut(line, v.left, v.left+v.width))}, next
	}
	if len(line) <= v.width {
		return []string{closed(line)}, next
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
	return strings.Split(line, "\n"), next
}

// closed keeps a colour that the process left on from leaking out of its row.
func closed(row string) string {
	if strings.Contains(row, "\x1b") {
		return row + ansi.ResetStyle
	}
	return row
}

// keepColours makes every control byte visible but those of a colour sequence.
func keepColours(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "\x1b[")
		out.WriteString(themes.Visible(before))
		if !found {
			return out.String()
		}
		rest := strings.TrimLeft(after, "0123456789;:")
		if params := after[:len(after)-len(rest)]; strings.HasPrefix(rest, "m") && harmless(params) {
			out.WriteString("\x1b[" + params + "m")
			text = rest[1:]
		} else {
			out.WriteString(themes.Visible("\x1b["))
			text = after
		}
	}
}

// harmless refuses the attribute that conceals text, and sequences too long to be a colour.
func harmless(params string) bool {
	fields := strings.Split(params, ";")
	for i := 0; i < len(fields); i++ {
		switch strings.TrimLeft(fields[i], "0") {
		case "8":
			return false
		case "38", "48", "58":
			if i += 2; i < len(fields) && fields[i-1] == "2" {
				i += 2
			}
		}
	}
	return len(fields)+strings.Count(params, ":") <= 16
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
