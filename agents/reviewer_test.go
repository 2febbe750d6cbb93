package agents

import (
	"errors"
	"slices"
	"testing"

	"assay/pipeline/evidence"
)

func TestAnObjectionMustQuoteAnAddedLine(t *testing.T) {
	first := evidence.Opinion{Criterion: "AC-001", Met: true}
	for quote, want := range map[string][]evidence.Opinion{
		"+  return w * h":           {first, {Criterion: "AC-002", Quote: "return w * h", Fix: "mend"}},
		"return w + h":              {first},
		"func Area(w, h int) int {": {first},
		`panic("secret body")`:      {first},
		"w":                         {first},
		"":                          {first},
	} {
		seat, _ := seated(t, strong, `{"AC-001":"met","AC-002":{"quote":`+quoted(quote)+`,"fix":"mend"}}`)
		if got := must(team(t).Review(t.Context(), seat, areaBrief(t), bothCriteria, areaDiff)); !slices.Equal(got, want) {
			t.Errorf("%q: got %+v", quote, got)
		}
	}
}

func TestAClaimIsNoReview(t *testing.T) {
	seat, chat := seated(t, strong, `{"verdict":"PASS"}`)
	secret := "diff --git a/.env b/.env\n--- /dev/null\n+++ b/.env\n@@ -0,0 +1 @@\n+KEY=hidden\n"
	if _, err := team(t).Review(t.Context(), seat, areaBrief(t), bothCriteria, secret+areaDiff); !errors.Is(err, ErrUnusable) {
		t.Errorf("got %v", err)
	}
	lacks(t, chat.lastPrompt(), "hidden")
}
