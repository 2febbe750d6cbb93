package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/agents/locate"
	"assay/agents/reply"
	"assay/agents/tiny"
	"assay/pipeline/lang"
)

// focus is the one place that a weak model is asked to change. Given more, it
// changes the wrong thing or copies all of it.
type focus struct {
	place locate.Place
}

const (
	// focusedRounds are spent on short, fresh samples. A conversation comes after them.
	focusedRounds = 2
	// longestRewritten is the size, in bytes, up to which a function is written again whole.
	longestRewritten = 900
)

// focusOf gives each candidate a place in turn, the likeliest most often.
func focusOf(m llm.Model, work *workspace) (focus, bool) {
	order := work.order
	places := work.placesOf(order.Step)
	fresh := slices.ContainsFunc(order.Step.Files, func(file string) bool { return work.read(file) == "" })
	if BudgetFor(m).Repairs || tiny.Is(m) || order.Round > focusedRounds || order.Repair || order.Hint != "" || fresh || len(places) == 0 ||
		!needsNoNewCode(work.Brief) || !work.grant.reads(theCode) {
		return focus{}, false
	}
	places = distinctPlaces(work.Index.Rank(queryOf(work.Contract), 1), places)
	return focus{place: places[[]int{0, 0, 1, 0, 1, 2}[order.Candidate%6]%len(places)]}, true
}

// implementFocused asks once, with the reply begun.
func (t *Team) implementFocused(ctx context.Context, seat Seat, work *workspace, f focus) error {
	implementer, order := t.roles[Implementer], work.order
	code := placeText(work.Brief, f.place)
	begun := "FILE: " + strings.TrimSpace(f.place.File+" "+f.place.Name) + "\n```" + string(lang.LanguageOf(f.place.File)) + "\n"
	forms := []section{focusSection, replySection}
	if len(code) > longestRewritten || f.place.Name == "" {
		begun, forms = begun+"<<<<<<< SEARCH\n", append(forms, replaceSection)
	}
	q := question{
		role: implementer, replyTokens: 500, temperature: 0.7, sample: order.Candidate, prefill: begun, stop: []string{"\n```"},
		parts: []part{
			contractPart(work.Contract.Slice(order.Step.Criteria), seat.Model),
			{needs: theCode, most: share(seat.Model, 12), fill: func(room int) string { return showPlace(work.Brief, f.place, room) }},
			fixed(faultText("Failing now:", order.Faults, seat.Model)),
			fixed(implementer.sectionsText(forms)),
		},
	}
	_, err := ask(ctx, seat, q, func(answer llm.Reply) (bool, error) {
		text := answer.Text
		if seat.Model.Continues {
			text = begun + text
		}
		return true, work.take(reply.Actions(text, reply.Files{Sole: f.place.File}, answer.Capped))
	})
	return err
}

// take applies the edits of a reply that gets no answer.
func (w *workspace) take(actions []reply.Action) error {
	done := deeds{work: w}
	actions = slices.DeleteFunc(actions, func(a reply.Action) bool {
		return a.Verb == reply.Read || a.Verb == reply.Search || a.Verb == reply.Run
	})
	switch err := done.perform(actions, true); {
	case err != nil || done.edited:
		return err
	case len(done.refusals) > 0:
		return errors.New(strings.Join(done.refusals, "; "))
	}
	return fmt.Errorf("it holds no new code for %s", strings.Join(w.order.Step.Files, ", "))
}
