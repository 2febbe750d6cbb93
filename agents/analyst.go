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
	"assay/agents/tiny"
	"assay/specs"
)

type draftReply struct {
	Title string `json:"title"`
	Lines []struct {
		Kind, Quote, Text string
		Required, Secret  bool
	} `json:"lines"`
}

var (
	kindNames  = []string{"goal", "requirement", "criterion", "exclusion", "interface", "setting", "literal"}
	draftKinds = []specs.DraftKind{
		specs.DraftGoal, specs.DraftRequirement, specs.DraftCriterion, specs.DraftExclusion,
		specs.DraftInterface, specs.DraftSetting, specs.DraftLiteral,
	}
)

const (
	mostPart     = 8000
	mostTinyPart = 1200
)

// Draft reads free prose, part by part, into lines that quote it. A part that
// gets no usable reply is an error, so that no part is passed over unseen.
func (t *Team) Draft(ctx context.Context, seat Seat, doc specs.Document) (specs.Draft, error) {
	if !t.roles[Analyst].grant.reads(theDocument) {
		return specs.Draft{}, fmt.Errorf("%w from the analyst: its grant does not cover the document", ErrUnusable)
	}
	read, size := t.draftPart, min(window(seat.Model)*bytesPerToken/4, mostPart)
	if tiny.Is(seat.Model) {
		read, size = t.draftTiny, min(size, mostTinyPart)
	}
	var draft specs.Draft
	parts := specs.Parts(doc, size)
	for i, text := range parts {
		heading := "The text:"
		if len(parts) > 1 {
			heading = fmt.Sprintf("The text, part %d of %d. A part that asks for nothing has no lines.", i+1, len(parts))
		}
		more, err := read(ctx, seat, heading, text)
		if err != nil {
			return specs.Draft{}, fmt.Errorf("read part %d of %s: %w", i+1, doc.Name, err)
		}
		draft.Title = cmp.Or(draft.Title, more.Title)
		draft.Lines = append(draft.Lines, more.Lines...)
	}
	return draft, nil
}

func (t *Team) draftPart(ctx context.Context, seat Seat, heading, text string) (specs.Draft, error) {
	analyst := t.roles[Analyst]
	line := object(required("kind", enum(kindNames...)), required("quote", anyText), required("text", anyText),
		property{"required", boolean, true}, property{"secret", boolean, true})
	q := question{
		role: analyst, replyTokens: 1000 + len(text), tries: 3,
		schema: object(required("title", anyText), required("lines", array(line, 0, 80))).raw(),
		parts:  []part{fixed(heading + "\n" + fence("", text)), fixed(analyst.instruction())},
	}
	return ask(ctx, seat, q, func(answer llm.Reply) (specs.Draft, error) {
		drafted, err := reply.JSON[draftReply](answer.Text)
		if err != nil {
			return specs.Draft{}, err
		}
		if drafted.Lines == nil {
			return specs.Draft{}, errors.New(`it has no "lines"`)
		}
		draft := specs.Draft{Title: oneLine(drafted.Title)}
		for _, l := range drafted.Lines {
			kind := slices.Index(kindNames, strings.ToLower(l.Kind))
			if kind < 0 {
				return specs.Draft{}, fmt.Errorf("%q is not a kind of line", l.Kind)
			}
			draft.Lines = append(draft.Lines, specs.DraftLine{
				Kind: draftKinds[kind], Text: cmp.Or(l.Text, l.Quote), Quote: l.Quote, Required: l.Required, Secret: l.Secret,
			})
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

// draftTiny has the model choose among the text's own sentences, so that it can invent nothing.
func (t *Team) draftTiny(ctx context.Context, seat Seat, _, text string) (specs.Draft, error) {
	analyst := t.roles[Analyst]
	sentences := tiny.Sentences(text)
	if len(sentences) == 0 {
		return specs.Draft{}, nil
	}
	var numbered []string
	for i, sentence := range sentences {
		numbered = append(numbered, fmt.Sprintf("%d. %s", i+1, sentence))
	}
	q := question{
		role: analyst, replyTokens: 96,
		schema: object(required("sentences", array(ordinal(len(sentences)), 1, 4))).raw(),
		parts:  []part{fixed(strings.Join(numbered, "\n")), fixed(analyst.sections[tinySection])},
	}
	return ask(ctx, seat, q, func(answer llm.Reply) (specs.Draft, error) {
		chosen, err := reply.JSON[struct{ Sentences []int }](answer.Text)
		if err != nil {
			return specs.Draft{}, err
		}
		draft := specs.Draft{Title: sentences[0]}
		for i, sentence := range sentences {
			if slices.Contains(chosen.Sentences, i+1) {
				draft.Lines = append(draft.Lines, specs.DraftLine{Kind: specs.DraftCriterion, Text: sentence, Quote: sentence})
			}
		}
		if len(draft.Lines) == 0 {
			return specs.Draft{}, errors.New("it chose no sentence")
		}
		return draft, nil
	})
}

// Classify reports whether a follow-up changes the scope. In doubt it does: a
// tiny model is not asked, and an unusable reply counts as a change.
func (t *Team) Classify(ctx context.Context, seat Seat, c specs.Contract, request string) (scopeChange bool, err error) {
	if tiny.Is(seat.Model) {
		return true, nil
	}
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
