package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/agents/locate"
	"assay/agents/reply"
	"assay/specs"
)

// draftOrder is one part of some prose, with what the analyst may see beside it.
type draftOrder struct {
	heading, text string
	// basis holds the documents that the prose links, and the spec that it follows.
	basis specs.Contract
	code  string
	wish  bool
}

// Draft reads free prose, part by part, into lines that quote it or its documents. A part that
// gets no usable reply is an error, so that no part is passed over unseen. The brief has
// the project's code, if there is any, and as its contract what the prose builds on.
func (t *Team) Draft(ctx context.Context, seat Seat, doc specs.Document, brief Brief) (specs.Draft, error) {
	if !t.roles[Analyst].grant.reads(theDocument) {
		return specs.Draft{}, fmt.Errorf("%w from the analyst: its grant does not cover the document", ErrUnusable)
	}
	form := t.formFor(seat.Model)
	parts := specs.Parts(doc, min(share(seat.Model, 4), form.mostDrafted()))
	order := draftOrder{heading: "The text:", basis: brief.Contract, wish: doc.IsWish() && BudgetFor(seat.Model).Strong}
	if len(parts) == 1 && brief.Index != nil && t.roles[Analyst].grant.reads(theCode) {
		order.code = locatedCode(brief, parts[0], seat.Model)
	}
	draft := specs.Draft{Documents: brief.Contract.Documents, Seen: order.code + wordsOf(brief.Contract)}
	for i, text := range parts {
		if order.text = text; len(parts) > 1 {
			order.heading = fmt.Sprintf("The text, part %d of %d. A part that asks for nothing has no lines.", i+1, len(parts))
		}
		if i > 0 {
			const opening = 400
			order.heading = "The text begins:\n" + fence("", clip(parts[0], opening)) + "\n\n" + order.heading
		}
		more, err := form.draft(ctx, seat, order)
		if err != nil {
			return specs.Draft{}, fmt.Errorf("read part %d of %s: %w", i+1, doc.Name, err)
		}
		draft.Title = cmp.Or(draft.Title, more.Title)
		draft.Lines = append(draft.Lines, more.Lines...)
	}
	return draft, nil
}

// locatedCode shows the places that a text is likeliest to be about.
func locatedCode(brief Brief, text string, m llm.Model) string {
	most, room := 2, 1200
	if BudgetFor(m).Strong {
		most, room = 5, min(share(m, 8), 6000)
	}
	// A follow-up may name no code, but the spec before it does.
	places := distinctPlaces(brief.Index.Rank(locate.Query{Text: text}, most), brief.Index.Rank(queryOf(brief.Contract), most))
	places = each(places[:min(len(places), most)], func(p locate.Place) locate.Place {
		if len(brief.read(p.File)) <= room*2/3 {
			return wholeFile(brief, p.File)
		}
		return p
	})
	shown, _, _ := strings.Cut(showPlaces(brief, distinctPlaces(places), room), notShown)
	return titled("The project's code as it is today, which asks for nothing:", shown)
}

func (fullForm) mostDrafted() int { return 8000 }

func (t fullForm) draft(ctx context.Context, seat Seat, order draftOrder) (specs.Draft, error) {
	analyst, kinds, asked := t.roles[Analyst], specs.DraftKinds, []section{promptSection, replySection}
	if order.wish {
		kinds, asked = append(slices.Clip(kinds), specs.DraftProposal), []section{promptSection, wishSection, replySection}
	}
	order.basis.Goal = order.text
	given, unread := background(order.basis, seat.Model)
	quotable := strings.ToLower(oneLine(order.text + strings.Join(each(order.basis.Documents, func(r specs.Reference) string { return r.Text }), " ")))
	line := object(required("kind", enum(kinds...)), required("quote", anyText), required("text", anyText),
		property{"required", boolean, true}, property{"secret", boolean, true})
	q := question{
		role: analyst, replyTokens: 1000 + len(order.text) + len(given)/2, tries: 3,
		schema: object(required("title", anyText), required("lines", array(line, 0, 80))).raw(),
		parts: []part{
			{text: given, unread: unread},
			{most: len(order.code), fill: func(room int) string { return clip(order.code, room) }},
			fixed(order.heading + "\n" + fence("", order.text)), fixed(analyst.sectionsText(asked)),
		},
	}
	if len(order.basis.Documents) > 0 {
		q.parts = append(q.parts, fixed("The text sets the scope. For what it asks, take facts and quotes from its documents too."))
	}
	return ask(ctx, seat, q, func(answer llm.Reply) (specs.Draft, error) {
		draft, err := reply.JSON[specs.Draft](answer.Text)
		if err != nil {
			return draft, err
		}
		if draft.Lines == nil {
			return draft, errors.New(`it has no "lines"`)
		}
		for i, l := range draft.Lines {
			if draft.Lines[i].Kind = strings.ToLower(l.Kind); l.Kind == specs.DraftProposal && !order.wish {
				draft.Lines[i].Kind = specs.DraftCriterion
			} else if !slices.Contains(kinds, draft.Lines[i].Kind) {
				return draft, fmt.Errorf("%q is not a kind of line", l.Kind)
			}
		}
		cited := func(l specs.DraftLine) bool {
			return l.Quote != "" && strings.Contains(quotable, strings.ToLower(oneLine(l.Quote)))
		}
		if len(draft.Lines) > 0 && !slices.ContainsFunc(draft.Lines, cited) {
			return specs.Draft{}, errors.New("no quote is copied from the text")
		}
		return draft, nil
	})
}

// Classify reports whether a follow-up changes the scope. In doubt it does, as after an unusable reply.
func (t *Team) Classify(ctx context.Context, seat Seat, c specs.Contract, request string) (scopeChange bool, err error) {
	return t.formFor(seat.Model).classify(ctx, seat, c, request)
}

func (t fullForm) classify(ctx context.Context, seat Seat, c specs.Contract, request string) (bool, error) {
	analyst := t.roles[Analyst]
	q := question{
		role: analyst, replyTokens: 32, schema: object(required("style_only", boolean)).raw(),
		parts: []part{contractPart(c, seat.Model), fixed("That is built. The user now requests:\n" + fence("", request)), fixed(analyst.sections[classifySection])},
	}
	styleOnly, err := ask(ctx, seat, q, func(answer llm.Reply) (bool, error) {
		verdict, err := reply.JSON[struct {
			StyleOnly bool `json:"style_only"`
		}](answer.Text)
		return verdict.StyleOnly, err
	})
	if errors.Is(err, ErrUnusable) {
		return true, nil
	}
	return !styleOnly, err
}
