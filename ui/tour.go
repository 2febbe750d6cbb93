package ui

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/evidence"
	"assay/pipeline/run"
	"assay/specs"
	"assay/ui/report"
)

// stop is a row of the diff that concerns a criterion: a hunk of its code, or its test.
type stop struct {
	criterion specs.Criterion
	row       int
	isTest    bool
}

// laidFile is a changed file, with the row at which each of its lines was drawn.
type laidFile struct {
	report.Change
	rows []int
}

var calledName = regexp.MustCompile("`(?:[\\w.]+\\.)?([\\w-]{3,})[(`]")

// stopsOf lists, for each criterion, the hunks that mention what it names, then its other hunks, then its tests.
func stopsOf(s run.State, files []laidFile) (stops []stop) {
	for _, criterion := range s.Contract.Criteria {
		var names []string
		for _, match := range calledName.FindAllStringSubmatch(criterion.Text, -1) {
			names = append(names, match[1])
		}
		var named, others, tests []stop
		for _, file := range files {
			if slices.Contains(file.Criteria, criterion.ID) {
				for from, to := range file.hunks {
					if at := file.mention(from, to, names...); at >= 0 {
						named = append(named, stop{criterion, file.rows[at], false})
					} else {
						others = append(others, stop{criterion, file.rows[from], false})
					}
				}
			}
			for _, check := range s.Frozen.Checks {
				if check.Criterion == criterion.ID && check.File == file.File && len(file.rows) > 0 {
					at := file.mention(0, len(file.Lines), evidence.DeclaredName(check.Test))
					tests = append(tests, stop{criterion, file.rows[max(at, 0)], true})
				}
			}
		}
		stops = slices.Concat(stops, named, others, tests)
	}
	return stops
}

// hunks yields the range of lines of each.
func (f laidFile) hunks(yield func(from, to int) bool) {
	from := -1
	for i, line := range append(slices.Clip(f.Lines), "@@") {
		if !strings.HasPrefix(line, "@@") {
			continue
		}
		if from >= 0 && !yield(from, i) {
			return
		}
		from = i
	}
}

// mention is the first line of a range that holds one of the names, or -1.
func (f laidFile) mention(from, to int, names ...string) int {
	for i := from; i < to; i++ {
		if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(f.Lines[i], name) }) {
			return i
		}
	}
	return -1
}

// tour is where the person is among a diff's stops. They begin with the criterion that was selected.
type tour struct {
	criterion string
	// visited is the index of the last stop, plus one.
	visited int
}

// visit moves to the next stop that matches, going round in either direction.
func (r *reader) visit(by int, matches func(stop) bool, otherwise string) event {
	stops, from := r.doc.stops, r.tour.visited-1
	if from < 0 {
		from = max(slices.IndexFunc(stops, func(s stop) bool { return s.criterion.ID == r.tour.criterion }), 0) - max(by, 0)
	}
	for step := range len(stops) {
		if at := (from + (step+1)*by + 2*len(stops)) % len(stops); matches(stops[at]) {
			r.tour, r.top = tour{stops[at].criterion.ID, at + 1}, stops[at].row
			return notice{}
		}
	}
	return notice{text: otherwise}
}

func (r *reader) nextStop(by int) event {
	return r.visit(by, func(s stop) bool { return s.criterion.ID == r.tour.criterion }, "Nothing here is for "+r.tour.criterion+". Press c for the next criterion.")
}

func (r *reader) toTest() event {
	return r.visit(1, func(s stop) bool { return s.criterion.ID == r.tour.criterion && s.isTest },
		"This change holds no test for "+r.tour.criterion+". If a command checks it, its evidence shows that.")
}

func (r *reader) nextCriterion() event {
	return r.visit(1, func(s stop) bool { return s.criterion.ID != r.tour.criterion }, "No other criterion has code here.")
}

func (r *reader) toUnrun() event {
	if len(r.doc.unrun) == 0 {
		return notice{text: "No added line is known to have been missed by the tests."}
	}
	next, _ := slices.BinarySearch(r.doc.unrun, r.top+1)
	r.top = r.doc.unrun[next%len(r.doc.unrun)]
	return notice{}
}

// sentence names the criterion that the keys go by, and the stop that is in view.
func (r *reader) sentence(l look, width int) string {
	own := slices.DeleteFunc(slices.Clone(r.doc.stops), func(s stop) bool { return s.criterion.ID != r.tour.criterion })
	if len(own) == 0 {
		return ""
	}
	hunks, place := cmp.Or(slices.IndexFunc(own, func(s stop) bool { return s.isTest })+1, len(own)+1)-1, ""
	switch at := r.tour.visited - 1 - slices.IndexFunc(r.doc.stops, func(s stop) bool { return s.criterion.ID == r.tour.criterion }); {
	case at < 0 || at >= len(own) || own[at].row != r.top:
	case own[at].isTest:
		place = "its test"
	default:
		place = fmt.Sprintf("change %d of %d", at+1, hunks)
	}
	return l.clip(l.join(l.Strong.Render(oneLine(r.tour.criterion)), place, l.inline(own[0].criterion.Text)), width-2)
}
