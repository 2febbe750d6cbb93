// Package logview shows a window on a log file that may still be growing. It
// only ever reads, so it cannot slow the writer. It knows nothing of runs or keys.
package logview

import (
	"fmt"
	"slices"
)

// View is a place in one log. It is not safe for concurrent use.
type View struct {
	// Wrap, if set, lays out a line in place of cutting it at the width.
	Wrap func(line string, width int) []string

	path string
	text

	width, height int
	top           position
	follow, cut   bool
	left          int

	query string
	// mark is the piece that the last jump found, or -1.
	mark   int
	missed bool
}

// position is a row on the screen: a piece, and one of the rows that it wraps to.
type position struct{ piece, row int }

// Page is what a View shows. Rows hold no escape but colours, and fit the width.
type Page struct {
	Rows []string
	// First and Last are the numbers of the lines shown.
	First, Last, Lines int
	// Failure is the number of the failure that was jumped to, or 0.
	Failure, Failures int
	Following         bool
	// Partial says that the log is too long to hold, so that lines count from some way into it.
	Partial bool
	// Missed says that a search or jump of this Show found nothing.
	Missed bool
}

// New returns a view that wraps long lines and follows the end of the file.
func New(path string) *View {
	return &View{path: path, follow: true, mark: -1}
}

// Show makes the moves and reads the page that results. A file that does not
// exist yet is an empty one.
func (v *View) Show(width, height int, moves ...Move) (Page, error) {
	if err := v.load(v.path); err != nil {
		return Page{}, fmt.Errorf("read the log: %w", err)
	}
	v.width, v.height, v.missed = max(width, 2), max(height, 1), false
	v.settle()
	for _, move := range moves {
		move(v)
		v.settle()
	}
	return v.page(), nil
}

// settle keeps the window inside the file, and reports whether it is at the end.
func (v *View) settle() bool {
	bottom := v.up(position{piece: len(v.starts)}, v.height)
	if v.follow || v.top.piece > bottom.piece || v.top.piece == bottom.piece && v.top.row > bottom.row {
		v.top = bottom
	}
	return v.top == bottom
}

func (v *View) up(p position, n int) position {
	for n > p.row && p.piece > 0 {
		n -= p.row
		p = position{p.piece - 1, len(v.rows(p.piece - 1))}
	}
	return position{p.piece, max(p.row-n, 0)}
}

func (v *View) down(p position, n int) position {
	for p.row += n; p.piece < len(v.starts) && p.row >= len(v.rows(p.piece)); {
		p = position{p.piece + 1, p.row - len(v.rows(p.piece))}
	}
	return p
}

func (v *View) page() Page {
	page := Page{Following: v.follow, Partial: v.skipped > 0, Missed: v.missed, Failure: slices.Index(v.failures, v.mark) + 1, Failures: len(v.failures)}
	next := v.top.piece
	for skip := v.top.row; next < len(v.starts) && len(page.Rows) < v.height; next, skip = next+1, 0 {
		rows := v.rows(next)
		rows = rows[min(skip, len(rows)-1):]
		page.Rows = append(page.Rows, rows[:min(len(rows), v.height-len(page.Rows))]...)
	}
	if len(v.starts) > 0 {
		page.First, page.Last, page.Lines = v.lineOf(v.top.piece), v.lineOf(next-1), v.lineOf(len(v.starts)-1)
	}
	return page
}
