// Package report writes a run, a contract or a list of runs as plain text,
// JSON, Markdown, JUnit or ProductSpec. It must decide nothing: every status
// comes from the run's table. Text from a spec, a model or a process stays text
// in every format.
package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize/english"

	"assay/themes"
)

// page gathers output, so that it is written in one call.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// section writes nothing when there are no items.
func (p *page) section(heading string, items []string) {
	if len(items) > 0 {
		p.line("\n%s", heading)
	}
	for _, item := range items {
		p.line("  %s", oneLine(item))
	}
}

// oneLine makes text safe to show, and unable to pass for a line of the report.
func oneLine(text string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\t' })
	for i, line := range lines {
		lines[i] = strings.Trim(line, " \r")
	}
	return themes.Visible(strings.Join(lines, " "))
}

// Columns is rows of foreign text, aligned.
func Columns(rows [][]string) string { return strings.Join(append(aligned(rows), ""), "\n") }

// aligned gives a line for each row, with every column but the last padded.
func aligned(rows [][]string) []string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(oneLine(cell)))
		}
	}
	return each(rows, func(row []string) string {
		var line strings.Builder
		for i, cell := range each(row, oneLine) {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2))
		}
		return strings.TrimRight(line.String(), " ")
	})
}

// each never gives nil, so its result is a list in JSON.
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func listed[T any](items []T) []T { return append([]T{}, items...) }

func count(n int, noun string) string { return english.Plural(n, noun, "") }

func short(hash string) string { return hash[:min(len(hash), 12)] }

func span(d time.Duration) string { return d.Round(100 * time.Millisecond).String() }

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }
