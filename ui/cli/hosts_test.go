package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"assay/agents/llm"
	"assay/agents/llm/llmtest"
)

const serverKey = "correct-horse-battery"

// serveOpenAI is an OpenAI-compatible server that wants the key. While it is
// failing it quotes the key in its errors, as careless proxies do.
func serveOpenAI(t *testing.T, failing *atomic.Bool) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch auth := r.Header.Get("Authorization"); {
		case auth != "Bearer "+serverKey:
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/v1/models":
			fmt.Fprint(w, `{"data": [{"id": "thinker"}, {"id": "giant"}]}`)
		case failing.Load():
			http.Error(w, `{"error": {"message": "no capacity for `+auth+`"}}`, http.StatusBadRequest)
		default:
			text, _ := json.Marshal(answerFor(llmtest.Call{Role: r.Header.Get(llm.RoleHeader)}, "greet.sh", "echo hello").Text)
			fmt.Fprintf(w, "data: {\"choices\": [{\"delta\": {\"content\": %s}, \"finish_reason\": \"stop\"}]}\n\ndata: [DONE]\n\n", text)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestARoleAndARungUseAnotherServerAndItsKeyStaysSecret(t *testing.T) {
	var failing atomic.Bool
	m := newMachine(t, func(call llmtest.Call) llmtest.Answer { return answerFor(call, "greet.sh", "echo goodbye") })
	seat := fmt.Sprintf("api = 'openai'\nhost = '%s'\nkey_env = 'ELSEWHERE'\n", serveOpenAI(t, &failing))
	m.write("../.config/assay/config.toml", "[gates]\nlint = 'env'\n[roles.planner]\nmodel = 'thinker'\n"+seat+"[[ladder]]\nmodel = 'giant'\n"+seat)
	m.write("../greet.md", greetSpec)
	if out := m.assay(3, "run", "../greet.md"); !strings.Contains(out, "$ELSEWHERE") {
		t.Errorf("with no key:\n%s", out)
	}
	m.env = append(m.env, "ELSEWHERE="+serverKey)
	failing.Store(true)
	printed := m.assay(3, "resume")
	failing.Store(false)
	printed += m.assay(0, "discard", "--yes") + m.assay(1, "run", "../greet.md") + m.assay(0, "escalate", "--no-sandbox") + m.assay(0, "logs", "--all")

	var calls string
	for _, call := range m.state("2").Calls {
		calls += call.Role + " " + call.Model + "\n"
	}
	if !strings.HasPrefix(calls, "planner thinker\nimplementer small:7b\n") || !strings.Contains(calls, "implementer giant\n") {
		t.Errorf("the calls were\n%s", calls)
	}
	if leaks := m.sh("grep -rl " + serverKey + " .. || true"); leaks != "" || strings.Contains(printed, serverKey) || !strings.Contains(printed, "PATH=") {
		t.Errorf("the key is in\n%s\nand assay printed\n%s", leaks, printed)
	}
}
