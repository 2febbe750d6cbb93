package locate

import (
	"math"
	"path"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

const (
	// mostOutlined bounds the source that one ranking outlines, in bytes.
	mostOutlined = 3 << 20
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
	// Output is what a red check printed, and Executed is what it ran.
	Output   string
	Executed []Place
}

// signal is one kind of evidence for a place. Each is worth about 0 to 1.
type signal int

const (
	named signal = iota
	namedInTitle
	namedInProse
	ownerNamed
	nameHolds
	usesNamed
	exampleCalls
	message
	literal
	inTrace
	executed
	calledByNamed
	callsNamed
	reached
	ownerReached
	wordsInText
	wordsInCode
	wordsInName
	wordsInOwner
	nameCovered
	wordsInFile
	wordsInPath
	fileNamed
	fileDeclares
	codeSize
	fileSize
	private
	huge
	isCode
	peripheral
	signals
)

var weights = [signals]float64{
	named: 0.3, namedInTitle: 0.7, namedInProse: 1.8, ownerNamed: 1.5, nameHolds: 1.5, usesNamed: 1.5, exampleCalls: 1.3, message: 2.5, literal: 1.2, inTrace: 2, executed: 2,
	calledByNamed: 3, callsNamed: 0.2, reached: 1.5, ownerReached: 0.7,
	wordsInText: 1.3, wordsInCode: 1.3, wordsInName: 2, wordsInOwner: 0.5, nameCovered: 0.8, wordsInFile: 3.5, wordsInPath: 2, fileNamed: 2, fileDeclares: 1,
	codeSize: 3, fileSize: 0.7, private: 1, huge: -0.7, isCode: 0.5, peripheral: -4,
}

// ranking is the evidence for each unit of the likeliest files.
type ranking struct {
	units    []*unit
	evidence [][signals]float64
	// via is the unit through which a caller or callee was reached.
	via map[[2]int]*unit
}

// Rank lists the places in source files that are likeliest to need the change, best first.
// A class is ranked by its methods, and as a place of its own has only the lines that they leave.
func (x *Index) Rank(q Query, most int) []Place {
	r := x.weigh(q)
	order, scores := make([]int, len(r.units)), make([]float64, len(r.units))
	for i, evidence := range r.evidence {
		order[i] = i
		if slices.Max(evidence[:codeSize]) > 0 {
			scores[i] = math.Exp(score(evidence))
		}
	}
	return mapped(best(order, scores, most), func(i int) Place { return r.units[i].because(r.why(i)) })
}

func score(evidence [signals]float64) (sum float64) {
	for s, strength := range evidence {
		sum += weights[s] * strength
	}
	return sum
}

func (x *Index) weigh(q Query) *ranking {
	q.Text, q.Output = q.Text[:min(len(q.Text), longestQuery)], q.Output[:min(len(q.Output), longestQuery)]
	sources := x.having(sourceFile)
	if central := filter(sources, func(f *file) bool { return !isPeripheral(f.path) || strings.Contains(q.Text+q.Output, path.Base(f.path)) }); len(central) > 0 {
		sources = central
	}
	words, mentions := termsIn(q.Text), mentionsIn(q.Text+"\n    "+strings.Join(q.Calls, "\n    "))
	frames := slices.Concat(framesIn(q.Output, sources), framesIn(q.Text, sources))
	files, ofFile := likelyFiles(sources, words, mentions, frames, q.Executed)

	r := &ranking{units: unitsOf(files), via: map[[2]int]*unit{}}
	r.evidence = mapped(r.units, func(u *unit) [signals]float64 { return ofFile[u.file] })
	r.set(wordsInText, words.scores(mapped(r.units, func(u *unit) string { return u.text })))
	r.set(wordsInName, words.scores(mapped(r.units, (*unit).short)))
	r.set(wordsInOwner, words.scores(mapped(r.units, (*unit).owner)))
	r.set(wordsInCode, words.scores(mapped(r.units, func(u *unit) string { return u.code })))
	r.set(nameCovered, mapped(r.units, func(u *unit) float64 { return words.coverage(u.short()) }))
	r.weighNames(mentions)
	r.weighUses(mentions)
	r.weighStrings(q.Text + "\n" + q.Output)
	r.weighRuns(called(files, slices.Concat(q.Calls, callsIn(q.Text))), frames, q.Executed)
	r.weighLinks()
	for i, u := range r.units {
		r.evidence[i][codeSize] = math.Log(float64(min(strings.Count(u.code, "\n")+1, 150))) / math.Log(150)
		r.evidence[i][huge] = max(0, math.Log(float64(u.End-u.Line+1)/150))
		r.evidence[i][private] = truth(!u.exported)
		r.evidence[i][isCode] = truth(u.callable())
	}
	return r
}

// likelyFiles chooses the files that are worth outlining, and gives the evidence that their units share.
func likelyFiles(files []*file, words terms, mentions map[string]*mention, frames []frame, ran []Place) ([]*file, map[*file][signals]float64) {
	texts := inParallel(files, func(f *file) string { return f.text() })
	inText := words.scores(texts)
	inPath := words.scores(mapped(files, func(f *file) string { return strings.TrimSuffix(f.path, path.Ext(f.path)) }))
	declares := declaring(texts, mentions)
	evidence, scores := make(map[*file][signals]float64, len(files)), make([]float64, len(files))
	for i, f := range files {
		e := [signals]float64{wordsInFile: inText[i], wordsInPath: inPath[i], fileDeclares: declares[i], peripheral: truth(isPeripheral(f.path))}
		e[fileSize] = math.Log(1+float64(len(texts[i]))/2000) / 4
		e[fileNamed] = truth(slices.ContainsFunc(frames, func(at frame) bool { return at.file == f }))
		ranHere := truth(slices.ContainsFunc(ran, func(p Place) bool { return p.File == f.path }))
		evidence[f], scores[i] = e, math.Exp(score(e)+declares[i]+e[fileNamed]+ranHere)
	}
	likely, room := best(files, scores, len(files)), mostOutlined
	for i, f := range likely {
		if room -= len(f.text()); room < 0 {
			return likely[:i], evidence
		}
	}
	return likely, evidence
}

var declaringWords = setOf(strings.Fields("def class func function fn fun type struct interface enum trait const let var"))

// declaring scores each text by the mentioned names that it seems to declare, with no parse.
func declaring(texts []string, mentions map[string]*mention) []float64 {
	declared := inParallel(texts, func(text string) (names []string) {
		for line := range strings.Lines(text) {
			announced := false
			for at, name := range eachIdentifier(line) {
				if (announced || at == 0) && mentions[name] != nil && !declaringWords[name] {
					names = append(names, name)
				}
				if announced = declaringWords[name] || announced && strings.HasPrefix(line, "func ("); !announced && at > 0 {
					break
				}
			}
		}
		return distinct(names)
	})
	having := counted(slices.Concat(declared...))
	return shares(mapped(declared, func(names []string) (sum float64) {
		for _, name := range names {
			sum += mentions[name].strength(name) * (1 + truth(mentions[name].inTitle)) / float64(having[name])
		}
		return math.Sqrt(sum)
	}))
}

// strength is how sure it is that the text means a declaration, and not a word or a variable.
func (m *mention) strength(name string) float64 {
	switch {
	case m == nil || len(name) < 2 || stopWords[name] && !m.asCode:
		return 0
	case m.asCode:
		return 1
	case isUpper(name[0]):
		return 0.6
	}
	return 0.3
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
			if len(s) > 1 && quoted[s] || quotedIn(text, s) {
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

// weighRuns credits what the examples call, what a stack trace holds and what a check executed.
func (r *ranking) weighRuns(calls []*unit, frames []frame, ran []Place) {
	var trace []*unit
	for _, f := range frames {
		if u := f.unit(); u != nil && !slices.Contains(trace, u) {
			trace = append(trace, u)
		}
	}
	for i, u := range r.units {
		r.evidence[i][exampleCalls] = truth(slices.ContainsFunc(calls, func(c *unit) bool { return c.File == u.File && c.Line == u.Line }))
		r.evidence[i][executed] = truth(slices.ContainsFunc(ran, u.overlaps))
		if depth := slices.Index(trace, u); depth >= 0 {
			r.evidence[i][inTrace] = 1 / math.Sqrt(float64(depth+1))
		}
	}
}

// weighLinks credits the callers and callees of the places that the text points at.
func (r *ranking) weighLinks() {
	g := graphOf(r.units)
	pointed := mapped(r.evidence, func(e [signals]float64) float64 {
		return max((e[namedInProse]+e[namedInTitle]+max(e[named]/2, e[exampleCalls]))/3, e[inTrace]/2, e[message]/2)
	})
	note := func(s signal, links []link) {
		for i, l := range links {
			if l.via != nil {
				r.evidence[i][s], r.via[[2]int{i, int(s)}] = l.strength, l.via
			}
		}
	}
	note(calledByNamed, g.callees(pointed))
	note(callsNamed, g.callers(pointed))
	reach := g.reach(pointed)
	note(reached, reach)
	note(ownerReached, g.members(reach))
}

// why words the strongest evidence for a unit that a person could check.
func (r *ranking) why(i int) string {
	strongest, most := wordsInText, faint
	for s := range wordsInText {
		if worth := r.evidence[i][s] * weights[s]; worth > most {
			strongest, most = s, worth
		}
	}
	switch via := r.via[[2]int{i, int(strongest)}]; strongest {
	case named, namedInTitle, namedInProse:
		return "named in the spec"
	case nameHolds, usesNamed:
		return "holds a name from the spec"
	case ownerNamed:
		return "part of " + r.units[i].owner()
	case exampleCalls:
		return calledByExample
	case message, literal:
		return "holds quoted text"
	case inTrace:
		return "in a stack trace"
	case executed:
		return "run by a failing check"
	case calledByNamed, reached, ownerReached:
		if r.units[i].kind == lang.Value || r.units[i].kind == lang.Type {
			return "used by " + via.label()
		}
		return "called by " + via.label()
	case callsNamed:
		return "uses " + via.label()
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
