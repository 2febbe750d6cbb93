package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/agents/edit"
	"assay/agents/llm"
)

const (
	// focusedRounds are spent on short, fresh samples. A retry after them is a conversation.
	focusedRounds = 3
	// mostEdits is how many edits one candidate may pile up, each of which turned a check green.
	mostEdits = 3
)

// isFocused reports whether a weak model is to be shown one place at a time, with
// its reply begun. Given more, it changes the wrong thing or copies all of it.
func isFocused(m llm.Model, work *workspace) bool {
	order := work.order
	return isLed(m) && order.Round <= focusedRounds && !order.Repair && order.Hint == "" &&
		!slices.ContainsFunc(order.Step.Files, func(file string) bool { return work.read(file) == "" }) &&
		needsNoLayout(work.Brief) && work.grant.reads(theCode) && len(rankedFor(work, order.Faults)) > 0
}

// turn is one way of changing one suspect. Its samples share a prompt, which the server reads once.
type turn struct {
	suspect int
	way     way
	// pass counts the earlier turns of this way and suspect.
	pass int
}

// turns come cheapest and likeliest first. One whose way does not suit its suspect is left out.
var turns = []turn{
	{0, guardEntry, 0}, {1, guardEntry, 0}, {0, finishLines, 0}, {0, guardInside, 0},
	{0, rewriteAll, 0}, {1, guardInside, 0}, {0, amendLines, 0}, {1, finishLines, 0},
	{0, finishLines, 1}, {2, guardEntry, 0}, {2, finishLines, 0}, {0, guardInside, 1},
	{1, amendLines, 0}, {1, guardEntry, 1}, {1, rewriteAll, 0}, {2, amendLines, 0},
}

// implementFocused takes a candidate's turn, and goes on to the next failing check for as long as fewer fail.
func (t *Team) implementFocused(ctx context.Context, seat Seat, work *workspace) error {
	faults := work.order.Faults
	scenes, err := t.scenesOf(work, faults)
	if err != nil {
		return err
	}
	suited := slices.DeleteFunc(slices.Clone(turns), func(u turn) bool { return u.suspect >= len(scenes) || !u.way.suits(scenes[u.suspect].code) })
	taken := suited[work.order.Candidate%len(suited)]
	search := search{ctx: ctx, seat: seat, work: work, seed: work.order.Candidate}
	var earlier edit.Edit
	for edits := 1; ; edits++ {
		at := scenes[taken.suspect]
		change, left, err := search.improve(at, taken.way, taken.pass)
		switch {
		case edits > 1 && errors.Is(err, ErrUnusable):
			return nil
		case err == nil && edits > 1 && len(left) == 0:
			return work.dropIfNeedless(earlier)
		case err != nil || len(left) == 0 || edits == mostEdits || !improves(left, faults):
			return err
		}
		if scenes, err = t.scenesOf(work, left); err != nil || len(scenes) == 0 {
			return err
		}
		earlier, earlier.Path = change, at.place.File
		// What is left is mended where the last edit was, if the next check goes there too.
		faults, taken.pass, taken.suspect = left, 0, max(slices.IndexFunc(scenes, func(s scene) bool { return samePlace(at.place)(s.place) }), 0)
		if !taken.way.suits(scenes[taken.suspect].code) {
			taken.way = amendLines
		}
	}
}

// search draws edits of a workspace, and tries each at once.
type search struct {
	ctx  context.Context
	seat Seat
	work *workspace
	seed int
}

// improve stops at the first edit that turns a check green and breaks nothing. The workspace
// is left with that edit or, if there is none, with the last that applied.
func (s *search) improve(at scene, w way, pass int) (change edit.Edit, left []string, err error) {
	// mostSamples is above any way's count, so that no two samples share a seed.
	const mostSamples = 16
	before, refusal := *s.work, error(nil)
	if w.isBlind {
		if at.calls, err = s.work.order.Bench.Calls(s.work.files, at.place); err != nil {
			return change, nil, err
		}
	}
	reply := sampler{steered: steered{ctx: s.ctx, seat: s.seat}, scene: at}
	for n := range w.samples {
		reply.begin(w, (s.seed*mostEdits+before.edits)*mostSamples+n)
		drawn := w.draw(&reply, pass*w.samples+n)
		if refusal = reply.err; refusal != nil && !errors.Is(refusal, ErrUnusable) {
			return change, nil, refusal
		} else if refusal != nil {
			continue
		}
		edited := before
		if _, err := edited.edit(at.place.File, []edit.Edit{drawn}); err != nil {
			refusal = fmt.Errorf("%w from the %s: %s: %w", ErrUnusable, Implementer, at.place.File, err)
			continue
		}
		*s.work, change = edited, drawn
		if left, err = s.work.order.Bench.Try(edited.files); err != nil || improves(left, at.faults) {
			return change, left, err
		}
	}
	if s.work.edits == before.edits {
		return change, nil, refusal
	}
	return change, left, nil
}

// improves reports whether no fault is left, or fewer and none that is new. A fault's first line says what it is.
func improves(left, faults []string) bool {
	head := func(fault string) string {
		line, _, _ := strings.Cut(fault, "\n")
		return line
	}
	known := each(faults, head)
	return len(left) == 0 || len(left) < len(faults) && !slices.ContainsFunc(left, func(fault string) bool { return !slices.Contains(known, head(fault)) })
}

// dropIfNeedless takes an earlier edit back, if the checks pass without it.
func (w *workspace) dropIfNeedless(earlier edit.Edit) error {
	without := *w
	if _, refusal := without.edit(earlier.Path, []edit.Edit{{Kind: edit.Replace, Old: earlier.Text, Text: earlier.Old}}); refusal == nil {
		left, err := w.order.Bench.Try(without.files)
		if err == nil && len(left) == 0 {
			*w = without
		}
		return err
	}
	return nil
}
