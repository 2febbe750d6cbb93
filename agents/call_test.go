package agents

import (
	"context"
	"errors"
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

func TestOnlyAModelThatMustThinkGetsTokensForIt(t *testing.T) {
	for effort, want := range map[string]int{"": 100, "low": 100 + thinkingTokens} {
		request, err := question{replyTokens: 100}.request(Seat{Model: llm.Model{Window: 8192, Effort: effort}})
		if err != nil || request.MaxTokens != want {
			t.Errorf("effort %q: a cap of %d, %v", effort, request.MaxTokens, err)
		}
	}
}
