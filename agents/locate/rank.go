package locate

import (
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

const (
	// longestQuery bounds the text and the output that are read, in bytes.
	longestQuery = 64 << 10
	// faint is the strength below which evidence is not passed on.
	faint = 0.1

	calledByExample = "called by an example"
	sharesWords     = "shares words with the spec"
)

// Query is what is known of a change.
type Query struct {
	// Text is the spec, with its title on the first line.
	Text string
	// Calls are the call expressions of its examples.
	Calls []string
	// Output is what a red check printed.
	Output string
}

// ranking is the evidence for each unit of the likeliest files.
type ranking struct {
	units    []*unit
	evidence []evidence
	// via says how each unit was reached, for the signals that follow calls.
	via map[signal][]link
}

// Rank lists the places in source files that are likeliest to need the change, best first.
// A class is ranked by its methods, and as a place of its own has only the lines that they leave.
func (x *Index) Rank(q Query, most int) []Place {
	r := x.weigh(q)
	order, scores := make([]int, len(r.units)), make([]float64, len(r.units))
	for i, e := range r.evidence {
		order[i] = i
		// Loose code, such as imports, needs evidence of its own.
		if slices.Max(e[:firstOfFile]) > 0 || r.units[i].Name != "" && slices.Max(e[:firstPrior]) > 0 {
			scores[i] = e.odds()
		}
	}
	return mapped(best(order, scores, most), func(i int) Place { return r.units[i].because(r.why(i)) })
}

func (x *Index) weigh(q Query) *ranking {
	q.Text = strings.ReplaceAll(q.Text, "\u00a0", " ")
	text, output := withoutNoise(q.Text[:min(len(q.Text), longestQuery)]), q.Output[:min(len(q.Output), longestQuery)]
	words, mentions := termsIn(text), mentionsIn(text, namesIn(output), q.Calls)
	sources := filter(x.having(sourceFile), func(f *file) bool {
		return !lang.OnlyDeclares(f.path) || strings.Contains(text+output, path.Base(f.path))
	})
	frames := slices.Concat(framesIn(output, sources), framesIn(text, sources))
	files, ofFile := likelyFiles(sources, words, mentions, frames)

	r := &ranking{units: slices.DeleteFunc(unitsOf(files), isMarkedTest), via: map[signal][]link{}}
	r.evidence = mapped(r.units, func(u *unit) evidence { return ofFile[u.file] })
	r.weighWords(words)
	r.weighNames(mentions)
	r.weighUses(mentions)
	r.weighStrings(text + "\n" + output)
	r.weighRuns(called(files, slices.Concat(q.Calls, callsIn(text))), frames)
	r.weighLinks()
	r.weighShapes()
	return r
}

// why words the strongest evidence for a unit that a person could check.
func (r *ranking) why(i int) string {
	strongest, most := wordsInText, faint
	if r.evidence[i][wordsInText] == 0 {
		strongest = wordsInFile
	}
	if r.evidence[i][fileNamed] > 0 {
		strongest = fileNamed
	}
	for s := range wordsInText {
		worth := r.evidence[i][s] * weights[s]
		// What holds for all of a type says little of one method.
		if s == ownerNamed || s == ownerReached {
			worth /= 3
		}
		if worth > most {
			strongest, most = s, worth
		}
	}
	switch strongest {
	case named, namedInTitle, namedInProse:
		return "named in the spec"
	case nameHolds, usesNamed:
		return "holds a name from the spec"
	case ownerNamed, ownerReached:
		return "part of " + r.units[i].owner()
	case exampleCalls:
		return calledByExample
	case message, literal:
		return "holds quoted text"
	case wordsInFile:
		return "in a likely file"
	case fileNamed:
		return "in a named file"
	case inTrace:
		return "in a stack trace"
	case calledByNamed, reached:
		if r.units[i].callable() {
			return "called by " + r.via[strongest][i].via.label()
		}
		return "used by " + r.via[strongest][i].via.label()
	case callsNamed:
		return "uses " + r.via[strongest][i].via.label()
	}
	return sharesWords
}

func (u *unit) label() string {
	if u.Name == "" {
		return u.File
	}
	return u.Name
}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
