package locate

import (
	"math"
	"slices"
	"strings"
)

// signal is one kind of evidence for a place. Its strength is about 0 to 1.
type signal int

const (
	// The text names the unit, or its type, or what the unit uses.
	named signal = iota
	namedInTitle
	namedInProse
	ownerNamed
	nameHolds
	usesNamed
	// It quotes a string of the unit.
	message
	literal
	// The unit runs.
	exampleCalls
	inTrace
	// It is tied by calls to a unit that the text points at.
	calledByNamed
	callsNamed
	reached
	ownerReached
	// It shares words with the text, by BM25.
	wordsInText
	wordsInCode
	wordsInName
	wordsInOwner
	nameCovered
	// Its file is likely.
	wordsInFile
	wordsInPath
	fileNamed
	fileDeclares
	// What is true of it whatever the text: faults lie in long code and in helpers, and a huge place is dear to show.
	codeSize
	fileSize
	private
	huge
	peripheral
	signals

	firstOfFile, firstPrior = wordsInFile, codeSize
)

// evidence has a strength for each signal.
type evidence [signals]float64

// weights are the natural logarithm of how much likelier each signal makes a place.
var weights = evidence{
	named: 0.2, namedInTitle: 0.7, namedInProse: 2.2, ownerNamed: 1.5, nameHolds: 1.7, usesNamed: 1.5,
	message: 3, literal: 1.3,
	exampleCalls: 1.3, inTrace: 2,
	calledByNamed: 4.5, callsNamed: 0.3, reached: 1.5, ownerReached: 1.2,
	wordsInText: 1.3, wordsInCode: 1.2, wordsInName: 2, wordsInOwner: 0.8, nameCovered: 0.9,
	wordsInFile: 3.7, wordsInPath: 2.2, fileNamed: 2.2, fileDeclares: 1,
	codeSize: 3.2, fileSize: 0.6, private: 1.2, huge: -0.6, peripheral: -4,
}

func (e evidence) odds() float64 {
	sum := 0.0
	for s, strength := range e {
		sum += weights[s] * strength
	}
	return math.Exp(sum)
}

func (r *ranking) set(s signal, strengths []float64) {
	for i, strength := range strengths {
		r.evidence[i][s] = strength
	}
}

// weighNames shares each mention among the declarations of that name, by how well their owners fit.
func (r *ranking) weighNames(mentions map[string]*mention) {
	fits, total := make([]float64, len(r.units)), map[string]float64{}
	for i, u := range r.units {
		owner := u.owner()
		r.evidence[i][ownerNamed] = mentions[owner].strength(owner)
		if m := mentions[u.short()]; m != nil && !isPeripheral(u.File) {
			fits[i] = 1 + 2*truth(owner == "") + 4*r.evidence[i][ownerNamed] + 20*truth(slices.Contains(m.qualifiers, owner))
			total[u.short()] += fits[i]
		}
	}
	for i, u := range r.units {
		if m := mentions[u.short()]; fits[i] > 0 {
			r.evidence[i][named] = m.strength(u.short()) * math.Sqrt(fits[i]/total[u.short()])
			r.evidence[i][namedInTitle] = r.evidence[i][named] * truth(m.inTitle)
			r.evidence[i][namedInProse] = r.evidence[i][named] * truth(m.inProse)
		}
	}
}

// weighUses credits the units that use a mentioned name, or have it within their own. The rarer that is, the more.
func (r *ranking) weighUses(mentions map[string]*mention) {
	for s, namesOf := range map[signal]func(*unit) []string{
		usesNamed: func(u *unit) []string { return filter(u.uses, func(name string) bool { return name != u.short() }) },
		nameHolds: func(u *unit) []string { return innerNames(u.short()) },
	} {
		held := mapped(r.units, func(u *unit) []string {
			return filter(namesOf(u), func(name string) bool { return mentions[name].strength(name) > 0.5 })
		})
		having := counted(slices.Concat(held...))
		r.set(s, mapped(held, func(names []string) (sum float64) {
			for _, name := range names {
				m := mentions[name]
				sum += m.strength(name) * (1 + truth(m.inProse) + truth(m.inTitle)) / 2 / math.Sqrt(float64(having[name]))
			}
			return math.Tanh(sum)
		}))
	}
}

// innerNames lists the ends of a name, which in visit_Call and onClick say what it is for.
func innerNames(name string) (names []string) {
	for i := 1; i < len(name)-2; i++ {
		if name[i-1] == '_' || isLower(name[i-1]) && isUpper(name[i]) {
			names = append(names, name[i:])
		}
	}
	return names
}

func counted(names []string) map[string]int {
	counts := map[string]int{}
	for _, name := range names {
		counts[name]++
	}
	return counts
}

// weighStrings credits the units whose messages and other strings the text quotes.
func (r *ranking) weighStrings(text string) {
	quoted := setOf(quotations(text))
	for _, span := range codeSpan.FindAllString(text, -1) {
		quoted[strings.Trim(span, "`")] = true
	}
	holders := map[string][]int{}
	for i, u := range r.units {
		for _, s := range u.literals {
			if len(s) > 1 && (quoted[s] || quoted[strings.ToLower(s)]) || quotedIn(text, s) {
				holders[s] = append(holders[s], i)
			}
		}
	}
	for s, units := range holders {
		kind := literal
		if quotedIn(text, s) {
			kind = message
		}
		for _, i := range units {
			r.evidence[i][kind] = max(r.evidence[i][kind], 1/math.Sqrt(float64(len(units))))
		}
	}
}

// weighRuns credits what the examples call, and what a stack trace holds.
func (r *ranking) weighRuns(calls []*unit, frames []frame) {
	var trace []*unit
	for _, f := range frames {
		if u := f.unit(); u != nil && !slices.Contains(trace, u) {
			trace = append(trace, u)
		}
	}
	for i, u := range r.units {
		r.evidence[i][exampleCalls] = truth(slices.ContainsFunc(calls, func(c *unit) bool { return c.File == u.File && c.Line == u.Line }))
		if depth := slices.Index(trace, u); depth >= 0 {
			r.evidence[i][inTrace] = 1 / math.Sqrt(float64(depth+1))
		}
	}
}

// weighLinks credits the callers and callees of the places that the text points at.
func (r *ranking) weighLinks() {
	g := graphOf(r.units)
	pointed := mapped(r.evidence, func(e evidence) float64 {
		return max((e[namedInProse]+e[namedInTitle]+max(e[named]/2, e[exampleCalls]))/3, e[inTrace]/2, e[message]/2)
	})
	r.via[calledByNamed], r.via[callsNamed], r.via[reached] = g.callees(pointed), g.callers(pointed), g.reach(pointed)
	r.via[ownerReached] = g.members(r.via[reached])
	for s, links := range r.via {
		r.set(s, mapped(links, func(l link) float64 { return l.strength }))
	}
}

func (r *ranking) weighWords(words terms) {
	r.set(wordsInText, words.scores(mapped(r.units, func(u *unit) string { return u.text })))
	r.set(wordsInCode, words.scores(mapped(r.units, func(u *unit) string { return u.code })))
	r.set(wordsInName, words.scores(mapped(r.units, (*unit).short)))
	r.set(wordsInOwner, words.scores(mapped(r.units, (*unit).owner)))
	r.set(nameCovered, mapped(r.units, func(u *unit) float64 { return words.coverage(u.short()) }))
}

// longPlace is the number of lines beyond which length counts against a place.
const longPlace = 150

func (r *ranking) weighShapes() {
	for i, u := range r.units {
		r.evidence[i][codeSize] = math.Log(float64(min(strings.Count(u.code, "\n")+1, longPlace))) / math.Log(longPlace)
		r.evidence[i][huge] = max(0, math.Log(float64(u.End-u.Line+1)/longPlace))
		r.evidence[i][private] = truth(!u.exported && u.Name != "")
	}
}
