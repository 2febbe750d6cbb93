package agents

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/agents/locate"
	"assay/pipeline/lang"
	"assay/specs"
)

const mostRedBytes = 500

var (
	// runnersFrame is a line of a stack trace that is about the runtime or the test runner.
	runnersFrame = regexp.MustCompile(`(?m)^(?:\[signal |goroutine |created by |testing\.|runtime\.|panic\(|.*(?: \+0x|/src/runtime/|node:internal|node_modules/)).*\n?`)
	sentenceEnd  = regexp.MustCompile(`[.!?](?:\s+|$)|\n\n`)
	demand       = regexp.MustCompile(`(?i)\b(?:should|must)\b`)
)

// scene is all that a weak model is told of one suspect and one failing check.
type scene struct {
	role     role
	contract specs.Contract
	guidance func(room int) string
	place    locate.Place
	code     excerpt
	faults   []string
	// wish is one sentence on what is wanted, and calls are the arguments that the check gave the place.
	wish  string
	calls []string
	// adding is set when the place is a file that lacks a function.
	adding *addition
}

func (t *Team) sceneAt(place locate.Place, contract specs.Contract, faults []string) scene {
	return scene{
		role: t.roles[Implementer], contract: contract, place: place, faults: faults,
		guidance: func(room int) string { return t.guidance.render([]string{place.File}, room) },
	}
}

// scenesOf follows the first failing check, and sets a scene for each suspect.
func (t *Team) scenesOf(work *workspace, faults []string) ([]scene, error) {
	ranked := rankedFor(work, faults)
	trail, err := work.order.Bench.Follow(work.files, distinct(each(ranked, func(p locate.Place) string { return p.File })))
	contract := work.Contract.Slice(work.order.Step.Criteria)
	return each(suspects(work, ranked, trail), func(place locate.Place) scene {
		at := t.sceneAt(place, contract, faults)
		at.wish, at.code = wishOf(contract, trail.Criterion), excerptOf(work.Brief, place, wordsOf(work.Contract), strings.Join(faults, "\n"), trail)
		return at
	}), err
}

// wishOf is the goal's first sentence that demands something, or else a criterion's text.
func wishOf(c specs.Contract, criterion string) string {
	sentences := sentenceEnd.Split(c.Goal, -1)
	if at := slices.IndexFunc(sentences, demand.MatchString); at >= 0 {
		return oneLine(sentences[at]) + "."
	}
	at := slices.IndexFunc(c.Criteria, func(k specs.Criterion) bool { return k.ID == cmp.Or(criterion, k.ID) })
	if at < 0 {
		return ""
	}
	return oneLine(c.Criteria[at].Text)
}

// parts leave the code out for a blind reply, which quotes it only as far as it is to go on from.
func (s scene) parts(m llm.Model, blind bool) []part {
	parts := []part{contractPart(s.contract, m), {needs: theGuidance, most: share(m, 32), fill: s.guidance}}
	if s.adding != nil {
		return append(parts, part{needs: theCode, most: share(m, 24), fill: s.adding.neighbours}, fixed(s.role.sections[addSection]))
	}
	if !blind {
		failure := runnersFrame.ReplaceAllString(strings.Join(s.faults[:min(len(s.faults), 1)], ""), "")
		parts = append(parts,
			fixed("This code in "+s.place.File+" must change:\n"+fence(string(lang.LanguageOf(s.place.File)), s.code.values+s.code.text())),
			fixed(titled("It fails with:", clipMiddle(failure, mostRedBytes))))
	}
	return append(parts, fixed(s.role.sections[focusSection]))
}

// comment tells, where new code is to begin, what it is for. It is no part of the edit.
func (s scene) comment(indent string) string {
	lines := []string{s.wish}
	if calls := distinct(s.calls); len(calls) > 0 {
		lines = []string{"The failing case has " + strings.Join(calls, ", then ") + ".", s.wish}
	}
	return strings.Join(each(lines, func(line string) string { return indent + lang.TraitsOf(s.place.File).Comment + " " + line + "\n" }), "")
}
