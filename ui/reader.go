package ui

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"
)

// document is text laid out for one width.
type document struct {
	rows     []string
	sections []section
	// In a diff, stops are the places of each criterion, and unrun the rows at which lines that no test ran begin.
	stops []stop
	unrun []int
}

type section struct {
	name string
	row  int
}

// layout makes a document. It may be slow or read from the backend, so it runs in a command.
type layout func(l look, width int) (document, error)

// reader is a full-screen, scrolling document.
type reader struct {
	title  string
	layout layout
	doc    document
	top    int
	tour   tour
	// version tells the latest layout from one for an earlier size.
	version int
}

func (r *reader) load(l look, width int) tea.Cmd {
	r.version++
	version, layout := r.version, r.layout
	return func() tea.Msg {
		doc, err := layout(l, width)
		if err != nil {
			doc = document{rows: inset(l.Bad.Render(paragraph(err.Error())), width)}
		}
		return change(func(a *app) {
			if version == r.version {
				r.doc = doc
				r.scroll(0, a.body())
			}
		})
	}
}

func (r *reader) scope() scope { return inReader }

// scroll goes far enough for the last section to reach the top.
func (r *reader) scroll(by int, in area) {
	last := len(r.doc.rows) - (in.height - 2)
	if n := len(r.doc.sections); n > 0 {
		last = max(last, r.doc.sections[n-1].row, min(r.top, len(r.doc.rows)-1))
	}
	r.top = max(min(r.top+by, last), 0)
}

func (r *reader) section() int {
	at := 0
	for i, s := range r.doc.sections {
		if s.row <= r.top {
			at = i
		}
	}
	return at
}

func (r *reader) jump(by int) {
	if n := len(r.doc.sections); n > 0 {
		r.top = r.doc.sections[(r.section()+by+n)%n].row
	}
}

func (r *reader) view(l look, width, height int) []string {
	var detail, note, place string
	if at := r.section(); at > 0 {
		detail, note = r.doc.sections[at].name, fmt.Sprintf("file %d of %d", at, len(r.doc.sections)-1)
	}
	if more := len(r.doc.rows) - r.top - (height - 2); more > 0 {
		place = l.Muted.Render(fmt.Sprintf("%d more below", more))
	}
	rows := r.doc.rows[r.top:]
	if r.doc.rows == nil {
		rows = []string{l.Muted.Render(" Loading" + l.Glyphs.Ellipsis)}
	}
	return slices.Concat([]string{l.rule(r.title, detail, note, width, true)}, block(rows, height-2), []string{l.rule("", "", place, width, false)})
}
