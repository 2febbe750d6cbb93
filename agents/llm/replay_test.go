package llm

import (
	"errors"
	"testing"
)

func TestReplayKeepsEachRolesOrder(t *testing.T) {
	replay := NewReplay(Recording{Calls: []Recorded{{"planner", Reply{Text: "plan"}}, {"tester", Reply{Text: "one"}}, {"tester", Reply{Text: "two"}}}})
	for _, call := range [][2]string{{"tester", "one"}, {"planner", "plan"}, {"tester", "two"}} {
		if reply, err := replay.Chat(t.Context(), Request{Role: call[0]}); err != nil || reply.Text != call[1] {
			t.Errorf("%v: got %+v, %v", call, reply, err)
		}
	}
	if _, err := replay.Chat(t.Context(), Request{Role: "tester"}); !errors.Is(err, ErrReplayEnded) {
		t.Errorf("got %v", err)
	}
}
