package agents

import (
	"context"
	"slices"
	"strings"

	"assay/agents/edit"
	"assay/agents/locate"
	"assay/agents/tiny"
	"assay/pipeline/lang"
	"assay/specs"
)

// addWhole is the way to write a function that a file lacks.
var addWhole = way{samples: 2, draw: (*sampler).add}

// addition is a function that is yet to be written.
type addition struct {
	specs.Signature
	// opening is set if an example calls it by its name alone. Left to itself, a weak model makes it a method.
	opening string
	// neighbours shows the code that it may use.
	neighbours func(room int) string
	// complete adds what a weak model leaves out of one.
	complete func(code string) string
}

// implementAddition has one new function written from the spec and the code near it, afresh each time.
func (t *Team) implementAddition(ctx context.Context, seat Seat, work *workspace, name string) error {
	const fewRanked = 4
	step := work.order.Step
	wanted := specs.Signature{File: sources(step.Files)[0], Name: name}
	if at := slices.IndexFunc(step.Signatures, func(s specs.Signature) bool { return s.Name == name }); at >= 0 {
		wanted = step.Signatures[at]
	}
	contract := work.Contract.Slice(step.Criteria)
	brief, near := work.Brief, distinctPlaces(work.placesOf(step), work.Index.Rank(queryOf(contract), fewRanked))
	at := t.sceneAt(locate.Place{File: wanted.File}, contract, work.order.Faults)
	at.adding = &addition{
		Signature: wanted,
		neighbours: func(room int) string {
			text, _, _ := strings.Cut(showPlaces(brief, near, room), notShown)
			return text
		},
		complete: func(code string) string {
			outline, err := lang.Parse(wanted.File, []byte(code))
			if err != nil || !slices.ContainsFunc(outline.Decls, func(d lang.Decl) bool { return d.Name == name }) {
				return code
			}
			return lang.CoachOf(wanted.File).Complete(brief.Tree, lang.Written{File: wanted.File, Name: name, Signature: wanted.Text, Code: code})
		},
	}
	if slices.Contains(calledBy(contract, step.Criteria), name) {
		at.adding.opening = tiny.Opening(wanted)
	}
	search := search{ctx: ctx, seat: seat, work: work, seed: work.order.Candidate}
	_, _, err := search.improve(at, addWhole, 0)
	return err
}

// add leaves the first sample free to begin with a comment.
func (s *sampler) add(n int) edit.Edit {
	const mostTokens = 320
	var opening string
	if n > 0 {
		opening = s.adding.opening
	}
	code := opening + s.next(stretch{
		lead:   "Here is the new " + span(s.adding.Name) + ", to be added to " + s.place.File + ":" + s.fence() + opening,
		tokens: mostTokens, warmth: warm,
	})
	return edit.Edit{Kind: edit.Write, Text: s.adding.complete(code + "\n")}
}
