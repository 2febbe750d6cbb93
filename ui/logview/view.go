// Package logview shows a window on a log file that may still be growing. Its
// memory and the cost of a page do not depend on the size of the file, and it
// only ever reads, so it cannot slow the writer. It knows nothing of runs or keys.
package logview

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// View is a place in one log. It is not safe for concurrent use.
type View struct {
	path  string
	file  *os.File
	size  int64
	index index

	width, height int
	// top is where this page starts, and bottom where the last one does.
	top, bottom position
	follow, cut bool
	left        int

	query string
	// mark is the piece that the last jump found, or -1.
	mark   int64
	missed bool
}

// Page is what a View shows. Rows hold no escape but colours, and fit the width.
type Page struct {
	Rows []string
	// First and Last are the numbers of the lines shown, or 0 while Counting has not reached them.
	First, Last, Lines int
	// Failure is the number of the failure that was jumped to, or 0.
	Failure, Failures int
	// Counting says that the totals are not final, and that another Show will advance them.
	Counting  bool
	Following bool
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
	info, err := os.Stat(v.path)
	if errors.Is(err, fs.ErrNotExist) {
		return Page{Following: v.follow}, nil
	}
	if err != nil {
		return Page{}, fmt.Errorf("read the log: %w", err)
	}
	if !info.Mode().IsRegular() {
		return Page{}, fmt.Errorf("read the log: %s is not a regular file", v.path)
	}
	if v.file, err = os.Open(v.path); err != nil {
		return Page{}, fmt.Errorf("read the log: %w", err)
	}
	defer v.file.Close()
	if info.Size() < v.size {
		v.index, v.top, v.mark = index{}, position{}, -1
	}
	v.size, v.width, v.height, v.missed = info.Size(), max(width, 2), max(height, 1), false
	if len(moves) == 0 {
		v.count(blocksAtRest)
	} else {
		v.count(blocksOnAMove)
	}
	v.findBottom()
	v.settle()
	for _, move := range moves {
		move(v)
		v.settle()
	}
	return v.page(), nil
}

// settle keeps the window inside the file.
func (v *View) settle() {
	if v.follow || v.bottom.before(v.top) {
		v.top = v.bottom
	}
}

func (v *View) page() Page {
	page := Page{Following: v.follow, Missed: v.missed, Counting: v.index.scanned < v.size, Failures: len(v.index.failures)}
	offset, last, skip := v.top.offset, v.top.offset, v.top.row
	for offset < v.size && len(page.Rows) < v.height {
		rows, next := v.rows(offset)
		rows = rows[min(skip, len(rows)-1):]
		page.Rows = append(page.Rows, rows[:min(len(rows), v.height-len(page.Rows))]...)
		last, offset, skip = offset, next, 0
	}
	if v.size > 0 {
		page.First, page.Last, page.Lines = v.lineAt(v.top.offset), v.lineAt(last), v.lineAt(v.index.scanned-1)
	}
	page.Failure = v.index.failureAt(v.mark)
	return page
}
