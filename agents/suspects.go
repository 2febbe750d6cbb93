package agents

import (
	"slices"
	"strings"

	"assay/agents/locate"
	"assay/pipeline/lang"
)

// mostSuspects is how many places a weak model is tried on.
const mostSuspects = 3

// rankedFor lists the places that may be changed, the likeliest first. A type is no place for a small edit.
func rankedFor(work *workspace, faults []string) []locate.Place {
	query := queryOf(work.Contract.Slice(work.order.Step.Criteria))
	// A crash points at where a bad value was used, so the spec's own words choose first.
	var first []locate.Place
	if work.edits == 0 {
		first = work.Index.Rank(query, 1)
	}
	query.Output = strings.Join(faults, "\n")
	return slices.DeleteFunc(distinctPlaces(first, work.Index.Rank(query, mostPlaces)), func(p locate.Place) bool {
		d, ok := declarationAt(work.Brief, p)
		return ok && d.Kind == lang.Type || work.checkWritable(p.File) != nil
	})
}

// suspects drops the functions that the failing check never enters, since no change to them could mend it.
// Of the rest, code's best comes first, then the plan's, then code's others.
func suspects(work *workspace, ranked []locate.Place, trail Trail) []locate.Place {
	if entered := slices.DeleteFunc(slices.Clone(ranked), func(p locate.Place) bool { return trail.misses(work.Brief, p) }); len(entered) > 0 {
		ranked = entered
	}
	ranked = ranked[:min(len(ranked), mostSuspects)]
	planned := slices.DeleteFunc(work.placesOf(work.order.Step), func(p locate.Place) bool { return !slices.ContainsFunc(ranked, samePlace(p)) })
	return distinctPlaces(ranked[:min(len(ranked), 1)], planned, ranked)
}

func samePlace(p locate.Place) func(locate.Place) bool {
	return func(other locate.Place) bool { return other.File == p.File && other.Name == p.Name }
}

func declarationAt(brief Brief, place locate.Place) (lang.Decl, bool) {
	decls := declarations(brief, place.File)
	at := slices.IndexFunc(decls, func(d lang.Decl) bool { return d.Name == place.Name && d.Span.EndLine == place.End })
	if at < 0 {
		return lang.Decl{}, false
	}
	return decls[at], true
}

// misses reports whether a place is a function that is known not to have run.
func (t Trail) misses(brief Brief, place locate.Place) bool {
	d, ok := declarationAt(brief, place)
	if !ok || d.Kind != lang.Function && d.Kind != lang.Method {
		return false
	}
	known := false
	// The line that opens a body may run when its file loads.
	for line := d.Body.Line + 1; line <= d.Body.EndLine; line++ {
		ran, isCode := t.Lines[place.File][line]
		if ran {
			return false
		}
		known = known || isCode
	}
	return known
}

// skips reports whether a line is known not to have run.
func (t Trail) skips(file string, line int) bool {
	ran, known := t.Lines[file][line]
	return known && !ran
}
