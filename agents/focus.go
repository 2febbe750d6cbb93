package agents

import (
	"context"
	"errors"
	"slices"
	"strings"

	"assay/agents/edit"
	"assay/agents/llm"
	"assay/agents/locate"
	"assay/pipeline/lang"
)

const (
	// focusedRounds are spent on short, fresh samples. A retry after them is a conversation.
	focusedRounds = 3
	mostFocused   = 3
)

// isFocused reports whether a weak model is to be shown one place at a time, with
// its reply begun. Given more, it changes the wrong thing or copies all of it.
func isFocused(m llm.Model, work *workspace) bool {
	order := work.order
	return !BudgetFor(m).Strong && m.Continues && order.Round <= focusedRounds && !order.Repair && order.Hint == "" &&
		!slices.ContainsFunc(order.Step.Files, func(file string) bool { return work.read(file) == "" }) &&
		needsNoNewCode(work.Brief) && work.grant.reads(theCode) && len(suspects(work, order.Faults)) > 0
}

// suspects are the places to change, the likeliest first: code's best, the plan's, then code's others. Functions come before the rest.
func suspects(work *workspace, faults []string) []locate.Place {
	query := queryOf(work.Contract.Slice(work.order.Step.Criteria))
	// A crash points at where a bad value was used, so the spec's own words choose first.
	var first []locate.Place
	if work.edits == 0 {
		first = work.Index.Rank(query, 1)
	}
	query.Output = strings.Join(faults, "\n")
	ranked := distinctPlaces(first, work.Index.Rank(query, 2*mostFocused))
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
	turns := []int{0, 0, 0, 1, 0, 1, 0, 1, 0, 2, 0}
	place := places[turns[work.order.Candidate%len(turns)]%len(places)]
	var changed []locate.Place
	start := *work
	for range mostFocused {
		change, err := t.sample(ctx, seat, work, place, faults)
		if errors.Is(err, ErrUnusable) && len(changed) > 0 {
			return nil
		} else if err != nil {
			return err
		}
		left, err := work.order.Bench.Try(work.files)
		if err == nil && len(left) == 0 && len(changed) > 0 {
			return work.preferAlone(start, place.File, change)
		}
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

// preferAlone drops the earlier edits if the last one passes without them.
func (w *workspace) preferAlone(start workspace, file string, last edit.Edit) error {
	if _, refusal := start.edit(file, []edit.Edit{last}); refusal == nil {
		left, err := w.order.Bench.Try(start.files)
		if err == nil && len(left) == 0 {
			*w = start
		}
		return err
	}
	return nil
}
