package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/agents/reply"
	"assay/specs"
)

// Draft reads free prose, part by part, into lines that quote it. A part that
// gets no usable reply is an error, so that no part is passed over unseen.
func (t *Team) Draft(ctx context.Context, seat Seat, doc specs.Document) (specs.Draft, error) {
	if !t.roles[Analyst].grant.reads(theDocument) {
		return specs.Draft{}, fmt.Errorf("%w from the analyst: its grant does not cover the document", ErrUnusable)
	}
	form := t.formFor(seat.Model)
	var draft specs.Draft
	parts := specs.Parts(doc, min(share(seat.Model, 4), form.mostDrafted()))
	for i, text := range parts {
		heading := "The text:"
		if len(parts) > 1 {
			heading = fmt.Sprintf("The text, part %d of %d. A part that asks for nothing has no lines.", i+1, len(parts))
		}
		more, err := form.draft(ctx, seat, heading, text)
		if err != nil {
			return specs.Draft{}, fmt.Errorf("read part %d of %s: %w", i+1, doc.Name, err)
		}
		draft.Title = cmp.Or(draft.Title, more.Title)
		draft.Lines = append(draft.Lines, more.Lines...)
	}
	return draft, nil
}

func (fullForm) mostDrafted() int { return 8000 }

func (t fullForm) draft(ctx context.Context, seat Seat, heading, text string) (specs.Draft, error) {
	analyst := t.roles[Analyst]
	line := object(required("kind", enum(specs.DraftKinds...)), required("quote", anyText), required("text", anyText),
		property{"required", boolean, true}, property{"secret", boolean, true})
	q := question{
		role: analyst, replyTokens: 1000 + len(text), tries: 3,
		schema: object(required("title", anyText), required("lines", array(line, 0, 80))).raw(),
		parts:  []part{fixed(heading + "\n" + fence("", text)), fixed(analyst.instruction())},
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
			if draft.Lines[i].Kind = strings.ToLower(l.Kind); !slices.Contains(specs.DraftKinds, draft.Lines[i].Kind) {
				return draft, fmt.Errorf("%q is not a kind of line", l.Kind)
			}
		}
		cited := func(l specs.DraftLine) bool {
			return l.Quote != "" && strings.Contains(strings.ToLower(oneLine(text)), strings.ToLower(oneLine(l.Quote)))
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
