package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"
)

const (
	chatML    = `{{ range .Messages }}<|im_end|><|im_start|>{{ .Role }} {{ .Content }}{{ end }}`
	wordLine  = `{"message":{"content":"word"}}` + "\n"
	finalLine = `{"done":true,"done_reason":"stop","prompt_eval_count":7,"eval_count":3}` + "\n"
)

var tiny = Model{Name: "tiny", Window: 2048}

// sent is a chat request as it crossed the wire.
type sent struct {
	Messages        []struct{ Role, Content string }
	Format, Think   json.RawMessage
	Truncate, Shift *bool
	RenderOnly      bool `json:"_debug_render_only"`
	Options         map[string]json.RawMessage
}

// stub is an Ollama whose every byte a test chooses.
type stub struct {
	version, tags string
	shows         map[string]string
	load, chat    http.HandlerFunc

	mu    sync.Mutex
	chats []sent
	shown []string
}

func (s *stub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		sent
		Model string
	}
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, &request)
	s.mu.Lock()
	switch r.URL.Path {
	case "/api/show":
		s.shown = append(s.shown, request.Model)
	case "/api/chat":
		s.chats = append(s.chats, request.sent)
	}
	s.mu.Unlock()
	switch path := r.URL.Path; {
	case path == "/api/version":
		fmt.Fprintf(w, `{"version":%q}`, cmp.Or(s.version, "0.24.0"))
	case path == "/api/tags":
		fmt.Fprintf(w, `{"models":[%s]}`, s.tags)
	case path == "/api/show" && s.shows[request.Model] == "":
		answer(404, `{"error":"not found"}`)(w, r)
	case path == "/api/show":
		fmt.Fprint(w, s.shows[request.Model])
	case len(request.Messages) > 0:
		s.chat(w, r)
	case s.load != nil:
		s.load(w, r)
	}
}

func (s *stub) sent() []sent {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.chats)
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func hangAfter(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, body)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func ollamaOn(t *testing.T, handler http.Handler, o Options) *Ollama {
	t.Helper()
	o.Host, o.Limits.Pause = serve(t, handler), time.Nanosecond
	client, err := NewOllama(o)
	if err != nil {
		t.Fatal(err)
	}
	return client
}
