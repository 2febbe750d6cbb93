package cli_test

import (
	"strings"
	"sync"
	"testing"

	"assay/agents/llm/llmtest"
)

func TestAHintFromAnotherProcessReachesTheImplementer(t *testing.T) {
	const hint = "say it without a capital"
	for _, during := range []string{"implementer", "reviewer"} {
		t.Run("while the "+during+" works", func(t *testing.T) {
			t.Parallel()
			asked, sent := make(chan struct{}), make(chan struct{})
			wait := sync.OnceFunc(func() {
				close(asked)
				select {
				case <-sent:
				case <-t.Context().Done():
				}
			})
			m := greetProject(t, func(call llmtest.Call) llmtest.Answer {
				if call.Role == during {
					wait()
				}
				switch {
				case call.Role == "implementer" && strings.Contains(call.Last, hint):
					return answerFor(call, "greet.sh", "printf 'hello\\n'")
				case call.Role == "implementer" && call.Turns == 0:
					return llmtest.Answer{Text: "SEARCH: Notes"}
				}
				return answerFor(call, "greet.sh", "echo hello")
			})
			running := m.start("assay", "run", "../greet.md")
			<-asked
			m.assay(2, "hint", " ")
			m.assay(0, "hint", hint)
			close(sent)
			report, rounds := m.expect(0, running), map[string]int{"implementer": 1, "reviewer": 2}[during]
			if diff := m.assay(0, "diff", "--row", "AC-001"); !strings.Contains(diff, "+printf") || m.state("1").Work[0].Rounds != rounds || !strings.Contains(report, hint) {
				t.Errorf("after %d rounds:\n%s\n%s", m.state("1").Work[0].Rounds, diff, report)
			}
		})
	}
}
