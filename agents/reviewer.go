package agents

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/agents/llm"
	"assay/agents/reply"
	"assay/pipeline/evidence"
)

const (
	met = "met"
	// reviewBatch is how many criteria one call judges.
	reviewBatch = 24
)

type objection struct {
	Quote string `json:"quote"`
	Fix   string `json:"fix"`
}

// Review gives opinions on the criteria and the requirements with these IDs. An objection that
// quotes no added line, nor the words of its requirement, is dropped, which leaves no opinion.
func (t *Team) Review(ctx context.Context, seat Seat, brief Brief, criteria []string, diff string) ([]evidence.Opinion, error) {
	changed := readDiff(diff)
	if !t.roles[Reviewer].grant.reads(theDiff) {
		return nil, fmt.Errorf("%w from the reviewer: its grant does not cover the diff", ErrUnusable)
	}
	return t.formFor(seat.Model).review(ctx, seat, brief, criteria, changed)
}

func (t fullForm) review(ctx context.Context, seat Seat, brief Brief, criteria []string, changed change) ([]evidence.Opinion, error) {
	var opinions []evidence.Opinion
	for batch := range slices.Chunk(criteria, reviewBatch) {
		more, err := t.reviewBatch(ctx, seat, brief, batch, changed)
		if err != nil {
			return nil, err
		}
		opinions = append(opinions, more...)
	}
	return opinions, nil
}

func (t *Team) reviewBatch(ctx context.Context, seat Seat, brief Brief, ids []string, changed change) ([]evidence.Opinion, error) {
	reviewer := t.roles[Reviewer]
	verdict := either(enum(met), object(required("quote", anyText), required("fix", anyText)))
	requirements, listed := map[string]string{}, []string(nil)
	for _, item := range brief.Contract.Requirements {
		if slices.Contains(ids, item.ID) {
			requirements[item.ID], listed = item.Text, append(listed, item.ID+": "+item.Text)
		}
	}
	also := bullets("Judge each of these requirements too, by its ID. Where the change leaves one undone, quote the requirement's own words:", listed)
	q := question{
		role: reviewer, replyTokens: 200 + 90*len(ids), tries: 2,
		schema: object(each(ids, func(id string) property { return required(id, verdict) })...).raw(),
		parts:  []part{contractPart(brief.Contract.Slice(ids), seat.Model), changed.part(mostDiff), fixed(paragraphs(also, reviewer.instruction()))},
	}
	var sound []evidence.Opinion
	_, err := ask(ctx, seat, q, func(answer llm.Reply) ([]evidence.Opinion, error) {
		verdicts, err := reply.JSON[map[string]json.RawMessage](answer.Text)
		if err != nil {
			return nil, err
		}
		sound = nil
		var unanswered []string
		for _, id := range ids {
			if verdicts[id] == nil {
				if requirements[id] == "" {
					unanswered = append(unanswered, id)
				}
				continue
			}
			opinion, problem := readOpinion(id, verdicts[id], changed.added(), requirements[id])
			if err = errors.Join(err, problem); problem == nil {
				sound = append(sound, opinion)
			}
		}
		if len(unanswered) > 0 {
			err = errors.Join(err, fmt.Errorf("it says nothing of %s", strings.Join(unanswered, ", ")))
		}
		return sound, err
	})
	if errors.Is(err, ErrUnusable) && len(sound) > 0 {
		return sound, nil
	}
	return sound, err
}

func readOpinion(id string, verdict json.RawMessage, added []string, requirement string) (evidence.Opinion, error) {
	if strings.EqualFold(string(verdict), quoted(met)) {
		return evidence.Opinion{Criterion: id, Met: true}, nil
	}
	var o objection
	if err := json.Unmarshal(verdict, &o); err != nil || strings.TrimSpace(o.Fix) == "" {
		return evidence.Opinion{}, fmt.Errorf(`%s needs "met", or a quote and a fix`, id)
	}
	line, found := quotedLine(o.Quote, added)
	if words := oneLine(strings.ReplaceAll(o.Quote, "`", "")); identifier().MatchString(words) && strings.Contains(strings.ReplaceAll(requirement, "`", ""), words) {
		line, found = words, true
	}
	if !found {
		return evidence.Opinion{}, fmt.Errorf("the quote for %s is not a line that the change adds", id)
	}
	return evidence.Opinion{Criterion: id, Quote: line, Fix: strings.TrimSpace(o.Fix)}, nil
}

// quotedLine finds the added line that a quote is, or is a telling part of.
func quotedLine(quote string, added []string) (string, bool) {
	const telling = 12
	first, _, _ := strings.Cut(strings.TrimSpace(quote), "\n")
	first = oneLine(strings.TrimPrefix(first, "+"))
	if !identifier().MatchString(first) {
		return "", false
	}
	for _, line := range added {
		if text := oneLine(line); text == first || len(first) >= telling && strings.Contains(text, first) {
			return strings.TrimSpace(line), true
		}
	}
	return "", false
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
