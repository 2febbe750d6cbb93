package agents

import (
	"context"
	"errors"
	"slices"
	"testing"

	"assay/agents/llm"
)

// cutting cuts its first streams short.
type cutting struct {
	cuts  int
	seeds map[int]bool
}

func (c *cutting) Chat(_ context.Context, r llm.Request) (llm.Reply, error) {
	if c.seeds[r.Seed] = true; len(c.seeds) <= c.cuts {
		return llm.Reply{Text: "half"}, llm.ErrCut
	}
	return llm.Reply{Text: "whole"}, nil
}

func TestACutStreamIsDrawnAgainABoundedNumberOfTimes(t *testing.T) {
	answer, err := chat(t.Context(), Seat{Chat: &cutting{2, map[int]bool{}}}, llm.Request{})
	if err != nil || answer.Text != "whole" {
		t.Errorf("after two cuts: %q, %v", answer.Text, err)
	}
	if _, err := chat(t.Context(), Seat{Chat: &cutting{3, map[int]bool{}}}, llm.Request{}); !errors.Is(err, llm.ErrCut) {
		t.Errorf("after three cuts: %v", err)
	}
}

// wordy needs some tokens to finish, or never does.
type wordy struct {
	needs int
	loops bool
	caps  []int
}

func (w *wordy) Chat(_ context.Context, r llm.Request) (llm.Reply, error) {
	w.caps = append(w.caps, r.MaxTokens)
	return llm.Reply{Text: "words", Capped: r.MaxTokens < w.needs, Looped: w.loops}, nil
}

func TestACapGrowsOnlyForAReplyThatMakesProgress(t *testing.T) {
	for name, c := range map[string]struct {
		model   wordy
		prefill string
		want    []int
	}{
		"it finishes":      {model: wordy{needs: 2000}, want: []int{500, 1524, 3048}},
		"up to the window": {model: wordy{needs: 9000}, want: []int{500, 1524, 3048, 4096 - turnTokens}},
		"it loops":         {model: wordy{needs: 2000, loops: true}, want: []int{500}},
		"code began it":    {model: wordy{needs: 2000}, prefill: "if", want: []int{500}},
	} {
		_, err := chat(t.Context(), Seat{Chat: &c.model}, llm.Request{MaxTokens: 500, Prefill: c.prefill})
		if err != nil || !slices.Equal(c.model.caps, c.want) {
			t.Errorf("%s: caps %v, %v", name, c.model.caps, err)
		}
	}
}
