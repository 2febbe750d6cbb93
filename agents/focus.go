package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/agents/edit"
	"assay/agents/llm"
	"assay/agents/locate"
	"assay/agents/tiny"
	"assay/pipeline/lang"
)

const (
	// focusedRounds are spent on short, fresh samples. A retry after them is a conversation.
	focusedRounds = 3
	mostFocused   = 3
	mostRedBytes  = 500
)

// isFocused reports whether a weak model is to be shown one place at a time, with
// its reply begun. Given more, it changes the wrong thing or copies all of it.
func isFocused(m llm.Model, work *workspace) bool {
	order := work.order
	return !BudgetFor(m).Repairs && !tiny.Is(m) && m.Continues && order.Round <= focusedRounds && !order.Repair && order.Hint == "" &&
		!slices.ContainsFunc(order.Step.Files, func(file string) bool { return work.read(file) == "" }) &&
		needsNoNewCode(work.Brief) && work.grant.reads(theCode) && len(suspects(work, order.Faults)) > 0
}

// suspects are the places to change, the likeliest first: code's best, the plan's, then code's others. Functions come before the rest.
func suspects(work *workspace, faults []string) []locate.Place {
	query := queryOf(work.Contract.Slice(work.order.Step.Criteria))
	query.Output = strings.Join(faults, "\n")
	ranked := work.Index.Rank(query, 2*mostFocused)
	planned := slices.DeleteFunc(work.placesOf(work.order.Step), func(p locate.Place) bool {
		return !slices.ContainsFunc(ranked[:min(len(ranked), mostFocused+1)], samePlace(p))
	})
	places := slices.DeleteFunc(distinctPlaces(ranked[:min(len(ranked), 1)], planned, ranked), func(p locate.Place) bool { return work.checkWritable(p.File) != nil })
	isType := func(p locate.Place) bool {
		d, ok := declared(work.Brief, p.File, p.Name)
		return ok && d.Kind == lang.Type
	}
	return slices.DeleteFunc(places, isType)
}

func samePlace(p locate.Place) func(locate.Place) bool {
	return func(other locate.Place) bool { return other.File == p.File && other.Name == p.Name }
}

// implementFocused changes one place, the likeliest most often, and goes on to another for as long as fewer checks fail.
func (t *Team) implementFocused(ctx context.Context, seat Seat, work *workspace) error {
	faults := work.order.Faults
	places := suspects(work, faults)
	place := places[[]int{0, 0, 1, 0, 1, 0, 2, 0}[work.order.Candidate%8]%len(places)]
	var changed []locate.Place
	for range mostFocused {
		if err := t.sample(ctx, seat, work, place, faults); errors.Is(err, ErrUnusable) && len(changed) > 0 {
			return nil
		} else if err != nil {
			return err
		}
		left, err := work.order.Bench.Try(work.files)
		if err != nil || len(left) == 0 || len(left) >= len(faults) {
			return err
		}
		changed, faults = append(changed, place), left
		places = slices.DeleteFunc(suspects(work, faults), func(p locate.Place) bool { return slices.ContainsFunc(changed, samePlace(p)) })
		if len(places) == 0 {
			break
		}
		place = places[0]
	}
	return nil
}

// sample has the model say what is to be done and then do it, in one reply that code steers from part to part.
func (t *Team) sample(ctx context.Context, seat Seat, work *workspace, place locate.Place, faults []string) error {
	implementer, order := t.roles[Implementer], work.order
	code := excerptOf(work.Brief, place, wordsOf(work.Contract), strings.Join(faults, "\n"))
	tag := string(lang.LanguageOf(place.File))
	r := steered{ctx: ctx, seat: seat, question: question{role: implementer, temperature: 0.7, sample: order.Candidate, parts: []part{
		contractPart(work.Contract.Slice(order.Step.Criteria), seat.Model),
		{needs: theGuidance, most: share(seat.Model, 32), fill: func(room int) string { return t.guidance.render([]string{place.File}, room) }},
		fixed("This code in " + place.File + " must change:\n" + fence(tag, code.text)),
		fixed(titled("It fails with:", clipMiddle(strings.Join(faults[:min(len(faults), 1)], ""), mostRedBytes))),
		fixed(implementer.sections[focusSection]),
	}}}
	r.next("To fix it, we need to", 70, "\n", "```")
	change := edit.Edit{Kind: edit.Write, Path: place.File, Name: place.Name}
	if first, _, _ := strings.Cut(code.text, "\n"); code.whole {
		change.Text = first + r.next("\n\nHere is the fixed code:\n```"+tag+"\n"+first, 100+llm.EstimateTokens(code.text)*3/2, "\n```") + "\n"
	} else {
		change.Kind, change.Old = edit.Replace, r.next("\n\nReplace this line:\n```"+tag+"\n", 120, "\n```")+"\n"
		if r.err == nil && (strings.TrimSpace(change.Old) == "" || !strings.Contains(oneLine(code.text), oneLine(change.Old))) {
			r.err = fmt.Errorf("%w from the %s: the text to replace is not in the code", ErrUnusable, Implementer)
		}
		change.Text = r.next("\n```\nwith:\n```"+tag+"\n", 250, "\n```") + "\n"
	}
	if r.err != nil {
		return r.err
	}
	if _, err := work.edit(place.File, []edit.Edit{change}); err != nil {
		return fmt.Errorf("%w from the %s: %s: %w", ErrUnusable, Implementer, place.File, err)
	}
	return nil
}

// steered is a reply that is written in parts, each begun by code. The first error ends it.
type steered struct {
	ctx      context.Context
	seat     Seat
	question question
	err      error
}

func (s *steered) next(lead string, tokens int, stop ...string) (text string) {
	if s.err != nil {
		return ""
	}
	s.question.prefill, s.question.replyTokens, s.question.stop = s.question.prefill+lead, tokens, stop
	text, s.err = ask(s.ctx, s.seat, s.question, func(answer llm.Reply) (string, error) {
		if answer.Capped && !slices.Contains(stop, "\n") {
			return "", errors.New("the code stops half way")
		}
		return answer.Text, nil
	})
	s.question.prefill += text
	return text
}
